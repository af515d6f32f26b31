#include "authoring/conformance/test_components.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/fail.hpp"
#include "moot/aggregator.hpp"
#include "moot/classifier.hpp"
#include "moot/confidence.hpp"
#include "moot/sdk/child.hpp"

namespace moot::conformance {
namespace {

/// Prefers the class with the nearest mean. Far from the data its degrees are exactly 0 and 1.
class NearestMean {
 public:
  static constexpr const char* name = "check.member";
  static constexpr const char* help = "for checks only";
  static Parameters parameters() {
    return {Parameter::boolean("abstains", false, "on some rows"),
            Parameter::boolean("contrary", false, "mildly favour the least likely class")};
  }

  explicit NearestMean(const Setup& setup)
      : abstains_(setup.boolean("abstains")),
        is_contrary_(setup.boolean("contrary")),
        width_(setup.inputs()),
        counts_(setup.classes()),
        sums_(counts_.size() * width_) {}

  void fit(const Training& training) {
    for (std::size_t r = 0; r < training.rows(); ++r) {
      learn(training.features().row(r), training.labels()[r], {});
    }
  }
  void learn(std::span<const double> row, std::int32_t label, Time /*time*/) {
    ++counts_[label];
    for (std::size_t j = 0; j < width_; ++j) sums_[label * width_ + j] += row[j];
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (abstains_ && rows(r, 0) > 0) continue;
      const std::span<double> out = degrees.row(r);
      for (std::size_t k = 0; k < out.size(); ++k) {
        for (std::size_t j = 0; j < width_; ++j) {
          out[k] -= std::abs(rows(r, j) - sums_[k * width_ + j] / (counts_[k] + 1));
        }
      }
      const double top = out[argmax(out)];
      for (double& degree : out)
        degree = is_contrary_ ? 2 - 1 / (1 + top - degree) : std::exp(degree - top);
    }
  }

  void add_class(const std::string& /*label*/) {
    counts_.push_back(0);
    sums_.resize(counts_.size() * width_);
  }
  void state(Archive& archive) {
    archive.fixed(counts_);
    archive.fixed(sums_);
  }

 private:
  bool abstains_;
  bool is_contrary_;
  std::size_t width_;
  std::vector<double> counts_;
  std::vector<double> sums_;
};

/// A measure that runs from 0 for the first member to 1 for the last.
struct Seniority {
  static constexpr const char* name = "check.static";
  static constexpr const char* help = "for checks only";
  static constexpr bool is_static = true;

  void score(const Block& block, Matrix<double> confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 1; m < block.members(); ++m) {
        confidences(r, m) = m / (block.members() - 1.0);
      }
    }
  }
};

/// The degree of the member's vote, in quarters, which gives ties and both ends of the range.
struct TopDegree {
  static constexpr const char* name = "check.dynamic";
  static constexpr const char* help = "for checks only";

  void score(const Block& block, Matrix<double> confidences) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        const double top = std::ranges::max(block.degrees(r, m));
        confidences(r, m) = std::round(4 * std::max(2 * top - 1, 0.0)) / 4;
      }
    }
  }
};

/// Member k's confidence is the share of class k among the neighbours, so the answers show them.
class ClassesNearby {
 public:
  static constexpr const char* name = "check.local";
  static constexpr const char* help = "for checks only";
  static Parameters parameters() { return Neighbourhood::windowed_parameters(5); }
  explicit ClassesNearby(const Setup& setup) : neighbourhood_(setup) {}

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (const std::uint32_t j : near.rows(r))
        confidences(r, near.label(j) % block.members()) += 1.0 / near.count();
    }
  }

 private:
  Neighbourhood neighbourhood_;
};

struct SumOfDegrees {
  static constexpr const char* name = "check.mean";
  static constexpr const char* help = "for checks only";

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> /*weights*/) const {
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        for (std::size_t k = 0; k < block.classes(); ++k) {
          probabilities(r, k) += block.degrees(r, m)[k];
        }
      }
    }
  }
};

/// Gives an updater one weight per member and a bias per class, and holds it to its contract.
class UpdaterDriver {
 public:
  static constexpr const char* name = "check.driver";
  static constexpr const char* help = "for checks only";
  static Parameters parameters() {
    return {Parameter::child("updater", MOOT_UPDATER, "the one being checked"),
            Parameter::boolean("nonnegative", false, "constrain weights that want to be negative")};
  }

  explicit UpdaterDriver(const Setup& setup)
      : updater_(setup, "updater"),
        members_(setup.members()),
        weights_(members_ + setup.classes() - 1),
        constrained_(setup.boolean("nonnegative") ? members_ : 0) {}

  void fit(const Block& /*validation*/) {
    updater_.add_weights({std::vector(weights_, 0.25), 1, constrained_});
  }
  void add_class(const std::string& /*label*/) {
    updater_.add_weights({std::vector(1, 0.0), 1});
    ++weights_;
  }
  void reset_member(std::size_t member) {
    updater_.reset_weights(member, {std::vector(1, 0.25), 1, member < constrained_ ? 1U : 0U});
  }
  void state(Archive& /*archive*/) {}

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> /*weights*/) const {
    std::vector<double> eta;
    for (std::size_t r = 0; r < block.rows(); ++r) {
      updater_.predict(terms(block, r, eta), probabilities.row(r));
      require_distribution(probabilities.row(r));
    }
  }
  void observe(const Block& row, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& payload) {
    std::vector<double> eta;
    updater_.observe(terms(row, 0, eta), probabilities, payload);
    require_distribution(probabilities);
  }
  void learn(const Block& row, Time time, Archive& payload) {
    std::vector<double> eta;
    updater_.learn(terms(row, 0, eta), row.label(0), time, payload);
  }

  void report(const Figures& figures) const {
    std::vector<double> mean(weights_, std::nan(""));
    std::vector<double> deviation = mean;
    updater_.belief(mean, deviation);
    for (std::size_t i = 0; i < weights_; ++i) {
      if (!std::isfinite(mean[i] + deviation[i]) || deviation[i] < 0) {
        fail("its belief about a weight has mean {} and deviation {}", mean[i], deviation[i]);
      }
      if (i < constrained_ && mean[i] < 0) fail("a non-negative weight has mean {}", mean[i]);
    }
    updater_.report(figures);
  }

 private:
  Terms terms(const Block& block, std::size_t row, std::vector<double>& memory) const {
    memory.assign(block.classes() * weights_, 0.0);
    const Matrix<double> eta(memory.data(), block.classes(), weights_);
    for (std::size_t k = 1; k < block.classes(); ++k) {
      for (std::size_t m = 0; m < members_; ++m) {
        const std::span<const double> degrees = block.degrees(row, m);
        eta(k, m) = (m < constrained_ ? -4 : 4) * (degrees[k] - degrees[0]);
      }
      eta(k, members_ + k - 1) = 1;
    }
    return eta;
  }

  static void require_distribution(std::span<const double> probabilities) {
    const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
    if (!(std::abs(sum - 1) < 1e-6)) fail("its probabilities sum to {}, not 1", sum);
  }

  ChildUpdater updater_;
  std::size_t members_;
  std::size_t weights_;
  std::size_t constrained_;
};

}  // namespace

void add_test_components(Registry& registry) {
  for (const moot_component* companion :
       {classifier<NearestMean>(), confidence<Seniority>(), confidence<TopDegree>(),
        confidence<ClassesNearby>(), aggregator<SumOfDegrees>(), aggregator<UpdaterDriver>()}) {
    registry.add(companion);
  }
}

}  // namespace moot::conformance
