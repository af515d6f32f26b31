#include "study/options/flags.hpp"

#include <fmt/format.h>

#include <charconv>

#include "moot/host/text.hpp"

namespace moot {
namespace {

template <class Number>
bool parse_whole(const std::string& text, Number& number) {
  const auto [end, code] = std::from_chars(text.data(), text.data() + text.size(), number);
  return code == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::vector<std::string> Arguments::list(const std::string& flag) const {
  return has(flag) ? flags.at(flag) : std::vector<std::string>();
}

std::string Arguments::text(const std::string& flag, const std::string& fallback) const {
  return has(flag) ? flags.at(flag).at(0) : fallback;
}

std::uint64_t Arguments::integer(const std::string& flag, std::uint64_t fallback, std::uint64_t low,
                                 std::uint64_t high) const {
  std::uint64_t value = fallback;
  if (has(flag) && (!parse_whole(text(flag), value) || value < low || value > high)) {
    throw WrongCall(
        fmt::format("--{} takes an integer from {} to {}, not '{}'", flag, low, high, text(flag)));
  }
  return value;
}

double Arguments::number(const std::string& flag, double fallback, double low, double high) const {
  double value = fallback;
  const bool sound =
      !has(flag) || (parse_whole(text(flag), value) && value >= low && value <= high);
  if (!sound) {
    throw WrongCall(
        fmt::format("--{} takes a number from {} to {}, not '{}'", flag, low, high, text(flag)));
  }
  return value;
}

double Arguments::seconds(const std::string& flag, double fallback, double low, double high) const {
  if (!has(flag)) return fallback;
  const std::optional<double> value = seconds_in(text(flag));
  if (!value || *value < low || *value > high) {
    throw WrongCall(
        fmt::format("--{} takes a time such as 90s, 10m or 1h, from {} to {} seconds, not '{}'",
                    flag, low, high, text(flag)));
  }
  return *value;
}

void Arguments::require(const std::string& flag) const {
  if (!has(flag)) throw WrongCall(fmt::format("--{} is required", flag));
}

void Arguments::exclude(const std::vector<std::string>& alternatives) const {
  std::vector<std::string> given;
  for (const std::string& flag : alternatives) {
    if (has(flag)) given.push_back(flag);
  }
  if (given.size() > 1)
    throw WrongCall(fmt::format("--{} does not go with --{}", given[0], given[1]));
}

}  // namespace moot
