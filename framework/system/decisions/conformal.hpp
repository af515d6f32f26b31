// Conformal prediction sets (Sadinle, Lei and Wasserman, 2019). A class is in a row's set if its
// probability reaches a threshold. That threshold is so low that the true class of nearly all
// held-out rows reached it, and a new row is as likely as any of those to do the same.
#pragma once

#include <string>

#include "moot/sdk/archive.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

class SetCalibration {
 public:
  SetCalibration() = default;
  explicit SetCalibration(const HeldOutAnswers& answers);

  [[nodiscard]] bool empty() const { return labels_.empty(); }
  /// One for each of `classes`. Warns where too few rows leave a class in every set.
  [[nodiscard]] std::vector<double> thresholds(double coverage, bool by_class,
                                               const std::vector<std::string>& classes) const;

  void state(Archive& archive);

 private:
  /// Returns the threshold over the rows of one class, or with -1 over all. 0 if they are too few.
  [[nodiscard]] double threshold(double coverage, std::int32_t label) const;

  /// What each row's true class was given, in rising order.
  std::vector<double> probabilities_;
  std::vector<std::int32_t> labels_;
  /// Empty if every row counts once.
  std::vector<double> weights_;
};

}  // namespace moot
