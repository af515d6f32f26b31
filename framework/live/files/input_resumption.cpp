#include "live/files/input_resumption.hpp"

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {
namespace {

/// True if the input is a file that starts with all that was taken of the earlier one.
bool continues(StartedStreams& started, const InputProgress& earlier) {
  if (!started.is_regular_file() || !started.position->starts_as(earlier.position)) return false;
  const CallScope quiet = without_warnings();
  RowReader reader = started.another_reader();
  return PositionKeeper(reader).skip_to(earlier.position);
}

[[noreturn]] void refuse_changed(const StartedStreams& started, const InputProgress& earlier) {
  fail(
      "{}: starts as an input of {} did, but differs before line {}, where that stopped; to "
      "learn all its rows, give the checkpoint as the MODEL, without {}",
      started.path, started.options.checkpoint, earlier.position.line, option("resume"));
}

/// A file may have been renamed, or a new one may just happen to repeat an old one.
void warn_of_other_name(const StartedStreams& started, const InputProgress& earlier) {
  if (earlier.path.empty() || earlier.path == started.checkpoint.name_of(started.path)) return;
  warn(fmt::format(
      "{}: starts with the rows that were taken from {}, and those are skipped; if they are new "
      "rows, give each a time or an id of its own",
      started.path, earlier.path));
}

/// Empty if the line is not to be read now.
std::string line_to_finish(StartedStreams& started, const InputProgress& last) {
  if (last.unfinished.empty()) return "";
  if (last.position.first_record == 0 && started.reading->next_starts_with(last.unfinished))
    return "";
  std::error_code failure;
  const std::uint64_t size =
      std::filesystem::file_size(started.checkpoint.folder() / last.path, failure);
  if (!failure && size > last.size && last.path != started.checkpoint.name_of(started.path)) {
    warn(fmt::format("{}: has grown since its last line was left; give it again for the rest",
                     last.path));
    return "";
  }
  if (last.columns == started.reading->names() || trimmed(last.unfinished).starts_with('{'))
    return last.unfinished;
  warn(fmt::format("{}: has other columns than {}, whose unfinished line is given up: {}",
                   started.path, last.path, shown(last.unfinished)));
  return "";
}

}  // namespace

ResumedInput resume_input(StartedStreams& started) {
  constexpr std::size_t most_inputs = 1000;
  PositionKeeper& position = *started.position;
  InputProgress& present = started.progress.place.input;
  std::vector<InputProgress>& earlier = started.progress.earlier_inputs;
  const bool resumes = started.checkpoint.is_resumed() || started.checkpoint.holds_rows();
  const std::string name = started.checkpoint.name_of(started.path);
  // A row that came before may well come again, so only a file, or rows with ids, can be told for
  // the input that the checkpoint had.
  const bool can_tell = resumes && (started.id_column || started.is_regular_file());
  if (can_tell && position.starts_as(present.position)) {
    if (!position.skip_to(present.position)) refuse_changed(started, present);
    warn_of_other_name(started, present);
    present = {position.position(), name};
    return {.is_same = true};
  }

  const auto known = std::ranges::find_if(
      earlier, [&](const InputProgress& input) { return resumes && continues(started, input); });
  ResumedInput resumed{.earlier_line = resumes ? line_to_finish(started, present) : ""};
  if (known != earlier.end()) {
    warn_of_other_name(started, *known);
    position.skip_to(known->position);
    if (known->is_one_ahead) position.skip_row();
    earlier.erase(known);
  } else {
    // A job that writes each day's rows under one name may well repeat a first row.
    const auto namesake = std::ranges::find(earlier, name, &InputProgress::path);
    if (resumes && started.is_regular_file() && present.path != name &&
        std::ranges::count(earlier, name, &InputProgress::path) == 1 &&
        position.starts_as(namesake->position))
      refuse_changed(started, *namesake);
    position.start_digest();
  }
  if (present.position.first_record != 0)
    earlier.push_back({.position = present.position,
                       .path = present.path,
                       .is_one_ahead = !resumed.earlier_line.empty()});
  if (earlier.size() > most_inputs) earlier.erase(earlier.begin());
  present = {position.position(), name};
  return resumed;
}

}  // namespace moot
