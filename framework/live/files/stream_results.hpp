// The results of streams side by side, as the JSON of `moot stream`.
#pragma once

#include "core/base/json.hpp"
#include "live/files/stream_start.hpp"

namespace moot {

class StreamResults {
 public:
  /// The streams must outlive it. What would be wrong with their scores is refused now, and not
  /// at the end.
  explicit StreamResults(const StartedStreams& started);

  std::uint64_t rows = 0;
  std::uint64_t unmatched_labels = 0;

  [[nodiscard]] Json json() const;

 private:
  [[nodiscard]] Json result_of(std::size_t system) const;

  const StartedStreams& started_;
  std::string positive_;
};

}  // namespace moot
