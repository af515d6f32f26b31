#include "system/team/training_set.hpp"

#include "core/base/parallel.hpp"
#include "data/labels.hpp"
#include "data/row_weights.hpp"
#include "data/sampling.hpp"

namespace moot {

std::size_t block_factor(const SystemSpec& system) {
  constexpr std::size_t for_slow_starts = 16;
  const bool starts_slowly = std::ranges::any_of(system.team, [](const TeamEntry& entry) {
    return entry.system ? block_factor(entry.system->spec()) > 1
                        : entry.classifier.component->plugin.empty();
  });
  return starts_slowly ? for_slow_starts : 1;
}

TrainingSet::TrainingSet(const LearnerContext& context, WeightedRows rows, BoundRows bound)
    : context_(context),
      source_(std::move(rows)),
      labels_(source_.labels()),
      row_weights_(source_.fit_weights()),
      weight_scale_(scale_row_weights(row_weights_, source_.data->source)),
      bound_(std::move(bound)),
      shared_work_(1) {
  if (std::ranges::all_of(row_weights_, [](double weight) { return weight == 1; }))
    row_weights_.clear();
  std::vector<std::int32_t> class_of;
  class_of.reserve(source_.data->classes.size());
  for (const std::string& label : source_.data->classes)
    class_of.push_back(find_class(context.classes, label));
  for (std::int32_t& label : labels_) label = class_of[label];
  frames_.push_back(context.encoder.columns.encode(bound_, sparse_));
}

void TrainingSet::add_frame(std::vector<double> cells, std::size_t width) {
  frames_.push_back({features_.emplace_back(std::move(cells)).data(), nullptr, width});
  shared_work_.emplace_back();
}

void TrainingSet::fit_frame(Preparation& preparation) {
  const Frame source = frames_[columns_frame];
  const std::vector<std::int32_t>& groups = source_.rule.groups;
  const std::vector<double> weights = weighed(std::vector(rows(), 1.0));
  if (std::ranges::count(weights, 0.0) == 0) {
    std::vector<double> cells =
        preparation.fit(source, {0, rows()}, labels_, groups, weights, sparse_);
    return add_frame(std::move(cells), preparation.width());
  }
  const RowNumbers used = rows_with_weight(weights);
  SparseStore unused;
  preparation.fit(source, RowRange::of(used), picked(labels_, used), picked(groups, used),
                  picked(weights, used), unused);
  apply_frames();
}

void TrainingSet::apply_frames() {
  constexpr std::size_t rows_per_task = 512;
  while (frames_.size() < context_.encoder.frames()) {
    const Preparation& preparation = *context_.encoder.preparations[frames_.size() - 1].fitted;
    const std::size_t width = preparation.width();
    std::vector<double> cells(rows() * width);
    parallel_chunks(rows(), rows_per_task, [&](std::size_t first, std::size_t count) {
      preparation.apply(frames_[columns_frame], {first, count}, context_.classes.size(),
                        cells.data() + first * width, sparse_);
    });
    add_frame(std::move(cells), width);
  }
}

TeamOutputs TrainingSet::answers_of(const Learner& learner, const RowNumbers& rows) const {
  const std::size_t rows_per_task = 384 * block_factor(context_.system);
  const DegreeShape shape = context_.degree_shape();
  const std::size_t members = learner.members();
  const std::size_t stored = learner.stored_members();
  TeamOutputs out;
  out.open(rows.size(), members, stored, shape);
  parallel_chunks(rows.size(), rows_per_task, [&](std::size_t first, std::size_t count) {
    AnswerSink sink{&out.votes[first * members], &out.degrees[first * members], members,
                    out.storage.data() + first * stored * shape.width, shape};
    learner.answer(input(RowRange::of(rows)).part(first, count), sink);
  });
  return out;
}

std::vector<double> TrainingSet::weights_of(const RowNumbers& rows) const {
  return row_weights_.empty() ? std::vector(rows.size(), 1.0) : picked(row_weights_, rows);
}

std::vector<double> TrainingSet::weighed(std::vector<double> counts) const {
  for (std::size_t r = 0; r < row_weights_.size(); ++r) counts[r] *= row_weights_[r];
  return counts;
}

}  // namespace moot
