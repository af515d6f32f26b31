// A resampler makes the rows that one member's classifier trains on. They exist only within that
// fit, so nothing is ever judged on them.
#pragma once

#include "system/runtime/training.hpp"

namespace moot {

struct ResampledRows {
  std::vector<double> values;
  /// Empty unless the classifier reads texts.
  std::vector<const char*> texts;
  ColumnSelection columns;
  std::size_t classes = 0;
  // Each row has these of the real row that it was made from.
  std::vector<std::int32_t> labels;
  std::vector<std::int32_t> groups;
  std::vector<double> weights;
  std::vector<double> row_weights;

  [[nodiscard]] LabelledRows labelled() const {
    return {{values.data(), texts.empty() ? nullptr : texts.data(), columns.columns().size()},
            columns,
            classes,
            labels,
            groups,
            row_weights};
  }
};

class Resampling {
 public:
  /// `inputs` are the columns that the classifier reads.
  Resampling(const ComponentSpec& resampler, InstanceSetup setup, std::vector<ColumnInfo> inputs,
             std::uint64_t seed);

  /// Resamples the rows that have weight, of which there must be some.
  ResampledRows resample(const LabelledRows& rows, std::span<const double> weights);
  /// For each class, how many times its share of the weight has grown in the last resample().
  [[nodiscard]] const std::vector<double>& tilts() const { return tilts_; }

 private:
  void check_cell(double value, const ColumnInfo& column) const;

  std::vector<ColumnInfo> inputs_;
  std::unique_ptr<Instance> instance_;
  std::vector<double> tilts_;
};

/// The factors that undo a resampling, one for each class's degree. Dividing by the `tilts` is
/// right if the classifier has learnt nothing from it but other class shares. Most learn more: a
/// forest knows that synthetic rows lie only between real ones. So the factors then move until, on
/// `held` rows that the classifier and the resampler have not seen, the classes get their true
/// shares.
std::vector<double> correcting_factors(const Instance& classifier, std::span<const double> tilts,
                                       const moot_training& held);

}  // namespace moot
