#include "data/text/records.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "data/limits.hpp"
#include "data/parquet/parquet.hpp"
#include "data/workbook/sheet.hpp"

namespace moot {

Records::Records(const std::string& path, const ReadOptions& options, std::function<void()> on_wait)
    : bytes_(path, std::move(on_wait)),
      decoder_(bytes_.name(), options.encoding),
      sheet_(options.sheet) {}

std::string Records::place(std::size_t line) const {
  return fmt::format("{}, {} {}", source(), converted_ ? "row" : "line", line);
}

std::string Records::storage() const {
  return decoder_.encoding() + (bytes_.gzipped() ? ", gzipped" : "");
}

void Records::recognise(std::string_view start) {
  if (start.starts_with("PK\3\4")) {
    std::string workbook(start);
    for (auto more = bytes_.read(); !more.empty(); more = bytes_.read()) workbook += more;
    converted_ = open_sheet(workbook, source(), sheet_);
  } else if (start.starts_with("PAR1\x15")) {
    if (!bytes_.is_plain_file())
      fail("{}: Parquet is read from a file by its name, not from a pipe or gzip", source());
    converted_ = open_parquet(source());
  }
  if (converted_) decoder_.expect_utf8();
}

bool Records::read_more() {
  if (ended_) return false;
  std::string_view bytes = converted_ ? converted_->read() : bytes_.read();
  if (!std::exchange(started_, true)) {
    recognise(bytes);
    if (converted_) bytes = converted_->read();
  }
  ended_ = bytes.empty();
  decoder_.decode(bytes, text_);
  return true;
}

void Records::drop_consumed() {
  text_.erase(0, at_);
  at_ = 0;
}

bool Records::pop(Record& record) {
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
    // A converted table counts rows, whatever line ends their cells hold.
    for (std::size_t i = converted_ ? end : 0; i <= end; i = rest.find('\n', i) + 1) ++line_;
    at_ += end + 1;
    if (!trimmed(record.text).empty()) return true;
  }
}

bool Records::next(Record& record) {
  while (!pop(record)) {
    drop_consumed();
    if (!read_more()) return false;
  }
  return true;
}

std::vector<Record> Records::next(std::size_t count, std::size_t bytes) {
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

void Records::rewind(const Record& record) {
  at_ = record.text.data() - text_.data();
  line_ = record.line;
}

std::string_view Records::ahead() const {
  const std::string_view rest = std::string_view(text_).substr(at_);
  return rest.substr(0, rest.rfind('\n') + 1);
}

std::vector<Record> Records::lines_ahead() const {
  std::vector<Record> lines;
  std::size_t line = line_;
  for (auto text = ahead(); !text.empty(); text.remove_prefix(text.find('\n') + 1), ++line) {
    const std::string_view one = text.substr(0, text.find('\n'));
    if (!trimmed(one).empty()) lines.push_back({one, line});
  }
  return lines;
}

bool Records::sample_full() const {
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

void Records::gather(bool patient) {
  // A moment's grace lets a piped file give the sample that the file itself would.
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 20ms;
  const auto grace = [&] { return std::chrono::steady_clock::now() < deadline ? 10 : 0; };
  while (!sample_full() && (patient || converted_ || bytes_.ready(grace()))) read_more();
}

void Records::skip_lines(std::size_t count) {
  const std::size_t wanted = line_ + std::min(count, SIZE_MAX - line_);
  for (Record record; line_ < wanted && next(record);) {
    if (record.line >= wanted) return rewind(record);
  }
}

}  // namespace moot
