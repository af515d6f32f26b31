// The potential function model (Woloszynski and Kurzynski, 2009): a source value on every
// validation row, averaged with the weights exp(-distance^2 / bandwidth^2). Under a
// neighbourhood of the system's own, the distances are that one's, and only the nearest rows count.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "common/probability.hpp"
#include "moot/confidence.hpp"

namespace moot {

/// `Derived::source(degrees, label, vote)` values one member's output on one validation row.
template <class Derived>
class Potential {
 public:
  static constexpr bool takes_weights = true;
  static constexpr double low = -1;
  static Parameters parameters() {
    return {
        Parameter::number("bandwidth", 0, "\"auto\" is the median distance to the 7th neighbour")
            .above(0)
            .or_names({"auto"})
            .defaults_to(R"("auto")")};
  }

  explicit Potential(const Setup& setup)
      : host_(setup.host()),
        features_(setup.inputs()),
        width_(simd::padded(setup.members())),
        bandwidth_(setup.number("bandwidth")) {
    constexpr std::size_t nearest_rows = 100;
    if (!setup.has_neighbourhood()) return;
    neighbourhood_.emplace(setup, nearest_rows);
    features_ = 0;
  }

  void fit(const Block& validation) {
    rows_ = validation.rows();
    points_.resize(features_ * simd::padded(rows_));
    for (std::size_t j = 0; j < rows_; ++j) {
      for (std::size_t f = 0; f < features_; ++f)
        points_[f * simd::padded(rows_) + j] = validation.features()(j, f);
    }
    if (bandwidth_ == 0) bandwidth_ = typical_distance(validation);

    sources_.resize(rows_ * width_);
    answered_.resize(sources_.size());
    host_.parallel_for(validation.members(), [&](std::size_t m) {
      // A tree's outputs share a few places in memory, so each is valued once.
      std::map<std::pair<const double*, std::int32_t>, double> known;
      for (std::size_t j = 0; j < rows_; ++j) {
        if (!validation.answered(j, m)) continue;
        const std::span<const double> degrees = validation.degrees(j, m);
        const auto [entry, fresh] = known.try_emplace({degrees.data(), validation.label(j)});
        if (fresh)
          entry->second = Derived::source(degrees, validation.label(j), validation.vote(j, m));
        sources_[j * width_ + m] =
            validation.row_weight(j) * std::clamp(entry->second, Derived::low, 1.0);
        answered_[j * width_ + m] = validation.row_weight(j);
      }
    });
    if (std::ranges::count(answered_, 1.0) == std::ptrdiff_t(rows_ * validation.members()))
      answered_.clear();
  }

  void score(const Block& block, Matrix<double> confidences) const {
    constexpr std::size_t batch = 10;
    const Scratch<double> memory(batch * simd::padded(rows_));
    const Scratch<double> sums(2 * batch * width_);
    const Matrix<double> weights(memory.data(), batch, simd::padded(rows_));
    const Matrix<double> values(sums.data(), batch, width_);
    const Matrix<double> masses(&sums[batch * width_], batch, width_);
    for (std::size_t first = 0; first < block.rows(); first += batch) {
      const std::size_t count = std::min(batch, block.rows() - first);
      for (std::size_t r = 0; r < count; ++r) weigh(block, first + r, weights.row(r));
      std::ranges::fill(sums, 0.0);
      accumulate(weights.slice(0, count), sources_, values);
      accumulate(weights.slice(0, count), answered_, masses);
      for (std::size_t r = 0; r < count; ++r) {
        if (answered_.empty()) std::ranges::fill(masses.row(r), sum(weights.row(r).first(rows_)));
        for (std::size_t m = 0; m < block.members(); ++m)
          confidences(first + r, m) = ratio(values(r, m), masses(r, m));
      }
    }
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive(bandwidth_, rows_, points_, sources_, answered_);
    archive.require(sources_.size() / width_ == rows_ &&
                    points_.size() == features_ * simd::padded(rows_) &&
                    (answered_.empty() || answered_.size() == sources_.size()));
  }

 private:
  /// To every validation row; infinite for those that a neighbourhood leaves out.
  void squared_distances(const Block& block, std::size_t row, double* out) const {
    if (!neighbourhood_) {
      return simd::squared_distances(points_.data(), features_, simd::padded(rows_),
                                     block.features().row(row).data(), out);
    }
    const Neighbours near = neighbourhood_->of(block);
    std::fill_n(out, rows_, HUGE_VAL);
    for (std::size_t i = 0; i < near.count(); ++i) {
      if (near.rows(row)[i] < rows_) out[near.rows(row)[i]] = std::pow(near.distances(row)[i], 2);
    }
  }

  /// Relative to the nearest row, so that a far query does not lose them all to underflow.
  void weigh(const Block& block, std::size_t row, std::span<double> padded) const {
    squared_distances(block, row, padded.data());
    const std::span<double> weights = padded.first(rows_);
    const double factor = -std::min(1 / (bandwidth_ * bandwidth_), 1e300);
    for (double& weight : weights) weight = std::max(std::min(weight, 1e305) * factor, impossible);
    if (block.numbers() != nullptr) weights[block.numbers()[row]] = 2 * impossible;
    const double top = largest(weights);
    // Below e^-600 a weight would make denormal products, which are slow.
    for (double& weight : weights) weight = weight - top < -600 ? impossible : weight - top;
    simd::exp(weights);
  }

  /// In runs of rows that stay in the cache.
  void accumulate(Matrix<const double> weights, const std::vector<double>& per_row,
                  Matrix<double> out) const {
    constexpr std::size_t run = 64;
    for (std::size_t j = 0; j < rows_ && !per_row.empty(); j += run) {
      simd::multiply_add({weights.data() + j, weights.columns(), 1}, &per_row[j * width_],
                         out.data(), weights.rows(), std::min(run, rows_ - j), width_);
    }
  }

  /// Over a sample of rows; duplicates of a row do not count as its neighbours.
  [[nodiscard]] double typical_distance(const Block& validation) const {
    std::vector<double> sevenths;
    for (std::size_t j = 0; j < rows_; j += 1 + rows_ / 200) {
      std::vector<double> squares(simd::padded(rows_));
      squared_distances(validation, j, squares.data());
      squares.resize(rows_);
      std::erase_if(squares, [&](double square) {
        return square == 0 || (neighbourhood_ && square == HUGE_VAL);
      });
      if (squares.empty()) continue;
      const auto seventh = squares.begin() + std::min<std::size_t>(6, squares.size() - 1);
      std::ranges::nth_element(squares, seventh);
      sevenths.push_back(std::sqrt(*seventh));
    }
    std::ranges::sort(sevenths);
    return sevenths.empty() ? 1 : sevenths[sevenths.size() / 2];
  }

  Host host_;
  std::optional<Neighbourhood> neighbourhood_;
  /// 0 with a neighbourhood, since it then keeps no points.
  std::size_t features_;
  std::size_t width_;
  double bandwidth_;
  std::size_t rows_ = 0;
  /// features x padded rows.
  std::vector<double> points_;
  /// rows x width_; both are times the row's weight, and answered_ is empty if it would be all 1.
  std::vector<double> sources_;
  std::vector<double> answered_;
};

}  // namespace moot
