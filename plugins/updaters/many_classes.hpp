// A Gaussian belief's steps for more classes than weights. They work among the weights, so that
// their cost is linear in the classes; gaussian_belief.hpp otherwise works among the classes'
// scores.
#pragma once

#include <numbers>

#include "common/linear_algebra.hpp"
#include "common/probability.hpp"
#include "moot/updater.hpp"

namespace moot {

class WeightSpace {
 public:
  /// `covariance` is weights x weights.
  WeightSpace(Terms eta, std::span<const double> mean, Matrix<const double> covariance)
      : eta_(eta), mean_(mean), covariance_(covariance), n_(mean.size()) {}

  /// As GaussianBelief::predict_classes().
  void predict(double ahead, std::span<double> probabilities) const {
    for (std::size_t k = 0; k < eta_.rows(); ++k) probabilities[k] = dot(mean_, eta_.row(k));
    const std::size_t top = argmax(probabilities);
    const double top_score = probabilities[top];
    const Scratch<double> gap(n_);
    for (std::size_t k = 0; k < eta_.rows(); ++k) {
      for (std::size_t i = 0; i < n_; ++i) gap[i] = eta_(k, i) - eta_(top, i);
      double variance = 0;
      for (std::size_t i = 0; i < n_; ++i)
        variance += gap[i] * (dot(covariance_.row(i), gap) + ahead * gap[i]);
      probabilities[k] = (probabilities[k] - top_score) /
                         std::sqrt(1 + std::numbers::pi * std::max(variance, 0.0) / 8);
    }
    softmax(probabilities);
  }

  /// Up to `rounds` Newton steps on u, where the posterior's mode is m + C u. This needs no inverse
  /// of C, which may be singular. The curvature is that at the mode, or for one step at its start.
  void revise(std::size_t label, int rounds, std::span<double> mean, Matrix<double> covariance) {
    const Scratch<double> memory(eta_.rows() + n_ * (5 + 3 * n_), 0.0);
    const std::span<double> p(memory.data(), eta_.rows());
    const Matrix<double> parts(&memory[eta_.rows()], 5 + 3 * n_, n_);
    const std::span<double> u = parts.row(0), step = parts.row(1), trial = parts.row(2),
                            mode = parts.row(3), expected = parts.row(4);
    const Matrix<double> curvature = parts.slice(5, n_), system = parts.slice(5 + n_, n_),
                         shrink = parts.slice(5 + 2 * n_, n_);

    double best = objective(u, label, mode, p);
    find_curvature(p, expected, curvature);
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < n_; ++i) step[i] = eta_(label, i) - expected[i] - u[i];
      identity_plus(curvature, system);
      solve(system, {step.data(), n_, 1});
      double value = impossible;
      for (int halvings = 0; halvings < 60 && !(value >= best - 1e-12); ++halvings) {
        for (std::size_t i = 0; i < n_; ++i) trial[i] = u[i] + std::ldexp(step[i], -halvings);
        value = objective(trial, label, mode, p);
      }
      if (!(value >= best - 1e-12)) break;
      std::ranges::copy(trial, u.begin());
      if (rounds > 1) find_curvature(p, expected, curvature);
      // Newton's steps shrink quadratically, so the next would gain next to nothing.
      if (value - std::exchange(best, value) < 1e-7) break;
    }

    // The posterior's covariance is C (I + H C)^-1, whose transpose is (I + C H)^-1 C.
    identity_plus(curvature, system);
    for (std::size_t i = 0; i < n_; ++i) {
      mean[i] += dot(covariance_.row(i), u);
      for (std::size_t j = 0; j < i; ++j) std::swap(system(i, j), system(j, i));
    }
    std::copy_n(covariance_.data(), n_ * n_, shrink.data());
    solve(system, shrink);
    for (std::size_t i = 0; i < n_; ++i) {
      for (std::size_t j = 0; j < n_; ++j) covariance(i, j) = (shrink(i, j) + shrink(j, i)) / 2;
    }
  }

 private:
  /// log p_label - u'Cu / 2, writing the weights m + C u and their probabilities p.
  double objective(std::span<const double> u, std::size_t label, std::span<double> weights,
                   std::span<double> p) const {
    double penalty = 0;
    for (std::size_t i = 0; i < n_; ++i) {
      const double moved = dot(covariance_.row(i), u);
      penalty += u[i] * moved / 2;
      weights[i] = mean_[i] + moved;
    }
    for (std::size_t k = 0; k < p.size(); ++k) p[k] = dot(weights, eta_.row(k));
    const double gap = p[label] - largest(p);
    softmax(p);
    return gap + std::log(largest(p)) - penalty;
  }

  /// The mean and the covariance of the classes' terms under p.
  void find_curvature(std::span<const double> p, std::span<double> expected,
                      Matrix<double> curvature) const {
    std::ranges::fill(expected, 0.0);
    std::fill_n(curvature.data(), n_ * n_, 0.0);
    for (std::size_t k = 0; k < p.size(); ++k) {
      for (std::size_t i = 0; i < n_; ++i) expected[i] += p[k] * eta_(k, i);
    }
    const Scratch<double> gap(n_);
    for (std::size_t k = 0; k < p.size(); ++k) {
      for (std::size_t i = 0; i < n_; ++i) gap[i] = eta_(k, i) - expected[i];
      for (std::size_t i = 0; i < n_; ++i) {
        for (std::size_t j = 0; j < n_; ++j) curvature(i, j) += p[k] * (gap[i] * gap[j]);
      }
    }
  }

  /// out = I + H C.
  void identity_plus(Matrix<const double> curvature, Matrix<double> out) const {
    for (std::size_t i = 0; i < n_; ++i) {
      for (std::size_t j = 0; j < n_; ++j)
        out(i, j) = dot(curvature.row(i), covariance_.row(j)) + (i == j ? 1 : 0);
    }
  }

  Terms eta_;
  std::span<const double> mean_;
  Matrix<const double> covariance_;
  std::size_t n_;
};

}  // namespace moot
