// The dynamic logistic combiner (Tomas, 2008): logistic weights that follow a random walk. The
// belief about them is its updater's.
#pragma once

#include "aggregators/fallback.hpp"
#include "aggregators/logistic_terms.hpp"
#include "aggregators/start.hpp"
#include "moot/sdk/child.hpp"

namespace moot {

class DynamicLogistic {
 public:
  static constexpr const char* name = "dynamic_logistic";
  static constexpr const char* help = "logistic weights that drift, learnt from a stream";
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return LogisticTerms::parameters(1) +
           Parameters{
               start_parameter(),
               Parameter::child("updater", MOOT_UPDATER, "keeps the belief about the weights")
                   .defaults_to(R"("adaptive")"),
               Parameter::number("fallback", 0,
                                 "the share of the answer that the members alone start with")
                   .between(0, 0.99)};
  }

  explicit DynamicLogistic(const Setup& setup)
      : terms_(setup),
        updater_(setup, "updater"),
        fallback_(setup.number("fallback"), setup.members()),
        replays_(replays_validation(setup)),
        eta_(terms_.classes() * terms_.size()) {}

  void fit(const Block& validation) {
    const std::vector<double> mean = terms_.prior_mean(validation);
    updater_.add_weights({mean, terms_.prior_variance(), terms_.nonnegative()});
    fallback_.start(mean);
    if (!replays_) return;
    const Matrix<const double> confidences = terms_.confidences(validation);
    std::vector<double> probabilities(terms_.classes());
    std::string bytes;
    const moot_writer writer = Archive::appender(bytes);
    for (std::size_t r = 0; r < validation.rows(); ++r) {
      bytes.clear();
      terms_.fill(validation, r, confidences, eta());
      Archive issued(&writer);
      updater_.observe(eta(), probabilities, issued);
      Archive returned(moot_bytes{bytes.data(), bytes.size()});
      updater_.learn(eta(), validation.label(r), {r + 1, r + 1}, returned,
                     validation.row_weight(r));
    }
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Matrix<const double> confidences = terms_.confidences(block);
    const Scratch<double> memory(eta_.size());
    const Matrix<double> terms(memory.data(), terms_.classes(), terms_.size());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      terms_.fill(block, r, confidences, terms);
      updater_.predict(terms, probabilities.row(r));
      if (fallback_.is_used()) fallback_.mix(block, r, probabilities.row(r));
    }
    if (!shown.empty()) terms_.explain(block, belief().first, shown);
  }

  /// A label is learnt with the terms of its row's own time. Few ride on the ticket whole. Many
  /// would fill the memory while labels are awaited, so only the confidences do.
  void observe(const Block& row, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& payload) {
    constexpr std::size_t few_terms = 128;
    const Matrix<const double> confidences = terms_.confidences(row);
    terms_.fill(row, 0, confidences, eta());
    if (eta_.size() <= few_terms) {
      payload(eta_);
    } else {
      std::vector<double> kept(confidences.data(), confidences.data() + confidences.columns());
      payload(kept);
    }
    if (!fallback_.is_used()) return updater_.observe(eta(), probabilities, payload);
    const moot_writer writer = Archive::appender(updater_bytes_.erase());
    Archive issued(&writer);
    updater_.observe(eta(), probabilities, issued);
    pooled_.assign(probabilities.begin(), probabilities.end());
    payload(pooled_, updater_bytes_);
    fallback_.mix(row, 0, probabilities);
  }

  void learn(const Block& row, Time time, Archive& payload) {
    payload(eta_);
    // The ticket has only the confidences, or lacks a class that has come since.
    if (eta_.size() != terms_.classes() * terms_.size()) {
      const std::vector<double> kept = eta_;
      eta_.resize(terms_.classes() * terms_.size());
      terms_.fill(row, 0,
                  kept.size() == terms_.members()
                      ? Matrix<const double>(kept.data(), 1, kept.size())
                      : terms_.confidences(row),
                  eta());
    }
    if (!fallback_.is_used())
      return updater_.learn(eta(), row.label(0), time, payload, row.row_weight(0));
    payload(pooled_, updater_bytes_);
    Archive issued(moot_bytes{updater_bytes_.data(), updater_bytes_.size()});
    updater_.learn(eta(), row.label(0), time, issued, row.row_weight(0));
    fallback_.learn(row, pooled_, time);
  }

  void report(const Figures& figures) const {
    const auto [mean, deviation] = belief();
    for (std::size_t i = 0; i < mean.size(); ++i)
      figures.put(terms_.name(i), mean[i], deviation[i]);
    updater_.report(figures);
    if (fallback_.is_used()) figures.put("fallback", fallback_.members_share());
  }

  void reset_member(std::size_t member) {
    fallback_.reset_member(member);
    for (const std::size_t weight : terms_.weights_of(member)) {
      const double mean[] = {terms_.fresh_mean(weight)};
      updater_.reset_weights(weight, {mean, terms_.prior_variance()});
    }
  }

  void add_class(const std::string& label) {
    terms_.add_class(label);
    eta_.resize(terms_.classes() * terms_.size());
    const double zero[] = {0};
    if (terms_.has_intercept()) updater_.add_weights({zero, terms_.prior_variance()});
  }
  void state(Archive& archive) { fallback_.state(archive); }

 private:
  Matrix<double> eta() { return {eta_.data(), terms_.classes(), terms_.size()}; }

  [[nodiscard]] std::pair<std::vector<double>, std::vector<double>> belief() const {
    std::vector<double> mean(terms_.size());
    std::vector<double> deviation(terms_.size());
    updater_.belief(mean, deviation);
    return {mean, deviation};
  }

  LogisticTerms terms_;
  ChildUpdater updater_;
  Fallback fallback_;
  bool replays_;
  /// Scratch for the exclusive calls.
  std::vector<double> eta_;
  std::vector<float> pooled_;
  std::string updater_bytes_;
};

}  // namespace moot
