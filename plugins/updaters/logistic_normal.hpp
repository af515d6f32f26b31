// The integrals of N(x; f, q) sigmoid(x), for any q, to about 1e-6.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "updaters/gaussian_belief.hpp"

namespace moot::logistic_normal {

/// The integral, and the mean and variance of the normalised product.
struct Moments {
  double mass;
  double mean;
  double variance;
};

inline double normal_below(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

/// For q up to 1.44 the sigmoid is smooth on the Gaussian's scale: the trapezoid rule over that.
inline Moments narrow(double f, double q) {
  constexpr int side = 8;
  constexpr double step = 0.8;
  struct Rule {
    std::array<double, side + 1> weights{};
    double mass = 0;
    double variance = 0;
  };
  static const Rule rule = [] {
    Rule made;
    for (int i = -side; i <= side; ++i) {
      made.mass += made.weights[std::abs(i)] = std::exp(-i * i * step * step / 2);
      made.variance += made.weights[std::abs(i)] * i * i;
    }
    made.variance /= made.mass;
    return made;
  }();
  const double spacing = std::sqrt(q / rule.variance);
  const double factor = std::exp(spacing);
  const double inverse = 1 / factor;
  double below = std::exp(-f);
  double above = below;
  double sums[3] = {rule.weights[0] / (1 + below), 0, 0};
  for (int i = 1; i <= side; ++i) {
    const double low = rule.weights[i] / (1 + (below *= factor));
    const double high = rule.weights[i] / (1 + (above *= inverse));
    sums[0] += high + low;
    sums[1] += (high - low) * i;
    sums[2] += (high + low) * (i * i);
  }
  const double shift = sums[1] / sums[0];
  return {sums[0] / rule.mass, f + spacing * shift,
          spacing * spacing * (sums[2] / sums[0] - shift * shift)};
}

/// phi(t) / Phi(t). Far down the tail both underflow, and a continued fraction takes over.
inline double hazard(double t, double below) {
  if (t > -8) return std::exp(-t * t / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2 / below;
  double tail = 0;
  for (int i = 24; i >= 1; --i) tail = i / (tail - t);
  return tail - t;
}

/// For larger q: a probit in place of the sigmoid has a closed form, and their difference lives
/// near 0 whatever q is, so a fixed grid there integrates it.
inline Moments wide(double f, double q) {
  constexpr int side = 30;
  constexpr double slope = 0.6;
  static const auto difference = [] {
    std::array<double, side + 1> made{};
    for (int x = 0; x <= side; ++x) made[x] = normal_below(-slope * x) - sigmoid(-x);
    return made;
  }();
  const double spread = std::sqrt(q + 1 / (slope * slope));
  const double t = f / spread;
  const double mass = normal_below(t);
  const double lambda = hazard(t, mass);
  const double mean = f + q * lambda / spread;
  const double variance = q - q * q / (spread * spread) * lambda * (lambda + t);
  if (lambda < 1e-100) return {mass, mean, variance};

  // The Gaussian at x and -x, over the probit's mass, by recurrence from 0.
  double high = lambda * std::exp((t * t - f * f / q) / 2) / std::sqrt(q);
  double low = high;
  const double half_decay = std::exp(-0.5 / q);
  const double tilt = std::exp(f / q);
  double high_ratio = half_decay * tilt;
  double low_ratio = half_decay / tilt;
  double sums[3] = {1, mean, variance + mean * mean};
  for (int x = 1; x <= side; ++x) {
    high *= std::exchange(high_ratio, high_ratio * (half_decay * half_decay));
    low = std::max(low * std::exchange(low_ratio, low_ratio * (half_decay * half_decay)), 1e-200);
    sums[0] += difference[x] * (high - low);
    sums[1] += difference[x] * (high + low) * x;
    sums[2] += difference[x] * (high - low) * (x * x);
  }
  const double first = sums[1] / sums[0];
  return {mass * sums[0], first, sums[2] / sums[0] - first * first};
}

inline Moments moments(double f, double q) {
  // Written so that NaN ends the recursion.
  if (!(f < -q / 2)) return q <= 1.44 ? narrow(f, q) : wide(f, q);
  // sigmoid(x) = e^x sigmoid(-x) turns the far tail into its mirror image, shifted by q.
  const Moments mirror = moments(-f - q, q);
  return {std::exp(f + q / 2) * mirror.mass, -mirror.mean, mirror.variance};
}

/// The probability of the less likely of two classes.
inline double smaller_probability(LogOdds prior) {
  return prior.f == 0 ? 0.5 : moments(-std::abs(prior.f), prior.q).mass;
}

inline LogOdds posterior(LogOdds prior, std::int32_t y) {
  const double sign = y == 1 ? 1 : -1;
  const Moments after = moments(sign * prior.f, prior.q);
  return {sign * after.mean, std::clamp(after.variance, 0.0, prior.q)};
}

}  // namespace moot::logistic_normal
