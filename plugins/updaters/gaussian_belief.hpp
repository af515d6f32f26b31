// A Gaussian belief N(m, C) about the weights, and the steps that every updater with one shares
// (Tomas, 2008, section 4.4).
#pragma once

#include <numbers>
#include <vector>

#include "common/linear_algebra.hpp"
#include "common/probability.hpp"
#include "moot/updater.hpp"
#include "updaters/many_classes.hpp"
#include "updaters/walk.hpp"

namespace moot {

/// The mean f and the variance q of the log-odds of the second of two classes.
struct LogOdds {
  double f;
  double q;
};

class GaussianBelief {
 public:
  [[nodiscard]] std::size_t size() const { return mean_.size(); }
  [[nodiscard]] double mean(std::size_t i) const { return mean_[i]; }
  [[nodiscard]] double variance(std::size_t i) const { return covariance_[i * (size() + 1)]; }

  void add_weights(const Prior& prior) {
    if (prior.nonnegative > 0) {
      throw std::runtime_error(
          "a Gaussian belief cannot keep weights non-negative; use 'particle'");
    }
    const std::size_t before = size();
    mean_.insert(mean_.end(), prior.mean.begin(), prior.mean.end());
    std::vector<double> grown(size() * size());
    for (std::size_t i = 0; i < size(); ++i) {
      if (i < before) std::copy_n(&covariance_[i * before], before, &grown[i * size()]);
      if (i >= before) grown[i * (size() + 1)] = prior.variance;
    }
    covariance_ = std::move(grown);
    gain_.resize(size());
  }

  /// One step of the walk (2.5): C += v I.
  void walk(double v) {
    for (std::size_t i = 0; i < covariance_.size(); i += size() + 1) covariance_[i] += v;
  }

  /// One step of any walk. A discount leaves alone a weight that is as good as unknown: one
  /// that no row tells about would otherwise overflow.
  void walk(const Walk& steps) {
    constexpr double unknown = 100;
    const Scratch<double> growth(size());
    for (std::size_t i = 0; i < size(); ++i) {
      growth[i] = std::min(1 / std::sqrt(steps.discount[i]),
                           std::sqrt(std::max(1.0, unknown / (variance(i) + 1e-300))));
    }
    for (std::size_t i = 0; i < size(); ++i) {
      for (std::size_t j = 0; j < size(); ++j) covariance_[i * size() + j] *= growth[i] * growth[j];
      covariance_[i * (size() + 1)] += steps.variance[i];
    }
  }

  void widen(double factor) {
    for (double& cell : covariance_) cell *= factor;
  }

  void reset_weights(std::size_t first, const Prior& prior) {
    if (first + prior.mean.size() > size()) throw std::runtime_error("there is no such weight");
    for (std::size_t i = first; i < first + prior.mean.size(); ++i) {
      for (std::size_t j = 0; j < size(); ++j)
        covariance_[i * size() + j] = covariance_[j * size() + i] = i == j ? prior.variance : 0;
      mean_[i] = prior.mean[i - first];
    }
  }

  /// For two classes, with `ahead` added to each weight's variance.
  [[nodiscard]] LogOdds log_odds(Terms eta, double ahead) const {
    require_size(eta);
    const double* terms = eta.row(1).data();
    return with_size([&](auto n) {
      double q = 0;
      each_gain(n, terms,
                [&](std::size_t i, double gain) { q += terms[i] * (gain + ahead * terms[i]); });
      return LogOdds{dot({mean_.data(), n}, {terms, n}), std::max(q, 0.0)};
    });
  }

  /// For two classes: moves the belief to agree with posterior(prior log-odds).
  template <class Posterior>
  void revise(Terms eta, const Posterior& posterior) {
    const LogOdds prior = find_gain(eta);
    if (prior.q > 1e-100) move_along_gain(prior, posterior(prior));
  }

  /// For any number of classes: each score's gap to the top one, shrunk by its uncertainty.
  void predict_classes(Terms eta, double ahead, std::span<double> probabilities) const {
    if (has_many_classes(eta)) return weight_space(eta).predict(ahead, probabilities);
    const Scores scores(*this, eta, ahead);
    const std::size_t top = argmax(scores.f);
    for (std::size_t k = 0; k < eta.rows(); ++k) {
      const double variance = scores.s(k, k) + scores.s(top, top) - 2 * scores.s(k, top);
      probabilities[k] = (scores.f[k] - scores.f[top]) /
                         std::sqrt(1 + std::numbers::pi * std::max(variance, 0.0) / 8);
    }
    softmax(probabilities);
  }

  enum class Newton { one_step, to_the_mode };

  /// For any number of classes: Newton steps on a, where the posterior scores are f + S a.
  void revise_classes(Terms eta, std::size_t label, Newton how) {
    const int rounds = how == Newton::one_step ? 1 : 100;
    if (has_many_classes(eta))
      return weight_space(eta).revise(label, rounds, mean_, {covariance_.data(), size(), size()});
    const Scores scores(*this, eta, 0);
    const std::size_t classes = eta.rows();
    const Scratch<double> memory(classes * (classes + 4 + size()), 0.0);
    const Matrix<double> vectors(memory.data(), 4, classes);
    const std::span<double> a = vectors.row(0), p = vectors.row(1), step = vectors.row(2),
                            trial = vectors.row(3);
    const Matrix<double> system(&memory[4 * classes], classes, classes);
    const Matrix<double> curved(&memory[(4 + classes) * classes], classes, size());

    double best = scores.objective(a, label, p);
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t k = 0; k < classes; ++k) step[k] = (k == label ? 1 : 0) - p[k] - a[k];
      identity_plus_curvature(p, scores.s, system);
      solve(system, {step.data(), classes, 1});
      double value = impossible;
      for (int halvings = 0; halvings < 60 && !(value >= best - 1e-12); ++halvings) {
        for (std::size_t k = 0; k < classes; ++k) trial[k] = a[k] + std::ldexp(step[k], -halvings);
        value = scores.objective(trial, label, p);
      }
      if (!(value >= best - 1e-12)) break;
      std::ranges::copy(trial, a.begin());
      if (value - std::exchange(best, value) < 1e-12) break;
    }

    // C -= R Z' (I + H S)^-1 H Z R, with H at the mode, or for one step at its start.
    std::ranges::fill(step, 0.0);
    scores.objective(how == Newton::one_step ? step : a, label, p);
    times_curvature(p, scores.zr, curved);
    identity_plus_curvature(p, scores.s, system);
    solve(system, curved);
    for (std::size_t i = 0; i < size(); ++i) {
      for (std::size_t k = 0; k < classes; ++k) mean_[i] += scores.zr(k, i) * a[k];
      for (std::size_t j = 0; j <= i; ++j) {
        double less = 0;
        for (std::size_t k = 0; k < classes; ++k) {
          less += scores.zr(k, i) * curved(k, j) + scores.zr(k, j) * curved(k, i);
        }
        covariance_[j * size() + i] = covariance_[i * size() + j] -= less / 2;
      }
    }
  }

  void state(Archive& archive) {
    archive(mean_, covariance_);
    archive.require(covariance_.size() == size() * size());
    if (archive.loading()) gain_.resize(size());
  }

 private:
  [[nodiscard]] bool has_many_classes(Terms eta) const {
    // With few of both, either way is quick.
    constexpr std::size_t few = 8;
    return eta.rows() > std::max(size(), few);
  }
  [[nodiscard]] WeightSpace weight_space(Terms eta) const {
    require_size(eta);
    return {eta, mean_, {covariance_.data(), size(), size()}};
  }

  /// Calls body(size()), with a constant for a small size: on a handful of weights, loops that are
  /// not unrolled cost several times their arithmetic.
  template <std::size_t Size = 12, class Body>
  [[gnu::always_inline]] std::invoke_result_t<Body, std::size_t> with_size(const Body& body) const {
    if constexpr (Size == 1) {
      return body(size());
    } else {
      if (size() == Size) return body(std::integral_constant<std::size_t, Size>());
      return with_size<Size - 1>(body);
    }
  }

  /// Visits the cells of C eta. C is symmetric, so for a small size that is also a sum of its rows,
  /// which is vectorised.
  template <class Size, class Visit>
  [[gnu::always_inline]] void each_gain(Size n, const double* terms, const Visit& visit) const {
    if constexpr (std::is_integral_v<Size>) {
      for (std::size_t i = 0; i < n; ++i) visit(i, dot({&covariance_[i * n], n}, {terms, n}));
    } else {
      double gain[Size::value] = {};
      for (std::size_t j = 0; j < n; ++j) {
#pragma GCC unroll 1
        for (std::size_t i = 0; i < Size::value; ++i) gain[i] += covariance_[j * n + i] * terms[j];
      }
      for (std::size_t i = 0; i < n; ++i) visit(i, gain[i]);
    }
  }

  /// Sets the gain C eta, and returns the log-odds.
  LogOdds find_gain(Terms eta) {
    require_size(eta);
    const double* terms = eta.row(1).data();
    return with_size([&](auto n) {
      double q = 0;
      each_gain(n, terms, [&](std::size_t i, double gain) { q += terms[i] * (gain_[i] = gain); });
      return LogOdds{dot({mean_.data(), n}, {terms, n}), q};
    });
  }

  void move_along_gain(LogOdds prior, LogOdds after) {
    // Leaving a little of the variance keeps C positive definite in floating point.
    const double shrink = std::min(prior.q - after.q, prior.q * (1 - 1e-9)) / (prior.q * prior.q);
    const double shift = (after.f - prior.f) / prior.q;
    with_size([&](auto n) {
      subtract_outer(n, gain_.data(), shrink, covariance_.data());
      for (std::size_t i = 0; i < n; ++i) mean_[i] += gain_[i] * shift;
    });
  }

  template <class Size>
  static void subtract_outer(Size n, const double* __restrict k, double factor,
                             double* __restrict matrix) {
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < n; ++j) matrix[i * n + j] -= k[i] * k[j] * factor;
    }
  }

  /// The classes' scores: mean f = Z m and covariance S = Z R Z', with R = C + ahead I.
  struct Scores {
    Scores(const GaussianBelief& belief, Terms z, double ahead)
        : memory(z.rows() * (1 + z.rows() + z.columns())),
          f(memory.data(), z.rows()),
          s(&memory[z.rows()], z.rows(), z.rows()),
          zr(&memory[z.rows() * (1 + z.rows())], z.rows(), z.columns()) {
      belief.require_size(z);
      for (std::size_t k = 0; k < z.rows(); ++k) {
        f[k] = dot(belief.mean_, z.row(k));
        for (std::size_t i = 0; i < z.columns(); ++i) {
          zr(k, i) = dot(belief.row(i), z.row(k)) + ahead * z(k, i);
        }
        for (std::size_t l = 0; l <= k; ++l) s(k, l) = s(l, k) = dot(zr.row(k), z.row(l));
      }
    }

    /// log p_label - a'Sa / 2, writing p = softmax(f + S a).
    double objective(std::span<const double> a, std::size_t label, std::span<double> p) const {
      double penalty = 0;
      for (std::size_t k = 0; k < f.size(); ++k) {
        const double moved = dot(s.row(k), a);
        penalty += a[k] * moved / 2;
        p[k] = f[k] + moved;
      }
      const double gap = p[label] - std::ranges::max(p);
      softmax(p);
      return gap + std::log(std::ranges::max(p)) - penalty;
    }

    Scratch<double> memory;
    std::span<double> f;
    Matrix<double> s;
    Matrix<double> zr;
  };

  /// out = H x, with H = diag(p) - p p'.
  static void times_curvature(std::span<const double> p, Matrix<const double> x,
                              Matrix<double> out) {
    for (std::size_t j = 0; j < x.columns(); ++j) {
      double mean = 0;
      for (std::size_t k = 0; k < p.size(); ++k) mean += p[k] * x(k, j);
      for (std::size_t k = 0; k < p.size(); ++k) out(k, j) = p[k] * (x(k, j) - mean);
    }
  }

  static void identity_plus_curvature(std::span<const double> p, Matrix<const double> s,
                                      Matrix<double> out) {
    times_curvature(p, s, out);
    for (std::size_t k = 0; k < p.size(); ++k) out(k, k) += 1;
  }

  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return {&covariance_[i * size()], size()};
  }
  void require_size(Terms eta) const {
    if (eta.columns() != size()) throw std::runtime_error("the terms do not match the weights");
  }

  std::vector<double> mean_;
  std::vector<double> covariance_;
  /// Scratch for revise().
  std::vector<double> gain_;
};

}  // namespace moot
