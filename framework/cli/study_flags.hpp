// What `compare` and `assess` share: their data, and the formats of their results.
#pragma once

#include <deque>

#include "cli/command.hpp"
#include "reports/results.hpp"
#include "studies/study.hpp"

namespace moot::cli {

/// --data, and how it is split.
Flags trial_flags();
/// --set, --sweep, the outputs, and how data is read.
Flags study_flags();

/// Reads and checks all the data and output paths, so that a mistake shows before a long run.
class Trials {
 public:
  explicit Trials(const Arguments& arguments);

  [[nodiscard]] const std::vector<Trial>& all() const { return trials_; }
  [[nodiscard]] std::size_t splits(std::size_t trial) const;
  /// A guess at how long one of its splits takes, relative to the others.
  [[nodiscard]] double split_size(std::size_t trial) const;

 private:
  std::deque<Dataset> data_;
  std::vector<Trial> trials_;
};

/// The tables, then the verdict.
std::string terminal_text(const reports::Summary& summary);

/// Prints the tables and the verdict, and writes every format that a flag asks for.
void show_study(const Arguments& arguments, const std::string& results,
                reports::Summary (*summarise)(const Json&));

}  // namespace moot::cli
