// Scoring the splits of a comparison as text, here or in other processes, with or without a
// journal.
#include "core/base/fail.hpp"
#include "study/studies/comparison.hpp"
#include "study/studies/journal.hpp"
#include "study/studies/split_loop.hpp"

namespace moot {
namespace {

std::vector<ScoredExperiment> read_all_scores(const std::vector<std::vector<std::string>>& scores,
                                              std::size_t systems) {
  if (scores.empty()) fail<WrongCall>("a comparison needs at least one data set");
  std::vector<ScoredExperiment> experiments;
  experiments.reserve(scores.size());
  for (const std::vector<std::string>& pieces : scores)
    experiments.push_back(read_scores(pieces, systems));
  return experiments;
}

}  // namespace

std::string combine_scores(const NamedSystems& named,
                           const std::vector<std::vector<std::string>>& scores) {
  const std::vector<ScoredExperiment> scored = read_all_scores(scores, named.systems.size());
  return dump_json(comparison_json("compare", named, scored, scored[0].judging));
}

std::vector<std::string> score_splits(std::span<const System> systems, const Experiment& experiment,
                                      std::size_t first, std::size_t count) {
  const std::size_t splits = splits_asked_for(experiment);
  if (count > 0 && (first >= splits || count > splits - first)) {
    fail<WrongCall>("{}: has {} splits, so none is number {}", experiment.data->source, splits,
                    std::max(first, splits));
  }
  chosen_metric(experiment.protocol.judging);
  std::vector<std::string> scores(count);
  each_split(
      {&experiment, 1},
      [&](SplitNumber at, const Split& split) {
        scores[at.split - first] = score_as_text(systems, experiment, at.split, split);
      },
      [&](SplitNumber at) { return at.split >= first && at.split - first < count; });
  return scores;
}

std::string run_comparison(const NamedSystems& named, std::span<const Experiment> experiments,
                           const std::string& journal_path) {
  std::vector<std::vector<std::string>> scores;
  for (const Experiment& experiment : experiments) {
    scores.emplace_back(splits_asked_for(experiment));
    // Mistakes that would otherwise show only when this data set's turn comes.
    check_judging(experiment.protocol.judging, named.names);
    classes_of_interest(named.systems, experiment);
  }

  std::optional<FoldJournal> journal;
  std::vector<std::string> fingerprints;
  if (!journal_path.empty()) {
    journal.emplace(journal_path);
    bool resumes = journal->empty();
    for (std::size_t e = 0; e < experiments.size(); ++e) {
      fingerprints.push_back(
          fingerprint(named.systems, *experiments[e].data, experiments[e].protocol));
      for (std::size_t split = 0; split < scores[e].size(); ++split) {
        if (const std::string* earlier = journal->find(fingerprints[e], split))
          scores[e][split] = *earlier;
        resumes = resumes || !scores[e][split].empty();
      }
    }
    if (!resumes) {
      warn(fmt::format(
          "{}: is of other systems, plugins, data or settings, so all folds are done anew",
          journal_path));
    }
  }

  const auto score = [&](SplitNumber at, const Split& split) {
    const auto [e, number] = at;
    scores[e][number] = score_as_text(named.systems, experiments[e], number, split);
    if (journal) journal->add(fingerprints[e], number, scores[e][number]);
  };
  each_split(experiments, score,
             [&](SplitNumber at) { return scores[at.experiment][at.split].empty(); });
  const std::vector<ScoredExperiment> scored = read_all_scores(scores, named.systems.size());
  return dump_json(comparison_json("compare", named, scored, experiments[0].protocol.judging));
}

}  // namespace moot
