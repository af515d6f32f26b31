// The dynamic generalised linear model (West, Harrison and Migon, 1985; Tomas, 2008, section
// 4.4.2): the class probability gets the Beta(r, s) whose logit has mean f and variance q. That
// variance is the sum of two trigammas; the thesis prints their difference, which diverges.
#pragma once

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include "updaters/gaussian_filter.hpp"

namespace moot {

class Dglm : public GaussianFilter<Dglm> {
 public:
  static constexpr const char* name = "dglm";
  static constexpr const char* help = "a dynamic generalised linear model; two classes";
  static Parameters parameters() {
    return Walk::parameters() +
           Parameters{Parameter::choice("moments", {"exact", "approximate"},
                                        "solve for the Beta, or use the closed form")};
  }

  explicit Dglm(const Setup& setup) : GaussianFilter(setup), exact_(setup.is("moments", "exact")) {
    require_two_classes(setup);
  }

  void forecast(const GaussianBelief& held, Terms eta, double ahead,
                std::span<double> probabilities) const {
    const LogOdds odds = held.log_odds(eta, ahead);
    const auto [larger, smaller] = beta_of(odds);
    write_two(odds.f, smaller / (larger + smaller), probabilities);
  }

  /// The label adds 1 to its class's count c: digamma rises by 1/c and trigamma falls by 1/c^2.
  /// The closed form is paired with its own inverse, log c and 1/c.
  void revise(Terms eta, std::int32_t y) {
    belief_.revise(eta, [&](LogOdds prior) {
      const auto [larger, smaller] = beta_of(prior);
      const double c = (y == 1) == (prior.f >= 0) ? larger : smaller;
      return LogOdds{prior.f + (y == 1 ? 1 : -1) * (exact_ ? 1 / c : std::log1p(1 / c)),
                     prior.q - 1 / (c * (exact_ ? c : c + 1))};
    });
  }

 private:
  using Plain = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  static double digamma(double x) { return boost::math::digamma(x, Plain()); }
  static double trigamma(double x) { return boost::math::trigamma(x, Plain()); }
  /// x times the derivative of trigamma, near enough for Newton's method.
  static double trigamma_slope(double x) {
    const double u = 1 / (x + 2);
    return -2 / (x * x) - 2 * x / std::pow(x + 1, 3) - x * u * u * (1 + u + u * u / 2);
  }

  /// The counts of the likelier class and of the other.
  [[nodiscard]] std::pair<double, double> beta_of(LogOdds odds) const {
    const double q = std::max(odds.q, 1e-30);
    // Past this the larger count is as good as infinite, and would overflow.
    const double f = std::min(std::abs(odds.f), 200 + (exact_ ? std::sqrt(q) : 0));
    if (!exact_ || q < 1e-9) return {(1 + std::exp(f)) / q, (1 + std::exp(-f)) / q};

    const double part = q / (1 + std::exp(-f / (1 + std::sqrt(q))));
    double s = (1 + std::sqrt(1 + 4 * part)) / (2 * part);
    const double target = f + digamma(s);
    double r = target > -2.22 ? std::exp(target) + 0.5 : -1 / (target + std::numbers::egamma);
    // Newton's method in log r and log s.
    for (int round = 0; round < 200; ++round) {
      const double variance = trigamma(r) + trigamma(s);
      const double mean_gap = digamma(r) - digamma(s) - f;
      const double variance_gap = std::log(variance / q);
      const double a = r * trigamma(r);
      const double b = -s * trigamma(s);
      const double c = trigamma_slope(r) / variance;
      const double d = trigamma_slope(s) / variance;
      const double step_r = (d * mean_gap - b * variance_gap) / (a * d - b * c);
      const double step_s = (a * variance_gap - c * mean_gap) / (a * d - b * c);
      const double length = std::max(std::abs(step_r), std::abs(step_s));
      r *= std::exp(-step_r / std::max(1.0, length));
      s *= std::exp(-step_s / std::max(1.0, length));
      if (length < 1e-10) break;
    }
    return {r, s};
  }

  bool exact_;
};

}  // namespace moot
