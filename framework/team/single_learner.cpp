#include "team/single_learner.hpp"

#include "base/current_call.hpp"
#include "base/fail.hpp"
#include "team/training_set.hpp"

namespace moot {

SingleLearner::SingleLearner(const LearnerPlace& place, std::vector<std::uint32_t> inputs)
    : place_(place),
      entry_(place.team.spec().entry_of(place.member)),
      frame_(place.team.frame_of(entry_)),
      inputs_(std::move(inputs)) {}

std::vector<FittedMember> SingleLearner::fit(const FitJob& job) {
  check_interrupt();
  std::vector<double> counts =
      draw_rows(entry_.rows, job.rows, job.set.labels(),
                Random(place_.team.seed, Draw::rows, place_.member, job.round));
  if (entry_.rows.kind == RowRule::Kind::bootstrap) {
    thin_light_rows(counts, job.set.row_weights(),
                    Random(place_.team.seed, Draw::thinning, place_.member, job.round));
  }
  std::vector<FittedMember> fitted(1);
  if (job.out_of_bag && entry_.is_trained_here()) {
    fitted[0].drawn.assign(counts.begin(), counts.end());
    if (std::ranges::count(counts, 0.0) == 0) {
      warn(fmt::format("{}: {}: a member trains on every row, so none is out of its bag",
                       place_.team.spec().source, entry_.path));
    }
  }
  if (job.reweigh) job.reweigh(counts);
  train(job, std::move(counts));
  // A classifier that was asked to stop may have returned half trained.
  check_interrupt();
  return fitted;
}

std::uint64_t SingleLearner::seed(Draw purpose) const {
  if (place_.copy == 0) return Random(place_.team.seed, purpose, place_.member).next();
  return Random(place_.team.seed, purpose, place_.member, place_.copy).next();
}

Random SingleLearner::resampling(const FitJob& job) const {
  return Random(place_.team.seed, Draw::resample, place_.member, job.round);
}

std::size_t SingleLearner::times_drawn(moot_time time) const {
  using enum RowRule::Kind;
  const RowRule& rule = entry_.rows;
  if (rule.kind != poisson && (rule.kind != bootstrap || !place_.team.bags_online)) return 1;
  return draw_stream_row(
      rule, Random(place_.team.seed, Draw::stream_rows, place_.member, place_.copy, time.step));
}

void SingleLearner::transfer_inputs(Archive& archive) {
  archive(inputs_);
  archive.require(!inputs_.empty() &&
                  std::ranges::max(inputs_) < place_.team.columns_of(frame_).size());
}

}  // namespace moot
