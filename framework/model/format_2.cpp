// Model format 2: tagged sections, and a stored list of the learners that the model has.
#include "model/model_format.hpp"
#include "model/nested_system.hpp"
#include "team/team_state.hpp"

namespace moot {
namespace {

void transfer_members(Archive& archive, Team& team) {
  std::size_t count = team.learners.size();
  archive(team.member_weights, count);
  archive.require(team.member_weights.size() == team.members());
  std::size_t member = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (archive.loading()) team.learners.emplace_back();
    transfer_learner(archive, team.learners[i], {team, member});
    const std::size_t first = std::exchange(member, member + team.learners[i]->members());
    archive.require(member <= team.members() &&
                    &team.spec().entry_of(first) == &team.spec().entry_of(member - 1));
  }
  archive.require(member == team.members());
}

}  // namespace

void save_sections(Model::State& model, SectionWriter& sections) {
  Team& team = *model.team;
  sections.add("COLS", [&](Archive& archive) { transfer_columns(archive, team); });
  sections.add("PREP", [&](Archive& archive) { transfer_preparations(archive, team); });
  sections.add("MEMB", [&](Archive& archive) { transfer_members(archive, team); });
  sections.add("COMB", [&](Archive& archive) { archive(model.combiner); });
  sections.add("DECI",
               [&](Archive& archive) { model.decision.state(archive, team.classes.size()); });
  sections.add("TICK", [&](Archive& archive) { model.tickets.state(archive, team); });
  sections.add("STRM", [&](Archive& archive) { archive(model.stream_notes); });
  if (model.drift) sections.add("DRFT", [&](Archive& archive) { archive(*model.drift); });
  if (model.renewal) sections.add("RENW", [&](Archive& archive) { archive(*model.renewal); });
  if (!model.file_progress.empty()) sections.add_bytes("file", model.file_progress);
  if (!model.typical_cells.of_input.empty())
    sections.add("typi", [&](Archive& archive) { archive(model.typical_cells); });
  if (!model.scores.members.empty())
    sections.add("scor", [&](Archive& archive) { archive(model.scores); });
}

Model load_sections(const System& system, SectionReader& sections) {
  const auto team = std::make_shared<Team>(system, make_nested_system);
  sections.read("COLS", [&](Archive& archive) { transfer_columns(archive, *team); });
  sections.read("PREP", [&](Archive& archive) { transfer_preparations(archive, *team); });
  sections.read("MEMB", [&](Archive& archive) { transfer_members(archive, *team); });
  team->take_stock();
  auto model = std::make_unique<Model::State>(system, team);
  sections.read("COMB", [&](Archive& archive) { archive(model->combiner); });
  sections.read("DECI",
                [&](Archive& archive) { model->decision.state(archive, team->classes.size()); });
  sections.read("TICK", [&](Archive& archive) { model->tickets.state(archive, *team); });
  sections.read("STRM", [&](Archive& archive) { archive(model->stream_notes); });
  if (model->drift) sections.read("DRFT", [&](Archive& archive) { archive(*model->drift); });
  if (model->renewal) sections.read("RENW", [&](Archive& archive) { archive(*model->renewal); });
  model->file_progress = sections.take("file").value_or("");
  sections.read("scor", [&](Archive& archive) {
    archive(model->scores);
    archive.require(model->scores.members.size() == team->members());
  });
  sections.read("typi", [&](Archive& archive) {
    archive(model->typical_cells);
    archive.require(model->typical_cells.of_input.size() == team->schema.inputs.size());
  });
  sections.finish();
  return Model(std::move(model));
}

}  // namespace moot
