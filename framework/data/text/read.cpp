#include "data/text/read.hpp"

#include <algorithm>

#include "core/base/fail.hpp"
#include "core/base/limits.hpp"
#include "data/labels.hpp"
#include "data/sampling.hpp"
#include "data/text/collect.hpp"

namespace moot {
namespace {

Dataset read_table(TableReader& table) {
  if (table.fields().size() < 2) {
    fail(
        "{}: found one column, but a target and a feature need two; if there are more, name what "
        "separates them with {}",
        table.records().source(), option("separator"));
  }
  Dataset data = collect(table, all_rows);
  if (data.rows() == 0 && data.unlabelled == 0) fail("{}: there are no rows", data.source);
  if (data.classes.size() < 2) {
    fail(
        "{}: the target {} has {}, but at least two classes are needed; {} names another "
        "column",
        data.source, shown(data.target),
        data.classes.empty() ? "no labels" : "only the class " + shown(data.classes[0]),
        option("target"));
  }
  if (data.rows() > 10 * data.classes.size() &&
      std::ranges::count(data.labels, data.labels.back()) == 1) {
    warn(fmt::format(
        "{}: only the last row has the class {}; is it a total, or is the file cut short?",
        data.source, shown(data.classes[data.labels.back()])));
  }
  const ReadOptions& options = table.options();
  weigh_classes(data, options.class_weight);
  data.finds_groups = options.group.empty() || table.group().has_value();
  if (!options.time.empty()) order_by_time(data, table.fields()[table.find(options.time)].name);
  for (const std::string& name : columns_read_anyway(options)) {
    const Field& field = table.fields()[table.find(name)];
    for (Column& column : data.columns) {
      const bool is_its_own = column.name == field.name ||
                              (is_derived(column) && column.name.starts_with(field.name + ':'));
      if (field.ignored && is_its_own) column.used = false;
    }
  }
  return data;
}

/// The column is read as one of groups, which then become the splits.
Dataset read_with_fold_column(const std::string& path, ReadOptions options) {
  if (!options.group.empty())
    fail<WrongCall>("{} and {} exclude each other", option("fold-column"), option("group"));
  options.group = std::exchange(options.fold_column, {});
  TableReader table(path, options, nullptr, true);
  Dataset data = read_table(table);
  Column& column =
      *std::ranges::find(data.columns, table.fields()[*table.group()].name, &Column::name);
  const std::vector<std::string> names = sorted_classes(column.levels, LabelType::unknown);
  if (names.size() < 2 || names.size() > limits::classes) {
    fail("{}: column {} names {} folds, but there must be from 2 to {}", path, shown(column.name),
         names.size(), limits::classes);
  }
  std::vector<std::uint32_t> folds;
  for (const std::int32_t level : std::exchange(data.groups, {}))
    folds.push_back(find_class(names, column.levels[level]));
  for (std::uint32_t fold = 0; fold < names.size(); ++fold)
    data.splits.push_back({names[fold], rows_outside(folds, fold), rows_in(folds, fold)});
  column.reason = "it names the rows' folds";
  return data;
}

}  // namespace

Dataset read_dataset(const std::string& path, const ReadOptions& options) {
  if (!options.fold_column.empty()) return read_with_fold_column(path, options);
  TableReader table(path, options, nullptr, true);
  return read_table(table);
}

Dataset read_dataset_preferring(const std::string& path, const std::string& target) {
  TableReader table(path, {}, nullptr, true);
  if (const auto column = table.find_name(target)) table.set_target(*column);
  return read_table(table);
}

}  // namespace moot
