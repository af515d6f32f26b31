// The Choquet and Sugeno integrals of each class's degrees, under the Sugeno lambda-measure whose
// densities are the confidences (Cho and Kim, 1995).
#pragma once

#include <vector>

#include "aggregators/combination.hpp"

namespace moot {

/// `Integral::add(total, degree, measure before, measure after)` takes the members in falling order
/// of degree.
template <class Integral>
class FuzzyIntegral {
 public:
  static constexpr Needs needs = Needs::confidence;

  explicit FuzzyIntegral(const Setup& setup) {
    for (std::size_t m = 0; m < setup.members(); ++m) {
      ranges_.emplace_back(setup.confidence_low(m), setup.confidence_high(m));
    }
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Matrix<const double> confidences = block.confidences();
    const Scratch<double> densities(block.members());
    const Scratch<std::pair<double, double>> ranked(block.members());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        const auto [low, high] = ranges_[m];
        densities[m] = block.answered(r, m)
                           ? std::clamp((confidences(r, m) - low) / (high - low), 0.0, 1.0)
                           : 0;
      }
      if (sum(densities) == 0) own_weights(block, r, densities), normalise(densities);
      const double lambda = solve_lambda(densities);
      explain(densities, shown, r);
      for (std::size_t k = 0; k < block.classes(); ++k) {
        // A degree of 0 adds nothing to either integral.
        auto* end = ranked.begin();
        for (std::size_t m = 0; m < block.members(); ++m) {
          if (block.degrees(r, m)[k] > 0) *end++ = {block.degrees(r, m)[k], densities[m]};
        }
        std::sort(ranked.begin(), end, std::greater());
        double measure = 0;
        for (const auto& [degree, density] : std::span(ranked.begin(), end)) {
          const double before = std::exchange(measure, joined(measure, density, lambda));
          probabilities(r, k) = Integral::add(probabilities(r, k), degree, before, measure);
        }
      }
    }
  }

 private:
  /// The measure of a set joined by one more member.
  static double joined(double measure, double density, double lambda) {
    return measure + density * std::max(0.0, 1 + lambda * measure);
  }

  /// The lambda > -1 that gives the whole team measure 1, by bisection. A lone member has none, and
  /// gets the density 1.
  static double solve_lambda(std::span<double> densities) {
    const auto whole = [&](double lambda) {
      double measure = 0;
      for (const double density : densities) measure = joined(measure, density, lambda);
      return measure;
    };
    double low = -1;
    double high = 1;
    for (; whole(high) < 1; high *= 16) {
      if (high > 1e30) return normalise(densities), 0;
      low = high;
    }
    for (int round = 0; round < 56; ++round)
      (whole((low + high) / 2) < 1 ? low : high) = (low + high) / 2;
    return high;
  }

  std::vector<std::pair<double, double>> ranges_;
};

struct Choquet : FuzzyIntegral<Choquet> {
  static constexpr const char* name = "choquet";
  static constexpr const char* help = "the Choquet integral, with confidences as densities";
  using FuzzyIntegral::FuzzyIntegral;
  static double add(double total, double degree, double before, double after) {
    return total + degree * (after - before);
  }
};

struct Sugeno : FuzzyIntegral<Sugeno> {
  static constexpr const char* name = "sugeno";
  static constexpr const char* help = "the Sugeno integral, with confidences as densities";
  using FuzzyIntegral::FuzzyIntegral;
  static double add(double total, double degree, double /*before*/, double after) {
    return std::max(total, std::min(degree, after));
  }
};

}  // namespace moot
