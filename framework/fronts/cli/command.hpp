// A command of the program, declared once for parsing, help and completion.
#pragma once

#include "study/options/flags.hpp"

namespace moot::cli {

struct Command {
  static constexpr std::size_t any = SIZE_MAX;

  std::string name;
  /// What follows the name in a usage line.
  std::string usage;
  std::string summary;
  std::string example;
  std::size_t least_operands;
  std::size_t most_operands;
  /// Besides those of every command.
  Flags flags;
  /// Returns the exit status.
  int (*run)(const Arguments&);

  [[nodiscard]] Flags all_flags() const;
  [[nodiscard]] std::string help() const;
  /// With --help among the words, operands are not checked.
  [[nodiscard]] Arguments parse(const std::vector<std::string>& words) const;
};

}  // namespace moot::cli
