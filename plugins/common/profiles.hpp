// A profile is all members' outputs on a row, side by side.
#pragma once

#include <algorithm>

#include "moot/sdk/block.hpp"

namespace moot {

/// A member that did not answer gets equal degrees. Keep it in a local variable.
class Profiles {
 public:
  explicit Profiles(const Block& block)
      : memory_(block.rows() * block.members() * block.classes()),
        rows_(memory_.data(), block.rows(), block.members() * block.classes()) {
    double* out = memory_.data();
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        out = block.answered(r, m) ? std::ranges::copy(block.degrees(r, m), out).out
                                   : std::fill_n(out, block.classes(), 1.0 / block.classes());
      }
    }
  }
  [[nodiscard]] Matrix<const double> rows() const { return rows_; }

 private:
  Scratch<double> memory_;
  Matrix<const double> rows_;
};

}  // namespace moot
