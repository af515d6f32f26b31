// The inside of a Model. Only the files of this folder may see it; the rest of the library has
// model_parts.hpp.
#pragma once

#include "data/row_weights.hpp"
#include "system/model/decision_state.hpp"
#include "system/model/drift_watch.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

struct Model::State {
  State(System running, std::shared_ptr<Team> fitted)
      : system(std::move(running)),
        described(system),
        team(std::move(fitted)),
        combiner(system.spec(), *team) {
    const SystemSpec& spec = system.spec();
    if (spec.drift.component) drift.emplace(spec, Random(team->seed, Draw::detector).next());
    if (combiner.follows_window()) window.emplace(*team, combiner);
    if (spec.may_refit()) renewal.emplace(*team, combiner, window ? &*window : nullptr);
  }

  /// Throws, with `advice` as the cause, unless every component can take one more class.
  void require_room_for_class(const std::string& advice) const;

  System system;
  /// The same, but for a model that has gone live: its `system` is then this one's `live`.
  System described;
  /// True while a live model still answers as its fitted part does.
  bool awaits_first_label = false;
  /// Shared only between the models of a comparison, which never learn.
  std::shared_ptr<Team> team;
  Combiner combiner;
  DecisionState decision;
  std::optional<DriftWatch> drift;
  std::optional<LabelledWindow> window;
  std::optional<Renewal> renewal;
  FoldScores scores;
  TypicalCells typical_cells;
  Tickets tickets;
  StreamWeights stream_weights;
  Workspace stream;
  StreamNotes notes;
};

struct ModelAccess {
  using State = Model::State;
  static Model make(std::unique_ptr<State> state) { return Model(std::move(state)); }
  static State& state(Model& model) { return *model.state_; }
  static const State& state(const Model& model) { return *model.state_; }
};
using ModelState = ModelAccess::State;

/// Drops the members without weight, if the system asks for that. The model must share its team
/// with no other.
void drop_unweighted_members(ModelState& model, const Validation& validation);

}  // namespace moot
