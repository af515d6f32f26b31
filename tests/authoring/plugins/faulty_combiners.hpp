#pragma once

#include <algorithm>
#include <cmath>

#include "moot/aggregator.hpp"
#include "moot/confidence.hpp"
#include "moot/updater.hpp"

namespace faulty {

using moot::Archive, moot::Block, moot::Time;
using Output = moot::Matrix<double>;

struct ForTests {
  static constexpr const char* help = "for tests";
};

struct NanConfidence : ForTests {
  static constexpr const char* name = "nan_confidence";
  void score(const Block& /*block*/, Output confidences) const { confidences(0, 0) = std::nan(""); }
};

struct OutOfRange : ForTests {
  static constexpr const char* name = "out_of_range";
  void score(const Block& /*block*/, Output confidences) const { confidences(0, 0) = 1.5; }
};

struct FalselyStatic : ForTests {
  static constexpr const char* name = "falsely_static";
  static constexpr bool is_static = true;
  void score(const Block& block, Output confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r) confidences(r, 0) = block.degrees(r, 0)[0];
  }
};

struct ReadsLabels : ForTests {
  static constexpr const char* name = "reads_labels";
  void score(const Block& block, Output confidences) const { confidences(0, 0) = block.hit(0, 0); }
};

struct NanAggregator : ForTests {
  static constexpr const char* name = "nan_aggregator";
  void combine(const Block& /*block*/, Output probabilities, Output /*weights*/) const {
    probabilities(0, 0) = std::nan("");
  }
};

struct NeedsEveryAnswer : ForTests {
  static constexpr const char* name = "needs_every_answer";
  void combine(const Block& block, Output probabilities, Output /*weights*/) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      const std::span<const double> degrees = block.degrees(r, 0);
      probabilities(r, 0) = degrees[0] / std::ranges::max(degrees);
    }
  }
};

/// Answers a stream differently from a batch.
struct TwoFaced : ForTests {
  static constexpr const char* name = "two_faced";
  void combine(const Block& /*block*/, Output /*probabilities*/, Output /*weights*/) const {}
  void observe(const Block& /*row*/, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& /*payload*/) {
    probabilities[0] = 1;
  }
  void learn(const Block& /*row*/, Time /*time*/, Archive& /*payload*/) {}
  void state(Archive& /*archive*/) {}
};

/// Its answers sum to `Total`, and it believes that every weight is `Mean`.
template <int Total, int Mean>
struct FixedUpdater : ForTests {
  void add_weights(const moot::Prior& /*prior*/) {}
  void predict(moot::Terms /*eta*/, std::span<double> probabilities) const {
    std::ranges::fill(probabilities, double{Total} / probabilities.size());
  }
  void observe(moot::Terms eta, std::span<double> probabilities, Archive& /*payload*/) {
    predict(eta, probabilities);
  }
  void learn(moot::Terms /*eta*/, std::int32_t /*label*/, Time /*time*/, Archive& /*payload*/) {}
  void belief(std::span<double> mean, std::span<double> deviation) const {
    std::ranges::fill(mean, Mean);
    std::ranges::fill(deviation, 1);
  }
  void state(Archive& /*archive*/) {}
};

struct Unnormalised : FixedUpdater<2, 0> {
  static constexpr const char* name = "unnormalised";
};

struct IgnoresConstraint : FixedUpdater<1, -1> {
  static constexpr const char* name = "ignores_constraint";
};

}  // namespace faulty
