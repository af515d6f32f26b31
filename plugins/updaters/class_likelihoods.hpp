// The softmax of every particle's class scores, laid out across the particles.
#pragma once

#include "common/probability.hpp"
#include "moot/updater.hpp"

namespace moot {

/// Keep it in a local variable.
class ClassLikelihoods {
  Scratch<double> memory_;

 public:
  ClassLikelihoods(std::size_t classes, std::size_t particles)
      : memory_((2 * classes + 1) * particles),
        scores(memory_.data(), classes, particles),
        degrees(&memory_[classes * particles], classes, particles),
        totals(&memory_[2 * classes * particles], particles) {
    std::fill_n(scores.data(), classes * particles, 0.0);
  }

  /// Adds b . eta to the scores, and fills in the rest. `positions` is weights x particles.
  void evaluate(Terms eta, std::span<const double> positions) {
    const std::size_t n = totals.size();
    if (eta.columns() * n != positions.size())
      throw std::runtime_error("the terms do not match the weights");
    for (std::size_t k = 1; k < eta.rows(); ++k) {
      double* __restrict score = scores.row(k).data();
      for (std::size_t i = 0; i < eta.columns(); ++i) {
        const double term = eta(k, i);
        for (std::size_t p = 0; p < n; ++p) score[p] += term * positions[i * n + p];
      }
    }
    if (eta.rows() == 2) {
      finish_two();
    } else {
      finish_many();
    }
  }

  /// classes x particles: each score less the particle's top one, and its exponential.
  Matrix<double> scores;
  Matrix<double> degrees;
  /// Of each particle's degrees.
  std::span<double> totals;

 private:
  /// One of the two degrees is 1, which saves half the exponentials.
  void finish_two() {
    double* __restrict first = scores.row(0).data();
    double* __restrict second = scores.row(1).data();
    double* __restrict total = totals.data();
    for (std::size_t p = 0; p < totals.size(); ++p) {
      total[p] = -std::abs(second[p]);
      first[p] = (total[p] - second[p]) / 2;
      second[p] += first[p];
    }
    simd::exp(totals);
    for (std::size_t p = 0; p < totals.size(); ++p) {
      const double lesser = total[p];
      // 1 where the second class leads, else 0, without a branch.
      const double leads = 0.5 + std::copysign(0.5, second[p] - first[p]);
      degrees(1, p) = leads + (1 - leads) * lesser;
      degrees(0, p) = (1 - leads) + leads * lesser;
      total[p] = 1 + lesser;
    }
  }

  void finish_many() {
    const std::size_t n = totals.size();
    const std::span<double> top = totals;
    std::ranges::fill(top, 0.0);
    for (std::size_t k = 1; k < scores.rows(); ++k) {
      for (std::size_t p = 0; p < n; ++p) top[p] = top[p] > scores(k, p) ? top[p] : scores(k, p);
    }
    for (std::size_t k = 0; k < scores.rows(); ++k) {
      for (std::size_t p = 0; p < n; ++p) degrees(k, p) = scores(k, p) -= top[p];
    }
    simd::exp({degrees.data(), scores.rows() * n});
    std::ranges::copy(degrees.row(0), totals.begin());
    for (std::size_t k = 1; k < scores.rows(); ++k) {
      for (std::size_t p = 0; p < n; ++p) totals[p] += degrees(k, p);
    }
  }
};

}  // namespace moot
