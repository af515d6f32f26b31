// A length of time, as a flag, a config or a program gives it.
#include <charconv>

#include "moot/host/text.hpp"

namespace moot {

std::optional<double> seconds_in(std::string_view text) {
  double count = 0;
  const char* end = text.data() + text.size();
  const auto [rest, code] = std::from_chars(text.data(), end, count);
  if (code != std::errc() || !(count >= 0)) return {};
  const std::string_view unit(rest, end);
  if (unit.empty() || unit == "s") return count;
  if (unit == "m") return 60 * count;
  if (unit == "h") return 3600 * count;
  return {};
}

}  // namespace moot
