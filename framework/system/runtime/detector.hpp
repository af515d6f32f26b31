// A live drift detector.
#pragma once

#include "core/base/fail.hpp"
#include "system/runtime/instance.hpp"

namespace moot {

/// The system's spec must outlive it.
class DriftDetector {
 public:
  DriftDetector(const ComponentSpec& spec, const SystemSpec& system, std::uint64_t seed)
      : instance_(spec, {&system}, seed) {}

  /// True if it signals a drift.
  bool add(double loss) {
    std::int32_t signal = MOOT_STABLE;
    instance_.call(instance_.component().detector.add, loss, &signal);
    if (signal != MOOT_STABLE && signal != MOOT_DRIFT)
      instance_.blame(fmt::format("gave the unknown signal {}", signal));
    return signal == MOOT_DRIFT;
  }

  void state(Archive& archive) { archive(instance_); }

 private:
  Instance instance_;
};

}  // namespace moot
