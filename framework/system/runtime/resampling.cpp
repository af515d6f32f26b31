#include "system/runtime/resampling.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "data/sampling.hpp"
#include "moot/sdk/status.hpp"

namespace moot {
namespace {

std::vector<double> class_shares_of(std::span<const std::int32_t> labels,
                                    std::span<const double> weights, std::size_t classes) {
  std::vector<double> shares(classes);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t r = 0; r < labels.size(); ++r) shares[labels[r]] += weights[r] / total;
  return shares;
}

}  // namespace

Resampling::Resampling(const ComponentSpec& resampler, InstanceSetup setup,
                       std::vector<ColumnInfo> inputs, std::uint64_t seed)
    : inputs_(std::move(inputs)), tilts_(setup.classes.size(), 1.0) {
  for (const ColumnInfo& input : inputs_) setup.inputs.push_back(&input);
  instance_ = std::make_unique<Instance>(resampler, setup, seed);
}

void Resampling::check_cell(double value, const ColumnInfo& column) const {
  const bool is_code = column.type == MOOT_CATEGORY_COLUMN;
  const bool is_level = value == std::floor(value) && value >= int{MOOT_UNSEEN} &&
                        value < static_cast<double>(column.level_count());
  const bool is_value = is_code ? is_level : std::isfinite(value);
  const bool is_sound = std::isnan(value) ? is_code || column.has_gaps : is_value;
  if (!is_sound)
    fail("a new row has {} for '{}', which that input cannot hold", value, column.name);
}

ResampledRows Resampling::resample(const LabelledRows& rows, std::span<const double> weights) {
  const RowNumbers used = rows_with_weight(weights);
  const TrainingView given(rows, used, picked(weights, used));
  const moot_rows& real = *given.abi.rows;
  const std::size_t width = real.columns;
  ResampledRows made{.columns = ColumnSelection(first_rows(width), width), .classes = rows.classes};
  RowNumbers origins;
  auto add = [&](std::size_t origin, const double* values) {
    if (origin >= real.count) fail("there is no training row {}", origin);
    if (made.values.size() + width > limits::resampled_cells)
      fail("its rows x inputs pass the limit of {}", limits::resampled_cells);
    for (std::size_t c = 0; c < width; ++c) {
      const char* text = real.texts != nullptr ? real.texts[origin * width + c] : nullptr;
      const bool is_new = values != nullptr && text == nullptr && !inputs_[c].is_sparse() &&
                          inputs_[c].type != MOOT_TEXT_COLUMN;
      if (is_new) check_cell(values[c], inputs_[c]);
      made.values.push_back(is_new ? values[c] : real.values[origin * width + c]);
      if (real.texts != nullptr) made.texts.push_back(text);
    }
    origins.push_back(used[origin]);
  };
  const moot_row_list list{
      &add, [](void* context, std::size_t origin, const double* values, moot_error* error) {
        return detail::guarded(error,
                               [&] { (*static_cast<decltype(add)*>(context))(origin, values); });
      }};
  instance_->call(instance_->component().resampler.resample, &given.abi, &list);
  if (origins.empty()) instance_->blame("left no row to train on");

  made.labels = picked(rows.labels, origins);
  made.weights = picked(weights, origins);
  made.row_weights = picked(rows.row_weights, origins);
  // A classifier that splits its rows for itself must not test on the offspring of a training row.
  made.groups = rows.groups.empty() ? std::vector<std::int32_t>(origins.begin(), origins.end())
                                    : picked(rows.groups, origins);
  const std::vector<double> before = class_shares_of(rows.labels, weights, rows.classes);
  tilts_ = class_shares_of(made.labels, made.weights, rows.classes);
  for (std::size_t k = 0; k < tilts_.size(); ++k)
    tilts_[k] = tilts_[k] > 0 ? tilts_[k] / before[k] : 1;
  return made;
}

/// It maximises the likelihood of the held labels, with a normal prior on the factors' logarithms.
std::vector<double> correcting_factors(const Instance& classifier, std::span<const double> tilts,
                                       const moot_training& held) {
  constexpr double prior_variance = 4;
  constexpr int rounds = 50;
  const std::size_t classes = tilts.size();
  const std::size_t count = held.rows->count;
  std::vector<double> degrees(count * classes);
  if (count > 0)
    classifier.call(classifier.component().classifier.predict, held.rows, degrees.data());
  const double mean_weight =
      std::accumulate(held.weights, held.weights + count, 0.0) / std::max<std::size_t>(count, 1);
  std::vector<double> shifts(classes);
  std::vector<double> factors(classes);
  for (int round = 0;; ++round) {
    for (std::size_t k = 0; k < classes; ++k) factors[k] = std::exp(shifts[k]) / tilts[k];
    if (round == rounds) return factors;
    std::vector<double> slopes(classes);
    std::vector<double> curvatures(classes);
    for (std::size_t r = 0; r < count; ++r) {
      const double* own = &degrees[r * classes];
      const double total = std::inner_product(own, own + classes, factors.begin(), 0.0);
      for (std::size_t k = 0; k < classes && total > 0 && std::isfinite(total); ++k) {
        const double p = own[k] * factors[k] / total;
        const double weight = held.weights[r] / mean_weight;
        slopes[k] += weight * ((std::cmp_equal(held.labels[r], k) ? 1 : 0) - p);
        curvatures[k] += weight * std::abs(p * (1 - p));
      }
    }
    // Half a Newton step for each class, since the others move against it at the same time.
    for (std::size_t k = 0; k < classes; ++k) {
      const double step =
          (slopes[k] - shifts[k] / prior_variance) / (curvatures[k] + 1 / prior_variance);
      shifts[k] = std::clamp(shifts[k] + std::clamp(step / 2, -0.5, 0.5), -8.0, 8.0);
    }
  }
}

}  // namespace moot
