// Assumed density filtering: the Gaussian with the posterior's own mean and variance.
#pragma once

#include "updaters/gaussian_filter.hpp"
#include "updaters/logistic_normal.hpp"

namespace moot {

struct MomentMatching : GaussianFilter<MomentMatching> {
  static constexpr const char* name = "moment_matching";
  static constexpr const char* help = "a Gaussian belief with the posterior's moments; two classes";

  explicit MomentMatching(const Setup& setup) : GaussianFilter(setup) {
    require_two_classes(setup);
  }

  static void forecast(const GaussianBelief& held, Terms eta, double ahead,
                       std::span<double> probabilities) {
    const LogOdds odds = held.log_odds(eta, ahead);
    write_two(odds.f, logistic_normal::smaller_probability(odds), probabilities);
  }
  void revise(Terms eta, std::int32_t y) {
    belief_.revise(eta, [y](LogOdds prior) { return logistic_normal::posterior(prior, y); });
  }
};

}  // namespace moot
