#include "system/distilling/made_rows.hpp"

#include <unordered_map>

#include "core/base/current_call.hpp"
#include "core/base/parallel.hpp"
#include "data/derived_columns.hpp"
#include "system/model/model_parts.hpp"
#include "system/neighbours/index.hpp"

namespace moot {
namespace {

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
  return once > (is_whole ? 0.3 : 0.01) * column.values.size();
}

}  // namespace

Dataset table_of(const Model& model, const Rows& rows, const std::string& source) {
  const Schema& schema = model.schema();
  const TypedColumns& typed = team_of(model).encoder.columns;
  // Encoding turns the numbers that mark a gap into NaN, and bounds the infinite ones.
  Frame frame;
  FrameBuffers memory;
  std::size_t unseen = 0;
  typed.encode(rows, schema, frame, memory.codes, memory.sparse, unseen);
  const std::size_t width = schema.inputs.size();
  Dataset table{.source = source,
                .target = schema.target,
                .classes = model.classes(),
                .labels = std::vector<std::int32_t>(rows.count),
                .missing_markers = schema.missing_markers,
                .label_type = schema.label_type};
  for (std::size_t c = 0; c < width; ++c) {
    const Schema::Input& input = schema.inputs[c];
    Column& column = table.columns.emplace_back(Column{
        .name = input.name, .type = input.type, .is_date = input.is_date, .form = input.form});
    column.is_free_text = typed.all()[c].type == MOOT_TEXT_COLUMN;
    std::unordered_map<std::string_view, double> codes;
    for (std::size_t i = c; i < rows.count * width; i += width) {
      const char* text =
          input.type == ColumnType::text && rows.texts != nullptr ? rows.texts[i] : nullptr;
      if (text != nullptr && codes.emplace(text, column.levels.size()).second)
        column.levels.emplace_back(text);
      column.values.push_back(text != nullptr                  ? codes[text]
                              : input.type == ColumnType::text ? std::nan("")
                                                               : frame.values[i]);
    }
  }
  return table;
}

void add_made_rows(Dataset& table, const Model& model, std::size_t count, std::uint64_t seed) {
  // The search is exact, so its time grows with the square of these rows.
  constexpr std::size_t most_parents = 30'000;
  constexpr std::size_t neighbours = 5;
  constexpr double swapped_share = 0.35;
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
      // Half of the rows have their continuous numbers on the line through the two rows.
      const bool is_blended = of_row.uniform() < 0.5;
      const double way = of_row.uniform() - 0.25;
      const double own = column.values[parents[parent]];
      const double other = column.values[parents[near]];
      const double blend = std::lerp(own, other, way);
      const double cell = blends && is_blended && std::isfinite(blend)      ? blend
                          : Random(seed, i, draw).uniform() < swapped_share ? other
                                                                            : own;
      column.values.push_back(cell);
    }
  }
  table.labels.resize(table.rows() + count);
}

}  // namespace moot
