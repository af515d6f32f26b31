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

/// Empty if the line cannot be read by the present columns, or is the start of the first row.
std::string line_to_finish(StartedStreams& started, const InputProgress& last) {
  if (last.unfinished.empty()) return "";
  if (last.position.first_record == 0 && started.reading->next_starts_with(last.unfinished))
    return "";
  if (last.columns == started.reading->names() || trimmed(last.unfinished).starts_with('{'))
    return last.unfinished;
  warn(fmt::format(
      "{}: has other columns than the last input, whose unfinished line is given up: {}",
      started.path, shown(last.unfinished)));
  return "";
}

}  // namespace

ResumedInput resume_input(StartedStreams& started) {
  constexpr std::size_t most_inputs = 1000;
  PositionKeeper& position = *started.position;
  InputProgress& present = started.progress.place.input;
  std::vector<InputProgress>& earlier = started.progress.earlier_inputs;
  const bool resumes = started.checkpoint.is_resumed();
  // A row that came before may well come again, so only a file, or rows with ids, can be told for
  // the input that the checkpoint had.
  const bool can_tell = resumes && (started.id_column || started.is_regular_file());
  if (can_tell && position.starts_as(present.position)) {
    if (!position.skip_to(present.position)) {
      fail(
          "{}: starts as the input of {} did, but differs before line {}, where that stopped; to "
          "learn all its rows, give the checkpoint as the MODEL, without {}",
          started.path, started.options.checkpoint, present.position.line, option("resume"));
    }
    present = {position.position()};
    return {.is_same = true};
  }

  const auto known = std::ranges::find_if(
      earlier, [&](const InputProgress& input) { return resumes && continues(started, input); });
  ResumedInput resumed{.earlier_line = resumes ? line_to_finish(started, present) : ""};
  if (known != earlier.end()) {
    position.skip_to(known->position);
    if (known->is_one_ahead) position.skip_row();
    earlier.erase(known);
  } else {
    position.start_digest();
  }
  if (present.position.first_record != 0)
    earlier.push_back(
        {.position = present.position, .is_one_ahead = !resumed.earlier_line.empty()});
  if (earlier.size() > most_inputs) earlier.erase(earlier.begin());
  present = {position.position()};
  return resumed;
}

}  // namespace moot
