// Data that a program has put together in memory gets the treatment of data from a file.
#include <algorithm>
#include <set>
#include <utility>

#include "core/base/fail.hpp"
#include "data/column_choices.hpp"
#include "data/column_typing.hpp"
#include "data/derived_columns.hpp"
#include "data/input_reader.hpp"
#include "data/labels.hpp"
#include "data/leaks.hpp"
#include "data/schema.hpp"
#include "data/sparse_text.hpp"
#include "data/text_columns.hpp"
#include "moot/host/binding.hpp"

namespace moot {
namespace {

void check_columns(const Dataset& data) {
  std::set<std::string_view> names{data.target};
  for (const Column& column : data.columns) {
    if (!names.insert(column.name).second) {
      fail("{}: two columns are named '{}'", data.source, column.name);
    }
    if (column.used && column.values.size() != data.rows()) {
      fail<WrongCall>("{}: column '{}' has {} cells, for {} labels", data.source, column.name,
                      column.values.size(), data.rows());
    }
    for (std::size_t r = 0; column.type == ColumnType::text && r < column.values.size(); ++r) {
      if (column.values[r] < 0 || column.values[r] >= column.levels.size()) {
        fail("{}: row {} of column '{}' is none of its levels", data.source, r + 1, column.name);
      }
    }
  }
}

void sort_classes(Dataset& data) {
  const std::vector<std::string> given = data.classes;
  if (std::ranges::count(given, "") > 0) fail("{}: a label cannot be empty", data.source);
  data.classes = sorted_classes(given, data.label_type);
  refuse_too_many_classes(data);
  std::vector<std::int32_t> class_of;
  for (const std::string& label : given) {
    const std::int32_t k = find_class(data.classes, label);
    const auto twin = std::ranges::find(class_of, k);
    if (twin != class_of.end() &&
        (plain_number(label) || label == given[twin - class_of.begin()])) {
      fail("{}: the labels '{}' and '{}' are spellings of one class", data.source,
           given[twin - class_of.begin()], label);
    }
    class_of.push_back(k);
  }
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const auto label = static_cast<std::size_t>(data.labels[r]);
    if (label >= class_of.size()) fail("{}: row {} has no class", data.source, r + 1);
    data.labels[r] = class_of[label];
  }
}

}  // namespace

void settle_test_set(Dataset& test, const Dataset& training) {
  check_columns(test);
  sort_classes(test);
  const std::vector<Column> given = std::exchange(test.columns, {});
  for (const Column& trained : training.columns) {
    const auto column = std::ranges::find(given, origin_of(trained), &Column::name);
    if (column == given.end()) continue;
    const bool are_texts = trained.type == ColumnType::text && column->type == ColumnType::text;
    Schema::Input input = profiled_input_of(trained);
    input.needs_spellings = true;
    if (trained.used || !is_derived(trained))
      test.columns.push_back(!trained.used || are_texts ? *column
                                                        : read_as_input(*column, input, {}));
  }
}

void settle(Dataset& data, const std::vector<std::string>& keep) {
  check_columns(data);
  sort_classes(data);
  warn_of_respellings(data.source, data.target, data.classes, "classes");
  std::vector<Column> derived;
  for (Column& column : data.columns) {
    if (!std::exchange(column.is_untyped, false) || column.type != ColumnType::text ||
        is_sparse_name(column.name))
      continue;
    if (auto made = type_column(column, {data.source, {.date_order = column.form.date_order}}))
      derived.push_back(std::move(*made));
  }
  add_derived(data, std::move(derived));
  choose_columns(data, keep);
  warn_of_leaks(data, keep);
}

}  // namespace moot
