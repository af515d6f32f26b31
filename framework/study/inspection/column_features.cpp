#include "study/inspection/column_features.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "data/sparse_text.hpp"
#include "system/team/planner.hpp"

namespace moot {
namespace {

/// Transforms name a feature after its column: "seen:month", "breed:word=mix", "city=Rome".
std::string kind_of_feature(const ColumnInfo& feature, const std::string& column) {
  if (!feature.name.starts_with(column)) return feature.name;
  const std::string rest = feature.name.substr(column.size());
  if (rest.starts_with('=') || feature.name.starts_with(column + ":code=")) return "indicators";
  if (rest.find(":svd") != rest.npos) return "components";
  if (feature.is_sparse()) return rest.empty() ? "sparse features" : "n-grams";
  if (rest.starts_with(":word=")) return "words";
  if (rest.ends_with(":missing")) return "gap flag";
  if (rest.empty()) return feature.levels ? "category" : "number";
  return rest.substr(1, rest.find_first_of(":=", 1) - 1);
}

/// Every `step`-th row of the columns that hold numbers with no gap, or of all the others.
Dataset columns_like(const Dataset& data, bool are_plain, std::size_t step) {
  Dataset part{.source = data.source, .target = data.target, .classes = data.classes};
  part.missing_markers = data.missing_markers;
  for (std::size_t r = 0; r < data.rows(); r += step) part.labels.push_back(data.labels[r]);
  for (const Column& column : data.columns) {
    const bool is_plain =
        column.type == ColumnType::number && !column.is_date && column.missing == 0;
    if (!column.used || is_plain != are_plain || is_sparse_name(column.name)) continue;
    Column& taken = part.columns.emplace_back(
        is_plain ? Column{.name = column.name, .form = column.form} : column);
    for (std::size_t r = 0; is_plain && r < data.rows(); r += step)
      taken.values.push_back(column.values[r]);
  }
  part.target_position = part.columns.size();
  return part;
}

}  // namespace

std::vector<std::string> features_by_input(const Encoder& encoder) {
  const std::vector<ColumnInfo>& inputs = encoder.columns.all();
  // The kinds of each input in the order of their first feature, with the most that a frame has.
  std::vector<std::vector<std::pair<std::string, std::size_t>>> kinds(inputs.size());
  for (const auto& shared : encoder.preparations) {
    const Preparation& preparation = *shared.fitted;
    const TransformList* list = shared.transforms.list;
    const bool is_wide = list != nullptr && list->name == default_lists::wide;
    std::map<std::pair<std::size_t, std::string>, std::size_t> counts;
    for (std::size_t f = 0; f < preparation.width(); ++f) {
      const std::size_t c = preparation.origins()[f];
      if (c == Preparation::many_origins) continue;
      const ColumnInfo& feature = preparation.columns()[f];
      const std::string kind = is_wide && feature.levels ? "class shares, count"
                                                         : kind_of_feature(feature, inputs[c].name);
      auto known = std::ranges::find(kinds[c], kind, &std::pair<std::string, std::size_t>::first);
      if (known == kinds[c].end()) known = kinds[c].emplace(known, kind, 0);
      known->second = std::max(known->second, ++counts[{c, kind}]);
    }
  }
  std::vector<std::string> described;
  for (std::size_t c = 0; c < inputs.size(); ++c) {
    std::vector<std::string> parts;
    for (const auto& [kind, count] : kinds[c]) {
      const bool is_counted = kind == "indicators" || kind == "words" || kind == "components";
      parts.push_back(is_counted ? fmt::format("{} {}", count,
                                               kind.substr(0, kind.size() - (count == 1 ? 1 : 0)))
                                 : kind);
    }
    described.push_back(encoder.schema.inputs[c].is_late         ? "features of refitted members"
                        : c >= encoder.columns.feature_columns() ? "a member's answers"
                        : parts.empty()                          ? "nothing"
                                                                 : listed(parts, parts.size()));
  }
  return described;
}

std::map<std::string, std::string> default_features(const Dataset& data, const Registry& registry) {
  // Any classifier of prepared features would do: none is trained.
  const System system =
      System::parse(R"({"team": [{"classifier": "tree"}], "aggregator": "mean"})", registry);
  std::map<std::string, std::string> by_name;
  for (const Column& column : data.columns) {
    if (is_sparse_name(column.name)) by_name[column.name] = "sparse features, or their components";
  }
  for (const bool are_plain : {true, false}) {
    // Some rows show what becomes of plain numbers. A rare category or gap may be in any row.
    constexpr std::size_t enough_rows = 5000;
    const Dataset part =
        columns_like(data, are_plain, are_plain ? 1 + data.rows() / enough_rows : 1);
    if (part.columns.empty()) continue;
    TeamData table(system.spec(), WeightedRows::of(part, {}), {});
    Planner planner(table, 0);
    planner.default_frame();
    planner.plan(system.spec().team[0]);
    const std::vector<std::string> described = features_by_input(table.encoder);
    for (std::size_t c = 0; c < described.size(); ++c)
      by_name[table.encoder.schema.inputs[c].name] = described[c];
  }
  return by_name;
}

}  // namespace moot
