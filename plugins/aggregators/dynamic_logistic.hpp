// The dynamic logistic combiner (Tomas, 2008): logistic weights that follow a random walk. The
// belief about them is its updater's.
#pragma once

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
           Parameters{start_parameter(), Parameter::child("updater", MOOT_UPDATER,
                                                          "keeps the belief about the weights")
                                             .defaults_to(R"("adaptive")")};
  }

  explicit DynamicLogistic(const Setup& setup)
      : terms_(setup),
        updater_(setup, "updater"),
        replays_(replays_validation(setup)),
        eta_(terms_.classes() * terms_.size()) {}

  void fit(const Block& validation) {
    updater_.add_weights(
        {terms_.prior_mean(validation), terms_.prior_variance(), terms_.nonnegative()});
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
    }
    if (!shown.empty()) terms_.explain(block, belief().first, shown);
  }

  /// The terms ride on the ticket, so that a label is learnt with the confidences of its own time.
  void observe(const Block& row, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& payload) {
    terms_.fill(row, 0, terms_.confidences(row), eta());
    payload(eta_);
    updater_.observe(eta(), probabilities, payload);
  }

  void learn(const Block& row, Time time, Archive& payload) {
    payload(eta_);
    if (eta_.size() != terms_.classes() * terms_.size()) {  // a class has come since
      eta_.resize(terms_.classes() * terms_.size());
      terms_.fill(row, 0, terms_.confidences(row), eta());
    }
    updater_.learn(eta(), row.label(0), time, payload, row.row_weight(0));
  }

  void report(const Figures& figures) const {
    const auto [mean, deviation] = belief();
    for (std::size_t i = 0; i < mean.size(); ++i)
      figures.put(terms_.name(i), mean[i], deviation[i]);
    updater_.report(figures);
  }

  void reset_member(std::size_t member) {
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
  void state(Archive& /*archive*/) {}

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
  bool replays_;
  /// Scratch for the exclusive calls.
  std::vector<double> eta_;
};

}  // namespace moot
