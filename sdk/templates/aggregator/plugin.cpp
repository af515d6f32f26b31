// An aggregator: the members' mean, each weighted by a power of its confidence. moot/aggregator.hpp
// lists what else an aggregator may have.
#include <algorithm>
#include <cmath>
#include <moot/aggregator.hpp>

class PowerWeighted {
 public:
  static constexpr const char* name = "@NAME@";
  static constexpr const char* help = "a mean weighted by a power of the confidences";
  static constexpr moot::Needs needs = moot::Needs::confidence;
  static moot::Parameters parameters() {
    return {moot::Parameter::number("power", 2, "0 is the plain mean").between(0, 100)};
  }

  explicit PowerWeighted(const moot::Setup& setup) : power_(setup.number("power")) {
    for (std::size_t m = 0; m < setup.members(); ++m) {
      low_.push_back(setup.confidence_low(m));
      high_.push_back(setup.confidence_high(m));
    }
  }

  // The host normalises each row of probabilities. `weights` is empty unless --explain wants it.
  void combine(const moot::Block& block, moot::Matrix<double> probabilities,
               moot::Matrix<double> weights) const {
    const moot::Matrix<const double> confidences = block.confidences();
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        if (!block.answered(r, m)) continue;
        const double scaled = (confidences(r, m) - low_[m]) / (high_[m] - low_[m]);
        const double weight = block.member_weight(m) * std::pow(std::max(scaled, 0.0), power_);
        for (std::size_t k = 0; k < block.classes(); ++k) {
          probabilities(r, k) += weight * block.degrees(r, m)[k];
        }
        if (!weights.empty()) weights(r, m) = weight;
      }
    }
  }

 private:
  double power_;
  // Each measure has a range of its own.
  std::vector<double> low_;
  std::vector<double> high_;
};

MOOT_PLUGIN(moot::aggregator<PowerWeighted>())
