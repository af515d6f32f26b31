// The logistic loss near some weights, as a quadratic in the members' weights alone: the intercepts
// are taken to follow them to their best. Keeping to a constraint, or trying the team without a
// member, then needs no further pass over the rows.
#pragma once

#include "aggregators/logistic_loss.hpp"
#include "common/linear_algebra.hpp"

namespace moot {

class QuadraticModel {
 public:
  /// The members' weights, and for each whether it is fixed at 0.
  struct Point {
    std::vector<double> weights;
    std::vector<bool> is_pruned;
  };

  QuadraticModel(const LogisticTerms& terms, std::vector<double> centre,
                 const LogisticLoss::Derivatives& at)
      : size_(terms.member_terms()),
        nonnegative_(terms.nonnegative()),
        centre_(std::move(centre)),
        gradient_(at.gradient.begin(), at.gradient.begin() + size_) {
    const std::size_t all = centre_.size();
    const Matrix<const double> whole(at.hessian.data(), all, all);
    std::vector<double> among_intercepts;
    for (std::size_t k = size_; k < all; ++k) {
      std::ranges::copy(whole.row(k).subspan(size_), std::back_inserter(among_intercepts));
      std::ranges::copy(whole.row(k).first(size_), std::back_inserter(responses_));
      responses_.push_back(at.gradient[k]);
    }
    const Matrix<double> responses(responses_.data(), all - size_, size_ + 1);
    if (all > size_) solve({among_intercepts.data(), all - size_, all - size_}, responses);
    // The Schur complement of the intercepts.
    for (std::size_t i = 0; i < size_; ++i) {
      std::ranges::copy(whole.row(i).first(size_), std::back_inserter(hessian_));
      for (std::size_t k = 0; k < responses.rows(); ++k) {
        gradient_[i] -= whole(i, size_ + k) * responses(k, size_);
        for (std::size_t j = 0; j < size_; ++j)
          hessian_[i * size_ + j] -= whole(i, size_ + k) * responses(k, j);
      }
    }
  }

  /// Up to a constant.
  [[nodiscard]] double loss(const Point& point) const {
    const std::vector<double> slopes = gradient(point);
    double total = 0;
    for (std::size_t i = 0; i < size_; ++i)
      total += (point.weights[i] - centre_[i]) * (slopes[i] + gradient_[i]) / 2;
    return total;
  }

  /// By Newton steps over the weights that are free, each cut short where one reaches its bound.
  [[nodiscard]] Point minimum(Point point) const {
    for (std::size_t round = 0; round < 20 + 2 * nonnegative_; ++round) {
      std::vector<bool> is_held = held(point);
      const std::vector<double> step = feasible_step(point, is_held);
      double length = 1;
      for (std::size_t i = 0; i < nonnegative_; ++i) {
        if (step[i] > point.weights[i]) length = std::min(length, point.weights[i] / step[i]);
      }
      for (std::size_t i = 0; i < size_; ++i) {
        point.weights[i] -= length * step[i];
        if (i < nonnegative_ && point.weights[i] < 1e-12) point.weights[i] = 0;
      }
      if (length == 1 && held(point) == is_held) break;
    }
    return point;
  }

  /// Those weights, and after them the intercepts that suit them.
  [[nodiscard]] std::vector<double> with_intercepts(const Point& point) const {
    std::vector<double> weights = centre_;
    std::ranges::copy(point.weights, weights.begin());
    for (std::size_t k = size_; k < weights.size(); ++k) {
      const double* response = &responses_[(k - size_) * (size_ + 1)];
      weights[k] -= response[size_];
      for (std::size_t i = 0; i < size_; ++i) weights[k] -= response[i] * (weights[i] - centre_[i]);
    }
    return weights;
  }

 private:
  [[nodiscard]] std::vector<double> gradient(const Point& point) const {
    std::vector<double> slopes = gradient_;
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; ++j)
        slopes[i] += hessian_[i * size_ + j] * (point.weights[j] - centre_[j]);
    }
    return slopes;
  }

  /// The pruned weights, and those at 0 that would go below it.
  [[nodiscard]] std::vector<bool> held(const Point& point) const {
    const std::vector<double> slopes = gradient(point);
    std::vector<bool> is_held = point.is_pruned;
    for (std::size_t i = 0; i < nonnegative_; ++i)
      is_held[i] = is_held[i] || (point.weights[i] == 0 && slopes[i] > -1e-9);
    return is_held;
  }

  /// To be taken away from the weights. It also holds those at 0 that the others would push below.
  [[nodiscard]] std::vector<double> feasible_step(const Point& point,
                                                  std::vector<bool>& is_held) const {
    const std::vector<double> slopes = gradient(point);
    for (;;) {
      std::vector<std::size_t> free;
      for (std::size_t i = 0; i < size_; ++i) {
        if (!is_held[i]) free.push_back(i);
      }
      std::vector<double> system;
      std::vector<double> right;
      for (const std::size_t i : free) {
        right.push_back(slopes[i]);
        for (const std::size_t j : free) system.push_back(hessian_[i * size_ + j]);
      }
      if (!free.empty())
        solve({system.data(), free.size(), free.size()}, {right.data(), free.size(), 1});
      std::vector<double> step(size_);
      bool is_feasible = true;
      for (std::size_t f = 0; f < free.size(); ++f) {
        const std::size_t i = free[f];
        step[i] = right[f];
        is_held[i] = i < nonnegative_ && point.weights[i] == 0 && step[i] > 0;
        is_feasible = is_feasible && !is_held[i];
      }
      if (is_feasible) return step;
    }
  }

  std::size_t size_;
  std::size_t nonnegative_;
  /// All the weights, the intercepts too.
  std::vector<double> centre_;
  std::vector<double> gradient_;
  std::vector<double> hessian_;
  /// For each intercept, how it falls with each of the members' weights, and then its own step.
  std::vector<double> responses_;
};

}  // namespace moot
