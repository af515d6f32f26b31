#include "team/team_state.hpp"

#include "base/limits.hpp"
#include "data/schema.hpp"

namespace moot {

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

void transfer_columns(Archive& archive, Team& team) {
  archive(team.seed, team.classes, team.bags_online);
  check_classes(archive, team);
  transfer_schema(archive, team.schema);
  Schema& schema = team.schema;
  archive(schema.label_type);
  archive.require(schema.label_type <= LabelType::boolean);
  for (Schema::Input& input : schema.inputs) {
    archive(input.is_date, input.form.date_order, input.form.decimal_comma,
            input.form.words_are_missing, input.like_missing, input.needs_spellings, input.is_late);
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

}  // namespace moot
