#include "system/model/model_format.hpp"

#include "core/base/limits.hpp"
#include "system/team/learner_file.hpp"

namespace moot {
namespace {

/// What a model can do without.
void transfer_info(Archive& archive, ModelState& model) {
  archive(model.decision.rarer, model.scores.effective_rows, model.scores.known_groups,
          model.scores.splitting, model.stream_weights);
  const std::string& rarer = model.decision.rarer;
  archive.require(rarer.empty() || std::ranges::count(model.team->classes, rarer) > 0);
}

}  // namespace

void check_classes(const Archive& archive, const std::vector<std::string>& classes) {
  archive.require(classes.size() >= 2 && classes.size() <= limits::classes);
}

std::shared_ptr<Team> assemble_team(const Archive& archive, Team team, Learners learners) {
  archive.require(
      team.member_weights.size() == team.members() && team.encoder.frames() > features_frame &&
      std::ranges::all_of(team.encoder.columns_of(features_frame), &ColumnInfo::is_feature));
  std::size_t member = 0;
  for (const auto& learner : learners) {
    const std::size_t first = std::exchange(member, member + learner->members());
    archive.require(
        member <= team.members() &&
        (first < team.spec().fitted_members
             ? member == team.spec().fitted_members + 1 && learner->kind() == LearnerKind::single
             : &team.spec().entry_of(first) == &team.spec().entry_of(member - 1)));
  }
  archive.require(member == team.members());
  team.set_learners(std::move(learners));
  return std::make_shared<Team>(std::move(team));
}

void save_sections(ModelState& model, SectionWriter& sections) {
  Team& team = *model.team;
  if (team.spec().fitted_members > 0)
    sections.add_bytes("LIVE", model.awaits_first_label ? "0" : "1");
  sections.add("COLS", [&](Archive& archive) {
    archive(team.seed, team.classes);
    team.encoder.transfer_columns(archive, team.classes);
  });
  sections.add("PREP", [&](Archive& archive) {
    team.encoder.transfer_preparations(archive, team.context().instance_setup());
  });
  sections.add("MEMB", [&](Archive& archive) {
    archive(team.member_weights);
    save_learners(archive, team.learners());
  });
  sections.add("COMB", [&](Archive& archive) { archive(model.combiner); });
  sections.add("DECI",
               [&](Archive& archive) { model.decision.state(archive, team.classes.size()); });
  sections.add("TICK", [&](Archive& archive) { model.tickets.state(archive, team); });
  sections.add("STRM", [&](Archive& archive) { archive(model.notes.labels); });
  if (model.drift) sections.add("DRFT", [&](Archive& archive) { archive(*model.drift); });
  if (model.renewal) sections.add("RENW", [&](Archive& archive) { archive(*model.renewal); });
  if (model.window) sections.add("wind", [&](Archive& archive) { archive(*model.window); });
  if (model.drift)
    sections.add("lead", [&](Archive& archive) { model.drift->leader_state(archive); });
  if (!model.notes.warm_up.empty()) sections.add_bytes("WARM", model.notes.warm_up);
  if (!model.notes.file_progress.empty()) sections.add_bytes("file", model.notes.file_progress);
  if (!model.notes.tally.empty()) sections.add_bytes("serv", model.notes.tally);
  if (!model.typical_cells.of_input.empty())
    sections.add("typi", [&](Archive& archive) { archive(model.typical_cells); });
  if (!model.scores.members.empty())
    sections.add("scor",
                 [&](Archive& archive) { archive(model.scores.members, model.scores.system); });
  if (!model.scores.weights.empty())
    sections.add("weig", [&](Archive& archive) { archive(model.scores.weights); });
  sections.add("info", [&](Archive& archive) { transfer_info(archive, model); });
}

std::pair<std::vector<std::string>, Schema> load_classes_and_schema(SectionReader& sections) {
  std::uint64_t seed = 0;
  std::vector<std::string> classes;
  Encoder encoder;
  sections.read("COLS", [&](Archive& archive) {
    archive(seed, classes);
    encoder.transfer_columns(archive, classes);
  });
  return {std::move(classes), std::move(encoder.schema)};
}

Model load_sections(const System& system, SectionReader& sections) {
  if (const auto has_learnt = system.spec().live ? sections.take("LIVE") : std::nullopt) {
    Model model = load_sections(*system.spec().live, sections);
    ModelAccess::state(model).described = system;
    ModelAccess::state(model).awaits_first_label = has_learnt == "0";
    return model;
  }
  Team team(system, 0, {}, {});
  sections.read("COLS", [&](Archive& archive) {
    archive(team.seed, team.classes);
    check_classes(archive, team.classes);
    team.encoder.transfer_columns(archive, team.classes);
  });
  sections.read("PREP", [&](Archive& archive) {
    team.encoder.transfer_preparations(archive, team.context().instance_setup());
  });
  std::shared_ptr<Team> whole;
  sections.read("MEMB", [&](Archive& archive) {
    archive(team.member_weights);
    Learners learners = load_learners(archive, team.context(), 0);
    whole = assemble_team(archive, std::move(team), std::move(learners));
  });
  return load_model_around(whole, sections);
}

Model load_model_around(const std::shared_ptr<Team>& team, SectionReader& sections) {
  auto model = std::make_unique<ModelState>(team->system, team);
  sections.read("COMB", [&](Archive& archive) { archive(model->combiner); });
  sections.read("DECI",
                [&](Archive& archive) { model->decision.state(archive, team->classes.size()); });
  sections.read("TICK", [&](Archive& archive) { model->tickets.state(archive, *team); });
  sections.read("STRM", [&](Archive& archive) { archive(model->notes.labels); });
  if (model->drift) sections.read("DRFT", [&](Archive& archive) { archive(*model->drift); });
  if (model->renewal) sections.read("RENW", [&](Archive& archive) { archive(*model->renewal); });
  if (model->window) sections.read("wind", [&](Archive& archive) { archive(*model->window); });
  if (model->drift)
    sections.read("lead", [&](Archive& archive) { model->drift->leader_state(archive); });
  model->notes.warm_up = sections.take("WARM").value_or("");
  model->notes.file_progress = sections.take("file").value_or("");
  model->notes.tally = sections.take("serv").value_or("");
  sections.read("scor", [&](Archive& archive) {
    archive(model->scores.members, model->scores.system);
    archive.require(model->scores.members.size() == team->members());
  });
  sections.read("weig", [&](Archive& archive) {
    archive(model->scores.weights);
    archive.require(model->scores.weights.size() == team->members());
  });
  sections.read("typi", [&](Archive& archive) {
    archive(model->typical_cells);
    archive.require(model->typical_cells.of_input.size() == team->encoder.schema.inputs.size());
  });
  sections.read("info", [&](Archive& archive) { transfer_info(archive, *model); });
  sections.finish();
  return ModelAccess::make(std::move(model));
}

}  // namespace moot
