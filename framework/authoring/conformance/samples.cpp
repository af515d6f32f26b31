#include "authoring/conformance/samples.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "data/sampling.hpp"
#include "moot/abi/data.h"

namespace moot::conformance {
namespace {

/// Some categories are so rare that only the training rows or only the queries have them.
void add_typed_columns(Dataset& data) {
  constexpr double first_date = 1.6e9;
  constexpr double seconds_per_day = 86'400;
  Column categories{"c1", ColumnType::text};
  Column dates{.name = "d1", .is_date = true};
  for (std::size_t r = 0; r < data.rows(); ++r) {
    Random random(r, 1);
    categories.levels.push_back(fmt::format("level {}", r));
    categories.values.push_back(r % 13 == 5 ? r : data.labels[r] + random.below(3));
    dates.values.push_back(first_date + std::round(1000 * random.uniform() * seconds_per_day));
  }
  data.columns.push_back(std::move(categories));
  data.columns.push_back(std::move(dates));
  data.target_position = data.columns.size();
  for (std::size_t r = 3; r < data.rows(); r += 7)
    data.columns[r % data.columns.size()].values[r] = std::nan("");
}

/// Each row has a few words and features of any class, and one that speaks for its own.
void add_text_and_sparse_columns(Dataset& data, std::uint32_t types, bool is_easy) {
  Column text{.name = "t1", .type = ColumnType::text, .is_free_text = true};
  Column sparse{.name = "s1:sparse", .type = ColumnType::text, .is_free_text = true};
  for (std::size_t r = 0; r < data.rows(); ++r) {
    Random random(r, 2);
    const std::size_t common = random.below(9);
    const std::size_t rare = random.below(200);
    const std::size_t own = data.labels[r] + (is_easy ? 0 : random.below(2));
    text.levels.push_back(fmt::format("w{} and w{} with \u00c9{} \u597d", common, rare, own));
    sparse.levels.push_back(fmt::format("{}:0.5 {}:-2 {}:1", common, 10 + rare, 100'000 + own));
    text.values.push_back(r % 11 == 4 ? std::nan("") : r);
  }
  sparse.values = text.values;
  if ((types >> MOOT_TEXT_COLUMN & 1) != 0) data.columns.push_back(std::move(text));
  if ((types >> MOOT_SPARSE_COLUMN & 1) != 0) data.columns.push_back(std::move(sparse));
  data.target_position = data.columns.size();
}

}  // namespace

CheckData made_up_sample(std::size_t classes, bool typed, std::uint32_t types, bool is_easy) {
  const double gap = is_easy ? 6 : 1.5;
  Dataset data{.source = "the sample"};
  for (const char* name : {"x1", "x2", "x3", "x4"}) data.columns.push_back({name});
  data.target_position = data.columns.size();
  for (std::size_t k = 0; k < classes; ++k) data.classes.emplace_back(1, 'a' + k);
  for (std::size_t r = 0; r < 160; ++r) {
    // Every twentieth row has the same features, whatever its label.
    const std::size_t original = r % 20 == 0 ? 0 : r;
    Random random(original);
    data.labels.push_back(static_cast<std::int32_t>(r % classes));
    for (std::size_t j = 0; j < data.columns.size(); ++j) {
      const double value = random.normal() + (j % classes == original % classes ? gap : 0);
      data.columns[j].values.push_back(j == 3 ? std::round(value) : value);
    }
  }
  if (typed) add_typed_columns(data);
  add_text_and_sparse_columns(data, types, is_easy);
  return sample_of(data);
}

CheckData sample_of(const Dataset& data) {
  if (data.rows() < 2) fail("{}: needs at least two labelled rows", data.source);
  RowNumbers rows = first_rows(data.rows());
  Random(0).shuffle(rows);
  rows.resize(std::min<std::size_t>(rows.size(), 400));
  const auto middle = rows.begin() + rows.size() / 2;
  return {subset(data, {rows.begin(), middle}), subset(data, {middle, rows.end()})};
}

Dataset subset(const Dataset& data, const RowNumbers& rows) {
  Dataset some = data;
  for (Column& column : some.columns) column.values = picked(column.values, rows);
  some.labels = picked(data.labels, rows);
  some.groups.clear();
  some.weights.clear();
  return some;
}

}  // namespace moot::conformance
