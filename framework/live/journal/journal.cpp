#include "live/journal/journal.hpp"

#include <filesystem>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "live/journal/feed.hpp"
#include "live/journal/requests.hpp"
#include "live/stream/stream_state.hpp"

namespace moot {
namespace {

const std::string& regular_checkpoint(const std::string& path) {
  if (path == "-" || (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)))
    fail("{}: the checkpoint must be a regular file", path);
  return path;
}

std::string digest_of_checkpoint(std::string_view bytes) {
  return fmt::format("{}-{}", bytes.size(), crc_text(bytes));
}

bool is_mark(const std::string& record) { return record.starts_with(R"({"checkpoint":)"); }

/// The place of the last mark that names this checkpoint.
std::optional<std::size_t> mark_of(std::string_view checkpoint,
                                   std::span<const std::string> records) {
  const std::string start = fmt::format(R"({{"checkpoint":"{}")", digest_of_checkpoint(checkpoint));
  for (std::size_t line = records.size(); line-- > 0;) {
    if (records[line].starts_with(start)) return line;
  }
  return {};
}

/// A writer removes its journal at a clean end, which may come at any moment.
std::vector<std::string> records_if_any(const std::string& journal) {
  try {
    return read_records(read_file(journal), journal);
  } catch (const Error&) {
    if (std::error_code failure; std::filesystem::exists(journal, failure)) throw;
    return {};
  }
}

/// Applies the records that follow the mark. Whatever there was to warn of was said at the time.
Model replayed(Model model, std::span<const std::string> records, std::size_t mark,
               const std::string& journal) {
  const CallScope quiet = without_warnings();
  std::size_t line = mark;
  try {
    // Release 1.1 kept a server's counts in the mark.
    if (const Json first = Json::parse(records[mark]); first.contains("tally"))
      notes_of(model).tally = first["tally"].dump();
    const auto change = std::ranges::find_if_not(records.subspan(mark), is_mark);
    if (change == records.end()) return model;
    Stream stream(std::move(model));
    // Each run saves before its first change, so all the changes after a mark are of one kind.
    const auto replay_by = [&](auto&& front) {
      for (; line < records.size(); ++line) {
        if (!is_mark(records[line])) front.replay(records[line]);
      }
      front.annotate_model();
    };
    if (Feed::is_record(*change)) {
      StreamProgress progress =
          StreamProgress::from(notes_of(*stream.model()).file_progress, "its checkpoint");
      replay_by(Feed(stream, progress, 0, false));
    } else {
      replay_by(Requests(stream));
    }
    return std::move(stream.state().annotated_model());
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& problem) {
    fail("{}, line {}: cannot be replayed: {}", journal, line + 1, problem.what());
  }
}

}  // namespace

/// It lies beside the file itself, whichever link leads there.
std::string journal_path(const std::string& checkpoint) {
  std::error_code failure;
  const bool is_link = std::filesystem::is_symlink(checkpoint, failure);
  const std::string target = is_link ? std::filesystem::weakly_canonical(checkpoint, failure) : "";
  return (target.empty() ? checkpoint : target) + ".journal";
}

Model Model::load(const std::string& path, const Registry& registry) {
  const std::string journal = journal_path(path);
  // If its writer saves meanwhile, the checkpoint is newer than these records, and has no mark.
  const std::vector<std::string> records = records_if_any(journal);
  const std::string bytes = read_file(path);
  Model model = read_model(bytes, registry, path);
  if (records.empty()) return model;
  const std::optional<std::size_t> mark = mark_of(bytes, records);
  return mark ? replayed(std::move(model), records, *mark, journal) : std::move(model);
}

Journal::Journal(const std::string& checkpoint)
    : checkpoint_(regular_checkpoint(checkpoint)),
      lock_(checkpoint),
      log_(journal_path(checkpoint), checkpoint) {
  remove_unfinished(log_.path());
}

Journal::~Journal() {
  std::error_code failure;
  if (!has_changes_) std::filesystem::remove(log_.path(), failure);
}

std::optional<Model> Journal::recover(const Registry& registry) {
  const bool exists = std::filesystem::exists(checkpoint_);
  const std::string bytes = exists ? read_file(checkpoint_) : "";
  std::optional<Model> model;
  if (exists) model = read_model(bytes, registry, checkpoint_);
  const std::vector<std::string> records = log_.recover();
  const std::optional<std::size_t> mark = mark_of(bytes, records);
  if (model && mark) return replayed(std::move(*model), records, *mark, log_.path());
  if (!std::ranges::all_of(records, is_mark)) {
    fail(
        "{}: holds rows or labels for a checkpoint that {} no longer is; put that one back, or "
        "remove the journal to give them up",
        log_.path(), checkpoint_);
  }
  has_changes_ = false;
  return model;
}

/// The old checkpoint and its journal stay in place until the first save, as at any other save.
std::string Journal::start_afresh(bool keeps_checkpoint) {
  has_changes_ = !std::ranges::all_of(log_.recover(), is_mark);
  const bool keeps = keeps_checkpoint && std::filesystem::exists(checkpoint_);
  std::string kept = keeps ? keep_copy(checkpoint_) : "";
  if (!has_changes_) return kept;
  const std::string copy = keep_copy(log_.path());
  if (keeps) std::filesystem::rename(copy, journal_path(kept));
  if (!keeps) warn(fmt::format("{}: has no checkpoint, and is kept as {}", log_.path(), copy));
  return kept;
}

void Journal::add(const std::string& record, const std::function<bool()>& apply) {
  log_.stage(record);
  if (!apply()) return log_.discard();
  has_changes_ = true;
  log_.commit();
}

void Journal::save(Stream& stream) {
  bytes_at_save_ = log_.bytes();
  const std::string bytes = stream.bytes();
  const std::string mark = Json{{"checkpoint", digest_of_checkpoint(bytes)}}.dump();
  // The bytes are written first and named last, so that a full disk leaves no mark behind.
  OutputFile checkpoint(checkpoint_);
  checkpoint.write(bytes);
  checkpoint.flush();
  log_.stage(mark);
  log_.commit();
  log_.sync();
  checkpoint.commit();
  log_.restart(mark);
  has_changes_ = false;
  bytes_at_save_ = log_.bytes();
}

bool Journal::is_long() const {
  constexpr std::uint64_t most_bytes = std::uint64_t{64} << 20;
  return log_.bytes() - bytes_at_save_ >= most_bytes;
}

}  // namespace moot
