// Finds where a stream is to go on in its input, by the inputs that its checkpoint has had.
#pragma once

#include "live/files/stream_start.hpp"

namespace moot {

struct ResumedInput {
  /// True if it is the input of the last run, which may have grown since.
  bool is_same = false;
  /// The unfinished last line of that run's file, if another input has taken the file's place. No
  /// more of the line will come, so it is to be read before the rows of this input.
  std::string earlier_line;
};

/// Passes over the rows that were taken before, and makes the input the present one of the
/// progress. The streams must have a checkpoint.
ResumedInput resume_input(StartedStreams& started);

}  // namespace moot
