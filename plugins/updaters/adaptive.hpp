// A bank of Gaussian filters, one per walk variance, mixed by how well each has been predicting.
// No single variance suits real streams: the best runs from 0 to 1.
//
// Late labels mislead such a bank. When the stream changes, every row until the first new label
// arrives is wrong for the same reason, yet each would count as fresh evidence. A cautious bank
// therefore counts a late label for less, and sets aside the walks that would stray far within the
// delay.
#pragma once

#include "updaters/gaussian_filter.hpp"
#include "updaters/logistic_normal.hpp"

namespace moot {

class Adaptive {
 public:
  static constexpr const char* name = "adaptive";
  static constexpr const char* help = "a mixture of filters over walk variances; needs no tuning";
  static Parameters parameters() { return filters_for({0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1}); }
  static Parameters filters_for(const std::vector<double>& variances) {
    return {Parameter::numbers("variances", variances, "one filter for each").between(0, 1e6)};
  }

  explicit Adaptive(const Setup& setup, bool cautious = false) : cautious_(cautious) {
    for (const double variance : setup.numbers("variances")) filters_.push_back({variance});
    if (filters_.empty() || filters_.size() > 100) {
      throw std::runtime_error("'variances' needs from 1 to 100 numbers");
    }
    shares_.assign(filters_.size(), 1.0 / filters_.size());
  }

  void add_weights(const Prior& prior) {
    for (Filter& filter : filters_) filter.belief.add_weights(prior);
  }
  void reset_weights(std::size_t first, const Prior& prior) {
    for (Filter& filter : filters_) filter.belief.reset_weights(first, prior);
  }

  void predict(Terms eta, std::span<double> probabilities) const {
    const Scratch<double> each(filters_.size() * eta.rows());
    forecast(eta, {each.data(), filters_.size(), eta.rows()}, probabilities);
  }

  void observe(Terms eta, std::span<double> probabilities, Archive& payload) {
    const Scratch<double> each(filters_.size() * eta.rows());
    forecast(eta, {each.data(), filters_.size(), eta.rows()}, probabilities);
    std::uint32_t classes = eta.rows() | (eta.rows() > many_classes ? in_floats : 0);
    payload(classes);
    transfer_forecasts(payload, each, (classes & in_floats) != 0);
    for (std::size_t i = 0; i < filters_.size(); ++i) {
      if (is_in_use(i)) filters_[i].belief.walk(filters_[i].variance);
    }
  }

  void learn(Terms eta, std::int32_t label, Time time, Archive& payload) {
    labels_ += 1;
    mean_age_ += (static_cast<double>(time.now - time.step) - mean_age_) / labels_;
    std::uint32_t classes = 0;
    payload(classes);
    const bool has_floats = (classes & in_floats) != 0;
    classes &= ~in_floats;
    payload.require(classes <= eta.rows());
    const Scratch<double> issued(filters_.size() * classes);
    transfer_forecasts(payload, issued, has_floats);
    reweigh({issued.data(), filters_.size(), classes}, label);
    // A likelihood to the power t moves a belief as the whole of it moves one t times as wide.
    const double power = cautious_ ? 1 / std::cbrt(mean_age_ + 1) : 1;
    for (std::size_t i = 0; i < filters_.size(); ++i) {
      if (!is_in_use(i)) continue;
      GaussianBelief& belief = filters_[i].belief;
      if (power < 1) belief.widen(power);
      if (eta.rows() > 2) {
        belief.revise_classes(eta, label, GaussianBelief::Newton::to_the_mode);
      } else {
        belief.revise(eta, [&](LogOdds prior) { return logistic_normal::posterior(prior, label); });
      }
      if (power < 1) belief.widen(1 / power);
    }
  }

  void belief(std::span<double> mean, std::span<double> deviation) const {
    for (std::size_t w = 0; w < std::min(mean.size(), filters_[0].belief.size()); ++w) {
      mean[w] = mixed([&](std::size_t i) { return filters_[i].belief.mean(w); });
      deviation[w] = std::sqrt(mixed([&](std::size_t i) {
        const GaussianBelief& belief = filters_[i].belief;
        return belief.variance(w) + std::pow(belief.mean(w) - mean[w], 2);
      }));
    }
  }

  void report(const Figures& figures) const {
    figures.put("variance", mixed([&](std::size_t i) { return filters_[i].variance; }));
  }
  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    for (Filter& filter : filters_) {
      archive(filter.belief);
      archive.require(filter.belief.size() == filters_[0].belief.size());
    }
    archive.fixed(shares_);
    archive(labels_, mean_age_);
  }

 private:
  struct Filter {
    /// Of its walk.
    double variance;
    GaussianBelief belief{};
  };

  /// With more classes than this, a waiting row keeps its forecasts in single precision.
  static constexpr std::size_t many_classes = 32;
  /// This bit of the count of classes then says so.
  static constexpr std::uint32_t in_floats = 1U << 31;

  static void transfer_forecasts(Archive& payload, std::span<double> forecasts, bool as_floats) {
    if (!as_floats) return payload.fixed(forecasts);
    std::vector<float> rounded(forecasts.begin(), forecasts.end());
    payload(rounded);
    payload.require(rounded.size() == forecasts.size());
    std::ranges::copy(rounded, forecasts.begin());
  }

  /// The first always is.
  [[nodiscard]] bool is_in_use(std::size_t i) const {
    constexpr double most_variance_within_delay = 0.01;
    return !cautious_ || mean_age_ < 1 || i == 0 ||
           mean_age_ * filters_[i].variance <= most_variance_within_delay;
  }

  template <class Value>
  [[nodiscard]] double mixed(const Value& value) const {
    double total = 0;
    for (std::size_t i = 0; i < shares_.size(); ++i) total += shares_[i] * value(i);
    return total;
  }

  /// With labels D rows late, the weights are taken to be D + 1 steps from what is known.
  void forecast(Terms eta, Matrix<double> each, std::span<double> probabilities) const {
    for (std::size_t i = 0; i < filters_.size(); ++i) {
      const auto& [variance, belief] = filters_[i];
      const double ahead = (mean_age_ + 1) * variance;
      if (!is_in_use(i)) {
        std::ranges::fill(each.row(i), 0.0);
      } else if (eta.rows() > 2) {
        belief.predict_classes(eta, ahead, each.row(i));
      } else {
        const LogOdds odds = belief.log_odds(eta, ahead);
        write_two(odds.f, logistic_normal::smaller_probability(odds), each.row(i));
      }
    }
    for (std::size_t k = 0; k < eta.rows(); ++k) {
      probabilities[k] = mixed([&](std::size_t i) { return each(i, k); });
    }
  }

  /// Bayes' rule, then a shrinking share of the uniform so that no filter is lost for good. Late
  /// labels judge overlapping predictions, so each counts for 1 / (D + 1) of one.
  void reweigh(Matrix<const double> issued, std::size_t label) {
    std::size_t in_use = 0;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      // The label's class may be newer than the prediction.
      const double likelihood = label < issued.columns() ? std::max(issued(i, label), 1e-200) : 1;
      shares_[i] *= mean_age_ > 0 ? std::pow(likelihood, 1 / (mean_age_ + 1)) : likelihood;
      if (!is_in_use(i)) shares_[i] = 0;
      in_use += is_in_use(i) ? 1 : 0;
    }
    if (label >= issued.columns() && in_use == shares_.size()) return;
    normalise(shares_);
    const double blend = 1 / (labels_ + 1);
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      if (is_in_use(i)) shares_[i] += blend * (1.0 / in_use - shares_[i]);
    }
  }

  bool cautious_;
  std::vector<Filter> filters_;
  std::vector<double> shares_;
  double labels_ = 0;
  double mean_age_ = 0;
};

struct Cautious : Adaptive {
  static constexpr const char* name = "cautious";
  static constexpr const char* help = "as adaptive, but it trusts labels less when they come late";
  static Parameters parameters() { return filters_for({0, 1e-5, 3e-4, 0.01, 0.3}); }
  explicit Cautious(const Setup& setup) : Adaptive(setup, true) {}
};

}  // namespace moot
