// A fitted system with the key `live` meets a stream. It becomes the first learner of a new team,
// beside members that the stream will fit, under an aggregator that learns online.
#include "system/model/model_state.hpp"
#include "system/model/nested_system.hpp"
#include "system/team/absent.hpp"

namespace moot {
namespace {

/// The same columns, and no features: a live system has no measures to read them.
Encoder columns_alone(const Team& fitted, const SystemSpec& live) {
  Encoder encoder{fitted.encoder.schema, fitted.encoder.columns};
  SparseStore unused;
  encoder.add_preparation({}, {&live, fitted.classes}).fit({}, {}, {}, {}, {}, unused);
  return encoder;
}

Learners awaited_members(const SystemSpec& live, const Team& fitted) {
  Learners learners;
  for (const TeamEntry& entry : live.team) {
    if (entry.first_member <= live.fitted_members) continue;
    const bool is_skipped = entry.skip.applies(
        fitted.encoder.shape_for(entry, features_frame, 0, fitted.classes.size()));
    const std::size_t count = entry.boost ? 1 : entry.count;
    for (std::size_t i = 0; i < count; ++i) {
      learners.push_back(std::make_shared<AbsentMembers>(
          entry.members() / count, is_skipped ? Absence::skipped : Absence::awaited));
    }
  }
  return learners;
}

}  // namespace

void go_live(Model& model) {
  ModelState& fitted = ModelAccess::state(model);
  if (!fitted.described.spec().live || fitted.system.spec().fitted_members > 0) return;
  const System described = fitted.described;
  const System& system = *described.spec().live;
  const SystemSpec& live = system.spec();

  auto team = std::make_shared<Team>(system, fitted.team->seed, fitted.team->classes,
                                     columns_alone(*fitted.team, live));
  team->member_weights.resize(live.members);
  team->member_weights[live.fitted_members] = 1;
  Learners learners = awaited_members(live, *fitted.team);
  // The model is taken apart last, so that a component that refuses to start leaves it whole.
  learners.insert(learners.begin(),
                  std::make_shared<AbsentMembers>(live.fitted_members + 1, Absence::skipped));
  team->set_learners(std::move(learners));
  auto state = std::make_unique<ModelState>(system, team);
  state->combiner.fit({});
  state->described = described;
  state->awaits_first_label = true;
  state->decision = fitted.decision;
  state->typical_cells = fitted.typical_cells;
  state->stream_weights = fitted.stream_weights;
  state->tickets.set_limit(fitted.tickets.limit());

  MemberPlan plan(live, live.fitted_members);
  plan.inputs = first_rows(team->encoder.schema.inputs.size());
  fitted.described = *plan.entry->system;
  team->replace_learner(0, nested_system(std::move(plan), team->context(), std::move(model)));
  model = ModelAccess::make(std::move(state));
}

}  // namespace moot
