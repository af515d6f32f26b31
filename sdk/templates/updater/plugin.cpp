// An updater: an independent Gaussian belief about each weight b_i in p(k) = softmax_k(b . eta_k).
// moot/updater.hpp describes the five methods.
#include <algorithm>
#include <cmath>
#include <moot/updater.hpp>

class DiagonalFilter {
 public:
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "a Gaussian filter that ignores correlations between weights";
  static moot::Parameters parameters() {
    return {moot::Parameter::number("variance", 1e-5, "of a weight's step per row").between(0, 1)};
  }

  explicit DiagonalFilter(const moot::Setup& setup) : step_(setup.number("variance")) {}

  void add_weights(const moot::Prior& prior) {
    if (prior.nonnegative > 0) throw std::runtime_error("cannot keep weights non-negative");
    mean_.insert(mean_.end(), prior.mean.begin(), prior.mean.end());
    variance_.resize(mean_.size(), prior.variance);
  }

  void predict(moot::Terms eta, std::span<double> p) const {
    if (eta.columns() != mean_.size()) throw std::runtime_error("the terms do not fit the weights");
    for (std::size_t k = 0; k < p.size(); ++k) {
      p[k] = 0;
      for (std::size_t i = 0; i < mean_.size(); ++i) p[k] += mean_[i] * eta(k, i);
    }
    const double top = p[moot::argmax(p)];
    double sum = 0;
    for (double& value : p) sum += value = std::exp(value - top);
    for (double& value : p) value /= sum;
  }

  // One step of the stream. Whatever goes into the payload comes back in learn().
  void observe(moot::Terms eta, std::span<double> p, moot::Archive& /*payload*/) {
    predict(eta, p);
    for (double& variance : variance_) variance += step_;
  }

  // A Newton step on each weight, damped by all the curvatures together so as not to overshoot.
  void learn(moot::Terms eta, std::int32_t label, moot::Time /*time*/, moot::Archive& /*payload*/) {
    const moot::Scratch<double> p(eta.rows());
    const moot::Scratch<double> slope(mean_.size());
    const moot::Scratch<double> curvature(mean_.size(), 0.0);
    predict(eta, p);
    double damping = 1;
    for (std::size_t i = 0; i < mean_.size(); ++i) {
      double expected = 0;
      for (std::size_t k = 0; k < p.size(); ++k) expected += p[k] * eta(k, i);
      for (std::size_t k = 0; k < p.size(); ++k) {
        curvature[i] += p[k] * std::pow(eta(k, i) - expected, 2);
      }
      slope[i] = eta(label, i) - expected;
      damping += variance_[i] * std::max(curvature[i], slope[i] * slope[i]);
    }
    for (std::size_t i = 0; i < mean_.size(); ++i) {
      mean_[i] += variance_[i] * slope[i] / damping;
      variance_[i] /= 1 + variance_[i] * curvature[i];
    }
  }

  void belief(std::span<double> mean, std::span<double> deviation) const {
    for (std::size_t i = 0; i < mean.size(); ++i) {
      mean[i] = mean_.at(i);
      deviation[i] = std::sqrt(variance_.at(i));
    }
  }

  // The aggregator calls add_weights() for whatever a new class needs.
  void add_class(const std::string& /*label*/) {}

  // Saves and loads. A file may be damaged, so check every size that other code relies on.
  void state(moot::Archive& archive) {
    archive(mean_, variance_);
    archive.require(mean_.size() == variance_.size());
  }

 private:
  double step_;
  std::vector<double> mean_;
  std::vector<double> variance_;
};

MOOT_PLUGIN(moot::updater<DiagonalFilter>())
