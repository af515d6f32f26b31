#include "team/team.hpp"

#include "data/schema.hpp"
#include "team/classifier_learner.hpp"

namespace moot {

std::size_t block_factor(const SystemSpec& system) {
  constexpr std::size_t for_slow_starts = 16;
  const bool starts_slowly = std::ranges::any_of(system.team, [](const TeamEntry& entry) {
    return entry.system ? block_factor(entry.system->spec()) > 1
                        : entry.classifier.component->plugin.empty();
  });
  return starts_slowly ? for_slow_starts : 1;
}

Preparation& Team::add_preparation(std::size_t entry, std::vector<std::uint32_t> inputs) {
  const std::vector<TransformStep>& steps =
      preparations.empty() ? spec().preparation : shared_transforms_of(spec().team[entry]);
  // Members number their own transforms' seeds from 0, so these count on past them.
  const std::uint64_t own_seed =
      Random(seed, Draw::transforms, members() + (preparations.empty() ? 0 : 1 + entry)).next();
  auto made =
      std::make_shared<Preparation>(steps, instance_setup(), own_seed, columns.all(), inputs);
  preparations.push_back({entry, std::move(inputs), std::move(made)});
  return *preparations.back().fitted;
}

std::unique_ptr<Learner> Team::make_single(const LearnerPlace& place,
                                           std::vector<std::uint32_t> inputs) const {
  if (spec().entry_of(place.member).system) return make_nested(place, std::move(inputs));
  return std::make_unique<ClassifierLearner>(place, std::move(inputs));
}

void Team::take_stock() {
  stored_cells_ = 0;
  online_learners_.clear();
  is_read_.assign(1 + preparations.size(), false);
  is_read_[features_frame] = !only_member;
  learns_from_columns_ = spec().may_refit();
  std::size_t member = only_member.value_or(0);
  for (const auto& learner : learners) {
    stored_cells_ += learner->stored_members() * degree_width();
    if (learner->absence() == Absence::none) is_read_[frame_of(spec().entry_of(member))] = true;
    if (learner->learns()) {
      online_learners_.push_back(learner.get());
      learns_from_columns_ =
          learns_from_columns_ || frame_of(spec().entry_of(member)) != features_frame;
    }
    member += learner->members();
  }
  // Each member has a vote, a pointer to its degrees and a confidence.
  cells_per_row_ = stored_cells_ + 3 * members();
  for (std::size_t p = 0; p < preparations.size(); ++p)
    cells_per_row_ += is_read_[1 + p] ? preparations[p].fitted->width() : 0;
}

TeamInput Team::prepare(const Rows& rows, PreparedRows& prepared, std::size_t& unseen) const {
  if (prepared.features.size() != preparations.size()) {
    prepared.features.resize(preparations.size());
    prepared.frames.resize(1 + preparations.size());
  }
  const RowRange all{0, rows.count};
  Frame& source = prepared.frames[columns_frame];
  columns.encode(rows, source, prepared.codes, unseen);
  for (std::size_t p = 0; p < preparations.size(); ++p) {
    if (!is_read_[1 + p]) continue;
    const Preparation& preparation = *preparations[p].fitted;
    std::vector<double>& cells = prepared.features[p];
    cells.resize(rows.count * preparation.width());
    preparation.apply(source, all, classes.size(), cells.data());
    prepared.frames[1 + p] = {cells.data(), nullptr, preparation.width()};
  }
  return {prepared.frames.data(), all};
}

std::size_t Team::block_rows() const {
  // A megabyte of doubles, in whole tiles of the classifiers' kernels.
  constexpr std::size_t cached_cells = 1 << 17;
  constexpr std::size_t tile = 48;
  constexpr std::size_t most_tiles = 8;
  return tile * std::clamp<std::size_t>(cached_cells / cells_per_row_ / tile, 1, most_tiles) *
         block_factor(spec());
}

void Team::add_late_column(const std::string& name) {
  schema.inputs.push_back({.name = name, .type = ColumnType::text, .is_late = true});
  if (std::ranges::count(schema.header, name) == 0) schema.header.push_back(name);
  columns.add_late(name);
}

void Team::name_last_class(const std::string& label) {
  classes.back() = label;
  schema.labels_like_missing = like_missing(classes);
  for (const auto& learner : learners) learner->name_last_class(label);
}

void Team::add_class(const std::string& label) {
  classes.push_back(label);
  schema.labels_like_missing = like_missing(classes);
  for (const SharedPreparation& preparation : preparations) {
    preparation.fitted->each_instance([&](Instance& transform) { transform.add_class(label); });
  }
  for (const auto& learner : learners) learner->add_class(label);
  take_stock();
}

}  // namespace moot
