// Lengths of time as people and programs write them: "1 days 02:03:04", "36:15:00", "2h 30m",
// "3 weeks" and ISO 8601's "P1DT2H". A month and a year have their mean lengths.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace moot {

struct Duration {
  double seconds = 0;
  /// A bit for each unit of time that the cell uses. A clock uses hours and minutes.
  std::uint32_t units = 0;
};

/// Empty if the trimmed cell is no duration.
std::optional<Duration> read_duration(std::string_view cell);

/// The seconds of each unit that it knows, by every name in lower case.
std::map<std::string, double> duration_units();

}  // namespace moot
