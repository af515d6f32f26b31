// The inside of a Model.
#pragma once

#include "combine/combiner.hpp"
#include "model/decision_state.hpp"
#include "model/fold_scores.hpp"
#include "model/renewal.hpp"
#include "model/tickets.hpp"
#include "model/typical_cells.hpp"
#include "moot/host/model.hpp"
#include "runtime/detector.hpp"

namespace moot {

/// The memory that one block of rows needs on its way through a model.
struct Workspace {
  PreparedRows prepared;
  TeamOutputs outputs;
  LiveBlock block;

  /// Prepares the rows and has the team answer them. Returns the count of unseen categories.
  std::size_t answer(const Team& team, const Rows& rows);
  /// Opens `block` on those answers.
  const moot_block& open(const Combiner& combiner);
};

struct Model::State {
  State(System described, std::shared_ptr<Team> fitted)
      : system(std::move(described)), team(std::move(fitted)), combiner(system.spec(), *team) {
    const SystemSpec& spec = system.spec();
    if (spec.drift.component)
      drift.emplace(spec.drift, spec, Random(team->seed, Draw::detector).next());
    if (spec.may_refit()) renewal.emplace(*team, combiner);
  }

  /// Throws, with `advice` as the cause, unless every component can take one more class.
  void require_room_for_class(const std::string& advice) const;

  /// Adds an input, unless the system does not adapt or has had its limit. True if it did.
  bool add_late_column(const std::string& name);

  System system;
  /// Shared only between the models of a comparison, which never learn.
  std::shared_ptr<Team> team;
  Combiner combiner;
  DecisionState decision;
  std::optional<DriftDetector> drift;
  std::optional<Renewal> renewal;
  FoldScores scores;
  TypicalCells typical_cells;
  Tickets tickets;
  Workspace stream;
  /// Saved with the model for the Stream that drives it.
  std::string stream_notes;
  /// The same for stream_file(); empty if that has not saved it.
  std::string file_progress;
};

/// Writes the outputs of an open block, whose rows are the caller's from `first` on.
void combine_block(const Model::State& model, LiveBlock& live, const Outputs& outputs,
                   std::size_t first);

FittedTeam fit_team(const System& system, const TeamJob& job);
/// Completes a system over a team that was fitted for it, or for one with the same team key.
Model fit_model(const System& system, const FittedTeam& fitted);
/// For its probabilities alone, as a nested system is.
Model fit_model(const System& system, const TeamJob& job);
/// With all that a user's model has: its decision, and what its reasons need.
Model fit_whole_model(const System& system, const TeamJob& job, const FitOptions& options = {});

/// If its system asks for that. The model must share its team with no other.
void drop_unweighted_members(Model::State& model, const Validation& validation);

/// Throws unless the model can take this label as a new class.
void require_room_for_class(const Model::State& model, std::string_view label);

}  // namespace moot
