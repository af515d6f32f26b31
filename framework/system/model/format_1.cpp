// Opening a model of format 1. The host then prepared the columns itself, from a recipe for each;
// those become the states of the bundled transforms that do the same.
#include "data/schema.hpp"
#include "system/model/earlier_formats.hpp"
#include "system/team/classifier_learner.hpp"
#include "system/team/twin.hpp"

namespace moot {
namespace {

struct ColumnRecipe {
  /// A number became (x - centre) / spread, where a missing x was `fill`.
  double fill = 0;
  double centre = 0;
  double spread = 1;
  /// Every category seen, sorted; a missing cell was the category "".
  std::vector<std::string> categories;
  /// For each, its indicator among the column's features, or -1 if it had none.
  std::vector<std::int32_t> indicators;

  void state(Archive& archive) {
    archive(fill, centre, spread, categories, indicators);
    archive.require(indicators.size() == categories.size() && std::ranges::is_sorted(categories));
  }
  [[nodiscard]] bool has_missing_category() const {
    return !categories.empty() && categories[0].empty();
  }
};

template <class Fill>
std::string saved_bytes(const Fill& fill) {
  std::string bytes;
  const moot_writer writer = Archive::appender(bytes);
  Archive archive(&writer);
  fill(archive);
  return bytes;
}

TypedColumns columns_of_recipes(const Schema& schema, const std::vector<ColumnRecipe>& recipes) {
  std::vector<ColumnInfo> columns;
  for (std::size_t c = 0; c < schema.inputs.size(); ++c) {
    ColumnInfo& column =
        columns.emplace_back(ColumnInfo{schema.inputs[c].name, MOOT_NUMBER_COLUMN, true});
    if (schema.inputs[c].type == ColumnType::number) continue;
    column.type = c < recipes.size() ? MOOT_CATEGORY_COLUMN : MOOT_TEXT_COLUMN;
    if (c >= recipes.size()) continue;
    const std::vector<std::string>& all = recipes[c].categories;
    column.levels = std::make_shared<Levels>(
        std::vector(all.begin() + (recipes[c].has_missing_category() ? 1 : 0), all.end()));
  }
  return {std::move(columns), recipes.size()};
}

/// What the default preparation saves: version 1 of the state of each transform that has columns.
/// Those that format 1 lacked have chosen none of theirs, and so add nothing.
std::string preparation_of_recipes(const Schema& schema, const std::vector<ColumnRecipe>& recipes) {
  std::vector<double> fills;
  std::vector<double> centres;
  std::vector<double> spreads;
  std::vector<std::vector<std::uint32_t>> indicated;
  for (std::size_t c = 0; c < recipes.size(); ++c) {
    const ColumnRecipe& recipe = recipes[c];
    if (schema.inputs[c].type == ColumnType::number) {
      fills.push_back(recipe.fill);
      centres.push_back(recipe.centre);
      spreads.push_back(recipe.spread);
      continue;
    }
    indicated.emplace_back();
    // `one_hot` always counts the missing cell as category 0.
    const std::uint32_t first = recipe.has_missing_category() ? 0 : 1;
    for (std::uint32_t i = 0; i < recipe.indicators.size(); ++i) {
      if (recipe.indicators[i] >= 0) indicated.back().push_back(first + i);
    }
  }
  std::string numbers = saved_bytes([&](Archive& archive) {
    for (auto* values : {&fills, &centres, &spreads}) archive.fixed(*values);
  });
  std::string categories = saved_bytes([&](Archive& archive) { archive(indicated); });
  std::vector<std::uint32_t> no_columns;
  std::string nothing = saved_bytes([&](Archive& archive) { archive(no_columns); });
  return saved_bytes([&](Archive& archive) {
    std::uint32_t state_version = 1;
    // These empty states are those of `first_number` and `words`; that of `gap_flags` comes next.
    if (!indicated.empty()) archive(state_version, nothing, state_version, nothing);
    if (!fills.empty()) archive(state_version, nothing, state_version, numbers);
    if (!indicated.empty()) archive(state_version, categories);
  });
}

void load_recipes(Archive& archive, Team& team) {
  Schema& schema = team.encoder.schema;
  std::vector<ColumnRecipe> recipes;
  archive(recipes);
  archive.require(recipes.size() <= schema.inputs.size());
  team.encoder.columns = columns_of_recipes(schema, recipes);
  for (std::size_t c = 0; c < recipes.size(); ++c)
    schema.inputs[c].like_missing = like_missing(recipes[c].categories);
  schema.labels_like_missing = like_missing(team.classes);
  const std::string bytes = preparation_of_recipes(schema, recipes);
  Archive states(moot_bytes{bytes.data(), bytes.size()});
  const TransformList& list = *team.spec().transform_lists.at(default_lists::plain);
  team.encoder.load_preparation(states,
                                {{&list, 0, list.steps.size()}, 0, first_rows(recipes.size())},
                                team.context().instance_setup());
}

/// The description fixed the members, so the file lists none. Each learns every row of a stream
/// once, whatever rows it drew for its fit.
Learners load_members(Archive& archive, const Team& team) {
  Learners learners;
  for (std::size_t member = 0; member < team.members(); member += learners.back()->members()) {
    MemberPlan plan(team.spec(), member);
    const TeamEntry& entry = *plan.entry;
    archive.require(!entry.system && !entry.transforms &&
                    (!entry.swap_labels || team.classes.size() == 2));
    archive(plan.inputs);
    plan.frame = entry.input() == MOOT_PREPARED_INPUT ? features_frame : columns_frame;
    plan.rows = {};
    plan.seed = team.seed;
    plan.check(archive, team.encoder);
    learners.push_back(std::make_unique<ClassifierLearner>(plan, team.context(), archive));
    if (entry.swap_labels) learners.back() = std::make_unique<Twin>(std::move(learners.back()));
  }
  return learners;
}

}  // namespace

Model load_format_1(const System& system, Archive& archive) {
  Team stored(system, 0, {}, {});
  archive(stored.seed, stored.classes, stored.member_weights);
  check_classes(archive, stored.classes);
  transfer_names_and_types(archive, stored.encoder.schema);
  load_recipes(archive, stored);
  Learners learners = load_members(archive, stored);
  const auto team = assemble_team(archive, std::move(stored), std::move(learners));
  auto model = std::make_unique<ModelState>(system, team);
  archive(model->combiner);
  model->tickets.state(archive, *team);
  archive(model->notes.labels);
  archive.require(archive.rest().count == 0);
  return ModelAccess::make(std::move(model));
}

}  // namespace moot
