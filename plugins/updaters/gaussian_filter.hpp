// An updater made of one Gaussian belief with a known walk.
#pragma once

#include "updaters/gaussian_belief.hpp"

namespace moot {

inline Parameter walk_variance() {
  return Parameter::number("variance", 0.005, "v, the variance of each weight's step per row")
      .between(0, 1e6);
}

/// From the probability of the less likely class, which keeps its digits when it is tiny.
inline void write_two(double f, double smaller, std::span<double> probabilities) {
  probabilities[f < 0 ? 1 : 0] = smaller;
  probabilities[f < 0 ? 0 : 1] = 1 - smaller;
}

/// `Derived` has forecast(eta, ahead, probabilities) and revise(eta, label).
template <class Derived>
class GaussianFilter {
 public:
  static Parameters parameters() { return {walk_variance()}; }
  explicit GaussianFilter(const Setup& setup) : v_(setup.number("variance")) {}

  void add_weights(const Prior& prior) { belief_.add_weights(prior); }
  void predict(Terms eta, std::span<double> probabilities) const {
    static_cast<const Derived&>(*this).forecast(eta, v_, probabilities);
  }
  void observe(Terms eta, std::span<double> probabilities, Archive& /*payload*/) {
    predict(eta, probabilities);
    belief_.walk(v_);
  }
  void learn(Terms eta, std::int32_t label, Time /*time*/, Archive& /*payload*/) {
    static_cast<Derived&>(*this).revise(eta, label);
  }
  void belief(std::span<double> mean, std::span<double> deviation) const {
    for (std::size_t i = 0; i < std::min(mean.size(), belief_.size()); ++i) {
      mean[i] = belief_.mean(i);
      deviation[i] = std::sqrt(belief_.variance(i));
    }
  }
  void state(Archive& archive) { archive(belief_); }

 protected:
  static void require_two_classes(const Setup& setup) {
    if (setup.classes() == 2) return;
    throw std::runtime_error("the updater '" + std::string(Derived::name) +
                             "' is for two classes, and the data has " +
                             std::to_string(setup.classes()) + "; use 'laplace' or 'adaptive'");
  }

  GaussianBelief belief_;

 private:
  double v_;
};

}  // namespace moot
