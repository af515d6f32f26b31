// What becomes of the bytes that a stream's output has already. None is ever lost: the stream goes
// on after them, or they are kept under another name.
#pragma once

#include "live/journal/progress.hpp"

namespace moot {

/// What a run has to do with the outputs of earlier ones.
enum class EarlierRun : std::uint8_t {
  /// There was none that it knows of, so an output is written anew, as by any command.
  none,
  /// It does not go on from that run.
  displaced,
  /// It goes on from there with another input, or with the same.
  resumed,
  resumed_with_same_input
};

struct OutputStart {
  /// How many bytes of the file stay, and what an earlier run has left to be written after them.
  std::uint64_t kept = 0;
  std::string owed;
  /// The start of those two together, which holds any header.
  std::string first_bytes;
};

/// False for standard output, a pipe or a device.
bool can_be_reread(const std::string& output);

/// `known` is what the checkpoint says of this output, and may be null.
OutputStart start_of_output(const std::string& path, const OutputProgress* known,
                            EarlierRun earlier);

}  // namespace moot
