// The Laplace approximation: the posterior's mode, and its curvature there.
#pragma once

#include "updaters/gaussian_filter.hpp"

namespace moot {

struct Laplace : GaussianFilter<Laplace> {
  static constexpr const char* name = "laplace";
  static constexpr const char* help = "a Gaussian belief about the posterior's mode";
  using GaussianFilter::GaussianFilter;

  static void forecast(const GaussianBelief& held, Terms eta, double ahead,
                       std::span<double> probabilities) {
    held.predict_classes(eta, ahead, probabilities);
  }
  void revise(Terms eta, std::int32_t y) {
    belief_.revise_classes(eta, y, GaussianBelief::Newton::to_the_mode);
  }
  void add_class(const std::string& /*label*/) {}
};

}  // namespace moot
