// Data that a program has put together in memory gets the treatment of data from a file.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "data/column_choices.hpp"
#include "data/labels.hpp"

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
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const auto label = static_cast<std::size_t>(data.labels[r]);
    if (label >= class_of.size()) fail("{}: row {} has no class", data.source, r + 1);
    data.labels[r] = class_of[label];
  }
}

}  // namespace

void settle(Dataset& data, const std::vector<std::string>& keep) {
  check_columns(data);
  sort_classes(data);
  choose_columns(data, keep);
}

}  // namespace moot
