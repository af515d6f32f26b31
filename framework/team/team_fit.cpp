#include "team/team_fit.hpp"

#include "base/current_call.hpp"
#include "base/parallel.hpp"
#include "data/labels.hpp"
#include "team/absent.hpp"
#include "team/bag.hpp"
#include "team/boosted_series.hpp"
#include "team/draws.hpp"
#include "team/own_data.hpp"
#include "team/team_layout.hpp"
#include "team/twin.hpp"

namespace moot {
namespace {

/// Composes each entry's learners and fits them. It knows of folds and validation rows, and nothing
/// of how a learner trains.
class TeamTrainer {
 public:
  TeamTrainer(const System& system, const TeamJob& job, NestedSystemMaker make_nested)
      : spec_(system.spec()),
        job_(job),
        team_(std::make_shared<Team>(system, make_nested)),
        layout_(*team_, job),
        set_(layout_.main_set()) {
    for (const TeamEntry& entry : spec_.team) {
      const std::size_t step = entry.boost ? entry.members() : entry.members() / entry.count;
      for (std::size_t m = 0; m < entry.members(); m += step)
        first_members_.push_back(entry.first_member + m);
    }
    if (!job.only_member) split_rows();
  }

  FittedTeam fit_alone(std::size_t first) && {
    team_->only_member = first;
    std::unique_ptr<Learner> learner = compose(first, 0);
    for (const FittedMember& member : learner->fit({set_, first_rows(set_.rows())}))
      team_->member_weights.push_back(member.weight);
    team_->learners.push_back(std::move(learner));
    team_->take_stock();
    return {std::move(team_)};
  }

  FittedTeam fit() && {
    if (job_.validate) recorder_.emplace(set_, validation_, fold_of_row_);
    team_->learners.resize(first_members_.size());
    fitted_.resize(first_members_.size());
    std::vector<std::size_t> wanted;
    for (std::size_t i = 0; i < first_members_.size(); ++i)
      layout_.is_skipped(entry_of(i)) ? skip(i) : wanted.push_back(i);
    if (job_.reports_progress && !job_.deadline.first_entry_only)
      progress_.emplace("members", wanted.size(), wanted.size());
    job_.deadline.has_passed != nullptr ? fit_by_priority(wanted) : fit_learners(wanted);

    std::vector<ValidationRecorder::Answering> final_members;
    for (std::size_t i = 0; i < fitted_.size(); ++i) {
      for (const FittedMember& member : fitted_[i]) team_->member_weights.push_back(member.weight);
      if (!is_validated_by_copies(first_members_[i])) {
        final_members.push_back({*team_->learners[i], first_members_[i], fitted_[i]});
      }
    }
    team_->take_stock();
    if (!recorder_) return {std::move(team_), {}, late_entries_};
    recorder_->record_all_rows(final_members);
    return {std::move(team_), std::move(*recorder_).finish(), late_entries_};
  }

 private:
  using Kind = ValidationRule::Kind;

  [[nodiscard]] const TeamEntry& entry_of(std::size_t learner) const {
    return spec_.entry_of(first_members_[learner]);
  }

  /// Each learner's final fit and each of its passing fold copies is a task of its own.
  void fit_learners(const std::vector<std::size_t>& learners) {
    const std::size_t rounds = 1 + (recorder_ ? folds_.size() : 0);
    parallel_for(rounds * learners.size(), [&](std::size_t task) {
      const std::size_t i = learners[task / rounds];
      if (task % rounds == 0) {
        fitted_[i] = fit_final(i);
        if (progress_) progress_->step(1);
      } else if (is_validated_by_copies(first_members_[i]) && !is_bag(first_members_[i])) {
        validate_fold(first_members_[i], folds_[task % rounds - 1]);
      }
    });
  }

  void fit_by_priority(const std::vector<std::size_t>& wanted) {
    std::map<std::size_t, std::vector<std::size_t>> of_entry;
    for (const std::size_t i : wanted) of_entry[&entry_of(i) - spec_.team.data()].push_back(i);
    std::vector<std::pair<std::size_t, std::vector<std::size_t>>> order(of_entry.begin(),
                                                                        of_entry.end());
    std::ranges::stable_sort(order, std::greater(),
                             [&](const auto& item) { return spec_.team[item.first].priority; });
    const Deadline& deadline = job_.deadline;
    {
      const CallScope timed({.stop = deadline.may_give_up ? deadline.has_passed : nullptr});
      fit_learners(order[0].second);
    }
    for (const auto& [entry, learners] : std::span(order).subspan(1)) {
      if (!deadline.first_entry_only && fit_in_time(learners)) continue;
      for (const std::size_t i : learners) skip(i);
      late_entries_.push_back(entry);
    }
  }

  bool fit_in_time(const std::vector<std::size_t>& learners) {
    try {
      const CallScope timed({.stop = job_.deadline.has_passed});
      fit_learners(learners);
      return true;
    } catch (const Interrupted&) {
      check_interrupt();  // It may have been the caller who asked to stop.
      return false;
    }
  }

  void skip(std::size_t i) {
    const std::size_t first = first_members_[i];
    const std::size_t end = i + 1 < first_members_.size() ? first_members_[i + 1] : spec_.members;
    team_->learners[i] =
        std::make_unique<AbsentMembers>(LearnerPlace{*team_, first}, end - first, Absence::skipped);
    fitted_[i].assign(end - first, {});
    if (recorder_) recorder_->forget(first, end - first);
  }

  void split_rows() {
    final_rows_ = validation_.rows = first_rows(set_.rows());
    const Random random(job_.seed, Draw::split);
    if (spec_.validation.kind == Kind::holdout) {
      const auto held =
          assign_holdout(set_.labels(), set_.groups(), spec_.validation.amount, random);
      final_rows_ = rows_in(held, 0);
      validation_.rows = rows_in(held, 1);
    } else if (spec_.validation.kind == Kind::folds) {
      const auto count = static_cast<std::size_t>(spec_.validation.amount);
      fold_of_row_ = assign_folds(set_.labels(), set_.groups(), count, random);
      const std::set<std::uint32_t> with_rows(fold_of_row_.begin(), fold_of_row_.end());
      if (with_rows.size() > 1) folds_.assign(with_rows.begin(), with_rows.end());
      validation_ = draw_sample(set_.labels(), set_.row_weights(), spec_.validation.most_rows,
                                Random(job_.seed, Draw::validation_sample));
    }
  }

  [[nodiscard]] bool is_validated_by_copies(std::size_t member) const {
    return spec_.validation.kind == Kind::folds && spec_.entry_of(member).trains_on_main_data();
  }
  [[nodiscard]] bool is_bag(std::size_t member) const {
    return spec_.entry_of(member).keep && !folds_.empty();
  }

  /// A member with its twin if it has one, or a boosted entry's series of those.
  [[nodiscard]] std::unique_ptr<Learner> compose(std::size_t first, std::size_t copy) const {
    const TeamEntry& entry = spec_.entry_of(first);
    const auto member_at = [&](std::size_t member) -> std::unique_ptr<Learner> {
      const LearnerPlace place{*team_, member, copy};
      std::unique_ptr<Learner> single = team_->make_single(place, layout_.inputs(member));
      if (!entry.swap_labels) return single;
      return std::make_unique<Twin>(place, std::move(single));
    };
    if (!entry.boost) return member_at(first);
    std::vector<std::unique_ptr<Learner>> series;
    for (std::size_t m = 0; m < entry.members(); m += series.back()->members())
      series.push_back(member_at(first + m));
    return std::make_unique<BoostedSeries>(LearnerPlace{*team_, first, copy}, std::move(series));
  }

  std::vector<FittedMember> fit_final(std::size_t i) {
    const std::size_t first = first_members_[i];
    const LearnerPlace place{*team_, first};
    const FitJob job{
        set_, final_rows_, 0, fold_of_row_, nullptr, {}, spec_.validation.kind == Kind::out_of_bag};
    if (!is_bag(first)) {
      std::unique_ptr<Learner> learner = compose(first, 0);
      if (const TrainingSet* own = layout_.own_set(spec_.entry_of(first))) {
        learner = std::make_unique<OwnData>(place, own, std::move(learner));
      }
      return (team_->learners[i] = std::move(learner))->fit(job);
    }
    std::vector<std::unique_ptr<Learner>> copies;
    copies.reserve(folds_.size());
    for (const std::uint32_t fold : folds_) copies.push_back(compose(first, 1 + fold));
    auto bag = std::make_unique<Bag>(place, folds_, std::move(copies));
    std::vector<FittedMember> fitted = bag->fit(job);
    for (std::size_t f = 0; recorder_ && f < folds_.size(); ++f) {
      recorder_->record_fold(bag->copy(f), first, folds_[f]);
    }
    team_->learners[i] = std::move(bag);
    return fitted;
  }

  /// The copy has the final learner's seed and columns, so that its record describes that learner.
  void validate_fold(std::size_t first, std::uint32_t fold) {
    const std::unique_ptr<Learner> copy = compose(first, 0);
    copy->fit({set_, rows_outside(fold_of_row_, fold), 1 + std::size_t{fold}});
    if (recorder_) recorder_->record_fold(*copy, first, fold);
  }

  const SystemSpec& spec_;
  const TeamJob& job_;
  std::shared_ptr<Team> team_;
  TeamLayout layout_;
  const TrainingSet& set_;
  /// For each learner of the team.
  std::vector<std::size_t> first_members_;
  std::vector<std::uint32_t> fold_of_row_;
  /// The folds that hold some rows and leave others to train on.
  std::vector<std::uint32_t> folds_;
  RowNumbers final_rows_;
  RowSample validation_;

  std::optional<ValidationRecorder> recorder_;
  std::optional<ProgressCounter> progress_;
  /// For each learner.
  std::vector<std::vector<FittedMember>> fitted_;
  std::vector<std::size_t> late_entries_;
};

}  // namespace

void TeamJob::pool_claims(std::span<const System> systems) {
  for (const System& system : systems) {
    const Claims claims = find_claims(system.spec(), data);
    hidden.insert(claims.columns.begin(), claims.columns.end());
    for (const std::string& label : claims.classes) {
      if (find_same_class(data.classes, label) < 0) classes.push_back(label);
    }
  }
}

FittedTeam fit_team(const System& system, const TeamJob& job, NestedSystemMaker make_nested) {
  if (job.only_member) return TeamTrainer(system, job, make_nested).fit_alone(*job.only_member);
  // Weights of the wrong number are refused by the training set.
  const bool is_sound = job.data.weights.empty() || job.data.weights.size() == job.data.rows();
  if (job.rows.size() <= system.spec().sample || !is_sound)
    return TeamTrainer(system, job, make_nested).fit();
  const auto [drawn, factors] =
      draw_sample(picked(job.data.labels, job.rows), picked(job.data.weights, job.rows),
                  system.spec().sample, Random(job.seed, Draw::sample));
  const RowNumbers rows = picked(job.rows, drawn);
  const std::vector<std::int32_t> groups = picked(job.groups, drawn);
  TeamJob sampled = job;
  sampled.rows = rows;
  sampled.groups = groups;
  sampled.weight_factors = factors;
  return TeamTrainer(system, sampled, make_nested).fit();
}

}  // namespace moot
