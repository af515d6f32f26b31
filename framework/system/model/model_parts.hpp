// What the rest of the library may see and do of a model, beyond its public methods.
#pragma once

#include "moot/host/model.hpp"
#include "system/combine/workspace.hpp"
#include "system/model/fold_scores.hpp"
#include "system/model/renewal.hpp"
#include "system/model/typical_cells.hpp"

namespace moot {

const Team& team_of(const Model& model);
const Combiner& combiner_of(const Model& model);
const FoldScores& fold_scores_of(const Model& model);
const TypicalCells& typical_cells_of(const Model& model);
const Tickets& tickets_of(const Model& model);
/// Null unless a stream may refit its members.
const Renewal* renewal_of(const Model& model);

/// Loads a model from the bytes of its file, which `source` names in errors.
Model read_model(std::string_view bytes, const Registry& registry, const std::string& source);

/// Takes on what the system's key `live` says, unless it has none or has done so.
void go_live(Model& model);
/// The model as it was before that; null if it has not gone live.
const Model* fitted_part_of(const Model& model);
/// A copy that can only predict, and that the model's learning leaves as it is. It is quick, since
/// it shares the members that do not learn, unless a new class may change those too.
Model snapshot_of(const Model& model, bool may_gain_class);

/// The class that its user named as the positive one; empty if none was.
const std::string& named_positive_of(const Model& model);
/// That class, or else the rarer of its two in training; empty if it has neither.
std::string positive_of(const Model& model);

/// Gives a model that imitates `teacher` all that it could not learn from made rows: the teacher's
/// decision, its way to read files, and the profiles of the `real` rows.
void inherit_from(const Model& teacher, const Dataset& real, Model& student);

/// Bytes that are saved with a model for whatever drives it along a stream. Any may be empty.
struct StreamNotes {
  /// The labels that a Stream holds back or awaits.
  std::string labels;
  /// The rows of its warm-up that still await theirs.
  std::string warm_up;
  /// How far stream_file() has come.
  std::string file_progress;
  /// What a Service has counted.
  std::string tally;
};
const StreamNotes& notes_of(const Model& model);
StreamNotes& notes_of(Model& model);

/// Adds an input, unless the system does not adapt or has had its limit. True if it did.
bool add_late_column(Model& model, const std::string& name);
/// Gives a waiting row its cell of an input that was added after the row was observed.
void set_late_cell(Model& model, Ticket ticket, std::size_t input, std::string text);
/// Throws unless the model can take this label as a new class.
void require_room_for_class(const Model& model, std::string_view label);

// These two let a plugin's checks do directly what a stream would do in time.

/// Tells the measures and the aggregator that another classifier has taken a member's place.
void reset_member(Model& model, std::size_t member);
/// Gives its drift detector a loss. True if that signals.
bool feed_detector(Model& model, double loss);

}  // namespace moot
