// More rows are usually worth more than more members. So the member of the highest priority is
// fitted alone on ever larger samples, whose times tell how many rows the limit allows. On those
// rows the members are then fitted in order of priority, until the time is up. Should even the
// first of them be late, the last sample's team stands in.
#include "system/model/time_limit.hpp"

#include <cmath>
#include <condition_variable>
#include <thread>

#include "core/base/current_call.hpp"
#include "core/base/stopwatch.hpp"
#include "system/model/model_fit.hpp"

namespace moot {
namespace {

/// Sets a flag after some seconds.
class Alarm {
 public:
  explicit Alarm(double seconds)
      : has_rung_(seconds <= 0), thread_([this, seconds](const std::stop_token& cancelled) {
          constexpr double year = 3e7;
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(
              lock, cancelled, std::chrono::duration<double>(std::clamp(seconds, 0.0, year)),
              [] { return false; });
          has_rung_ = true;
        }) {}

  [[nodiscard]] const std::atomic<bool>* flag() const { return &has_rung_; }

 private:
  std::atomic<bool> has_rung_;
  std::jthread thread_;
};

/// What a sample took, and from that what a larger one will.
struct Trial {
  std::size_t rows;
  std::size_t most_validation_rows;
  double team_seconds = 0;
  double combiner_seconds = 0;

  /// A search for neighbours grows faster than the rows. More members, and scoring, add to it.
  [[nodiscard]] double combiner_on(double more_rows) const {
    const double most = most_validation_rows;
    return 2 * combiner_seconds *
           std::pow(std::min(more_rows, most) / std::min<double>(rows, most), 1.3);
  }

  /// The first member is planned to take only part of the time, since its cost per row can grow.
  [[nodiscard]] double rows_within(double seconds) const {
    constexpr double planned_share = 0.7;
    constexpr double step = 1.1;
    const auto cost = [&](double count) {
      return team_seconds * count / rows / planned_share + combiner_on(count);
    };
    double count = rows;
    while (count < UINT32_MAX && cost(count * step) < seconds) count *= step;
    return count;
  }
};

/// Empty if the time ran out before a schedule that `may_give_up` had a member.
std::optional<LimitedTeam> fit_sample(double seconds, const System& system, const WeightedRows& all,
                                      std::size_t rows, const FitSettings& settings,
                                      Schedule schedule) {
  const Alarm alarm(seconds);
  schedule.deadline.has_passed = alarm.flag();
  const System sampled = rows < all.size() ? with_sample(system, rows) : system;
  try {
    FittedTeam fitted =
        fit_team(sampled, all, settings, system.spec().needs_validation(), schedule);
    return LimitedTeam{with_skipped(sampled, fitted.late_entries), std::move(fitted)};
  } catch (const Interrupted&) {
    check_interrupt();
    return std::nullopt;
  }
}

}  // namespace

LimitedTeam fit_team_within(double seconds, const System& system, const WeightedRows& given,
                            const FitSettings& settings, bool reports_progress) {
  constexpr std::size_t first_sample = 2000;
  constexpr double growth = 4;
  // The rest of the time is for saving, and for a member that is slow to stop.
  constexpr double usable_share = 0.92;

  const Stopwatch clock;
  const auto time_left = [&] { return usable_share * seconds - clock.seconds(); };
  const std::size_t all = std::min(given.size(), system.spec().sample);
  std::size_t rows = std::min(all, first_sample);
  std::optional<LimitedTeam> latest;
  Trial trial{rows, system.spec().validation.most_rows};
  for (bool is_last = rows == all;;) {
    const Stopwatch team_clock;
    const Schedule schedule{{.may_give_up = latest.has_value(), .first_stage_only = !is_last},
                            reports_progress};
    std::optional<LimitedTeam> team =
        fit_sample(time_left() - trial.combiner_on(rows), system, given, rows, settings, schedule);
    if (!team) return std::move(latest).value();
    latest = std::move(team);
    trial.rows = rows;
    trial.team_seconds = team_clock.seconds();
    if (is_last || time_left() < trial.team_seconds) return std::move(*latest);
    const Stopwatch combiner_clock;
    const CallScope quiet = without_warnings();
    fit_combiner(latest->system, latest->fitted);
    trial.combiner_seconds = combiner_clock.seconds();

    const double affordable = trial.rows_within(time_left());
    // A further trial is worth its time only while the estimate reaches far beyond it.
    const double reach = std::min<double>(affordable, all);
    is_last = reach <= 2 * growth * rows || affordable > growth * all;
    rows = static_cast<std::size_t>(is_last ? reach : growth * rows);
  }
}

}  // namespace moot
