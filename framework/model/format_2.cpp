// Model format 2: tagged sections, and a stored list of the learners that the model has.
#include "base/limits.hpp"
#include "data/schema.hpp"
#include "model/model_format.hpp"
#include "model/nested_system.hpp"

namespace moot {
namespace {

void transfer_columns(Archive& archive, Team& team) {
  archive(team.seed, team.classes);
  check_classes(archive, team);
  transfer_schema(archive, team.schema);
  Schema& schema = team.schema;
  archive(schema.label_type);
  archive.require(schema.label_type <= LabelType::boolean);
  for (Schema::Input& input : schema.inputs) {
    archive(input.is_date, input.form.date_order, input.form.decimal_comma,
            input.form.words_are_missing, input.like_missing, input.needs_spellings);
    archive.require(input.form.date_order <= DateOrder::ymd);
  }
  if (archive.loading()) schema.labels_like_missing = like_missing(team.classes);
  team.columns.state(archive, schema);
}

void transfer_preparations(Archive& archive, Team& team) {
  std::size_t count = team.preparations.size();
  archive(count, team.entry_frames);
  const std::vector<TeamEntry>& entries = team.spec().team;
  archive.require(count > 0 && team.entry_frames.size() == entries.size() &&
                  std::ranges::max(team.entry_frames) <= count);
  for (std::size_t p = 0; p < count; ++p) {
    Team::SharedPreparation loaded;
    Team::SharedPreparation& stored = archive.loading() ? loaded : team.preparations[p];
    archive(stored.entry, stored.inputs);
    archive.require(stored.entry < entries.size() &&
                    (stored.inputs.empty() ||
                     std::ranges::max(stored.inputs) < team.columns.feature_columns()));
    archive(archive.loading() ? team.add_preparation(stored.entry, stored.inputs) : *stored.fitted);
  }
  // Whatever the file says, no classifier may get cells of a kind that it does not expect.
  const auto is_feature = [](const ColumnInfo& column) {
    return !column.holds_text() && !column.has_gaps;
  };
  archive.require(std::ranges::all_of(team.columns_of(Team::features_frame), is_feature));
  for (const TeamEntry& entry : entries) {
    const std::size_t frame = team.frame_of(entry);
    if (entry.reads_raw_columns()) {
      archive.require(frame == Team::columns_frame);
    } else if (entry.input() == MOOT_PREPARED_INPUT && team.own_transforms_of(entry).empty()) {
      archive.require(std::ranges::all_of(team.columns_of(frame), is_feature));
    } else if (frame > Team::features_frame) {
      const TeamEntry& maker = entries[team.preparations[frame - 1].entry];
      archive.require(maker.has_transforms == entry.has_transforms);
    }
  }
}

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

void transfer_schema(Archive& archive, Schema& schema) {
  std::vector<std::string> names;
  std::vector<ColumnType> types;
  for (const Schema::Input& input : schema.inputs) {
    names.push_back(input.name);
    types.push_back(input.type);
  }
  archive(names, types, schema.target, schema.header, schema.missing_markers);
  if (!archive.loading()) return;
  archive.require(names.size() == types.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    archive.require(types[i] <= ColumnType::text);
    schema.inputs.push_back({names[i], types[i]});
  }
}

void check_classes(const Archive& archive, const Team& team) {
  archive.require(team.classes.size() >= 2 && team.classes.size() <= limits::classes);
}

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
