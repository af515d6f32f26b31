// More rows are usually worth more than more members. So whole models are made of the first two
// entries by priority, on ever larger samples, and their times tell how many rows the limit allows.
// The first should be cheap on any table, and the second strong. On those rows the members are then
// fitted in order of priority, until the time is up. There is a whole model to give at any moment
// after the first sample.
#include "system/model/time_limit.hpp"

#include <cmath>
#include <set>
#include <thread>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/stopwatch.hpp"
#include "system/model/held_out.hpp"
#include "system/model/tuning.hpp"

namespace moot {
namespace {

/// Sets a flag once a time has passed, which may be moved until then, or once another flag is set.
class Alarm {
 public:
  Alarm(double seconds, const std::atomic<bool>* finish)
      : seconds_(seconds),
        has_rung_(seconds <= 0),
        thread_([this, finish](const std::stop_token& cancelled) {
          while (!cancelled.stop_requested() && !has_rung_) {
            has_rung_ = clock_.seconds() > seconds_ || (finish != nullptr && *finish);
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
          }
        }) {}

  void move_to(double seconds) { seconds_ = seconds; }
  [[nodiscard]] const std::atomic<bool>* flag() const { return &has_rung_; }

 private:
  Stopwatch clock_;
  std::atomic<double> seconds_;
  std::atomic<bool> has_rung_;
  std::jthread thread_;
};

/// What a sample took, and from that what a larger one will.
struct Trial {
  std::size_t rows = 1;
  std::size_t most_validation_rows = SIZE_MAX;
  /// How many entries it has, and what they took.
  std::size_t entries = 0;
  double team_seconds = 0;
  /// For all after the team: the measures, the aggregator and the scores.
  double rest_seconds = 0;

  /// A search for neighbours grows faster than the rows, and each member adds to the aggregator's
  /// work.
  [[nodiscard]] double rest_on(double more_rows, std::size_t more_entries) const {
    const double most = most_validation_rows;
    return rest_seconds * std::pow(std::min(more_rows, most) / std::min<double>(rows, most), 1.15) *
           (4.0 + more_entries) / (4.0 + entries);
  }

  /// These entries are planned to take only part of the time, since their cost per row can grow.
  [[nodiscard]] double rows_within(double seconds) const {
    constexpr double planned_share = 0.7;
    constexpr double step = 1.1;
    const auto cost = [&](double count) {
      return team_seconds * count / rows / planned_share + rest_on(count, entries);
    };
    double count = rows / step;
    while (count < UINT32_MAX && cost(count * step) < seconds) count *= step;
    return count;
  }
};

class LimitedFit {
 public:
  LimitedFit(const TimeLimit& limit, const System& system, const WeightedRows& rows,
             const FitSettings& settings, const LaterSteps& later)
      : limit_(limit),
        system_(system),
        rows_(rows),
        settings_(settings),
        later_(later),
        all_(std::min(rows.size(), system.spec().sample)),
        refits_(HeldOut::cost_factor(system.spec(), rows.size())) {}

  Model run() && {
    constexpr std::size_t first_sample = 400;
    constexpr std::size_t rows_of_a_class = 3;
    constexpr double growth = 4;
    std::size_t rows =
        std::min(all_, std::max(first_sample, rows_of_a_class * rows_.data->classes.size()));
    for (std::size_t entries = 2; try_sample(rows, entries) && !has_ended();
         entries = trial_.entries) {
      const double affordable = trial_.rows_within(time_left());
      const double reach = std::min<double>(affordable, all_);
      // A further trial is worth its time only while the estimate reaches far beyond it.
      if (reach > 2 * growth * rows && affordable < 4 * growth * all_) {
        rows = static_cast<std::size_t>(growth * rows);
        continue;
      }
      if (reach >= rows) fit_last(static_cast<std::size_t>(reach));
      break;
    }
    if (!is_described_) later_.describe_table(model_.value());
    return std::move(model_).value();
  }

 private:
  /// The rest of the limit is for saving, and for a member that is slow to stop.
  [[nodiscard]] double time_left() const {
    return 0.92 * limit_.seconds - describe_seconds_ - clock_.seconds();
  }
  [[nodiscard]] bool has_ended() const {
    return time_left() <= 0 || (limit_.finish != nullptr && *limit_.finish);
  }

  /// Nothing if the alarm rang before it had one entry, unless there is no model yet.
  std::optional<FittedTeam> fit_on(const System& sampled, const Alarm& alarm,
                                   Deadline deadline) const try {
    deadline.has_passed = alarm.flag();
    deadline.may_give_up = model_.has_value();
    return fit_team(sampled, rows_, settings_, system_.spec().needs_validation(),
                    {deadline, limit_.reports_progress});
  } catch (const Interrupted&) {
    check_interrupt();
    return std::nullopt;
  }

  [[nodiscard]] System sampled(std::size_t rows) const {
    return with_sample(system_, rows < all_ ? rows : SIZE_MAX);
  }

  /// How many entries it has members of.
  static std::size_t entries_of(const Team& team) {
    std::set<const TeamEntry*> entries;
    for (const auto& learner : team.learners()) {
      if (learner->absence() == Absence::none) entries.insert(learner->plan().entry);
    }
    return entries.size();
  }

  /// False if the sample was too large to better the model.
  bool try_sample(std::size_t rows, std::size_t entries) {
    // A second entry that is this slow on so few rows is given up, and the first then gets more.
    constexpr double share_for_first_trial = 0.35;
    // A later fit would warn of the same again, and of what only a small sample lacks.
    const CallScope quiet = without_warnings();
    const System system = sampled(rows);
    const Alarm alarm(
        model_ ? time_left() - trial_.rest_on(rows, entries) : share_for_first_trial * time_left(),
        limit_.finish);
    const Stopwatch team_clock;
    double first_seconds = 0;
    const auto on_stage = [&](std::size_t done) {
      first_seconds = done == 1 && first_seconds == 0 ? team_clock.seconds() : first_seconds;
    };
    std::optional<FittedTeam> team =
        fit_on(system, alarm, {.most_stages = entries, .on_stage = on_stage});
    if (!team || entries_of(*team->team) < trial_.entries) return false;
    const std::size_t fitted = entries_of(*team->team);
    const double team_seconds =
        fitted < entries && first_seconds > 0 ? first_seconds : team_clock.seconds();
    const Stopwatch rest_clock;
    const bool is_first = !model_;
    if (!complete(system, std::move(*team), true)) return false;
    trial_ = {rows, system.spec().validation.most_rows, fitted, team_seconds, rest_clock.seconds()};
    if (is_first) {
      const Stopwatch describe_clock;
      later_.describe_table(model_.value());
      describe_seconds_ = describe_clock.seconds();
    }
    is_described_ = is_first;
    return true;
  }

  /// Replaces the model. Where that takes far longer than was planned, the model so far stands.
  bool complete(const System& system, FittedTeam team, bool in_haste) try {
    constexpr double grace = 0.13;
    const Alarm alarm(model_ ? time_left() + grace * limit_.seconds : HUGE_VAL, nullptr);
    const CallScope timed({.stop = alarm.flag()});
    const System limited = with_repeats(system, team.late_entries);
    model_ = later_.complete(limited, std::move(team), in_haste);
    is_described_ = false;
    return true;
  } catch (const Interrupted&) {
    check_interrupt();
    return false;
  }

  void fit_last(std::size_t rows) {
    const double seconds = time_left();
    // Where the scores take refits of the whole system, those come only if there is time for them.
    const bool in_haste =
        refits_ *
            (trial_.team_seconds * rows / trial_.rows + trial_.rest_on(rows, trial_.entries)) * 2 >
        seconds;
    const auto seconds_for_team = [&](std::size_t entries) {
      const double rest = trial_.rest_on(rows, entries);
      return in_haste ? seconds - rest : (seconds - rest * std::min(refits_, 2.0)) / refits_;
    };
    const System system = sampled(rows);
    Alarm alarm(seconds_for_team(1), limit_.finish);
    std::optional<FittedTeam> team =
        fit_on(system, alarm,
               {.on_stage = [&](std::size_t done) { alarm.move_to(seconds_for_team(done + 1)); }});
    if (team && entries_of(*team->team) >= trial_.entries)
      complete(system, std::move(*team), in_haste || has_ended());
  }

  Stopwatch clock_;
  const TimeLimit& limit_;
  const System& system_;
  const WeightedRows& rows_;
  const FitSettings& settings_;
  const LaterSteps& later_;
  std::size_t all_;
  double refits_;
  std::optional<Model> model_;
  bool is_described_ = false;
  double describe_seconds_ = 0;
  Trial trial_;
};

}  // namespace

System tune_within(TimeLimit& limit, const System& system, const WeightedRows& rows,
                   const FitSettings& settings) {
  if (system.spec().candidates.empty()) return system;
  const Stopwatch clock;
  Tuning tuning(system, rows, settings);
  try {
    const Alarm alarm(limit.seconds / 2, limit.finish);
    const CallScope stoppable({.stop = alarm.flag()});
    while (tuning.try_next_team()) check_interrupt();
  } catch (const Interrupted&) {
    check_interrupt();
    warn(system.source() + ": tune: half of the time limit was too short to try every combination");
  }
  limit.seconds = std::max(1e-9, limit.seconds - clock.seconds());
  return tuning.best();
}

Model fit_within(const TimeLimit& limit, const System& system, const WeightedRows& rows,
                 const FitSettings& settings, const LaterSteps& later) {
  return LimitedFit(limit, system, rows, settings, later).run();
}

}  // namespace moot
