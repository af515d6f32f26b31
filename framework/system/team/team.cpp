#include "system/team/team.hpp"

#include "data/schema.hpp"
#include "system/team/training_set.hpp"

namespace moot {

void Team::set_learners(Learners learners) {
  learners_ = std::move(learners);
  index_learners();
}

void Team::replace_learner(std::size_t index, std::shared_ptr<Learner> learner) {
  learners_[index] = std::move(learner);
  index_learners();
}

void Team::index_learners() {
  stored_members_ = 0;
  online_learners_.clear();
  std::vector<bool> is_read(encoder.frames());
  std::vector<bool> is_learnt_from(encoder.frames());
  for (const auto& learner : learners_) {
    stored_members_ += learner->stored_members();
    learner->mark_frames(is_read);
    if (!learner->learns()) continue;
    online_learners_.push_back(learner.get());
    learner->mark_frames(is_learnt_from);
  }
  is_read[features_frame] = true;
  for (std::size_t p = 0; p < encoder.preparations.size(); ++p)
    encoder.preparations[p].is_read = is_read[1 + p];
  is_learnt_from[features_frame] = false;
  learns_from_columns_ = spec().may_refit() || std::ranges::count(is_learnt_from, true) > 0;
}

std::size_t Team::cells_per_row() const {
  // Each member has a vote, a pointer to its degrees and a confidence.
  std::size_t cells = stored_members_ * degree_shape().width + 3 * members();
  for (const SharedPreparation& preparation : encoder.preparations)
    cells += preparation.is_read ? preparation.fitted->width() : 0;
  return cells;
}

std::size_t Team::block_rows() const {
  // A megabyte of doubles, in whole tiles of the classifiers' kernels.
  constexpr std::size_t cached_cells = 1 << 17;
  constexpr std::size_t tile = 48;
  constexpr std::size_t most_tiles = 8;
  return tile * std::clamp<std::size_t>(cached_cells / cells_per_row() / tile, 1, most_tiles) *
         block_factor(spec());
}

void Team::name_last_class(const std::string& label) {
  classes.back() = label;
  encoder.schema.labels_like_missing = like_missing(classes);
  for (const auto& learner : learners_) learner->name_last_class(label);
}

void Team::add_class(const std::string& label) {
  classes.push_back(label);
  encoder.schema.labels_like_missing = like_missing(classes);
  encoder.each_instance([&](Instance& transform) { transform.add_class(label); });
  for (const auto& learner : learners_) learner->add_class(label);
}

}  // namespace moot
