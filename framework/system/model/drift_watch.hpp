// Tells when a stream has drifted, by the system's `drift` detector.
//
// An aggregator that learns can follow a change within a few rows, and then the system's own errors
// hardly rise. So a second detector watches the leader: the member that has been right most often
// since the last drift. What served best until now fails for longer.
#pragma once

#include "system/runtime/detector.hpp"

namespace moot {

/// The system's spec must outlive it.
class DriftWatch {
 public:
  DriftWatch(const SystemSpec& system, std::uint64_t seed)
      : system_(system),
        seed_(seed),
        of_system_(fresh()),
        of_leader_(fresh()),
        hits_(system.members) {}

  /// Takes a label. `votes` are the members', or empty if the aggregator does not learn. True if
  /// that signals a drift.
  bool add(double loss, std::span<const std::int32_t> votes = {}, std::int32_t label = 0) {
    const bool by_system = of_system_->add(loss);
    const std::size_t leader = std::ranges::max_element(hits_) - hits_.begin();
    const bool by_leader = votes.size() > 1 && of_leader_->add(votes[leader] != label ? 1 : 0);
    for (std::size_t m = 0; m < votes.size(); ++m) hits_[m] += votes[m] == label ? 1 : 0;
    if (!by_system && !by_leader) return false;
    // Neither is to tell of the same drift again.
    if (!by_system) of_system_ = fresh();
    of_leader_ = fresh();
    std::ranges::fill(hits_, 0);
    ++drifts_;
    return true;
  }
  [[nodiscard]] std::uint64_t drifts() const { return drifts_; }

  void state(Archive& archive) { archive(*of_system_, drifts_); }
  /// A model can do without this part.
  void leader_state(Archive& archive) {
    archive(*of_leader_);
    archive.fixed(hits_);
  }

 private:
  [[nodiscard]] std::unique_ptr<DriftDetector> fresh() const {
    return std::make_unique<DriftDetector>(system_.drift, system_, seed_);
  }

  const SystemSpec& system_;
  std::uint64_t seed_;
  std::unique_ptr<DriftDetector> of_system_;
  std::unique_ptr<DriftDetector> of_leader_;
  std::vector<double> hits_;
  std::uint64_t drifts_ = 0;
};

}  // namespace moot
