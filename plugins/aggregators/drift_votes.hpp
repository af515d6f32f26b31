// Two weighted votes for teams whose members are renewed: the usual rivals of a dynamic combiner.
#pragma once

#include "aggregators/combination.hpp"

namespace moot {

/// `Derived` has a weight in `weights_` for each member, and learn_row(row, was_wrong).
template <class Derived>
class OnlineVote {
 public:
  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Scratch<double> weights(block.members());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < weights.size(); ++m)
        weights[m] = block.answered(r, m) ? weights_[m] : 0;
      if (sum(weights) == 0) own_weights(block, r, weights);
      add_votes(block, r, weights, probabilities.row(r));
      explain(weights, shown, r);
    }
  }

  void observe(const Block& row, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& payload) {
    combine(row, {probabilities.data(), 1, probabilities.size()}, {});
    auto answer = static_cast<std::int32_t>(argmax(probabilities));
    payload(answer);
  }
  void learn(const Block& row, Time /*time*/, Archive& payload) {
    std::int32_t answer = 0;
    payload(answer);
    static_cast<Derived&>(*this).learn_row(row, answer != row.label(0));
  }

  void report(const Figures& figures) const {
    for (std::size_t m = 0; m < weights_.size(); ++m)
      figures.put("member_" + std::to_string(m + 1), weights_[m]);
  }
  void add_class(const std::string& /*label*/) {}

 protected:
  explicit OnlineVote(const Setup& setup) : weights_(setup.members(), 1.0) {}

  std::vector<double> weights_;
  std::uint64_t rows_ = 0;
};

/// Dynamic weighted majority (Kolter and Maloof, 2007).
class WeightedMajority : public OnlineVote<WeightedMajority> {
 public:
  static constexpr const char* name = "weighted_majority";
  static constexpr const char* help = "a vote in which a wrong member's weight is cut now and then";
  static Parameters parameters() {
    return {Parameter::integer("period", 50, "labelled rows between two cuts").at_least(1),
            Parameter::number("beta", 0.5, "the share that a wrong member keeps").between(0, 1),
            Parameter::number("threshold", 0.01, "under this share of the best, it loses its vote")
                .between(0, 1)};
  }

  explicit WeightedMajority(const Setup& setup)
      : OnlineVote(setup),
        period_(setup.integer("period")),
        beta_(setup.number("beta")),
        threshold_(setup.number("threshold")) {}

  void learn_row(const Block& row, bool /*was_wrong*/) {
    if (++rows_ % period_ != 0) return;
    for (std::size_t m = 0; m < weights_.size(); ++m)
      weights_[m] *= row.answered(0, m) && !row.hit(0, m) ? beta_ : 1;
    const double top = largest(weights_);
    for (double& weight : weights_) {
      weight = top > 0 ? weight / top : 1;
      if (weight < threshold_) weight = 0;
    }
  }
  void reset_member(std::size_t member) { weights_[member] = 1; }

  void state(Archive& archive) {
    archive.fixed(weights_);
    archive(rows_);
  }

 private:
  std::uint64_t period_;
  double beta_;
  double threshold_;
};

/// The weights of Learn++.NSE (Elwell and Polikar, 2011). After each chunk a member gets an error
/// e, in which the rows that the team got wrong count for more. Its weight is the log of 1 over the
/// mean of e / (1 - e) across its chunks, where a sigmoid makes the latest count most.
class TimeAdjusted : public OnlineVote<TimeAdjusted> {
 public:
  static constexpr const char* name = "time_adjusted";
  static constexpr const char* help = "a vote by each member's errors on the latest chunks of rows";
  static Parameters parameters() {
    return {Parameter::integer("chunk", 250, "labelled rows").at_least(1),
            Parameter::number("slope", 0.5, "of the sigmoid over a member's age").between(0, 10),
            Parameter::number("crossing", 10, "the age, in chunks, at which it reaches a half")
                .between(0, 50)};
  }

  explicit TimeAdjusted(const Setup& setup)
      : OnlineVote(setup),
        chunk_(setup.integer("chunk")),
        slope_(setup.number("slope")),
        crossing_(setup.number("crossing")),
        records_(setup.members()) {}

  void learn_row(const Block& row, bool was_wrong) {
    team_errors_ += was_wrong ? 1 : 0;
    for (std::size_t m = 0; m < records_.size(); ++m) {
      if (!row.hit(0, m)) ++(was_wrong ? records_[m].hard_misses : records_[m].easy_misses);
    }
    if (++rows_ % chunk_ == 0) close_chunk();
  }

  /// The paper judges a new member on its own training rows, which an aggregator does not see. It
  /// starts with the weight that the youngest member has earned on its first chunk.
  void reset_member(std::size_t member) {
    const auto age = [](const Record& record) { return record.age > 0 ? record.age : HUGE_VAL; };
    weights_[member] = weights_[std::ranges::min_element(records_, {}, age) - records_.begin()];
    records_[member] = {};
  }

  void state(Archive& archive) {
    archive.fixed(weights_);
    archive(rows_, team_errors_, records_);
    archive.require(records_.size() == weights_.size());
  }

 private:
  struct Record {
    /// In this chunk, among the rows that the team got wrong, and the others.
    double hard_misses = 0;
    double easy_misses = 0;
    /// In chunks.
    double age = 0;
    /// Sums over those, weighted by the sigmoid: of e / (1 - e), and of 1.
    double odds = 0;
    double total = 0;

    void state(Archive& archive) { archive(hard_misses, easy_misses, age, odds, total); }
  };

  void close_chunk() {
    // A row that the team got right counts only as much as the team's error.
    const double easy = std::max(team_errors_, 0.5) / chunk_;
    const double whole = team_errors_ + easy * (chunk_ - team_errors_);
    for (std::size_t m = 0; m < records_.size(); ++m) {
      Record& record = records_[m];
      const double misses =
          std::exchange(record.hard_misses, 0) + easy * std::exchange(record.easy_misses, 0);
      const double error = std::clamp(misses / whole, 1e-3, 0.5);
      const double share = sigmoid(slope_ * (record.age++ - crossing_));
      record.odds += share * error / (1 - error);
      record.total += share;
      weights_[m] = std::max(0.0, std::log(record.total / record.odds));
    }
    team_errors_ = 0;
  }

  std::uint64_t chunk_;
  double slope_;
  double crossing_;
  double team_errors_ = 0;
  std::vector<Record> records_;
};

}  // namespace moot
