// Neighbourhood components analysis (Goldberger, Roweis, Hinton and Salakhutdinov, 2004): a linear
// map of the features under which a row's neighbours tend to be of its class. Row i picks row j
// with a chance in proportion to exp(-|A x_i - A x_j|^2), and A raises the log of the chance of
// picking a row of the same class.
//
// Each step of Adam looks at a small batch of rows, so the cost does not grow with the table. A
// prior holds A near the identity, which matters where the rows are few. With many features A is
// diagonal: it only weighs them.
#pragma once

#include "common/probability.hpp"
#include "moot/neighbourhood.hpp"
#include "moot/sdk/random.hpp"

namespace moot {

class LearntMetric {
 public:
  static constexpr const char* name = "learnt_metric";
  static constexpr const char* help =
      "the nearest rows under a linear map that brings each class together (NCA)";
  static Parameters parameters() {
    return {Parameter::integer("steps", 60, "of gradient descent").between(0, 100'000),
            Parameter::integer("batch", 256, "rows in each step").between(8, 4096)};
  }

  explicit LearntMetric(const Setup& setup)
      : features_(setup.inputs()),
        width_(simd::padded(features_)),
        is_diagonal_(features_ > 100),
        steps_(setup.integer("steps")),
        batch_(setup.integer("batch")),
        seed_(setup.seed()),
        host_(setup.host()),
        centre_(features_),
        map_(identity()) {}

  void fit(const Block& validation) {
    constexpr double rate = 0.05;
    if (validation.rows() < 2) return;
    find_scale(validation.features());
    const std::vector<double> start = identity();
    // The prior's variance is 1 for a weight, and 1 for a whole row of a full matrix.
    const double pull = (is_diagonal_ ? 1.0 : features_) / validation.rows();
    std::vector<std::uint32_t> order(validation.rows());
    std::iota(order.begin(), order.end(), 0);
    const std::size_t batch = std::min(batch_, order.size());
    std::vector<double> mean_slope(map_.size());
    std::vector<double> mean_square(map_.size());
    Random random(seed_);
    for (std::size_t step = 1; step <= steps_ && !host_.should_stop(); ++step) {
      for (std::size_t i = 0; i < batch; ++i)
        std::swap(order[i], order[i + random.below(order.size() - i)]);
      const std::vector<double> slopes = gradient(validation, {order.data(), batch});
      const double length = rate * std::min(1.0, 2.0 * (steps_ + 1 - step) / steps_) *
                            std::sqrt(1 - std::pow(0.99, step)) / (1 - std::pow(0.9, step));
      for (std::size_t i = 0; i < map_.size(); ++i) {
        const double slope = slopes[i] + pull * (map_[i] - start[i]);
        mean_slope[i] += 0.1 * (slope - mean_slope[i]);
        mean_square[i] += 0.01 * (slope * slope - mean_square[i]);
        map_[i] -= length * mean_slope[i] / (std::sqrt(mean_square[i]) + 1e-8);
      }
    }
  }

  [[nodiscard]] std::size_t coordinates() const { return features_; }

  void place(const Block& block, Matrix<double> points) const {
    const Scratch<double> scaled(block.rows() * features_);
    const Scratch<double> mapped(block.rows() * width_, 0.0);
    for (std::size_t r = 0; r < block.rows(); ++r)
      scale(block.features().row(r), &scaled[r * features_]);
    apply(scaled.data(), block.rows(), mapped.data());
    for (std::size_t r = 0; r < block.rows(); ++r)
      std::copy_n(&mapped[r * width_], features_, &points(r, 0));
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive(factor_);
    archive.fixed(centre_);
    archive.fixed(map_);
  }

 private:
  [[nodiscard]] std::vector<double> identity() const {
    std::vector<double> map(is_diagonal_ ? features_ : features_ * width_);
    for (std::size_t j = 0; j < features_; ++j) map[is_diagonal_ ? j : j * width_ + j] = 1;
    return map;
  }

  /// One factor for all features, so that at the start a row hesitates between a few neighbours.
  void find_scale(Matrix<const double> rows) {
    constexpr double total_variance = 8;
    double variance = 0;
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t j = 0; j < features_; ++j) centre_[j] += rows(r, j) / rows.rows();
    }
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t j = 0; j < features_; ++j)
        variance += std::pow(rows(r, j) - centre_[j], 2) / rows.rows();
    }
    if (std::isnormal(variance)) factor_ = std::sqrt(total_variance) / std::sqrt(variance);
  }

  void scale(std::span<const double> row, double* out) const {
    for (std::size_t j = 0; j < features_; ++j)
      out[j] = std::clamp((row[j] - centre_[j]) * factor_, -1e9, 1e9);
  }

  /// From rows x features to rows x the padded width, which holds zeros.
  void apply(const double* scaled, std::size_t rows, double* mapped) const {
    if (!is_diagonal_)
      return simd::multiply_add({scaled, features_, 1}, map_.data(), mapped, rows, features_,
                                width_);
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t j = 0; j < features_; ++j)
        mapped[r * width_ + j] = map_[j] * scaled[r * features_ + j];
    }
  }

  /// The slope of the batch's summed loss in each pair's squared distance, as rows x padded rows.
  [[nodiscard]] std::vector<double> pair_slopes(const std::vector<double>& points,
                                                const std::vector<std::int32_t>& labels) const {
    const std::size_t count = labels.size();
    const std::size_t stride = simd::padded(count);
    std::vector<double> columns(features_ * stride);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < features_; ++j) columns[j * stride + i] = points[i * width_ + j];
    }
    std::vector<double> slopes(count * stride);
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<double> picks(&slopes[i * stride], count);
      simd::squared_distances(columns.data(), features_, stride, &points[i * width_], picks.data());
      for (double& pick : picks) pick = -pick;
      picks[i] = impossible;
      softmax(picks);
      double own = 0;
      for (std::size_t j = 0; j < count; ++j) own += labels[j] == labels[i] ? picks[j] : 0;
      // The constant keeps a row that lies deep in another class from ruling the batch.
      for (std::size_t j = 0; j < count; ++j) {
        const double slope = picks[j] * ((labels[j] == labels[i] ? 1 : 0) - own) / (own + 0.05);
        picks[j] = std::abs(slope) > 1e-30 ? slope : 0;
      }
    }
    return slopes;
  }

  [[nodiscard]] std::vector<double> gradient(const Block& validation,
                                             std::span<const std::uint32_t> rows) const {
    const std::size_t count = rows.size();
    const std::size_t stride = simd::padded(count);
    std::vector<double> scaled(count * features_);
    std::vector<std::int32_t> labels(count);
    for (std::size_t i = 0; i < count; ++i) {
      scale(validation.features().row(rows[i]), &scaled[i * features_]);
      labels[i] = validation.label(rows[i]);
    }
    std::vector<double> points(count * width_);
    apply(scaled.data(), count, points.data());

    // The slope in point i is 2 sum_j (w_ij + w_ji) (y_i - y_j): a Laplacian times the points.
    const std::vector<double> slopes = pair_slopes(points, labels);
    std::vector<double> laplacian(count * count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<double> row(&laplacian[i * count], count);
      for (std::size_t j = 0; j < count; ++j)
        row[j] = -2 * (slopes[i * stride + j] + slopes[j * stride + i]) / count;
      row[i] = -sum(row);
    }
    std::vector<double> by_point(points.size());
    simd::multiply_add({laplacian.data(), count, 1}, points.data(), by_point.data(), count, count,
                       width_);

    std::vector<double> by_weight(map_.size());
    if (!is_diagonal_) {
      simd::multiply_add({scaled.data(), 1, features_}, by_point.data(), by_weight.data(),
                         features_, count, width_);
      return by_weight;
    }
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < features_; ++j)
        by_weight[j] += scaled[i * features_ + j] * by_point[i * width_ + j];
    }
    return by_weight;
  }

  std::size_t features_;
  std::size_t width_;
  bool is_diagonal_;
  std::size_t steps_;
  std::size_t batch_;
  std::uint64_t seed_;
  Host host_;
  std::vector<double> centre_;
  double factor_ = 1;
  /// A weight for each feature, or features x the padded width.
  std::vector<double> map_;
};

}  // namespace moot
