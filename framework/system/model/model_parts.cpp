#include "system/model/model_parts.hpp"

#include "system/model/model_state.hpp"

namespace moot {

const Team& team_of(const Model& model) { return *ModelAccess::state(model).team; }
const Combiner& combiner_of(const Model& model) { return ModelAccess::state(model).combiner; }
const FoldScores& fold_scores_of(const Model& model) { return ModelAccess::state(model).scores; }
const Tickets& tickets_of(const Model& model) { return ModelAccess::state(model).tickets; }
const StreamNotes& notes_of(const Model& model) { return ModelAccess::state(model).notes; }
StreamNotes& notes_of(Model& model) { return ModelAccess::state(model).notes; }

const TypicalCells& typical_cells_of(const Model& model) {
  return ModelAccess::state(model).typical_cells;
}

const Renewal* renewal_of(const Model& model) {
  const std::optional<Renewal>& renewal = ModelAccess::state(model).renewal;
  return renewal ? &*renewal : nullptr;
}

const std::string& named_positive_of(const Model& model) {
  return ModelAccess::state(model).decision.positive;
}

std::string positive_of(const Model& model) {
  const DecisionState& decision = ModelAccess::state(model).decision;
  return decision.positive.empty() && model.classes().size() == 2 ? decision.rarer
                                                                  : decision.positive;
}

void reset_member(Model& model, std::size_t member) {
  ModelAccess::state(model).combiner.reset_member(member);
}

bool feed_detector(Model& model, double loss) {
  return ModelAccess::state(model).drift.value().add(loss);
}

}  // namespace moot
