// A bank of Gaussian filters, one per walk variance, mixed by how well each has been predicting.
// No single variance suits real streams: the best runs from 0 to 1.
#pragma once

#include "updaters/gaussian_filter.hpp"
#include "updaters/logistic_normal.hpp"

namespace moot {

class Adaptive {
 public:
  static constexpr const char* name = "adaptive";
  static constexpr const char* help = "a mixture of filters over walk variances; needs no tuning";
  static Parameters parameters() {
    return {Parameter::numbers("variances", {0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1},
                               "one filter for each")
                .between(0, 1e6),
            Parameter::numbers("discounts", {}, "and one for each of these discount factors")
                .between(0.01, 1)};
  }

  explicit Adaptive(const Setup& setup) : variances_(setup.numbers("variances")) {
    for (const double discount : setup.numbers("discounts"))
      discounted_.push_back({PerWeight(0), PerWeight(discount)});
    first_discounted_ = variances_.size();
    variances_.resize(variances_.size() + discounted_.size());
    if (variances_.empty() || variances_.size() > 100) {
      throw std::runtime_error("'variances' needs from 1 to 100 numbers, with any 'discounts'");
    }
    filters_.resize(variances_.size());
    shares_.assign(variances_.size(), 1.0 / variances_.size());
  }

  void add_weights(const Prior& prior) {
    for (GaussianBelief& filter : filters_) filter.add_weights(prior);
  }

  void reset_weights(std::size_t first, const Prior& prior) {
    for (GaussianBelief& filter : filters_) filter.reset_weights(first, prior);
  }

  void predict(Terms eta, std::span<double> probabilities) const {
    const Scratch<double> each(filters_.size() * eta.rows());
    forecast(eta, {each.data(), filters_.size(), eta.rows()}, probabilities);
  }

  void observe(Terms eta, std::span<double> probabilities, Archive& payload) {
    const Scratch<double> each(filters_.size() * eta.rows());
    forecast(eta, {each.data(), filters_.size(), eta.rows()}, probabilities);
    std::uint32_t classes = eta.rows();
    payload(classes);
    payload.fixed(each);
    for (std::size_t i = 0; i < first_discounted_; ++i) filters_[i].walk(variances_[i]);
    for (std::size_t i = 0; i < discounted_.size(); ++i)
      filters_[first_discounted_ + i].walk(discounted_[i]);
  }

  void learn(Terms eta, std::int32_t label, Time time, Archive& payload) {
    labels_ += 1;
    mean_age_ += (static_cast<double>(time.now - time.step) - mean_age_) / labels_;
    std::uint32_t classes = 0;
    payload(classes);
    payload.require(classes <= eta.rows());
    const Scratch<double> issued(filters_.size() * classes);
    payload.fixed(issued);
    reweigh({issued.data(), filters_.size(), classes}, label);
    for (GaussianBelief& filter : filters_) {
      if (eta.rows() > 2) {
        filter.revise_classes(eta, label, GaussianBelief::Newton::to_the_mode);
      } else {
        filter.revise(eta, [&](LogOdds prior) { return logistic_normal::posterior(prior, label); });
      }
    }
  }

  void belief(std::span<double> mean, std::span<double> deviation) const {
    for (std::size_t w = 0; w < std::min(mean.size(), filters_[0].size()); ++w) {
      mean[w] = mixed([&](std::size_t i) { return filters_[i].mean(w); });
      deviation[w] = std::sqrt(mixed([&](std::size_t i) {
        return filters_[i].variance(w) + std::pow(filters_[i].mean(w) - mean[w], 2);
      }));
    }
  }

  void report(const Figures& figures) const { figures.put("variance", dot(shares_, variances_)); }
  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    for (GaussianBelief& filter : filters_) {
      archive(filter);
      archive.require(filter.size() == filters_[0].size());
    }
    archive.fixed(shares_);
    archive(labels_, mean_age_);
  }

 private:
  template <class Value>
  [[nodiscard]] double mixed(const Value& value) const {
    double total = 0;
    for (std::size_t i = 0; i < shares_.size(); ++i) total += shares_[i] * value(i);
    return total;
  }

  static void forecast_one(const GaussianBelief& filter, Terms eta, double ahead,
                           std::span<double> probabilities) {
    if (eta.rows() > 2) return filter.predict_classes(eta, ahead, probabilities);
    const LogOdds odds = filter.log_odds(eta, ahead);
    write_two(odds.f, logistic_normal::smaller_probability(odds), probabilities);
  }

  /// With labels D rows late, the weights are taken to be D + 1 steps from what is known.
  void forecast(Terms eta, Matrix<double> each, std::span<double> probabilities) const {
    for (std::size_t i = 0; i < filters_.size(); ++i) {
      if (i < first_discounted_) {
        forecast_one(filters_[i], eta, (mean_age_ + 1) * variances_[i], each.row(i));
        continue;
      }
      GaussianBelief next = filters_[i];
      next.walk(discounted_[i - first_discounted_], mean_age_ + 1);
      forecast_one(next, eta, 0, each.row(i));
    }
    for (std::size_t k = 0; k < eta.rows(); ++k) {
      probabilities[k] = mixed([&](std::size_t i) { return each(i, k); });
    }
  }

  /// Bayes' rule, then a shrinking share of the uniform so that no filter is lost for good. Late
  /// labels judge overlapping predictions, so each counts for 1 / (D + 1) of one.
  void reweigh(Matrix<const double> issued, std::size_t label) {
    if (label >= issued.columns()) return;  // its class is newer than the prediction
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      const double likelihood = std::max(issued(i, label), 1e-200);
      shares_[i] *= mean_age_ > 0 ? std::pow(likelihood, 1 / (mean_age_ + 1)) : likelihood;
    }
    normalise(shares_);
    const double blend = 1 / (labels_ + 1);
    for (double& share : shares_) share += blend * (1.0 / shares_.size() - share);
  }

  /// For each filter. The last ones have 0, and are discounted instead.
  std::vector<double> variances_;
  std::vector<Walk> discounted_;
  std::size_t first_discounted_ = 0;
  std::vector<GaussianBelief> filters_;
  std::vector<double> shares_;
  double labels_ = 0;
  double mean_age_ = 0;
};

}  // namespace moot
