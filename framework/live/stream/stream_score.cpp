#include "live/stream/stream_score.hpp"

#include <cmath>

#include "data/positive.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

void StreamScore::Tally::add(const Tally& more) {
  rows += more.rows;
  weight += more.weight;
  errors += more.errors;
  no_change_weight += more.no_change_weight;
  no_change_errors += more.no_change_errors;
  errors_beside_no_change += more.errors_beside_no_change;
  drifts += more.drifts;
}

void StreamScore::add(const ScoredAnswer& answer, const Model& model) {
  constexpr std::size_t most_runs = 400;
  const ScoredRow& row = answer.row;
  const double weight = row.weight;
  const double error = row.answer == row.label ? 0 : weight;
  const bool has_baseline = answer.no_change_right.has_value();
  const Tally one{1,
                  weight,
                  error,
                  has_baseline ? weight : 0,
                  answer.no_change_right.value_or(true) ? 0 : weight,
                  has_baseline ? error : 0,
                  model.drifts() - drifts_};
  drifts_ = model.drifts();
  member_hits_.resize(answer.votes.size());
  has_voted_.resize(answer.votes.size());
  for (std::size_t m = 0; m < answer.votes.size(); ++m) {
    member_hits_[m] += static_cast<std::size_t>(answer.votes[m]) == row.label ? weight : 0;
    if (answer.votes[m] != MOOT_NO_VOTE) has_voted_[m] = true;
  }
  total_.add(one);
  open_run_.add(one);
  card_.add(row);
  rows_of_class_.resize(card_.tally.classes);
  ++rows_of_class_[row.label];
  if (open_run_.rows < run_rows_) return;
  open_run_.figures = model.figures();
  runs_.push_back(std::exchange(open_run_, {}));
  if (runs_.size() < most_runs) return;
  for (std::size_t i = 0; i < most_runs / 2; ++i) {
    runs_[2 * i + 1].add(runs_[2 * i]);
    runs_[i] = std::move(runs_[2 * i + 1]);
  }
  runs_.resize(most_runs / 2);
  run_rows_ *= 2;
}

StreamScores StreamScore::totals() const {
  const auto rate = [](double count, double of) { return of > 0 ? count / of : std::nan(""); };
  return {total_.rows, 1 - rate(total_.errors, total_.weight),
          rate(card_.tally.log_loss_sum, total_.weight),
          1 - rate(total_.no_change_errors, total_.no_change_weight),
          1 - rate(total_.errors_beside_no_change, total_.no_change_errors)};
}

std::vector<double> StreamScore::member_accuracies() const {
  std::vector<double> accuracies = member_hits_;
  for (std::size_t m = 0; m < accuracies.size(); ++m)
    accuracies[m] = has_voted_[m] ? accuracies[m] / total_.weight : std::nan("");
  return accuracies;
}

Positive StreamScore::positive(const Model& model, const std::string& named) const {
  std::vector<double> rows = rows_of_class_;
  rows.resize(model.classes().size());
  return positive_class(model.classes(), named.empty() ? positive_of(model) : named, rows,
                        "the stream");
}

std::vector<Figure> StreamScore::metrics(const Model& model, const std::string& named) const {
  const Positive positive_class = positive(model, named);
  const bool has_scores = total_.weight > 0 && positive_class.value_or(0) < card_.tally.classes;
  std::vector<Figure> figures;
  for (const MetricInfo& info : all_metrics())
    figures.push_back(
        {info.key, has_scores ? card_.score(info.metric, positive_class) : std::nan("")});
  return figures;
}

Json StreamScore::trace(const Model& model) const {
  std::vector<Tally> runs = runs_;
  if (open_run_.rows > 0) runs.push_back(open_run_), runs.back().figures = model.figures();
  std::vector<std::uint64_t> steps;
  std::vector<double> errors;
  std::vector<double> no_change_errors;
  std::vector<std::uint64_t> drifts;
  std::vector<std::vector<Figure>> figures;
  for (Tally& run : runs) {
    steps.push_back((steps.empty() ? 0 : steps.back()) + run.rows);
    errors.push_back(run.weight > 0 ? run.errors / run.weight : 0);
    no_change_errors.push_back(
        run.no_change_weight > 0 ? run.no_change_errors / run.no_change_weight : 0);
    drifts.push_back(run.drifts);
    figures.push_back(std::move(run.figures));
  }
  return {{"steps", steps},
          {"error", errors},
          {"no_change_error", no_change_errors},
          {"drifts", drifts},
          {"figures", figure_traces(figures)}};
}

Json members_record(const Model& model) {
  std::vector<std::string> labels;
  Json record;
  bool has_names = false;
  for (std::size_t m = 0; m < model.members(); ++m) {
    record["members"].push_back(model.member_name(m));
    has_names = labels.emplace_back(model.member_label(m)) != std::to_string(m + 1) || has_names;
  }
  if (has_names) record["labels"] = labels;
  return record;
}

Json figure_traces(const std::vector<std::vector<Figure>>& moments) {
  Json traces = Json::array();
  std::map<std::string, std::size_t> place;
  for (std::size_t t = 0; t < moments.size(); ++t) {
    for (const Figure& figure : moments[t]) {
      if (place.emplace(figure.name, traces.size()).second) {
        const Json unknown(moments.size(), nullptr);
        traces.push_back({{"name", figure.name}, {"value", unknown}, {"deviation", unknown}});
      }
      Json& trace = traces[place[figure.name]];
      trace["value"][t] = figure.value;
      if (!std::isnan(figure.deviation)) trace["deviation"][t] = figure.deviation;
    }
  }
  return traces;
}

}  // namespace moot
