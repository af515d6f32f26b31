#include "system/model/model_fit.hpp"

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/stopwatch.hpp"
#include "data/positive.hpp"
#include "system/model/model_state.hpp"
#include "system/model/ranking.hpp"
#include "system/model/tuning.hpp"

namespace moot {
namespace {

void prepare_for_use(Model& model, const FittedTeam& fitted, const WeightedRows& rows) {
  ModelState& state = ModelAccess::state(model);
  drop_unweighted_members(state, fitted.validation);
  if (state.window) state.window->start_from(fitted.validation);
  if (state.renewal) state.renewal->start_from(rows, fitted.weight_scale);
}

FittedTeam fit_ranked_team(const System& system, const WeightedRows& rows,
                           const FitSettings& settings) {
  return best_by_metric(system, fit_team(system, rows, settings, system.spec().needs_validation()),
                        *rows.data);
}

/// All that follows the team, as far as a time limit has to plan for it. `asked` is null, or the
/// system among whose candidates this one was chosen.
Model complete_model(const System& system, FittedTeam team, const WeightedRows& rows,
                     const FitSettings& settings, const WholeFit& how, bool in_haste,
                     const System* asked) {
  const FittedTeam fitted = best_by_metric(system, std::move(team), *rows.data);
  Model model = fit_combiner(system, fitted);
  ModelState& state = ModelAccess::state(model);
  HeldOut held_out(model, rows, settings, fitted.validation, in_haste, asked);
  state.decision = fit_decision(model, *rows.data, held_out, DecisionUse::kept);
  if (how.keeps_scores && fitted.validation.has_folds()) state.scores = held_out.scores();
  prepare_for_use(model, fitted, rows);
  return model;
}

void describe_table(Model& model, const WeightedRows& rows, const WholeFit& how) {
  ModelState& state = ModelAccess::state(model);
  const Dataset& data = *rows.data;
  if (!how.is_warm_up && model.classes().size() == 2) {
    const std::vector<double> counts = rows_by_class(data, model.classes());
    state.decision.rarer =
        model.classes()[*positive_class(model.classes(), "", counts, data.source)];
  }
  state.scores.splitting = rows.rule.in_words();
  if (data.rows() > 0) state.team->encoder.add_profiles(data);
  state.typical_cells = TypicalCells(data, model.schema());
}

/// True if a fit learns or scores anything on rows that it holds out.
bool holds_rows_out(const SystemSpec& system) {
  return (system.needs_validation() && system.validation.kind != ValidationRule::Kind::training) ||
         system.decision.maximise || system.decision.calibrates || !system.candidates.empty();
}

}  // namespace

Model fit_combiner(const System& system, const FittedTeam& fitted) {
  auto state = std::make_unique<ModelState>(system, fitted.team);
  state->combiner.fit(fitted.validation);
  if (system.spec().has_own_neighbourhood() && state->combiner.neighbourhoods().searches() == 0) {
    warn(fmt::format(
        "{}: neighbourhood: changes nothing, since no component of the system asks for neighbours",
        system.source()));
  }
  if (system.spec().needs_validation() && fitted.validation.labels.empty() &&
      !state->combiner.learns()) {
    warn(
        fmt::format("{}: has no validation rows to learn its weights from; in a stream, give it "
                    "some with {}",
                    system.spec().source, option("warmup")));
  }
  return ModelAccess::make(std::move(state));
}

Model fit_plain_model(const System& system, const WeightedRows& rows, const FitSettings& settings) {
  const System chosen = tuned(system, rows, settings);
  return fit_combiner(chosen, fit_ranked_team(chosen, rows, settings));
}

Model fit_nested_model(const System& system, const WeightedRows& rows,
                       const FitSettings& settings) {
  const FittedTeam fitted = fit_ranked_team(system, rows, settings);
  Model model = fit_combiner(system, fitted);
  prepare_for_use(model, fitted, rows);
  return model;
}

Model fit_compared_model(const System& system, const FittedTeam& shared, const WeightedRows& rows,
                         const FitSettings& settings, const std::string& loss) {
  std::optional<FittedTeam> ranked;
  const FittedTeam& fitted =
      system.spec().metric ? ranked.emplace(best_by_metric(system, shared, *rows.data)) : shared;
  Model model = fit_combiner(system, fitted);
  HeldOut held_out(model, rows, settings, fitted.validation);
  ModelAccess::state(model).decision =
      fit_decision(model, *rows.data, held_out, DecisionUse::scored, loss);
  return model;
}

Model fit_whole_model(const System& asked, const WeightedRows& rows, const FitSettings& settings,
                      const WholeFit& wanted) {
  WholeFit how = wanted;
  const bool is_limited = how.limit.seconds > 0;
  const bool is_searched = asked.spec().candidates.size() > 1;
  const System system =
      is_limited ? tune_within(how.limit, asked, rows, settings) : tuned(asked, rows, settings);
  // Scores that the choice does not flatter take five more searches, which no limit has time for.
  if (is_limited && is_searched) how.keeps_scores = false;
  const auto complete = [&](const System& fitted, FittedTeam team, bool in_haste) {
    return complete_model(fitted, std::move(team), rows, settings, how, in_haste,
                          is_searched && !is_limited ? &asked : nullptr);
  };
  const auto describe = [&](Model& model) { describe_table(model, rows, how); };
  if (is_limited) return fit_within(how.limit, system, rows, settings, {complete, describe});
  Model model = complete(system,
                         fit_team(system, rows, settings, system.spec().needs_validation(),
                                  {.reports_progress = how.limit.reports_progress}, how.parts),
                         false);
  describe(model);
  return model;
}

void inherit_from(const Model& teacher, const Dataset& real, Model& student) {
  ModelState& state = ModelAccess::state(student);
  const DecisionState& decision = ModelAccess::state(teacher).decision;
  // Sets are calibrated for the teacher's own probabilities, so they do not carry over.
  state.decision = {decision.rule, {}, decision.positive, decision.rarer};
  state.decision.rule.set_thresholds.clear();
  Encoder& encoder = state.team->encoder;
  encoder.schema.header = teacher.schema().header;
  encoder.add_profiles(real);
  state.typical_cells = TypicalCells(real, encoder.schema);
  // The student's folds kept a made row's copies together, which says nothing of the real rows.
  state.scores.splitting.clear();
}

Model Model::fit(const System& system, const Dataset& data, const FitOptions& options) {
  if (!(options.time_limit >= 0))
    fail<WrongCall>("{} must be a number of seconds above 0", option("time-limit"));
  const double limit = options.time_limit > 0 ? options.time_limit : system.spec().time_limit;
  if (options.time_limit > 0 && !options.parts.empty())
    fail<WrongCall>("a fit whose parts are made elsewhere takes no {}", option("time-limit"));
  const Stopwatch clock;
  const WeightedRows rows = WeightedRows::of(data);
  if (holds_rows_out(system.spec())) warn_of_flattering_folds(data, rows.rule);
  const double seconds =
      limit > 0 && options.parts.empty() ? std::max(1e-9, limit - clock.seconds()) : 0;
  return fit_whole_model(system, rows, {options.seed, options.classes},
                         {.limit = {seconds, options.finish, true},
                          .keeps_scores = options.score,
                          .parts = options.parts});
}

std::size_t Model::count_parts(const System& system, const Dataset& data,
                               const FitOptions& options) {
  // Which team there will be is known only after the search.
  if (!system.spec().candidates.empty()) return 0;
  const CallScope quiet = without_warnings();
  return count_team_parts(system, WeightedRows::of(data), {options.seed, options.classes});
}

std::string Model::fit_part(const System& system, const Dataset& data, const FitOptions& options,
                            std::size_t part) {
  return fit_team_part(system, WeightedRows::of(data), {options.seed, options.classes}, part);
}

}  // namespace moot
