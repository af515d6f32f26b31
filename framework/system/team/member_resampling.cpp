#include "system/team/member_resampling.hpp"

#include "core/base/current_call.hpp"

namespace moot {

std::unique_ptr<Resampling> resampling_for(const MemberPlan& plan, const LearnerContext& context,
                                           const Preparation* own, const ColumnSelection& chosen) {
  if (!plan.entry->resample.component) return nullptr;
  const Encoder& encoder = context.encoder;
  const Preparation* shared =
      plan.frame != columns_frame ? encoder.preparations[plan.frame - 1].fitted.get() : nullptr;
  std::vector<ColumnInfo> inputs;
  for (std::uint32_t column : chosen.columns()) {
    ColumnInfo& input = inputs.emplace_back(
        (own != nullptr ? own->columns() : encoder.columns_of(plan.frame))[column]);
    for (const Preparation* step : {own, shared}) {
      if (step != nullptr && column != Preparation::many_origins) column = step->origins()[column];
    }
    const bool is_of_categories = column != Preparation::many_origins &&
                                  encoder.columns.all()[column].type == MOOT_CATEGORY_COLUMN;
    if (is_of_categories || input.type == MOOT_CATEGORY_COLUMN)
      input.category = is_of_categories ? 1 + column : encoder.columns.all().size() + inputs.size();
  }
  return std::make_unique<Resampling>(plan.entry->resample, context.instance_setup(),
                                      std::move(inputs), plan.seed_for(Draw::resampler));
}

std::vector<double> correction_by_trial(const Instance& classifier, Resampling& resampling,
                                        const LabelledRows& rows, std::span<const double> weights,
                                        Random random) {
  constexpr double held_share = 0.25;
  const RowNumbers held =
      set_aside(rows, weights, held_share, Random(random.next(), Draw::resampler));
  std::vector<double> rest(weights.begin(), weights.end());
  for (const std::uint32_t r : held) rest[r] = 0;
  const CallScope quiet = without_warnings();
  fit_classifier(classifier, rows, rest, random, nullptr, {}, &resampling);
  const TrainingView judging(rows, held, picked(weights, held));
  return correcting_factors(classifier, resampling.tilts(), judging.abi);
}

}  // namespace moot
