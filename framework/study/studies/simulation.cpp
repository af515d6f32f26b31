// Repeated runs of systems on a scenario.
//
// Besides the means over all steps and runs, the JSON's `trace` has `steps` (the last of each of at
// most 200 spans) and `bayes_error`, and each result's `trace` has `error` and `figures`, as means
// over the runs. A member's weight has `optimal` values too, where the members are the same in
// every run and optimal_weights() finds them.
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/config/spec.hpp"
#include "core/statistics/losses.hpp"
#include "data/labels.hpp"
#include "live/stream/stream_score.hpp"
#include "moot/sdk/matrix.hpp"
#include "study/studies/optimal_weights.hpp"
#include "study/studies/study_json.hpp"

namespace moot {
namespace {

/// One system's totals, over one run or many.
struct RunTotals {
  double log_loss = 0;
  /// The errors in each span of steps.
  std::vector<double> errors;
  std::vector<std::vector<Figure>> figures;

  void add(const RunTotals& run, double weight) {
    log_loss += weight * run.log_loss;
    errors.resize(run.errors.size());
    figures.resize(run.figures.size());
    for (std::size_t span = 0; span < errors.size(); ++span) {
      errors[span] += weight * run.errors[span];
      for (std::size_t i = 0; i < run.figures[span].size(); ++i) {
        const Figure& figure = run.figures[span][i];
        if (i == figures[span].size()) figures[span].push_back({figure.name});
        figures[span][i].value += weight * figure.value;
        figures[span][i].deviation += weight * figure.deviation;
      }
    }
  }
};

class Simulation {
 public:
  Simulation(const Scenario& scenario, const SimulationPlan& plan)
      : scenario_(scenario), plan_(plan) {
    constexpr std::size_t most_spans = 200;
    const std::size_t width = (plan.steps + most_spans - 1) / most_spans;
    for (std::size_t start = 0; start < plan.steps; start += width)
      ends_.push_back(std::min(start + width, plan.steps));
  }

  [[nodiscard]] Json bayes_trace(double& overall) const {
    std::vector<double> errors(ends_.size());
    parallel_for(errors.size(), [&](std::size_t span) {
      // With more than two classes each value is costly, and the span's middle stands for it.
      const std::size_t points = scenario_.labels().size() == 2 ? length(span) : 1;
      for (std::size_t i = 0; i < points; ++i) {
        errors[span] +=
            at(ends_[span] - (i + 0.5) * length(span) / points + 0.5).bayes_error() / points;
      }
    });
    overall = 0;
    for (std::size_t span = 0; span < errors.size(); ++span)
      overall += errors[span] * length(span) / plan_.steps;
    return {{"steps", ends_}, {"bayes_error", errors}};
  }

  [[nodiscard]] Json result(const System& system, const std::string& name,
                            ProgressCounter& progress) const {
    constexpr std::size_t runs_at_once = 64;
    RunTotals mean;
    double error_squares = 0;
    Json ending;
    for (std::size_t first = 0; first < plan_.runs; first += runs_at_once) {
      std::vector<RunTotals> runs(std::min(runs_at_once, plan_.runs - first));
      parallel_for(runs.size(), [&](std::size_t i) {
        Model model = fit(system, first + i);
        runs[i] = run(model, first + i);
        if (first + i == 0) ending = describe(model);
        progress.step(1);
      });
      for (const RunTotals& one : runs) {
        mean.add(one, 1.0 / plan_.runs);
        error_squares += std::pow(error_of(one), 2) / plan_.runs;
      }
    }
    const double error = error_of(mean);
    for (std::size_t span = 0; span < ends_.size(); ++span) mean.errors[span] /= length(span);
    Json figures = figure_traces(mean.figures);
    add_optimal(system, figures);
    Json json = {{"system", name},
                 {"error", error},
                 {"standard_error",
                  std::sqrt(std::max(0.0, error_squares - error * error) / (plan_.runs - 1.0))},
                 {"log_loss", mean.log_loss / plan_.steps},
                 {"trace", {{"error", mean.errors}, {"figures", figures}}}};
    json.update(ending);
    return json;
  }

 private:
  [[nodiscard]] Population at(double step) const { return scenario_.at(step / plan_.steps); }
  [[nodiscard]] std::size_t length(std::size_t span) const {
    return ends_[span] - (span > 0 ? ends_[span - 1] : 0);
  }
  [[nodiscard]] double error_of(const RunTotals& totals) const {
    return std::accumulate(totals.errors.begin(), totals.errors.end(), 0.0) / plan_.steps;
  }

  [[nodiscard]] Model fit(const System& system, std::size_t run) const {
    const Population start = at(0);
    Dataset data{.source = scenario_.name(), .classes = scenario_.labels()};
    for (std::size_t j = 1; j <= start.features; ++j)
      data.columns.push_back({.name = 'x' + std::to_string(j)});
    data.target_position = start.features;
    Random random(plan_.seed, run, 0);
    std::vector<double> row(start.features);
    for (std::size_t r = 0; r < plan_.training_rows; ++r) {
      data.labels.push_back(start.draw(random, row));
      for (std::size_t j = 0; j < row.size(); ++j) data.columns[j].values.push_back(row[j]);
    }
    // The steps of a simulation are its runs, not their members.
    const CallScope quiet({.on_progress = [](const Progress& /*progress*/) {}});
    return Model::fit(system, data, {.seed = random.next()});
  }

  /// A model as a run left it.
  [[nodiscard]] Json describe(const Model& model) const {
    Json json = members_record(model);
    json["classes"] = model.classes();
    const Population last = at(plan_.steps);
    if (last.features != 2) return json;
    const auto class_of = [&](std::size_t label) {
      return find_class(model.classes(), scenario_.labels()[label]);
    };
    Random random(plan_.seed, 0, 2);
    std::vector<std::int32_t> labels(200);
    std::vector<double> rows(2 * labels.size());
    for (std::size_t r = 0; r < labels.size(); ++r)
      labels[r] = class_of(last.draw(random, {&rows[2 * r], 2}));
    std::vector<double> joint(last.priors.size());
    const Boundaries boundaries = map_boundaries(model, {labels.size(), rows.data()}, labels,
                                                 [&](std::span<const double> row) {
                                                   for (std::size_t k = 0; k < joint.size(); ++k)
                                                     joint[k] = last.log_joint(k, row);
                                                   return class_of(argmax(joint));
                                                 });
    if (boundaries.side > 0) json["boundaries"] = boundaries_json(boundaries);
    return json;
  }

  [[nodiscard]] RunTotals run(Model& model, std::size_t number) const {
    RunTotals totals;
    Random random(plan_.seed, number, 1);
    std::vector<double> row(model.schema().inputs.size());
    std::size_t step = 1;
    for (const std::size_t end : ends_) {
      check_interrupt();
      double& errors = totals.errors.emplace_back();
      for (; step <= end; ++step) {
        const std::string& label = scenario_.labels()[at(step).draw(random, row)];
        const auto [ticket, probabilities] = model.observe({1, row.data()});
        const std::size_t k = find_class(model.classes(), label);
        errors += argmax(probabilities) != k ? 1 : 0;
        totals.log_loss += log_loss_of(probabilities[k]);
        model.learn(ticket, label);
      }
      totals.figures.push_back(model.figures());
    }
    return totals;
  }

  void add_optimal(const System& system, Json& figures) const {
    const auto fixed = [](const TeamEntry& entry) {
      return !entry.data.empty() && entry.rows.kind == RowRule::Kind::all;
    };
    if (!std::ranges::all_of(system.spec().team, fixed)) return;
    std::vector<Population> populations;
    populations.reserve(ends_.size());
    for (const std::size_t end : ends_) populations.push_back(at(end));
    const Model model = fit(system, 0);
    const auto weights = optimal_weights(model, scenario_, populations);
    for (std::size_t m = 0; weights && m < std::min(weights->front().size(), figures.size()); ++m) {
      const Json& name = figures[m]["name"];
      if (name != "member_" + std::to_string(m + 1) && name != model.member_label(m)) continue;
      for (const std::vector<double>& then : *weights) figures[m]["optimal"].push_back(then[m]);
    }
  }

  const Scenario& scenario_;
  SimulationPlan plan_;
  std::vector<std::size_t> ends_;
};

}  // namespace

std::string run_simulation(const NamedSystems& named, const SimulationPlan& plan) {
  if (plan.steps == 0 || plan.runs == 0)
    fail<WrongCall>("a simulation needs at least one step and one run");
  Json json = run_record("simulate", plan.seed, named);
  const Scenario scenario(plan.scenario);
  const Simulation simulation(scenario, plan);
  const std::size_t runs = named.systems.size() * plan.runs;
  ProgressCounter progress("runs", runs, runs);
  double bayes_error = 0;
  const Json trace = simulation.bayes_trace(bayes_error);
  Json results = Json::array();
  for (std::size_t s = 0; s < named.systems.size(); ++s) {
    results.push_back(simulation.result(named.systems[s], named.names[s], progress));
  }
  json.update({{"scenario", scenario.name()},
               {"steps", plan.steps},
               {"runs", plan.runs},
               {"training_rows", plan.training_rows},
               {"bayes_error", bayes_error},
               {"results", results},
               {"trace", trace}});
  return dump_json(json);
}

}  // namespace moot
