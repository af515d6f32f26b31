#include "system/team/team_fit.hpp"

#include <deque>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/base/stopwatch.hpp"
#include "data/row_weights.hpp"
#include "system/team/absent.hpp"
#include "system/team/bag.hpp"
#include "system/team/fitted_bytes.hpp"
#include "system/team/planner.hpp"

namespace moot {
namespace {

/// A row that is out of a member's bag may still have its group, or later rows, in it. So such rows
/// are validated by folds instead.
ValidationRule validation_under(const SplitRule& split_rule, const ValidationRule& asked) {
  const bool leaks = asked.kind == ValidationRule::Kind::out_of_bag && !split_rule.is_plain();
  return leaks ? ValidationRule{ValidationRule::Kind::folds, 5} : asked;
}

/// Decides which fits each learner needs, has the scheduler run them, and records the validation.
/// It knows of folds and validation rows, and nothing of how a member trains.
class TeamTrainer {
 public:
  /// `is_known` is empty, or marks the rows that stand for those of groups which the members know.
  TeamTrainer(const System& system, WeightedRows rows, const FitSettings& settings,
              std::vector<bool> is_known)
      : system_(system),
        rule_(validation_under(rows.rule, system.spec().validation)),
        seed_(settings.seed),
        data_(system.spec(), std::move(rows), settings),
        set_(data_.main_set()),
        is_known_(std::move(is_known)) {
    plan_learners();
    split_rows();
    list_jobs();
  }

  [[nodiscard]] std::size_t parts() const { return jobs_.size(); }

  std::string fit_part(std::size_t part) {
    if (part >= parts())
      fail<WrongCall>("the fit has {} parts, and none has the number {}", parts(), part);
    Job& job = jobs_[part];
    job.made.resize(fits_of(job, spec().needs_validation()));
    parallel_for(job.made.size(), [&](std::size_t i) { job.made[i] = fit_one(job, i); });
    cut_copies(job);
    return bytes_of(job.made);
  }

  FittedTeam fit(bool validates, const Schedule& schedule, std::span<const std::string> given) && {
    if (!given.empty() && given.size() != parts())
      fail<WrongCall>("the fit has {} parts, but was given {}", parts(), given.size());
    const SplitRule& split_rule = set_.source().rule;
    if (validates && rule_.kind == Kind::folds && folds_.size() < 2 && !split_rule.is_plain()) {
      warn(fmt::format(
          "{}: has too few {} for the folds of {}, so its members are hardly validated, and it has "
          "no out-of-fold scores",
          set_.source().data->source, split_rule.times.empty() ? "groups" : "distinct times",
          spec().source));
    }
    if (validates) recorder_.emplace(set_, validation_rows_, folds_by_row(), is_known_);
    std::vector<FitBatch> batches;
    for (std::size_t j = 0; j < jobs_.size(); ++j)
      batches.push_back(batch_of(jobs_[j], given.empty() ? nullptr : &given[j]));
    const Stopwatch fit_clock;
    std::map<std::size_t, std::size_t> late_entries;
    for (const std::size_t j : run_fits(batches, schedule)) {
      late_entries.try_emplace(jobs_[j].slot->entry - spec().team.data(), jobs_[j].repeat);
      if (jobs_[j].repeat == 0) skip(*jobs_[j].slot);
    }
    for (Slot& slot : slots_) make_bag(slot);
    // The fits ran side by side, so the time is divided as their own times are.
    double validation_seconds =
        all_seconds_ > 0 ? fit_clock.seconds() * copy_seconds_ / all_seconds_ : 0;

    const Stopwatch record_clock;
    Validation validation = recorder_ ? finish_validation() : Validation();
    validation_seconds += record_clock.seconds();
    return {make_team(), std::move(validation), std::move(late_entries), set_.weight_scale(),
            validation_seconds};
  }

 private:
  using Kind = ValidationRule::Kind;

  /// The place of one learner in the team.
  struct Slot {
    const TeamEntry* entry;
    std::size_t first_member;
    std::size_t members;
    /// Empty if it is skipped.
    LearnerPlan plans{};
    FittedLearner fitted{};
    /// The copies of a bag, until all are fitted.
    std::vector<FittedLearner> copies{};
  };

  /// The fits of one learner on one draw of the folds. A bag has a copy for each fold. Any other
  /// learner has its final fit, and then a copy for each fold, which is dropped once its answers
  /// are recorded. A copy has the final learner's plan, so that its record describes that learner.
  struct Job {
    Slot* slot;
    std::size_t repeat;
    const TrainingSet* set;
    std::vector<FittedLearner> made{};
  };

  [[nodiscard]] const SystemSpec& spec() const { return system_.spec(); }

  void plan_learners() {
    Planner planner(data_, seed_);
    planner.default_frame();
    for (const TeamEntry& entry : spec().team) {
      if (planner.skips(entry)) {
        skip(slots_.emplace_back(Slot{&entry, entry.first_member, entry.members()}));
        continue;
      }
      for (LearnerPlan& plans : planner.plan(entry)) {
        const std::size_t members = plans.size() * entry.members() / entry.count;
        slots_.push_back({&entry, plans[0].member, members, std::move(plans)});
      }
    }
    if (std::ranges::all_of(slots_, [](const Slot& slot) { return slot.plans.empty(); })) {
      fail("{}: team: every entry is skipped on {}, which has {} rows, {} features and {} classes",
           spec().source, set_.source().data->source, set_.rows(),
           data_.encoder.columns_of(features_frame).size(), data_.classes.size());
    }
  }

  void split_rows() {
    const SplitRule& split_rule = set_.source().rule;
    const Random random(seed_, Draw::split);
    final_rows_ = validation_rows_.rows = first_rows(set_.rows());
    if (rule_.kind == Kind::holdout) {
      const Folds held = Folds::holdout(split_rule, set_.labels(), rule_.amount, random);
      Fold fold = held.empty() ? Fold{final_rows_} : held.at(0);
      validation_rows_.rows = std::move(fold.test);
      // Under a time order the held rows are the latest, which the members must not go without.
      if (split_rule.times.empty()) final_rows_ = std::move(fold.training);
      if (!split_rule.times.empty()) folds_ = held;
    } else if (rule_.kind == Kind::folds) {
      folds_ = Folds::of(split_rule, set_.labels(), static_cast<std::size_t>(rule_.amount), random);
      if (!split_rule.times.empty()) validation_rows_.rows = folds_.tested_rows();
      const RowNumbers& tested = validation_rows_.rows;
      RowSample sample =
          draw_sample(picked(set_.labels(), tested), picked(set_.source().weights, tested),
                      rule_.most_rows, Random(seed_, Draw::validation_sample));
      validation_rows_ = {picked(tested, sample.rows), std::move(sample.factors)};
    }
  }

  void list_jobs() {
    for (Slot& slot : slots_) {
      const std::size_t repeats = is_bag(*slot.entry) ? slot.entry->repeats : 1;
      for (std::size_t repeat = 0; repeat < repeats && !slot.plans.empty(); ++repeat) {
        jobs_.push_back({&slot, repeat, &data_.set_of(*slot.entry)});
        if (repeat <= later_folds_.size()) continue;
        later_folds_.push_back(Folds::of(set_.source().rule, set_.labels(),
                                         static_cast<std::size_t>(rule_.amount),
                                         Random(seed_, Draw::split, repeat)));
      }
    }
  }

  [[nodiscard]] const Folds& folds_of(const Job& job) const {
    return job.repeat == 0 ? folds_ : later_folds_[job.repeat - 1];
  }
  [[nodiscard]] std::span<const std::uint32_t> folds_by_row() const {
    return rule_.kind == Kind::folds ? folds_.part_of_row() : std::span<const std::uint32_t>();
  }
  [[nodiscard]] bool is_validated_by_copies(const TeamEntry& entry) const {
    return (rule_.kind == Kind::folds || !folds_.empty()) && entry.trains_on_main_data();
  }
  /// Under a time order no copy has seen the latest rows, so the member is refitted on all.
  [[nodiscard]] bool is_bag(const TeamEntry& entry) const {
    return entry.keep && !folds_.empty() && set_.source().rule.times.empty();
  }

  /// Higher priorities come first, and equal ones in the order of the team.
  [[nodiscard]] std::size_t place_of(const TeamEntry& entry) const {
    return (UINT32_MAX - entry.priority) * spec().team.size() + (&entry - spec().team.data());
  }

  [[nodiscard]] std::size_t fits_of(const Job& job, bool validates) const {
    if (is_bag(*job.slot->entry)) return folds_of(job).size();
    return validates && is_validated_by_copies(*job.slot->entry) ? 1 + folds_.size() : 1;
  }

  [[nodiscard]] FittedLearner fit_one(const Job& job, std::size_t i) const {
    const LearnerPlan& plans = job.slot->plans;
    if (is_bag(*job.slot->entry)) return fit_bag_copy(job, i);
    if (i > 0)
      return fit_learner(
          plans, {set_, folds_.at(i - 1).training, 1 + std::size_t{folds_.part_tested_by(i - 1)}});
    if (job.set != &set_) return fit_learner(plans, {*job.set, first_rows(job.set->rows())});
    return fit_learner(plans, {set_, final_rows_, 0, nullptr, rule_.kind == Kind::out_of_bag});
  }

  [[nodiscard]] FittedLearner fit_bag_copy(const Job& job, std::size_t f) const {
    const Folds& folds = folds_of(job);
    const std::size_t round =
        1 + folds.part_tested_by(f) + job.repeat * static_cast<std::size_t>(rule_.amount);
    LearnerPlan plans = job.slot->plans;
    for (MemberPlan& plan : plans) plan.copy = round;
    Fold fold = folds.at(f);
    // Rows of known groups would reward a copy for training until it has them by heart.
    if (!is_known_.empty()) std::erase_if(fold.test, [&](auto r) { return is_known_[r]; });
    return fit_learner(plans, {set_, fold.training, round, &fold.test});
  }

  void cut_copies(const Job& job) const {
    if (!is_bag(*job.slot->entry)) return;
    Learners copies;
    for (const FittedLearner& copy : job.made) copies.push_back(copy.learner);
    cut_at_common_length(copies);
  }

  /// `bytes` is null, or holds the job's learners as fit_part() made them.
  FitBatch batch_of(Job& job, const std::string* bytes) {
    const std::size_t fits = fits_of(job, recorder_.has_value());
    if (bytes != nullptr) job.made = fitted_from(*bytes, set_.context(), job.slot->first_member);
    if (bytes != nullptr && job.made.size() != fits)
      fail("a part of the fit does not belong to it");
    job.made.resize(fits);
    FitBatch batch{.finish = [this, &job] { cut_copies(job); },
                   .commit = [this, &job] { commit(job); },
                   .round = job.repeat,
                   .place = place_of(*job.slot->entry)};
    for (std::size_t i = 0; i < fits; ++i) {
      batch.fits.emplace_back([this, &job, i] {
        const Stopwatch clock;
        if (!job.made[i].learner) job.made[i] = fit_one(job, i);
        const bool is_passing_copy = i > 0 && !is_bag(*job.slot->entry);
        if (is_passing_copy)
          recorder_->record_copy(*std::exchange(job.made[i], {}).learner, job.slot->first_member,
                                 folds_.at(i - 1).test);
        const double seconds = clock.seconds();
        all_seconds_ += seconds;
        if (is_passing_copy) copy_seconds_ += seconds;
      });
    }
    return batch;
  }

  void commit(Job& job) {
    Slot& slot = *job.slot;
    if (!is_bag(*slot.entry)) {
      slot.fitted = std::move(job.made[0]);
      return;
    }
    parallel_for(recorder_ ? job.made.size() : 0, [&](std::size_t f) {
      recorder_->record_copy(*job.made[f].learner, slot.first_member, folds_of(job).at(f).test,
                             job.repeat);
    });
    std::ranges::move(job.made, std::back_inserter(slot.copies));
  }

  static void make_bag(Slot& slot) {
    if (slot.copies.empty()) return;
    Learners copies;
    slot.fitted.members.assign(slot.members, {.weight = 0});
    for (FittedLearner& copy : slot.copies) {
      copies.push_back(std::move(copy.learner));
      for (std::size_t m = 0; m < slot.members; ++m)
        slot.fitted.members[m].weight += copy.members[m].weight;
    }
    for (FittedMember& member : slot.fitted.members) member.weight /= copies.size();
    slot.fitted.learner = std::make_unique<Bag>(std::move(copies));
  }

  void skip(Slot& slot) {
    slot.fitted = {std::make_unique<AbsentMembers>(slot.members, Absence::skipped),
                   std::vector<FittedMember>(slot.members)};
    if (recorder_) recorder_->forget(slot.first_member, slot.members);
  }

  Validation finish_validation() {
    std::vector<ValidationRecorder::Answering> final_learners;
    for (const Slot& slot : slots_) {
      if (!is_validated_by_copies(*slot.entry))
        final_learners.push_back({*slot.fitted.learner, slot.first_member, slot.fitted.members});
    }
    recorder_->record_all_rows(final_learners);
    return std::move(*recorder_).finish();
  }

  std::shared_ptr<Team> make_team() {
    auto team =
        std::make_shared<Team>(system_, seed_, std::move(data_.classes), std::move(data_.encoder));
    Learners learners;
    for (Slot& slot : slots_) {
      learners.push_back(std::move(slot.fitted.learner));
      for (const FittedMember& member : slot.fitted.members)
        team->member_weights.push_back(member.weight);
    }
    team->set_learners(std::move(learners));
    return team;
  }

  const System& system_;
  ValidationRule rule_;
  std::uint64_t seed_;
  TeamData data_;
  const TrainingSet& set_;
  std::vector<bool> is_known_;
  std::deque<Slot> slots_;

  /// The folds that have copies fitted for them.
  Folds folds_;
  /// Further draws, for the repeats of bags.
  std::vector<Folds> later_folds_;
  std::vector<Job> jobs_;
  RowNumbers final_rows_;
  RowSample validation_rows_;
  std::optional<ValidationRecorder> recorder_;
  std::atomic<double> all_seconds_ = 0;
  std::atomic<double> copy_seconds_ = 0;
};

/// The system's `sample` of the rows. Where a rare class gets more than its share, it weighs less.
WeightedRows sampled(WeightedRows rows, std::size_t most, Random random) {
  if (rows.size() <= most) return rows;
  const auto [drawn, factors] = draw_sample(rows.labels(), rows.weights, most, random);
  rows = rows.part(drawn);
  rows.weights = multiplied(std::move(rows.weights), factors);
  return rows;
}

TeamTrainer trainer_for(const System& system, WeightedRows rows, const FitSettings& settings) {
  const ValidationRule& validation = system.spec().validation;
  rows = sampled(std::move(rows), system.spec().sample, Random(settings.seed, Draw::sample));
  if (rows.rule.origin == SplitRule::Origin::copies && !validation.group_copies) rows.rule = {};
  std::vector<bool> is_known;
  if (rows.rule.origin != SplitRule::Origin::given && validation.known_groups > 0) {
    is_known = free_some_groups(rows.rule, validation.known_groups,
                                Random(settings.seed, Draw::known_groups));
  }
  rows.keep_repeats_together();
  return {system, std::move(rows), settings, std::move(is_known)};
}

}  // namespace

FittedTeam fit_team(const System& system, WeightedRows rows, const FitSettings& settings,
                    bool validates, const Schedule& schedule, std::span<const std::string> parts) {
  return trainer_for(system, std::move(rows), settings).fit(validates, schedule, parts);
}

std::size_t count_team_parts(const System& system, WeightedRows rows, const FitSettings& settings) {
  return trainer_for(system, std::move(rows), settings).parts();
}

std::string fit_team_part(const System& system, WeightedRows rows, const FitSettings& settings,
                          std::size_t part) {
  return trainer_for(system, std::move(rows), settings).fit_part(part);
}

}  // namespace moot
