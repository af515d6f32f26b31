// What a model holds.
#include <fmt/core.h>

#include <cmath>

#include "base/json.hpp"
#include "base/text.hpp"
#include "moot/host/inspect.hpp"
#include "reports/text_table.hpp"

namespace moot {
namespace {

Json model_json(const Model& model) {
  Json json = {{"system", model.system().name()},
               {"target", model.schema().target},
               {"classes", model.classes()},
               {"members", model.members()},
               {"steps", model.steps()},
               {"open_tickets", model.open_tickets()},
               {"columns", Json::array()},
               {"figures", Json::array()},
               {"config", Json::parse(model.system().json())}};
  for (const Schema::Input& input : model.schema().inputs) {
    json["columns"].push_back(
        {{"name", input.name}, {"type", input.type == ColumnType::text ? "text" : "number"}});
  }
  for (const Figure& figure : model.figures()) {
    json["figures"].push_back(
        {{"name", figure.name}, {"value", figure.value}, {"deviation", figure.deviation}});
  }
  return json;
}

std::string model_text(const Model& model) {
  std::vector<std::string> columns;
  for (const Schema::Input& input : model.schema().inputs) columns.push_back(input.name);
  TextTable facts({"system", model.system().name()}, "ll");
  facts.add({"members", std::to_string(model.members())});
  facts.add({"target", model.schema().target});
  facts.add({"classes", listed(model.classes(), 30)});
  facts.add({"columns", listed(columns, 30)});
  if (model.steps() > 0) {
    facts.add({"stream", fmt::format("{} rows after the warm-up, {} waiting for a label",
                                     model.steps(), model.open_tickets())});
  }
  std::string text = facts.text();
  if (const std::vector<Figure> figures = model.figures(); !figures.empty()) {
    TextTable table({"aggregator", "value", "deviation"}, "lrr");
    for (const Figure& figure : figures) {
      table.add({figure.name, fmt::format("{:.4g}", figure.value),
                 std::isnan(figure.deviation) ? "" : fmt::format("{:.4g}", figure.deviation)});
    }
    text += '\n' + table.text();
  }
  return text + '\n' + dump_json(Json::parse(model.system().json()), 2) + '\n';
}

}  // namespace

Overview describe(const Model& model) {
  return {dump_json(model_json(model), 2) + '\n', model_text(model)};
}

}  // namespace moot
