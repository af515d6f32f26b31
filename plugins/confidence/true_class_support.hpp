// s: each member's probability for the true class of each validation row.
#pragma once

#include <vector>

#include "moot/confidence.hpp"

namespace moot {

class TrueClassSupport {
 public:
  explicit TrueClassSupport(const Setup& setup) : members_(setup.members()) {}

  void fit(const Block& validation) {
    for (std::size_t j = 0; j < validation.rows(); ++j) {
      for (std::size_t m = 0; m < members_; ++m) {
        values_.push_back(validation.degrees(j, m)[validation.label(j)]);
      }
    }
  }
  /// Checked, since the host's rows and ours are saved apart.
  double operator()(std::size_t j, std::size_t member) const {
    return values_.at(j * members_ + member);
  }
  void state(Archive& archive) { archive(values_); }

 private:
  std::size_t members_;
  std::vector<double> values_;
};

}  // namespace moot
