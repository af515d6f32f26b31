#include "system/model/model_fit.hpp"

#include "core/base/fail.hpp"
#include "core/base/stopwatch.hpp"
#include "data/positive.hpp"
#include "system/model/model_state.hpp"
#include "system/model/time_limit.hpp"

namespace moot {
namespace {

void prepare_for_use(Model& model, const FittedTeam& fitted, const WeightedRows& rows) {
  ModelState& state = ModelAccess::state(model);
  drop_unweighted_members(state, fitted.validation);
  if (state.renewal) state.renewal->start_from(rows, fitted.weight_scale);
}

}  // namespace

Model fit_combiner(const System& system, const FittedTeam& fitted) {
  auto state = std::make_unique<ModelState>(system, fitted.team);
  state->combiner.fit(fitted.validation);
  if (system.spec().needs_validation() && fitted.validation.labels.empty() &&
      !state->combiner.learns() && system.spec().validation.kind != ValidationRule::Kind::folds) {
    warn(
        fmt::format("{}: has no validation rows to learn its weights from; in a stream, give it "
                    "some with {}",
                    system.spec().source, option("warmup")));
  }
  return ModelAccess::make(std::move(state));
}

Model fit_plain_model(const System& system, const WeightedRows& rows, const FitSettings& settings) {
  return fit_combiner(system, fit_team(system, rows, settings, system.spec().needs_validation()));
}

Model fit_nested_model(const System& system, const WeightedRows& rows,
                       const FitSettings& settings) {
  const FittedTeam fitted = fit_team(system, rows, settings, system.spec().needs_validation());
  Model model = fit_combiner(system, fitted);
  prepare_for_use(model, fitted, rows);
  return model;
}

Model fit_compared_model(const System& system, const FittedTeam& fitted, const WeightedRows& rows,
                         const FitSettings& settings, const std::string& loss) {
  Model model = fit_combiner(system, fitted);
  HeldOut held_out(model, rows, settings, fitted.validation);
  ModelAccess::state(model).decision =
      fit_decision(model, *rows.data, held_out, DecisionUse::scored, loss);
  return model;
}

Model fit_whole_model(const System& system, const WeightedRows& rows, const FitSettings& settings,
                      const WholeFit& how) {
  const Stopwatch clock;
  const bool is_limited = how.time_limit > 0;
  const LimitedTeam team =
      is_limited
          ? fit_team_within(how.time_limit / HeldOut::cost_factor(system.spec(), rows.size()),
                            system, rows, settings, how.reports_progress)
          : LimitedTeam{system, fit_team(system, rows, settings, system.spec().needs_validation(),
                                         {.reports_progress = how.reports_progress})};
  Model model = fit_combiner(team.system, team.fitted);
  ModelState& state = ModelAccess::state(model);
  const Dataset& data = *rows.data;
  HeldOut held_out(model, rows, settings, team.fitted.validation);
  state.decision = fit_decision(model, data, held_out, DecisionUse::kept);
  if (!how.is_warm_up && model.classes().size() == 2) {
    const std::vector<double> counts = rows_by_class(data, model.classes());
    state.decision.rarer =
        model.classes()[*positive_class(model.classes(), "", counts, data.source)];
  }
  const bool is_late = is_limited && clock.seconds() > how.time_limit;
  if (how.keeps_scores && team.fitted.validation.has_folds() &&
      (!is_late || !state.decision.calibration.empty())) {
    state.scores = held_out.scores();
  }
  state.scores.splitting = rows.rule.in_words();
  if (data.rows() > 0) state.team->encoder.add_profiles(data);
  state.typical_cells = TypicalCells(data, model.schema());
  prepare_for_use(model, team.fitted, rows);
  return model;
}

Model Model::fit(const System& system, const Dataset& data, const FitOptions& options) {
  if (!(options.time_limit >= 0))
    fail<WrongCall>("{} must be a number of seconds above 0", option("time-limit"));
  return fit_whole_model(system, WeightedRows::of(data), {options.seed, options.classes},
                         {options.time_limit, options.score, true});
}

}  // namespace moot
