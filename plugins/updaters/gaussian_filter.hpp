// An updater made of one Gaussian belief with a known walk.
#pragma once

#include "updaters/gaussian_belief.hpp"

namespace moot {

/// From the probability of the less likely class, which keeps its digits when it is tiny.
inline void write_two(double f, double smaller, std::span<double> probabilities) {
  probabilities[f < 0 ? 1 : 0] = smaller;
  probabilities[f < 0 ? 0 : 1] = 1 - smaller;
}

/// `Derived` has forecast(belief, eta, ahead, probabilities) and revise(eta, label).
template <class Derived>
class GaussianFilter {
 public:
  static Parameters parameters() { return Walk::parameters(); }
  explicit GaussianFilter(const Setup& setup) : walk_(Walk::of(setup)) {}

  void add_weights(const Prior& prior) { belief_.add_weights(prior); }
  void reset_weights(std::size_t first, const Prior& prior) { belief_.reset_weights(first, prior); }
  void predict(Terms eta, std::span<double> probabilities) const {
    const auto& derived = static_cast<const Derived&>(*this);
    if (walk_.is_plain()) return derived.forecast(belief_, eta, walk_.variance[0], probabilities);
    GaussianBelief next = belief_;
    next.walk(walk_);
    derived.forecast(next, eta, 0, probabilities);
  }
  void observe(Terms eta, std::span<double> probabilities, Archive& /*payload*/) {
    predict(eta, probabilities);
    walk_.is_plain() ? belief_.walk(walk_.variance[0]) : belief_.walk(walk_);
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
  Walk walk_;
};

}  // namespace moot
