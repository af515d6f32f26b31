#include "live/files/warm_up_log.hpp"

#include <fstream>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "live/stream/saved_bytes.hpp"

namespace moot {
namespace {

/// The digit is the layout's version.
constexpr std::string_view log_magic = "moot warm-up rows 1\n";

struct LoggedRows {
  std::vector<std::string>& names;
  std::vector<std::string>& texts;
  std::vector<std::uint64_t>& lines;
  std::string& progress;

  void state(Archive& archive) const {
    archive(names, texts, lines);
    if (!archive.loading() || archive.rest().count > 0) archive(progress);
    archive.require(texts.size() == lines.size());
  }
};

}  // namespace

bool WarmUpLog::is_one(const std::string& path) {
  std::string start(log_magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == log_magic;
}

WarmUpLog::WarmUpLog(std::string checkpoint, bool goes_on, StreamReading& reading, bool has_ids,
                     bool is_regular_file)
    : checkpoint_(std::move(checkpoint)),
      reading_(reading),
      has_ids_(has_ids),
      is_regular_file_(is_regular_file),
      names_(reading.names()) {
  if (!goes_on) return;
  std::vector<std::string> names;
  LoggedRows logged{names, texts_, lines_, progress_};
  load_bytes(logged, read_file(checkpoint_).substr(log_magic.size()), checkpoint_);
  earlier_ = texts_.size();
  // A log without its progress, as release 1.1 wrote it, knows its file only by these rows.
  if (!progress_.empty()) repeated_.reset();
  // The cells of JSON Lines carry their names.
  if (names != names_ && earlier_ > 0 && !trimmed(texts_[0]).starts_with('{')) {
    fail("{}: holds the start of a warm-up with the columns {}, but the input has {}", checkpoint_,
         printable(listed(names)), printable(listed(names_)));
  }
}

bool WarmUpLog::next(Record& record) {
  while (given_ == texts_.size()) {
    if (!reading_.next_record(record)) throw WarmUpUnfinished{};
    // The file may be growing, and this line cut short.
    if (record.is_unended && is_regular_file_) throw WarmUpUnfinished{};
    std::string text = reading_.text_of(record);
    const std::span<const std::string> earlier(texts_.data(), earlier_);
    const bool repeats = repeated_ && *repeated_ < earlier_ && earlier[*repeated_] == text;
    repeated_ = repeats ? std::optional(*repeated_ + 1) : std::nullopt;
    if ((repeats && is_regular_file_) ||
        (has_ids_ && std::ranges::find(earlier, text) != earlier.end()))
      continue;
    texts_.push_back(std::move(text));
    lines_.push_back(record.line);
    is_saved_ = false;
    // A row that has just been read keeps its types.
    if (!record.batch) continue;
    ++given_;
    return true;
  }
  record = {texts_[given_], lines_[given_]};
  ++given_;
  return true;
}

void WarmUpLog::set_progress(std::string bytes) {
  is_saved_ = is_saved_ && bytes == progress_;
  progress_ = std::move(bytes);
}

void WarmUpLog::save() {
  if (is_saved_) return;
  LoggedRows logged{names_, texts_, lines_, progress_};
  OutputFile file(checkpoint_);
  file.write(std::string(log_magic) + saved_bytes(logged));
  file.commit();
  is_saved_ = true;
}

}  // namespace moot
