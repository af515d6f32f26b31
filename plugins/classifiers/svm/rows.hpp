// The training rows in LIBSVM's form, shared by all machines.
#pragma once

#include <svm.h>

#include <vector>

#include "moot/sdk/matrix.hpp"

namespace moot {

class SvmRows {
 public:
  /// The kernel sees only differences. So where nearly all cells hold their column's usual value,
  /// as counts of words do, that value becomes the 0 that LIBSVM skips.
  explicit SvmRows(Matrix<const double> rows) {
    const std::vector<double> usual = majorities(rows);
    const std::size_t cells = rows.rows() * rows.columns();
    std::size_t unusual = 0;
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t j = 0; j < rows.columns(); ++j) unusual += rows(r, j) != usual[j] ? 1 : 0;
    }
    const bool sparse = 5 * unusual < cells;
    nodes_.reserve((sparse ? unusual : cells) + rows.rows());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      starts_.push_back(nodes_.size());
      for (std::size_t j = 0; j < rows.columns(); ++j) {
        const double value = sparse ? rows(r, j) - usual[j] : rows(r, j);
        if (!sparse || value != 0) nodes_.push_back({static_cast<int>(j + 1), value});
      }
      nodes_.push_back({-1, 0});
    }
  }

  /// LIBSVM takes mutable pointers, but only reads.
  [[nodiscard]] svm_node* row(std::size_t r) const {
    return const_cast<svm_node*>(&nodes_[starts_[r]]);
  }

 private:
  /// For each column, the value that most rows hold, if there is one (Boyer and Moore, 1981).
  static std::vector<double> majorities(Matrix<const double> rows) {
    std::vector<double> values(rows.columns());
    std::vector<int> leads(rows.columns());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t j = 0; j < rows.columns(); ++j) {
        if (leads[j] == 0) values[j] = rows(r, j);
        leads[j] += rows(r, j) == values[j] ? 1 : -1;
      }
    }
    return values;
  }

  std::vector<std::size_t> starts_;
  std::vector<svm_node> nodes_;
};

}  // namespace moot
