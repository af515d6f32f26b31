#include "system/runtime/training.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "data/sampling.hpp"
#include "data/splitting/split_rule.hpp"
#include "system/runtime/resampling.hpp"

namespace moot {
namespace {

/// How often each row was drawn.
std::vector<double> draws_in(std::span<const double> weights, std::span<const double> row_weights) {
  std::vector<double> draws(weights.size());
  for (std::size_t r = 0; r < draws.size(); ++r) {
    const double ratio = weights[r] > 0 ? weights[r] / row_weights[r] : 0;
    draws[r] = std::abs(ratio - std::round(ratio)) < 1e-9 * ratio ? std::round(ratio) : ratio;
  }
  return draws;
}

/// True if writing the weights out as rows is exact, and at most triples the `used` rows.
bool are_few_repeats(std::span<const double> weights, std::size_t used) {
  return std::ranges::all_of(weights, [](double w) { return w == std::floor(w); }) &&
         std::accumulate(weights.begin(), weights.end(), 0.0) <= 3.0 * used;
}

/// Shows a model trained elsewhere some rows, evenly spread.
void verify(const Instance& classifier, const LabelledRows& rows) {
  constexpr std::size_t most_rows = 200;
  const auto check = classifier.component().classifier.verify;
  if (check == nullptr || rows.labels.empty()) return;
  RowNumbers sample = first_rows(std::min(most_rows, rows.labels.size()));
  for (std::uint32_t& row : sample) row = row * rows.labels.size() / sample.size();
  const RowsView view(rows.frame, rows.columns, RowRange::of(sample), rows.classes);
  classifier.call(check, &view.abi);
}

void fit_on_weights(const Instance& classifier, const LabelledRows& rows,
                    std::span<const double> weights, Random random, SharedWork* shared,
                    const Stopping& stopping) {
  const moot_classifier& table = classifier.component().classifier;
  const auto fit = [&](TrainingView&& training) {
    training.abi.stopping = stopping.rows;
    training.abi.steps = stopping.steps;
    training.abi.is_cut_later = stopping.is_cut_later ? 1 : 0;
    classifier.fit(table.fit, &training.abi);
  };
  const auto used =
      static_cast<std::size_t>(std::ranges::count_if(weights, [](double w) { return w > 0; }));
  if (used == 0 && !classifier.is_online_classifier()) {
    classifier.refuse("has no rows to train on; in a stream, give it some with " +
                      option("warmup"));
  }
  const bool repeats_drawn = (table.flags & MOOT_REPEATS_DRAWN_ROWS) != 0;
  const bool takes_weights = (table.flags & MOOT_TAKES_WEIGHTS) != 0 && !repeats_drawn;
  // Members that take the rows as they stand need no copy, and can share their preparations. That
  // outweighs passing over rows of weight 0, unless those are most of them.
  const bool takes_all = takes_weights && rows.columns.is_whole() && 4 * used >= weights.size();
  if (takes_all || std::ranges::all_of(weights, [](double w) { return w == 1; })) {
    return fit({rows, weights, rows.columns.is_whole() ? shared : nullptr});
  }
  if (takes_weights) {
    const RowNumbers chosen = rows_with_weight(weights);
    return fit({rows, chosen, picked(weights, chosen)});
  }
  if (repeats_drawn && !rows.row_weights.empty()) {
    const RowNumbers chosen = repeated_rows(draws_in(weights, rows.row_weights), random);
    return fit({rows, chosen, picked(rows.row_weights, chosen)});
  }
  const RowNumbers chosen = rows.row_weights.empty() || are_few_repeats(weights, used)
                                ? repeated_rows(weights, random)
                                : resampled_rows(weights, used, random);
  LabelledRows unweighted = rows;
  unweighted.row_weights = {};
  fit({unweighted, chosen, std::vector(chosen.size(), 1.0)});
}

/// The stopping rows are real ones. They are weighed as if their classes had been resampled too.
void fit_resampled(const Instance& classifier, const LabelledRows& rows,
                   std::span<const double> weights, Random random, Stopping stopping,
                   Resampling& resampling) {
  const ResampledRows made = resampling.resample(rows, weights);
  moot_training tilted{};
  std::vector<double> tilted_weights;
  if (stopping.rows != nullptr) {
    tilted = *stopping.rows;
    for (std::size_t r = 0; r < tilted.rows->count; ++r)
      tilted_weights.push_back(tilted.weights[r] * resampling.tilts()[tilted.labels[r]]);
    tilted.weights = tilted_weights.data();
    stopping.rows = &tilted;
  }
  fit_on_weights(classifier, made.labelled(), made.weights, random, nullptr, stopping);
}

}  // namespace

RowNumbers set_aside(const LabelledRows& rows, std::span<const double> weights, double share,
                     Random random) {
  const RowNumbers used = rows_with_weight(weights);
  const SplitRule rule{picked(rows.groups, used), picked(rows.times, used)};
  const Folds held = Folds::holdout(rule, picked(rows.labels, used), share, random);
  return held.empty() ? RowNumbers() : picked(used, held.at(0).test);
}

const void* SharedWork::get(const moot_shared_work& work) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const void>& made = made_[work.key];
  if (!made) {
    if (void* fresh = work.make(work.context)) made.reset(fresh, work.destroy);
  }
  return made.get();
}

TrainingView::TrainingView(const LabelledRows& rows, std::span<const double> weights,
                           SharedWork* shared)
    : rows_(rows.frame, rows.columns, {0, weights.size()}, rows.classes) {
  if (!rows.row_weights.empty()) rows_.abi.row_weights = rows.row_weights.data();
  point_at(rows.labels.data(), rows.groups, weights.data(), shared);
}

TrainingView::TrainingView(const LabelledRows& rows, const RowNumbers& chosen,
                           std::vector<double> weights)
    : rows_(rows.frame, rows.columns, RowRange::of(chosen), rows.classes),
      labels_(picked(rows.labels, chosen)),
      groups_(picked(rows.groups, chosen)),
      weights_(std::move(weights)),
      row_weights_(picked(rows.row_weights, chosen)) {
  if (!row_weights_.empty()) rows_.abi.row_weights = row_weights_.data();
  point_at(labels_.data(), groups_, weights_.data(), nullptr);
}

void TrainingView::point_at(const std::int32_t* labels, std::span<const std::int32_t> groups,
                            const double* weights, SharedWork* shared) {
  abi = {sizeof abi,
         &rows_.abi,
         labels,
         weights,
         shared != nullptr ? shared : &own_work_,
         [](const moot_training* from, const moot_shared_work* work) noexcept {
           return static_cast<SharedWork*>(from->context)->get(*work);
         },
         groups.empty() ? nullptr : groups.data()};
}

double stopping_share(const Instance& classifier) {
  constexpr double largest_share = 0.5;
  const auto ask = classifier.component().classifier.stopping_share;
  const double share = ask != nullptr ? ask(classifier.self()) : 0;
  return share > 0 ? std::min(share, largest_share) : 0;
}

void fit_classifier(const Instance& classifier, const LabelledRows& rows,
                    std::span<const double> weights, Random random, SharedWork* shared,
                    const Stopping& stopping, Resampling* resampling) {
  if (classifier.component().classifier.fit == nullptr) return verify(classifier, rows);
  const auto fit = [&](std::span<const double> counts, const Stopping& how) {
    if (resampling != nullptr && !rows_with_weight(counts).empty())
      return fit_resampled(classifier, rows, counts, random, how, *resampling);
    fit_on_weights(classifier, rows, counts, random, shared, how);
  };
  const double share = stopping_share(classifier);
  if (share == 0 || stopping.rows != nullptr || stopping.steps > 0) return fit(weights, stopping);
  const RowNumbers held = set_aside(rows, weights, share, Random(random.next()));
  std::vector<double> rest(weights.begin(), weights.end());
  for (const std::uint32_t r : held) rest[r] = 0;
  const TrainingView own(rows, held, picked(weights, held));
  fit(rest, {held.empty() ? nullptr : &own.abi, 0, stopping.is_cut_later});
}

std::span<const double> stopping_curve_of(const Instance& classifier) {
  std::size_t count = 0;
  const double* losses = classifier.component().stopping_curve.losses(classifier.self(), &count);
  return {losses, count};
}

std::size_t common_length(std::span<const std::span<const double>> curves) {
  std::vector<double> total;
  for (const std::span<const double> curve : curves) {
    if (curve.empty()) continue;
    total.resize(total.empty() ? curve.size() : std::min(total.size(), curve.size()));
    for (std::size_t steps = 0; steps < total.size(); ++steps) total[steps] += curve[steps];
  }
  if (total.empty()) return 0;
  // Without stopping rows, every loss is 0 and nothing speaks for stopping.
  if (total[0] == 0) return total.size() - 1;
  // A gain below this share of the first loss is not worth its steps.
  const double least_gain = 1e-5 * total[0];
  std::size_t best = 0;
  for (std::size_t steps = 1; steps < total.size(); ++steps) {
    if (total[steps] < total[best] - least_gain) best = steps;
  }
  return best;
}

void teach_classifier(const Instance& classifier, moot_rows row, std::int32_t label, moot_time time,
                      std::size_t draws, std::uint64_t seed) {
  const Component& component = classifier.component();
  const std::uint32_t flags = component.classifier.flags;
  const double drawn_weight = draws * (row.row_weights != nullptr ? *row.row_weights : 1);
  if ((flags & MOOT_LEARNS_WEIGHTS) == 0) {
    if (row.row_weights != nullptr) draws = Random(seed, time.step).repeats_for(drawn_weight);
    row.row_weights = nullptr;
  } else if (draws > 1 && (flags & MOOT_REPEATS_DRAWN_ROWS) == 0) {
    row.row_weights = &drawn_weight;
    draws = 1;
  }
  for (; draws > 0; --draws) classifier.call(component.online_classifier.learn, &row, label, time);
}

}  // namespace moot
