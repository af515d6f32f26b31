#include "system/team/team_fit.hpp"

#include <deque>

#include "core/base/fail.hpp"
#include "core/base/stopwatch.hpp"
#include "data/row_weights.hpp"
#include "system/team/absent.hpp"
#include "system/team/bag.hpp"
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
  }

  FittedTeam fit(bool validates, const Schedule& schedule) && {
    const SplitRule& split_rule = set_.source().rule;
    if (validates && rule_.kind == Kind::folds && folds_.size() < 2 && !split_rule.is_plain()) {
      warn(fmt::format(
          "{}: has too few {} for the folds of {}, so its members are hardly validated, and it has "
          "no out-of-fold scores",
          set_.source().data->source, split_rule.times.empty() ? "groups" : "distinct times",
          spec().source));
    }
    if (validates) recorder_.emplace(set_, validation_rows_, folds_by_row(), is_known_);
    std::vector<Slot*> planned;
    std::vector<FitBatch> batches;
    for (Slot& slot : slots_) {
      if (slot.plans.empty()) continue;
      planned.push_back(&slot);
      batches.push_back(is_bag(*slot.entry) ? bag_batch(slot) : plain_batch(slot));
      batches.back().stage = stage_of(*slot.entry);
    }
    const Stopwatch fit_clock;
    std::set<std::size_t> late_entries;
    for (const std::size_t b : run_fits(batches, schedule)) {
      skip(*planned[b]);
      late_entries.insert(planned[b]->entry - spec().team.data());
    }
    // The fits ran side by side, so the time is divided as their own times are.
    double validation_seconds =
        all_seconds_ > 0 ? fit_clock.seconds() * copy_seconds_ / all_seconds_ : 0;

    const Stopwatch record_clock;
    Validation validation = recorder_ ? finish_validation() : Validation();
    validation_seconds += record_clock.seconds();
    return {make_team(),
            std::move(validation),
            {late_entries.begin(), late_entries.end()},
            set_.weight_scale(),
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
  [[nodiscard]] std::size_t stage_of(const TeamEntry& entry) const {
    return (UINT32_MAX - entry.priority) * spec().team.size() + (&entry - spec().team.data());
  }

  /// A fit that adds its time to the totals.
  std::function<void()> timed(bool is_passing_copy, std::function<void()> fit) {
    return [this, is_passing_copy, fit = std::move(fit)] {
      const Stopwatch clock;
      fit();
      const double seconds = clock.seconds();
      all_seconds_ += seconds;
      if (is_passing_copy) copy_seconds_ += seconds;
    };
  }

  /// The final fit, and for each fold a copy that is dropped once its answers are recorded. A copy
  /// has the final learner's plan, so that its record describes that learner.
  FitBatch plain_batch(Slot& slot) {
    const TrainingSet& set = data_.set_of(*slot.entry);
    FitBatch batch;
    batch.fits.push_back(timed(false, [this, &slot, &set] {
      const bool lists_drawn = rule_.kind == Kind::out_of_bag;
      slot.fitted = &set == &set_
                        ? fit_learner(slot.plans, {set, final_rows_, 0, nullptr, lists_drawn})
                        : fit_learner(slot.plans, {set, first_rows(set.rows())});
    }));
    if (!recorder_ || !is_validated_by_copies(*slot.entry)) return batch;
    for (std::size_t f = 0; f < folds_.size(); ++f) {
      batch.fits.push_back(timed(true, [this, &slot, f] {
        const Fold fold = folds_.at(f);
        const FitRows rows{set_, fold.training, 1 + std::size_t{folds_.part_tested_by(f)}};
        recorder_->record_copy(*fit_learner(slot.plans, rows).learner, slot.first_member,
                               fold.test);
      }));
    }
    return batch;
  }

  FitBatch bag_batch(Slot& slot) {
    FitBatch batch{.finish = [this, &slot] { finish_bag(slot); }};
    slot.copies.resize(folds_.size());
    for (std::size_t f = 0; f < folds_.size(); ++f) {
      batch.fits.push_back(timed(false, [this, &slot, f] {
        const std::size_t round = 1 + folds_.part_tested_by(f);
        LearnerPlan plans = slot.plans;
        for (MemberPlan& plan : plans) plan.copy = round;
        Fold fold = folds_.at(f);
        // Rows of known groups would reward a copy for training until it has them by heart.
        if (!is_known_.empty()) std::erase_if(fold.test, [&](auto r) { return is_known_[r]; });
        slot.copies[f] = fit_learner(plans, {set_, fold.training, round, &fold.test});
      }));
    }
    return batch;
  }

  void finish_bag(Slot& slot) {
    Learners copies;
    slot.fitted.members.assign(slot.members, {.weight = 0});
    for (FittedLearner& copy : slot.copies) {
      copies.push_back(std::move(copy.learner));
      for (std::size_t m = 0; m < slot.members; ++m)
        slot.fitted.members[m].weight += copy.members[m].weight;
    }
    for (FittedMember& member : slot.fitted.members) member.weight /= copies.size();
    cut_at_common_length(copies);
    for (std::size_t f = 0; recorder_ && f < copies.size(); ++f)
      recorder_->record_copy(*copies[f], slot.first_member, folds_.at(f).test);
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

}  // namespace

FittedTeam fit_team(const System& system, WeightedRows rows, const FitSettings& settings,
                    bool validates, const Schedule& schedule) {
  const ValidationRule& validation = system.spec().validation;
  rows = sampled(std::move(rows), system.spec().sample, Random(settings.seed, Draw::sample));
  if (rows.rule.origin == SplitRule::Origin::copies && !validation.group_copies) rows.rule = {};
  std::vector<bool> is_known;
  if (rows.rule.origin != SplitRule::Origin::given && validation.known_groups > 0) {
    is_known = free_some_groups(rows.rule, validation.known_groups,
                                Random(settings.seed, Draw::known_groups));
  }
  rows.keep_repeats_together();
  return TeamTrainer(system, std::move(rows), settings, std::move(is_known))
      .fit(validates, schedule);
}

}  // namespace moot
