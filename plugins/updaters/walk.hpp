// How uncertain the weights grow from one row to the next (Tomas, 2008, section 4.2). Each weight
// takes a step of a known variance. Or its present variance is divided by a discount factor, so
// that the step is in proportion to what is unknown (West and Harrison, 1997, section 6.3). Or
// both.
#pragma once

#include <algorithm>
#include <vector>

#include "moot/updater.hpp"

namespace moot {

/// A number, or a list with one for each weight, whose last stands for any more.
class PerWeight {
 public:
  PerWeight(const Setup& setup, const char* name) : values_(setup.numbers(name)) {
    if (values_.empty()) values_.push_back(setup.number(name));
  }

  double operator[](std::size_t weight) const {
    return values_[std::min(weight, values_.size() - 1)];
  }
  [[nodiscard]] bool is_uniform() const { return values_.size() == 1; }

 private:
  std::vector<double> values_;
};

struct Walk {
  PerWeight variance;
  PerWeight discount;

  static Parameters parameters() {
    return {Parameter::number("variance", 0.005,
                              "v, the variance of a weight's step per row; or one for each weight")
                .between(0, 1e6)
                .or_types(MOOT_NUMBER_LIST),
            Parameter::number("discount", 1,
                              "a weight's variance is also divided by this; or one for each weight")
                .between(0.01, 1)
                .or_types(MOOT_NUMBER_LIST)};
  }
  static Walk of(const Setup& setup) {
    return {PerWeight(setup, "variance"), PerWeight(setup, "discount")};
  }

  /// True if it only adds the same variance to every weight.
  [[nodiscard]] bool is_plain() const {
    return variance.is_uniform() && discount.is_uniform() && discount[0] == 1;
  }
};

}  // namespace moot
