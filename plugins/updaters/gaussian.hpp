// The Gaussian approximation (Tomas, 2008, section 4.4.1): one Newton step from the prior mean.
#pragma once

#include "updaters/gaussian_filter.hpp"

namespace moot {

struct Gaussian : GaussianFilter<Gaussian> {
  static constexpr const char* name = "gaussian";
  static constexpr const char* help = "a Gaussian belief, moved by one Newton step per label";
  using GaussianFilter::GaussianFilter;

  static void forecast(const GaussianBelief& held, Terms eta, double ahead,
                       std::span<double> probabilities) {
    if (eta.rows() > 2) return held.predict_classes(eta, ahead, probabilities);
    const auto [f, q] = held.log_odds(eta, ahead);
    write_two(f, sigmoid(-std::abs(f) / std::sqrt(1 + 0.368 * q)), probabilities);
  }

  void revise(Terms eta, std::int32_t y) {
    if (eta.rows() > 2) return belief_.revise_classes(eta, y, GaussianBelief::Newton::one_step);
    belief_.revise(eta, [y](LogOdds prior) {
      const double p = sigmoid(prior.f);
      const double q = prior.q / (1 + p * (1 - p) * prior.q);
      return LogOdds{prior.f + q * (y - p), q};
    });
  }

  void add_class(const std::string& /*label*/) {}
};

}  // namespace moot
