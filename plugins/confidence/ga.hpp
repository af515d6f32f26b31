// Global accuracy (Štefka and Holeňa, 2008): the share of validation rows that a member gets right.
#pragma once

#include "common/probability.hpp"
#include "moot/confidence.hpp"

namespace moot {

class GlobalAccuracy {
 public:
  static constexpr const char* name = "ga";
  static constexpr const char* help = "global accuracy: the member's share of right votes";
  static constexpr bool is_static = true;
  static constexpr bool takes_weights = true;
  static constexpr std::uint32_t state_version = 2;
  static Parameters parameters() {
    return {Parameter::integer("window", 0, "count only this many latest labelled rows")
                .at_least(1)
                .optional()};
  }

  explicit GlobalAccuracy(const Setup& setup)
      : window_(setup.integer("window")), hits_(setup.members()), answers_(setup.members()) {}

  void fit(const Block& validation) {
    for (std::size_t r = 0; r < validation.rows(); ++r) count(validation, r);
  }
  void learn(const Block& row, Time /*time*/) {
    if (window_ > 0) count(row, 0);
  }

  void score(const Block& block, Matrix<double> confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < hits_.size(); ++m)
        confidences(r, m) = std::clamp(ratio(hits_[m], answers_[m]), 0.0, 1.0);
    }
  }

  /// Without a window it would never learn about the new member, so it keeps the old one's record.
  void reset_member(std::size_t member) {
    if (window_ == 0) return;
    hits_[member] = answers_[member] = 0;
    for (std::size_t i = member; i < recent_.size(); i += hits_.size())
      recent_[i] = Outcome::absent;
  }

  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive.fixed(hits_);
    archive.fixed(answers_);
    archive(recent_, seen_);
    if (archive.version() > 1) archive(recent_weights_);
    if (archive.version() == 1) recent_weights_.assign(recent_.size() / hits_.size(), 1);
    archive.require(recent_weights_.size() == std::min(seen_, window_) &&
                    recent_.size() % hits_.size() == 0 &&
                    recent_.size() / hits_.size() == std::min(seen_, window_));
  }

 private:
  enum class Outcome : std::uint8_t { absent, miss, hit };

  void tally(std::size_t member, Outcome outcome, double weight) {
    hits_[member] += outcome == Outcome::hit ? weight : 0;
    answers_[member] += outcome != Outcome::absent ? weight : 0;
  }

  void count(const Block& block, std::size_t r) {
    const std::size_t members = hits_.size();
    const double weight = block.row_weight(r);
    if (seen_ < window_) {
      recent_.resize((seen_ + 1) * members, Outcome::absent);
      recent_weights_.push_back(0);
    }
    const double leaving =
        window_ > 0 ? std::exchange(recent_weights_[seen_ % window_], weight) : 0;
    for (std::size_t m = 0; m < members; ++m) {
      const Outcome outcome = block.hit(r, m)        ? Outcome::hit
                              : block.answered(r, m) ? Outcome::miss
                                                     : Outcome::absent;
      tally(m, outcome, weight);
      if (window_ > 0)
        tally(m, std::exchange(recent_[seen_ % window_ * members + m], outcome), -leaving);
    }
    ++seen_;
  }

  std::uint64_t window_;
  std::vector<double> hits_;
  std::vector<double> answers_;
  /// A ring of window x members.
  std::vector<Outcome> recent_;
  std::vector<double> recent_weights_;
  std::uint64_t seen_ = 0;
};

}  // namespace moot
