// A row as a few sparse parts: one for each sparse column, and a last one for all the other
// columns. So a classifier of sparse rows needs no second way to read numbers.
#pragma once

#include <cmath>

#include "common/probability.hpp"
#include "moot/classifier.hpp"

namespace moot::sparse {

class Parts {
 public:
  explicit Parts(const Setup& setup) {
    for (const InputColumn& column : setup.input_columns()) {
      (column.type == InputType::sparse ? sparse_ : dense_).push_back(*column.source);
    }
    for (std::uint32_t i = 0; i <= dense_.size(); ++i) dense_indices_.push_back(i);
    scales_.resize(dense_.size());
  }

  [[nodiscard]] std::size_t size() const { return sparse_.size() + 1; }
  [[nodiscard]] bool has_sparse() const { return !sparse_.empty(); }
  /// The first parts are the sparse columns. If there are none, the numbers stand in for one.
  [[nodiscard]] std::size_t sparse_count_or_one() const {
    return std::max<std::size_t>(sparse_.size(), 1);
  }

  /// The numbers are standardised, and then shrunk so that all together have about the length 1.
  void fit(const Training& training) {
    const Input rows = training.features();
    const double total = sum(training.weights());
    for (std::size_t i = 0; i < dense_.size() && total > 0; ++i) {
      Scale& scale = scales_[i];
      const auto mean_of = [&](const auto& term) {
        double mean = 0;
        for (std::size_t r = 0; r < rows.rows(); ++r)
          mean += training.weights()[r] / total * term(rows(r, dense_[i]) / scale.unit);
        return mean;
      };
      scale.unit = 0;
      for (std::size_t r = 0; r < rows.rows(); ++r)
        scale.unit = std::max(scale.unit, std::abs(rows(r, dense_[i])));
      if (scale.unit < 1e-300) scale.unit = 1;
      scale.mean = mean_of(std::identity());
      const double variance = mean_of([&](double x) { return std::pow(x - scale.mean, 2); });
      // A column that is constant so far may yet vary in a stream.
      const double constant_scale = std::max(1.0, 1 / scale.unit);
      scale.factor =
          1 / std::sqrt(dense_.size()) / (variance > 1e-24 ? std::sqrt(variance) : constant_scale);
    }
  }

  void state(Archive& archive) {
    archive(scales_);
    archive.require(scales_.size() == dense_.size());
  }

  /// The parts of some rows, which must outlive it. The last part ends with a constant.
  class Rows {
   public:
    Rows(const Parts& parts, Matrix<const double> rows) : parts_(parts.size()) {
      constexpr float constant = 0.5;
      const std::size_t width = parts.dense_indices_.size();
      numbers_.assign(rows.rows() * width, constant);
      for (std::size_t r = 0; r < rows.rows(); ++r) {
        for (const std::size_t c : parts.sparse_) cells_.push_back(SparseCell::in(rows(r, c)));
        for (std::size_t i = 0; i + 1 < width; ++i)
          numbers_[r * width + i] = parts.scales_[i].of(rows(r, parts.dense_[i]));
        cells_.push_back({parts.dense_indices_, {&numbers_[r * width], width}});
      }
    }
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;

    std::span<const SparseCell> operator[](std::size_t row) const {
      return {&cells_[row * parts_], parts_};
    }

   private:
    std::size_t parts_;
    std::vector<float> numbers_;
    std::vector<SparseCell> cells_;
  };

 private:
  struct Scale {
    double unit = 1;
    double mean = 0;
    double factor = 1;

    [[nodiscard]] float of(double number) const {
      const double centred = std::clamp(number / unit, -1e30, 1e30) - mean;
      return static_cast<float>(std::fmax(-1e3, std::fmin(centred * factor, 1e3)));
    }
    void state(Archive& archive) { archive(unit, mean, factor); }
  };

  std::vector<std::size_t> sparse_;
  std::vector<std::size_t> dense_;
  std::vector<std::uint32_t> dense_indices_;
  std::vector<Scale> scales_;
};

/// One labelled row.
struct Example {
  std::span<const SparseCell> parts;
  std::size_t label;
  double weight;
};

/// Those of the rows that have weight.
inline std::vector<Example> examples_of(const Training& training, const Parts::Rows& rows) {
  std::vector<Example> examples;
  for (std::size_t r = 0; r < training.rows(); ++r) {
    if (training.weights()[r] > 0)
      examples.push_back(
          {rows[r], static_cast<std::size_t>(training.labels()[r]), training.weights()[r]});
  }
  return examples;
}

}  // namespace moot::sparse
