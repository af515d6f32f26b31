// Finds where a stream is to go on in its input, by the inputs that its checkpoint has had.
#pragma once

#include "live/files/stream_start.hpp"

namespace moot {

/// Passes over the rows that were taken before, and makes the input the present one of the
/// progress. The streams must have a checkpoint.
ResumedInput resume_input(StartedStreams& started);

}  // namespace moot
