#include "system/distilling/made_rows.hpp"

#include <unordered_map>
#include <unordered_set>

#include "core/base/current_call.hpp"
#include "core/base/parallel.hpp"
#include "data/derived_columns.hpp"
#include "system/model/model_parts.hpp"
#include "system/neighbours/index.hpp"

namespace moot {
namespace {
double knob(const char* name, double usual) {
  const char* v = std::getenv(name);
  return v ? std::atof(v) : usual;
}

/// For each of the `rows`, the places among them of its `k` nearest others.
std::vector<std::uint32_t> nearest_rows(const Dataset& table, const Model& model,
                                        const RowNumbers& rows, std::size_t k) {
  const Team& team = team_of(*(fitted_part_of(model) != nullptr ? fitted_part_of(model) : &model));
  const std::size_t width = team.features();
  std::vector<std::uint32_t> nearest(rows.size() * k);
  if (width == 0 || k == 0) return nearest;
  FrameBuffers buffers;
  std::size_t unseen = 0;
  const BoundRows bound(table, team.encoder.schema, rows);
  const double* features = team.encoder.encode(bound.rows(), team.classes.size(), buffers, unseen)
                               .frames[features_frame]
                               .values;
  const PointIndex index({rows.size(), width, 0}, MOOT_EUCLIDEAN, features);
  const RowNumbers own = first_rows(rows.size());
  parallel_chunks(rows.size(), 256, [&](std::size_t first, std::size_t count) {
    check_interrupt();
    std::vector<double> distances(count * k);
    index.search(features + first * width, count, k, &own[first], &nearest[first * k],
                 distances.data());
  });
  return nearest;
}

/// True if a new row is likely to bring a number that training lacked. The numbers of any other
/// column may be codes or counts, between which nothing lies.
bool is_continuous(const Column& column) {
  if (column.type != ColumnType::number) return false;
  std::unordered_map<double, std::size_t> counts;
  bool is_whole = true;
  for (const double value : column.values) {
    if (std::isnan(value)) continue;
    ++counts[value];
    is_whole = is_whole && value == std::floor(value);
  }
  const auto once =
      std::ranges::count_if(counts, [](const auto& item) { return item.second == 1; });
  return once > (is_whole ? knob("ONCE", 0.3) : 0.01) * column.values.size();
}

}  // namespace

Dataset as_inputs_of(const Model& model, const Dataset& data) {
  const Schema& schema = model.schema();
  const BoundRows bound(data, schema);
  const Rows rows = bound.rows();
  const std::size_t width = schema.inputs.size();
  Dataset table{.source = data.source,
                .target = schema.target,
                .classes = model.classes(),
                .labels = std::vector<std::int32_t>(rows.count),
                .missing_markers = schema.missing_markers,
                .label_type = schema.label_type};
  for (std::size_t c = 0; c < width; ++c) {
    const Schema::Input& input = schema.inputs[c];
    Column& column = table.columns.emplace_back(Column{
        .name = input.name, .type = input.type, .is_date = input.is_date, .form = input.form});
    column.is_free_text = team_of(model).encoder.columns.all()[c].type == MOOT_TEXT_COLUMN;
    std::unordered_map<std::string_view, double> codes;
    for (std::size_t i = c; i < rows.count * width; i += width) {
      const char* text =
          input.type == ColumnType::text && rows.texts != nullptr ? rows.texts[i] : nullptr;
      if (text != nullptr && codes.emplace(text, column.levels.size()).second)
        column.levels.emplace_back(text);
      column.values.push_back(text != nullptr ? codes[text] : rows.values[i]);
    }
  }
  return table;
}

void add_made_rows(Dataset& table, const Model& model, std::size_t count, std::uint64_t seed) {
  // The search is exact, so its time grows with the square of these rows.
  constexpr std::size_t most_parents = 30'000;
  const std::size_t neighbours = knob("NB", 5);
  const double from_near = knob("NEAR", 0.35);
  const double blend = knob("BLEND", 0.5);
  Random random(seed);
  RowNumbers parents = first_rows(table.rows());
  random.shuffle(parents);
  parents.resize(std::min(parents.size(), most_parents));
  const std::size_t k = std::min(neighbours, parents.size() - 1);
  const std::vector<std::uint32_t> nearest = nearest_rows(table, model, parents, k);

  // A derived column moves with the one that it is read from.
  std::unordered_map<std::string, std::size_t> draws;
  for (Column& column : table.columns) {
    const std::size_t draw = draws.emplace(origin_of(column), draws.size()).first->second;
    const bool blends = is_continuous(column);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t parent = i % parents.size();
      Random of_row(seed, i);
      const std::size_t near = k > 0 ? nearest[parent * k + of_row.below(k)] : parent;
      const bool is_blended = of_row.uniform() < blend;
      const double way = of_row.uniform() * 1.0 - 0.25;
      Random of_cell(seed, i, draw);
      const double own = column.values[parents[parent]];
      const double other = column.values[parents[near]];
      double cell = of_cell.uniform() < from_near ? other : own;
      if (blends && is_blended && !std::isnan(own + other)) cell = std::lerp(own, other, way);
      column.values.push_back(cell);
    }
  }
  table.labels.resize(table.rows() + count);
}

}  // namespace moot
