#include "study/studies/weak_segments.hpp"

#include <map>

#include "core/base/parallel.hpp"
#include "core/statistics/losses.hpp"
#include "core/statistics/significance.hpp"
#include "study/studies/scorer.hpp"
#include "study/studies/segments.hpp"
#include "system/model/model_parts.hpp"
#include "system/predictions/telling_words.hpp"

namespace moot {
namespace {

constexpr std::size_t least_rows_of_segment = 20;

/// One half of the answered rows.
struct HalfOfRows {
  RowNumbers numbers;
  std::vector<ScoredRow> scored;
  /// Rows with the same one of these are not independent of each other.
  std::vector<std::int64_t> groups;
  PredictionTally all;

  [[nodiscard]] double mean_loss() const { return all.log_loss_sum / all.weight; }
  /// By how much a row's log loss is above the mean.
  [[nodiscard]] double excess(std::size_t r) const {
    return log_loss_of(scored[r].probabilities[scored[r].label]) - mean_loss();
  }
};

std::array<HalfOfRows, 2> halves_of(const Model& model, const WeightedRows& rows,
                                    const HeldOutAnswers& answers) {
  const std::vector<ScoredRow> scored = scored_rows(model, answers);
  std::array<HalfOfRows, 2> halves;
  for (std::size_t r = 0; r < scored.size(); ++r) {
    if (scored[r].weight == 0) continue;
    const std::uint32_t number = answers.numbers[r];
    const std::int64_t group =
        rows.rule.groups.empty() ? std::int64_t{number} : rows.rule.groups[number];
    HalfOfRows& half = halves[Random(team_of(model).seed, group).next() % 2];
    half.numbers.push_back(number);
    half.scored.push_back(scored[r]);
    half.groups.push_back(group);
    half.all.add(scored[r]);
  }
  return halves;
}

struct ProposedSegment {
  std::string column;
  std::size_t segment = 0;
  /// It grows with the evidence that the segment is weak, and is 0 if none of the column's is.
  double evidence = 0;
  /// How many of the column's segments were large enough to be looked at.
  std::size_t searched = 0;
};

ProposedSegment weakest_of_column(const std::string& column, const Dataset& data,
                                  const HalfOfRows& half) {
  // A segment whose log loss is within this share of the mean is not worth a reader's time.
  constexpr double least_excess = 0.15;
  const Segments segments(column, {}, data, data, half.numbers);
  struct Sums {
    std::size_t rows = 0;
    double weight = 0;
    double excess = 0;
  };
  std::vector<Sums> sums(segments.values.size());
  for (std::size_t r = 0; r < half.scored.size(); ++r) {
    Sums& sum = sums[segments.of_row[r]];
    ++sum.rows;
    sum.weight += half.scored[r].weight;
    sum.excess += half.scored[r].weight * half.excess(r);
  }
  ProposedSegment weakest{column};
  for (std::size_t s = 0; s < sums.size(); ++s) {
    if (sums[s].rows < least_rows_of_segment) continue;
    ++weakest.searched;
    const double excess = sums[s].excess / sums[s].weight;
    const double evidence = excess * std::sqrt(sums[s].rows);
    if (excess <= least_excess * half.mean_loss() || evidence <= weakest.evidence) continue;
    weakest.segment = s;
    weakest.evidence = evidence;
  }
  return weakest;
}

Json tally_json(const PredictionTally& tally) {
  return {{"rows", tally.rows},
          {"log_loss", tally.score(Metric::log_loss, {})},
          {"error", tally.score(Metric::error, {})}};
}

/// Gives the segment's figures, and the `p` of a t-test that its log loss is that of the other
/// rows. The variance is summed by groups (Liang and Zeger, 1986).
Json tested_segment(const ProposedSegment& proposed, const Dataset& data, const HalfOfRows& half) {
  const Segments segments(proposed.column, {}, data, data, half.numbers);
  PredictionTally tally;
  for (std::size_t r = 0; r < half.scored.size(); ++r) {
    if (segments.of_row[r] == proposed.segment) tally.add(half.scored[r]);
  }
  const double share = tally.weight / half.all.weight;
  std::map<std::int64_t, double> of_group;
  for (std::size_t r = 0; r < half.scored.size(); ++r) {
    const double is_inside = segments.of_row[r] == proposed.segment ? 1 : 0;
    of_group[half.groups[r]] += half.scored[r].weight * half.excess(r) * (is_inside - share);
  }
  double sum = 0;
  double squares = 0;
  for (const auto& [group, term] : of_group) {
    sum += term;
    squares += term * term;
  }
  const bool is_testable = tally.rows >= least_rows_of_segment && sum > 0 && of_group.size() > 1;
  Json json = {{"column", proposed.column},
               {"value", segments.values[proposed.segment]},
               {"p", is_testable ? two_sided_t(sum / std::sqrt(squares), of_group.size() - 1) : 1}};
  json.update(tally_json(tally));
  return json;
}

}  // namespace

Json weak_segments(const Model& model, const WeightedRows& rows, const HeldOutAnswers& answers) {
  constexpr std::size_t most_tested = 8;
  const std::array<HalfOfRows, 2> halves = halves_of(model, rows, answers);
  const HalfOfRows& choosing = halves[0];
  const HalfOfRows& testing = halves[1];
  const std::vector<Schema::Input>& inputs = model.schema().inputs;
  std::vector<ProposedSegment> proposed(testing.numbers.empty() ? 0 : inputs.size());
  parallel_for(proposed.size(), [&](std::size_t i) {
    if (!has_words(model, i)) proposed[i] = weakest_of_column(inputs[i].name, *rows.data, choosing);
  });
  std::ranges::stable_sort(proposed, std::greater(), &ProposedSegment::evidence);

  std::size_t searched = 0;
  std::vector<Json> tested;
  std::vector<double> p;
  for (const ProposedSegment& segment : proposed) {
    searched += segment.searched;
    if (segment.evidence == 0 || tested.size() == most_tested) continue;
    p.push_back(tested.emplace_back(tested_segment(segment, *rows.data, testing))["p"]);
  }
  p = holm_adjusted(p);
  std::vector<Json> confirmed;
  for (std::size_t i = 0; i < tested.size(); ++i) {
    tested[i]["p"] = p[i];
    if (p[i] < significance_level) confirmed.push_back(tested[i]);
  }
  std::ranges::stable_sort(confirmed, std::greater(),
                           [](const Json& segment) { return segment["log_loss"].get<double>(); });
  Json json = {{"searched", searched}, {"confirmed", confirmed}};
  json.update(tally_json(testing.all));
  return json;
}

}  // namespace moot
