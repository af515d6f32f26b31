#include "system/team/scheduler.hpp"

#include <map>
#include <optional>

#include "core/base/current_call.hpp"
#include "core/base/parallel.hpp"
#include "moot/host/error.hpp"

namespace moot {

std::vector<std::size_t> run_fits(std::span<const FitBatch> batches, const Schedule& schedule) {
  const Deadline& deadline = schedule.deadline;
  std::optional<ProgressCounter> progress;
  if (schedule.reports_progress && deadline.most_stages == SIZE_MAX)
    progress.emplace("members", batches.size(), batches.size());

  std::vector<std::atomic<std::size_t>> fits_done(batches.size());
  const auto run_stage = [&](const std::vector<std::size_t>& stage) {
    std::vector<std::pair<std::size_t, std::size_t>> tasks;
    for (const std::size_t b : stage) {
      for (std::size_t fit = 0; fit < batches[b].fits.size(); ++fit) tasks.emplace_back(b, fit);
    }
    parallel_for(tasks.size(), [&](std::size_t task) {
      const auto [b, fit] = tasks[task];
      batches[b].fits[fit]();
      if (++fits_done[b] < batches[b].fits.size()) return;
      if (batches[b].finish) batches[b].finish();
      if (progress) progress->step(1);
    });
  };
  const auto run_in_time = [&](const std::vector<std::size_t>& stage) {
    try {
      const CallScope timed({.stop = deadline.has_passed});
      run_stage(stage);
      return true;
    } catch (const Interrupted&) {
      check_interrupt();  // It may have been the caller who asked to stop.
      return false;
    }
  };

  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> stages;
  for (std::size_t b = 0; b < batches.size(); ++b)
    stages[{batches[b].round, deadline.has_passed != nullptr ? batches[b].place : 0}].push_back(b);
  std::vector<std::size_t> given_up;
  std::size_t done = 0;
  for (const auto& [key, stage] : stages) {
    if (deadline.on_stage && key.first == 0) deadline.on_stage(done);
    if (done == 0) {
      const CallScope timed({.stop = deadline.may_give_up ? deadline.has_passed : nullptr});
      run_stage(stage);
    } else if (!given_up.empty() || done >= deadline.most_stages || !run_in_time(stage)) {
      given_up.insert(given_up.end(), stage.begin(), stage.end());
      continue;
    }
    ++done;
    const std::vector<std::size_t>& members = stage;
    parallel_for(members.size(), [&](std::size_t i) {
      if (const auto& commit = batches[members[i]].commit) commit();
    });
  }
  return given_up;
}

}  // namespace moot
