#include "data/text/text_records.hpp"

#include <algorithm>
#include <chrono>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "data/limits.hpp"
#include "data/text/json_cells.hpp"

namespace moot {

TextRecords::TextRecords(std::unique_ptr<ByteSource> bytes, std::string_view start,
                         const std::string& encoding)
    : Records(bytes->name(), "line"), bytes_(std::move(bytes)), decoder_(source_, encoding) {
  take(start);
  unpack_json_list();
}

std::string TextRecords::storage() const {
  return decoder_.encoding() + (bytes_->gzipped() ? ", gzipped" : "");
}

void TextRecords::take(std::string_view bytes) {
  const std::size_t from = text_.size();
  ended_ = bytes.empty();
  bytes_read_ += bytes.size();
  const bool is_valid = decoder_.decode(bytes, text_);
  unify_line_ends(from);
  if (!is_valid) {
    fail("{}: the text is not valid {}; name its encoding with {}",
         place(line_ + std::count(text_.begin() + at_, text_.end(), '\n')), decoder_.encoding(),
         option("encoding"));
  }
  lacks_last_end_ = ended_ && text_.size() > at_ && text_.back() != '\n';
  if (lacks_last_end_) text_ += '\n';
}

void TextRecords::unify_line_ends(std::size_t from) {
  const auto lacks = [&](char letter) { return text_.find(letter, from) == text_.npos; };
  if (!after_return_ && lacks('\r') && lacks('\0') && lacks('\x1a')) return;
  char* out = text_.data() + from;
  bool after_return = after_return_;
  for (const char letter : std::string_view(text_).substr(from)) {
    // Fixed-width exports pad their cells with zero bytes, and DOS ends a file with Ctrl-Z.
    *out = letter == '\r' ? '\n' : letter == '\0' || letter == '\x1a' ? ' ' : letter;
    out += letter == '\n' && after_return ? 0 : 1;
    after_return = letter == '\r';
  }
  after_return_ = after_return;
  text_.resize(out - text_.data());
}

/// A file that is one JSON list is read whole, and each of its objects becomes a line.
void TextRecords::unpack_json_list() {
  if (line_ > 1 || !starts_like_json(text_, "[{")) return;
  while (!ended_) take(bytes_->read());
  text_ = json_list_as_lines(text_, source_);
  unit_ = "row";
  lacks_last_end_ = false;
}

bool TextRecords::read_more() {
  if (ended_) return false;
  take(bytes_->read());
  unpack_json_list();
  return true;
}

void TextRecords::drop_consumed() {
  text_.erase(0, at_);
  at_ = 0;
}

bool TextRecords::pop(Record& record) {
  for (;;) {
    const std::string_view rest = std::string_view(text_).substr(at_);
    const bool overlong = rest.size() > limits::line_bytes;
    const std::size_t end =
        record_end(rest.substr(0, limits::line_bytes + 1), separator_, ended_ || overlong);
    if (end == rest.npos) {
      if (!overlong) return false;
      fail("{}: the line is longer than the limit of {} MiB", place(line_),
           limits::line_bytes >> 20);
    }
    record = {rest.substr(0, end), line_};
    for (std::size_t i = 0; i <= end; i = rest.find('\n', i) + 1) ++line_;
    at_ += end + 1;
    record.is_unended = lacks_last_end_ && at_ == text_.size();
    if (!trimmed(record.text).empty() || (keeps_blank_lines && separator_ != plain_lines))
      return true;
  }
}

bool TextRecords::next(Record& record) {
  while (!pop(record)) {
    drop_consumed();
    if (!read_more()) return false;
  }
  return true;
}

std::vector<Record> TextRecords::next(std::size_t count, std::size_t bytes) {
  check_interrupt();
  if (at_ > text_.size() / 2) drop_consumed();
  // Reading can move the text, so the records are placed once it has all arrived.
  std::vector<Record> records;
  std::vector<std::size_t> offsets;
  for (Record record; records.size() < count && (records.empty() || at_ - offsets[0] < bytes);) {
    if (records.empty() ? next(record) : pop(record)) {
      records.push_back(record);
      offsets.push_back(record.text.data() - text_.data());
    } else if (records.empty() || !read_more()) {
      break;
    }
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i].text = {text_.data() + offsets[i], records[i].text.size()};
  }
  return records;
}

void TextRecords::rewind(const Record& record) {
  at_ = record.text.data() - text_.data();
  line_ = record.line;
}

std::string_view TextRecords::text_ahead() const {
  const std::string_view rest = std::string_view(text_).substr(at_);
  return rest.substr(0, rest.rfind('\n') + 1);
}

std::vector<Record> TextRecords::ahead(std::size_t count) const {
  std::vector<Record> records;
  std::size_t line = line_;
  for (std::string_view text = text_ahead(); !text.empty() && records.size() < count;) {
    const std::string_view one = text.substr(0, record_end(text, separator_, true));
    if (!trimmed(one).empty()) records.push_back({one, line});
    line += 1 + std::ranges::count(one, '\n');
    text.remove_prefix(one.size() + 1);
  }
  return records;
}

std::size_t TextRecords::expected_count() const {
  constexpr std::size_t enough_records = 100;
  const std::vector<Record> first = ahead(enough_records);
  const double records_per_line =
      first.empty() ? 1 : first.size() / (first.back().line + 1.0 - first.front().line);
  const double lines = line_ - 1.0 + std::count(text_.begin() + at_, text_.end(), '\n');
  const double share_read =
      bytes_read_ / std::max<double>({1, 1.0 * bytes_read_, 1.0 * bytes_->size()});
  return share_read > 0 ? static_cast<std::size_t>(lines * records_per_line / share_read) : 0;
}

bool TextRecords::sample_full() const {
  constexpr std::size_t enough_bytes = std::size_t{1} << 20;
  constexpr std::size_t enough_lines = 20;
  const std::string_view rest = std::string_view(text_).substr(at_);
  if (ended_ || rest.size() > 2 * limits::line_bytes) return true;
  if (rest.size() < enough_bytes) return false;
  std::size_t lines = 0;
  for (std::size_t i = rest.find('\n'); i != rest.npos; i = rest.find('\n', i + 1)) {
    if (++lines == enough_lines) return true;
  }
  return false;
}

void TextRecords::gather(bool patient) {
  // A moment's grace lets a piped file give the sample that the file itself would.
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 20ms;
  const auto grace = [&] { return std::chrono::steady_clock::now() < deadline ? 10 : 0; };
  while (!sample_full() && (patient || bytes_->ready(grace()))) read_more();
}

}  // namespace moot
