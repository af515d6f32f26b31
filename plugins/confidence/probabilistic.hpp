// The source values of the probabilistic measures. K is the number of classes, and s the member's
// probability for the true one.
#pragma once

#include <boost/math/special_functions/beta.hpp>
#include <numbers>

#include "confidence/potential.hpp"

namespace moot {

using Degrees = std::span<const double>;

/// Woloszynski and Kurzynski (2009): 2 s^(ln 2 / ln K) - 1.
struct Logarithmic : Potential<Logarithmic> {
  static constexpr const char* name = "logarithmic";
  static constexpr const char* help = "a kernel mean of a power of the true class's probability";
  using Potential::Potential;
  static double source(Degrees p, std::int32_t label, std::int32_t /*vote*/) {
    return 2 * std::pow(p[label], std::numbers::ln2 / std::log(p.size())) - 1;
  }
};

/// Woloszynski and Kurzynski (2009): 1 - 2^(1 - (K - 1) s / (1 - s)).
struct Exponential : Potential<Exponential> {
  static constexpr const char* name = "exponential";
  static constexpr const char* help = "a kernel mean of an exponential of the true class's odds";
  using Potential::Potential;
  static double source(Degrees p, std::int32_t label, std::int32_t /*vote*/) {
    const double s = p[label];
    return s >= 1 ? 1 : 1 - std::exp2(1 - (p.size() - 1.0) * s / (1 - s));
  }
};

/// Antosik and Kurzynski (2011): s less the largest other probability.
struct MinimumDifference : Potential<MinimumDifference> {
  static constexpr const char* name = "minimum_difference";
  static constexpr const char* help = "a kernel mean of the true class's margin";
  using Potential::Potential;
  static double source(Degrees p, std::int32_t label, std::int32_t /*vote*/) {
    return p[label] - std::max(largest(p.first(label)), largest(p.subspan(label + 1)));
  }
};

/// Woloszynski, Kurzynski, Podsiadlo and Stachowiak (2012).
struct Divergence : Potential<Divergence> {
  static constexpr const char* name = "des_kl";
  static constexpr const char* help =
      "a kernel mean of the divergence from uniform, negative for a miss";
  using Potential::Potential;
  static double source(Degrees p, std::int32_t label, std::int32_t vote) {
    double divergence = 0;
    for (const double degree : p)
      divergence += degree > 0 ? degree * std::log(degree * p.size()) : 0;
    return (vote == label ? divergence : -divergence) / std::log(p.size());
  }
};

/// The randomised reference classifier (Woloszynski and Kurzynski, 2011): the chance that the true
/// class wins when class l draws its degree from Beta(K p_l, K - K p_l), on a grid of 19 steps.
struct ReferenceClassifier : Potential<ReferenceClassifier> {
  static constexpr const char* name = "rrc";
  static constexpr const char* help = "a kernel mean of a randomised copy's chance of being right";
  static constexpr double low = 0;
  using Potential::Potential;

  static double source(Degrees p, std::int32_t label, std::int32_t /*vote*/) {
    constexpr int steps = 19;
    std::array<double, steps> terms{};
    terms.fill(1);
    for (std::size_t l = 0; l < p.size(); ++l) {
      double before = 0;
      for (int t = 0; t < steps; ++t) {
        const double after = t + 1 == steps ? 1 : below(p[l], p.size(), (t + 1.0) / steps);
        terms[t] *= l == static_cast<std::size_t>(label) ? after - before : (after + before) / 2;
        before = after;
      }
    }
    return sum(terms);
  }

 private:
  static double below(double degree, double classes, double x) {
    using Plain = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    if (degree < 1e-14) return 1;
    if (degree > 1 - 1e-14) return 0;
    return boost::math::ibeta(classes * degree, classes * (1 - degree), x, Plain());
  }
};

}  // namespace moot
