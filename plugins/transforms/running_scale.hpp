// Z-scores that follow a stream. It starts as `standardise` does, and keeps the latest rows. Now
// and then it measures those, and rescales a column that has moved or changed its spread by far.
// Small changes are let be: each new scale puts all that a member remembers of the column out of
// step.
#pragma once

#include "transforms/standardise.hpp"

namespace moot {

class RunningScale : public Standardise {
 public:
  static constexpr const char* name = "running_scale";
  static constexpr const char* help = "as standardise, but it follows a stream's level and spread";
  static Parameters parameters() {
    return {Parameter::integer("window", 2000, "the latest rows, of which it measures up to 500")
                .between(20, 1'000'000),
            Parameter::number("tolerance", 30,
                              "rescale once the spread has changed this many times, or the level "
                              "by this many spreads")
                .at_least(1)};
  }

  explicit RunningScale(const Setup& setup)
      : Standardise(setup),
        stride_((setup.integer("window") + most_kept - 1) / most_kept),
        kept_(setup.integer("window") / stride_),
        tolerance_(setup.number("tolerance")) {}

  void fit(const Training& training) {
    Standardise::fit(training);
    const Input rows = training.features();
    for (std::size_t r = rows.rows() - std::min(rows.rows(), kept_ * stride_); r < rows.rows(); ++r)
      keep(rows.row(r));
  }

  void learn(const Input& row, std::int32_t /*label*/, Time /*time*/) {
    constexpr std::size_t reviews_per_window = 8;
    keep(row.row(0));
    if (rows_ % (kept_ * stride_ / reviews_per_window) != 0) return;
    for (std::size_t c = 0; c < names_.size(); ++c) review(c);
  }

  void state(Archive& archive) {
    Standardise::state(archive);
    archive(recent_, rows_);
    archive.require(recent_.size() ==
                    std::min<std::uint64_t>((rows_ + stride_ - 1) / stride_, kept_) *
                        names_.size());
  }

 private:
  static constexpr std::size_t most_kept = 500;

  void keep(std::span<const double> row) {
    const std::uint64_t sampled = rows_ / stride_;
    if (rows_++ % stride_ != 0) return;
    if (sampled < kept_) recent_.resize(recent_.size() + row.size());
    std::ranges::copy(row, &recent_[sampled % kept_ * row.size()]);
  }

  [[nodiscard]] bool is_near(double centre, double spread, std::size_t c) const {
    return spread <= tolerance_ * spread_[c] && spread_[c] <= tolerance_ * spread &&
           std::abs(centre - centre_[c]) <= tolerance_ * spread_[c];
  }

  void review(std::size_t c) {
    constexpr std::size_t least_values = 20;
    std::vector<double> values;
    values.reserve(kept_);
    for (std::size_t i = c; i < recent_.size(); i += names_.size()) {
      if (!std::isnan(recent_[i])) values.push_back(recent_[i]);
    }
    if (values.size() < least_values) return;
    Scale scale = scale_of(values);
    if (scale.spread == 0 || is_near(scale.centre, scale.spread, c)) return;

    // A flag or a count that is nearly always the same has no spread to speak of.
    const double median = median_of(values);
    if (std::ssize(values) - std::ranges::count(values, median) < std::ssize(values) / 4) return;
    const std::optional<double> reach = ordinary_reach(values, median);
    if (reach) {
      std::erase_if(values, [&](double value) { return std::abs(value - median) > *reach; });
      scale = scale_of(values);
      if (scale.spread == 0 || is_near(scale.centre, scale.spread, c)) return;
    }
    fill_[c] = median;
    centre_[c] = scale.centre;
    spread_[c] = scale.spread;
    std::erase_if(bounds_, [&](const Bound& bound) { return bound.column == c; });
  }

  static Scale scale_of(std::vector<double> values) {
    return measure(values, values.size(), [](std::size_t /*i*/) { return 1.0; });
  }

  /// It keeps one row in `stride_`, up to `kept_` of them.
  std::size_t stride_;
  std::size_t kept_;
  double tolerance_;
  /// A ring of rows.
  std::vector<double> recent_;
  std::uint64_t rows_ = 0;
};

}  // namespace moot
