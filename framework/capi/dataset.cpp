// Training data, from memory or from a file.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "capi/boundary.hpp"
#include "data/column_choices.hpp"
#include "data/labels.hpp"
#include "data/text/test_set.hpp"

namespace moot::capi {
namespace {

void copy_columns(const moot_table& table, Dataset& data) {
  std::set<std::string> names{data.target};
  for (const moot_column& given : std::span(table.columns, table.column_count)) {
    if (!names.insert(given.name).second) {
      fail("{}: two columns are named '{}'", data.source, given.name);
    }
    data.columns.push_back({given.name, given.is_text ? ColumnType::text : ColumnType::number,
                            std::vector<double>(table.rows), strings_of(given.levels)});
  }
  // In runs of rows, so that a row-major source is read from memory once.
  constexpr std::size_t run = 512;
  for (std::size_t first = 0; first < table.rows; first += run) {
    for (std::size_t c = 0; c < table.column_count; ++c) {
      const moot_column& given = table.columns[c];
      for (std::size_t r = first; r < std::min(table.rows, first + run); ++r) {
        const double cell = data.columns[c].values[r] = given.values[r * given.stride];
        if (given.is_text && (cell < 0 || cell >= given.levels.count)) {
          fail("{}: row {} of column '{}' is none of its levels", data.source, r + 1, given.name);
        }
      }
    }
  }
}

void copy_labels(const moot_table& table, Dataset& data) {
  const std::vector<std::string> given = strings_of(table.classes);
  if (std::ranges::count(given, "") > 0) fail("{}: a label cannot be empty", data.source);
  data.classes = sorted_classes(given);
  refuse_too_many_classes(data);
  std::vector<std::int32_t> class_of;
  for (const std::string& label : given) {
    const std::int32_t k = find_class(data.classes, label);
    if (const auto twin = std::ranges::find(class_of, k); twin != class_of.end()) {
      fail("{}: the labels '{}' and '{}' are spellings of one class", data.source,
           given[twin - class_of.begin()], label);
    }
    class_of.push_back(k);
  }
  for (std::size_t r = 0; r < table.rows; ++r) {
    const auto label = static_cast<std::size_t>(table.labels[r]);
    if (label >= class_of.size()) fail("{}: row {} has no class", data.source, r + 1);
    data.labels.push_back(class_of[label]);
  }
}

Dataset dataset_of(const moot_table& table) {
  if (table.size < sizeof table) fail("moot_table.size must be sizeof(moot_table)");
  Dataset data{.source = table.source, .target = table.target};
  data.target_position = table.column_count;
  copy_columns(table, data);
  copy_labels(table, data);
  if (table.groups != nullptr) data.groups.assign(table.groups, table.groups + table.rows);
  std::vector<std::string> kept;
  for (const moot_column& column : std::span(table.columns, table.column_count)) {
    if (column.keep != 0) kept.emplace_back(column.name);
  }
  choose_columns(data, kept);
  return data;
}

}  // namespace
}  // namespace moot::capi

moot_failure* moot_dataset_create(const moot_table* table, moot_dataset** out) {
  return moot::capi::attempt([&] { *out = new moot_dataset{moot::capi::dataset_of(*table)}; });
}

moot_failure* moot_dataset_read(const char* path, const char* source, const char* target,
                                moot_texts ignore, const char* group, const moot_dataset* training,
                                moot_dataset** out) {
  return moot::capi::attempt([&] {
    const moot::ReadOptions options{target, moot::capi::strings_of(ignore), group};
    moot::Dataset data = training != nullptr ? moot::read_test_set(path, options, training->data)
                                             : moot::read_dataset(path, options);
    data.source = source;
    *out = new moot_dataset{std::move(data)};
  });
}

void moot_dataset_free(moot_dataset* data) { delete data; }
