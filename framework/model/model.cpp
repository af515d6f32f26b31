// Fitting and prediction.
#include "moot/host/model.hpp"

#include <atomic>
#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "data/input_watch.hpp"
#include "model/model_state.hpp"
#include "model/nested_system.hpp"
#include "model/time_limit.hpp"

namespace moot {

std::size_t Workspace::answer(const Team& team, const Rows& rows) {
  std::size_t unseen = 0;
  team.answer(team.prepare(rows, prepared, unseen), outputs);
  return unseen;
}

const moot_block& Workspace::open(const Combiner& combiner) {
  const std::size_t rows = outputs.votes.size() / combiner.team().members();
  return block.open(
      combiner, {rows, prepared.features[0].data(), outputs.votes.data(), outputs.degrees.data()});
}

void combine_block(const Model::State& model, LiveBlock& live, const Outputs& outputs,
                   std::size_t first) {
  const moot_block& block = live.abi();
  const std::size_t members = block.members;
  const std::size_t classes = block.classes;
  const std::size_t cells = block.rows * members;
  // Scored here, not on the aggregator's demand, so that a measure's failure is reported as its
  // own.
  const bool wanted = outputs.confidences != nullptr ||
                      (model.system.spec().aggregator.component->aggregator.flags &
                       (MOOT_NEEDS_CONFIDENCE | MOOT_NEEDS_STATIC_CONFIDENCE)) != 0;
  const double* confidences = wanted ? live.confidences() : nullptr;

  if (outputs.probabilities != nullptr || outputs.weights != nullptr) {
    const Scratch<double> unwanted(outputs.probabilities == nullptr ? block.rows * classes : 0);
    model.combiner.combine(
        live, outputs.probabilities ? outputs.probabilities + first * classes : unwanted.data(),
        outputs.weights ? outputs.weights + first * members : nullptr);
  }
  if (outputs.votes != nullptr) std::copy_n(block.votes, cells, outputs.votes + first * members);
  for (std::size_t i = 0; i < cells && outputs.confidences != nullptr; ++i) {
    outputs.confidences[first * members + i] = confidences ? confidences[i] : std::nan("");
  }
  for (std::size_t i = 0; i < cells && outputs.degrees != nullptr; ++i) {
    std::copy_n(block.degrees[i], classes, outputs.degrees + (first * members + i) * classes);
  }
}

Model::Model(std::unique_ptr<State> state) : state_(std::move(state)) {}
Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

FittedTeam fit_team(const System& system, const TeamJob& job) {
  return fit_team(system, job, make_nested_system);
}

Model fit_model(const System& system, const FittedTeam& fitted) {
  auto state = std::make_unique<Model::State>(system, fitted.team);
  state->combiner.fit(fitted.validation);
  if (system.spec().needs_validation() && fitted.validation.labels.empty() &&
      !state->combiner.learns()) {
    warn(
        fmt::format("{}: has no validation rows to learn its weights from; in a stream, give it "
                    "some with {}",
                    system.spec().source, option("warmup")));
  }
  return Model(std::move(state));
}

Model fit_model(const System& system, const TeamJob& job) {
  const FittedTeam fitted = fit_team(system, job);
  Model model = fit_model(system, fitted);
  drop_unweighted_members(model.state(), fitted.validation);
  if (auto& renewal = model.state().renewal) renewal->start_from(job.data, job.rows);
  return model;
}

Model fit_whole_model(const System& system, const TeamJob& job, const FitOptions& options) {
  const Stopwatch clock;
  const bool is_limited = options.time_limit > 0;
  const LimitedTeam team = is_limited ? fit_team_within(options.time_limit, system, job)
                                      : LimitedTeam{system, fit_team(system, job)};
  Model model = fit_model(team.system, team.fitted);
  Model::State& state = model.state();
  const Validation& validation = team.fitted.validation;
  HeldOut held_out(model, job, validation);
  state.decision = fit_decision(model, job.data, held_out, DecisionUse::kept);
  const bool is_late = is_limited && clock.seconds() > options.time_limit;
  if (options.score && held_out.is_validation() &&
      (!is_late || !state.decision.calibration.empty())) {
    state.scores = FoldScores(validation, held_out.answers());
  }
  state.typical_cells = TypicalCells(job.data, model.schema());
  drop_unweighted_members(state, validation);
  if (state.renewal) state.renewal->start_from(job.data, job.rows);
  return model;
}

Model Model::fit(const System& system, const Dataset& data, const FitOptions& options) {
  if (!(options.time_limit >= 0))
    fail<WrongCall>("{} must be a number of seconds above 0", option("time-limit"));
  const RowNumbers rows = first_rows(data.rows());
  return fit_whole_model(system,
                         {.data = data,
                          .rows = rows,
                          .seed = options.seed,
                          .classes = options.classes,
                          .validate = system.spec().needs_validation(),
                          .reports_progress = true},
                         options);
}

const System& Model::system() const { return state_->system; }
const Schema& Model::schema() const { return state_->team->schema; }
const std::vector<std::string>& Model::classes() const { return state_->team->classes; }
std::size_t Model::members() const { return state_->team->members(); }

void Model::predict(const Rows& rows, const Outputs& outputs) const {
  const std::size_t width = schema().inputs.size();
  std::atomic<std::size_t> unseen{0};
  parallel_chunks(rows.count, state_->team->block_rows(),
                  [&](std::size_t first, std::size_t count) {
                    const Scratch<Workspace> work(1);
                    unseen += work[0].answer(*state_->team, slice(rows, width, first, count));
                    work[0].open(state_->combiner);
                    combine_block(*state_, work[0].block, outputs, first);
                  });
  if (outputs.unseen != nullptr) *outputs.unseen += unseen;
}

std::vector<double> Model::predict(const Rows& rows) const {
  std::vector<double> probabilities(rows.count * classes().size());
  predict(rows, {.probabilities = probabilities.data()});
  return probabilities;
}

void Model::warn_of_inputs(const Rows& rows, const std::string& source, std::size_t unseen) const {
  InputWatch watch(state_->team->columns);
  watch.add(rows, unseen > 0);
  watch.warn_of_findings(source);
}

std::vector<double> Model::predict(const Dataset& data) const {
  return predict(BoundRows(data, schema()).rows());
}

}  // namespace moot
