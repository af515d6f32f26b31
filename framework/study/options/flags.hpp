// Named options with texts as their values: the program's flags, and the keys of a study file. This
// folder turns them into the library's structs, once for both. It uses only the public headers, and
// is compiled into the program and into the library.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "moot/host/error.hpp"

namespace moot {

struct Flag {
  enum class Takes { one, repeated, list };

  /// "output", or "output,o" with a short form.
  std::string name;
  /// The flag's value as help shows it, such as "FILE"; empty for a switch.
  std::string value;
  std::string help;
  /// A list flag takes all the words that follow it, and may be repeated too.
  Takes takes = Takes::one;

  [[nodiscard]] std::string long_name() const { return name.substr(0, name.find(',')); }
};

using Flags = std::vector<Flag>;

inline Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Arguments {
  std::vector<std::string> operands;
  /// The values of each flag, by its long name; a switch has none.
  std::map<std::string, std::vector<std::string>> flags;

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  [[nodiscard]] std::vector<std::string> list(const std::string& flag) const;
  [[nodiscard]] std::string text(const std::string& flag, const std::string& fallback = "") const;
  [[nodiscard]] std::uint64_t integer(const std::string& flag, std::uint64_t fallback,
                                      std::uint64_t low = 0, std::uint64_t high = UINT32_MAX) const;
  [[nodiscard]] double number(const std::string& flag, double fallback, double low,
                              double high) const;
  /// The flag's value is a number of seconds, or a number with a unit, such as 10m.
  [[nodiscard]] double seconds(const std::string& flag, double fallback, double low,
                               double high) const;
  void require(const std::string& flag) const;
  /// At most one of them may be given.
  void exclude(const std::vector<std::string>& alternatives) const;
};

}  // namespace moot
