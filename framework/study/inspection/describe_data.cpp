// How a data file was read.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "data/dates.hpp"
#include "data/derived_columns.hpp"
#include "data/sparse_text.hpp"
#include "moot/host/inspect.hpp"
#include "study/inspection/column_features.hpp"
#include "study/reports/text_table.hpp"

namespace moot {
namespace {

std::vector<std::size_t> class_sizes(const Dataset& data) {
  std::vector<std::size_t> sizes(data.classes.size());
  for (const std::int32_t label : data.labels) ++sizes[label];
  return sizes;
}

/// Shows at a glance whether the numbers were read as they were meant.
std::pair<double, double> value_range(const Column& column) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const double value : column.values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return {low, high};
}

Json column_json(const Column& column, std::size_t position) {
  const bool text = column.type == ColumnType::text;
  Json json = {{"number", position},
               {"name", column.name},
               {"type", !column.used ? "unused"
                        : text       ? (is_sparse_name(column.name) ? "sparse" : "text")
                                     : "number"},
               {"missing", column.missing},
               {"reason", column.reason}};
  if (column.used && column.is_date) json["is_date"] = true;
  if (column.used && json["type"] == "text" && column.is_free_text) json["is_free_text"] = true;
  if (column.used && text && !column.is_free_text) json["categories"] = column.levels;
  if (column.used && !text && column.missing < column.values.size()) {
    const auto [low, high] = value_range(column);
    json["range"] = {low, high};
  }
  return json;
}

Json data_json(const Dataset& data, const std::map<std::string, std::string>& features) {
  std::vector<Json> columns(data.columns.size());
  parallel_for(columns.size(), [&](std::size_t i) {
    const auto origin =
        !is_derived(data.columns[i])
            ? data.columns.begin() + i
            : std::ranges::find(data.columns, origin_of(data.columns[i]), &Column::name);
    const std::size_t place = origin - data.columns.begin();
    columns[i] = column_json(data.columns[i], place < data.target_position ? place + 1 : place + 2);
    if (const auto made = features.find(data.columns[i].name); made != features.end())
      columns[i]["becomes"] = made->second;
  });
  std::size_t missing = 0;
  for (const Column& column : data.columns) missing += column.missing;
  return {{"format", data.format},
          {"rows", data.rows()},
          {"unlabelled", data.unlabelled},
          {"features", data.columns.size()},
          {"missing", missing},
          {"target", data.target},
          {"classes", data.classes},
          {"class_sizes", class_sizes(data)},
          {"columns", std::move(columns)}};
}

std::string values_text(const Json& column) {
  if (column.contains("range") && column.contains("is_date")) {
    const bool spans_days =
        column["range"][1].get<double>() - column["range"][0].get<double>() >= 86400;
    const auto shown_date = [&](double seconds) {
      const std::string text = spell_date(seconds);
      if (spans_days || !text.starts_with("1970-01-01")) return text.substr(0, 10);
      return text.size() > 10 ? text.substr(11, 5) : "00:00";
    };
    return shown_date(column["range"][0]) + " to " + shown_date(column["range"][1]);
  }
  if (column.contains("range")) {
    return fmt::format("{:.7g} to {:.7g}", column["range"][0].get<double>(),
                       column["range"][1].get<double>());
  }
  if (!column.contains("categories")) return "";
  const auto categories = column["categories"].get<std::vector<std::string>>();
  const std::string all = listed(categories);
  return all.size() <= 30 ? all : fmt::format("{} categories", categories.size());
}

std::string columns_text(const Json& columns) {
  // Of thousands of columns, those with nothing to remark on would bury the rest.
  constexpr std::size_t always_shown = 100;
  TextTable table({"#", "column", "read as", "missing", "values", "becomes", "why"}, "rllrlll");
  std::size_t hidden = 0;
  for (const Json& column : columns) {
    if (column["number"] > always_shown && column["type"] == "number" && column["missing"] == 0) {
      ++hidden;
      continue;
    }
    table.add({column["number"].dump(), column["name"],
               column.contains("is_date")        ? "date"
               : column.contains("is_free_text") ? "free text"
                                                 : column["type"],
               column["missing"].dump(), values_text(column), column.value("becomes", ""),
               column["reason"]});
  }
  if (hidden == 0) return table.text();
  return table.text() +
         fmt::format("and {} more columns of numbers with none missing; {} lists all\n", hidden,
                     option("json"));
}

std::string data_text(const Dataset& data, const Json& json) {
  std::vector<std::string> classes = data.classes;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    classes[k] += fmt::format(" ({})", json["class_sizes"][k].get<std::size_t>());
  }
  const auto unused = std::ranges::count(data.columns, false, &Column::used);
  const auto also = [](std::size_t count, const char* what) {
    return count == 0 ? "" : fmt::format(", {} {}", count, what);
  };
  TextTable facts({"format", data.format}, "ll");
  facts.add({"rows", std::to_string(data.rows()) + also(data.unlabelled, "more with no label")});
  facts.add({"features", std::to_string(data.columns.size()) + also(unused, "of them unused")});
  facts.add({"missing", json["missing"].dump() + " cells"});
  facts.add({"target", fmt::format("{} (column {})", data.target, data.target_position + 1)});
  facts.add({"classes", listed(classes, 30)});
  return facts.text() + '\n' + columns_text(json["columns"]);
}

}  // namespace

Overview describe(const Dataset& data, const Registry* registry) {
  const Json json = data_json(data, registry != nullptr ? default_features(data, *registry)
                                                        : std::map<std::string, std::string>());
  return {dump_json(json, 2) + '\n', data_text(data, json)};
}

}  // namespace moot
