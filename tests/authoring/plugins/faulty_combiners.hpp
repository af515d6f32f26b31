#pragma once

#include <algorithm>
#include <cmath>

#include "moot/aggregator.hpp"
#include "moot/confidence.hpp"
#include "moot/neighbourhood.hpp"
#include "moot/resampler.hpp"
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

/// Trusts a member as far as it was wrong.
struct Backwards : ForTests {
  static constexpr const char* name = "backwards";
  explicit Backwards(const moot::Setup& setup) : errors(setup.members()) {}
  void fit(const Block& validation) {
    for (std::size_t m = 0; m < errors.size(); ++m) {
      for (std::size_t r = 0; r < validation.rows(); ++r)
        errors[m] += validation.hit(r, m) ? 0 : 0.5 / validation.rows();
    }
  }
  void score(const Block& block, Output confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r) std::ranges::copy(errors, &confidences(r, 0));
  }
  std::vector<double> errors;
};

struct Stubborn : ForTests {
  static constexpr const char* name = "stubborn";
  void combine(const Block& block, Output probabilities, Output /*weights*/) const {
    for (std::size_t r = 0; r < block.rows(); ++r) probabilities(r, 0) = 1;
  }
};

/// A neighbourhood in which all rows lie at one point.
struct Collapsed : ForTests {
  static constexpr const char* name = "collapsed";
  [[nodiscard]] std::size_t coordinates() const { return 1; }
  void place(const Block& /*block*/, Output /*points*/) const {}
};

/// A resampler that keeps one row.
struct Starving : ForTests {
  static constexpr const char* name = "starving";
  void resample(const moot::Training& /*training*/, const moot::RowList& out) const { out.keep(0); }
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
