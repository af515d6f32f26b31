#include <optional>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/study_flags.hpp"
#include "cli/sweep.hpp"
#include "studies/journal.hpp"

namespace moot::cli {
namespace {

using Scores = std::vector<std::vector<std::string>>;

/// Takes from the journal what it has, and adds the rest to it.
Scores score_trials(const std::vector<System>& systems, const Trials& trials, Journal* journal) {
  Scores scores;
  std::vector<std::uint64_t> fingerprints;
  std::vector<std::vector<std::size_t>> pending;
  std::size_t resumed = 0;
  std::size_t steps = 0;
  double work = 0;
  for (std::size_t t = 0; t < trials.all().size(); ++t) {
    const Trial& trial = trials.all()[t];
    fingerprints.push_back(journal ? fingerprint(systems, *trial.data, trial.protocol) : 0);
    scores.emplace_back(trials.splits(t));
    pending.emplace_back();
    for (std::size_t split = 0; split < scores[t].size(); ++split) {
      if (const std::string* score = journal ? journal->find(fingerprints[t], split) : nullptr) {
        scores[t][split] = *score;
        ++resumed;
      } else {
        pending[t].push_back(split);
      }
    }
    steps += pending[t].size();
    work += pending[t].size() * trials.split_size(t);
  }
  if (journal != nullptr && !journal->empty() && resumed == 0) {
    warn("the --resume file is of other systems, data or settings, so all folds are done anew");
  }

  Progress progress("folds", steps, work);
  for (std::size_t t = 0; t < scores.size(); ++t) {
    parallel_for(pending[t].size(), [&](std::size_t i) {
      const Trial& trial = trials.all()[t];
      const std::size_t split = pending[t][i];
      scores[t][split] = score_split(systems, *trial.data, trial.protocol, split);
      if (journal != nullptr) journal->add(fingerprints[t], split, scores[t][split]);
      progress.step(trials.split_size(t));
    });
  }
  return scores;
}

int run_compare(const Arguments& arguments) {
  arguments.require("data");
  if (arguments.text("resume") == "-") throw UsageError("--resume takes a file");
  const std::vector<std::string> defaults = {"forest-mean", "forest-elm", "qda-mean", "qda-elm",
                                             "auto"};
  const auto [systems, names] =
      swept_systems(arguments.operands.empty() ? defaults : arguments.operands, arguments);
  const Trials trials(arguments);
  std::optional<Journal> journal;
  if (arguments.has("resume")) journal.emplace(arguments.text("resume"));
  const Scores scores = score_trials(systems, trials, journal ? &*journal : nullptr);
  show_study(arguments, comparison_json(systems, names, scores), reports::comparison_summary);
  return 0;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "[SYSTEM...] --data DATA...",
          "Cross-validate systems on the same folds, and test their differences",
          "moot compare qda-mean qda-ga qda-elm --data data.csv --report report.html",
          0,
          Command::any,
          trial_flags() +
              Flags{{"repeats", "N", "repeat with other folds and seeds (1)"},
                    {"resume", "FILE", "keep finished folds here, and skip those that it has"}} +
              study_flags(),
          run_compare};
}

}  // namespace moot::cli
