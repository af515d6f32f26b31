// What a model holds.
#include <fmt/format.h>

#include <cmath>

#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "data/dates.hpp"
#include "data/profile.hpp"
#include "moot/host/inspect.hpp"
#include "study/inspection/column_features.hpp"
#include "study/inspection/describe_fit.hpp"
#include "study/reports/table.hpp"
#include "study/reports/text_table.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

Json profile_json(const Schema::Input& input) {
  static constexpr const char* notations[] = {
      "plain", "percentage", "duration", "first_of_pair", "second_of_pair", "local_time",
      "rank",  "kilograms",  "metres",   "litres",        "bytes"};
  static_assert(std::size(notations) == 1 + static_cast<std::size_t>(Notation::bytes));
  const ColumnProfile& profile = *input.profile;
  Json json = {{"notation", notations[static_cast<std::size_t>(input.form.notation)]},
               {"missing", profile.training().gap_share()}};
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    if (profile.has_numbers()) json["quantiles"].push_back(profile.quantile(share));
  }
  if (profile.levels() != nullptr) json["categories"] = profile.levels()->names().size();
  if (!input.form.order.empty()) json["order"] = input.form.order;
  return json;
}

std::vector<std::string> features_of(const Model& model) {
  const Model* fitted = fitted_part_of(model);
  return features_by_input(team_of(fitted != nullptr ? *fitted : model).encoder);
}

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
  const std::vector<std::string> features = features_of(model);
  for (const Schema::Input& input : model.schema().inputs) {
    Json column = {{"name", input.name},
                   {"type", input.type == ColumnType::text ? "text" : "number"},
                   {"becomes", features[json["columns"].size()]}};
    if (input.is_date) column["is_date"] = true;
    if (input.form.date_order != DateOrder::unknown && input.is_date)
      column["date_order"] = name_of(input.form.date_order);
    if (input.profile) column["profile"] = profile_json(input);
    json["columns"].push_back(std::move(column));
  }
  for (const Figure& figure : model.figures()) {
    json["figures"].push_back(
        {{"name", figure.name}, {"value", figure.value}, {"deviation", figure.deviation}});
  }
  add_fit_record(model, json);
  return json;
}

/// Describes the columns that become more than a number.
std::string features_text(const Model& model) {
  const std::vector<std::string> features = features_of(model);
  if (std::ranges::count(features, "number") == std::ssize(features)) return "";
  TextTable table({"column", "becomes"}, "ll");
  for (std::size_t c = 0; c < features.size(); ++c) {
    if (features[c] != "number") table.add({model.schema().inputs[c].name, features[c]});
  }
  return '\n' + table.text();
}

std::string model_text(const Model& model) {
  std::vector<std::string> columns;
  for (const Schema::Input& input : model.schema().inputs) columns.push_back(input.name);
  TextTable facts({"system", model.system().name()}, "ll");
  facts.add({"members", std::to_string(model.members())});
  facts.add({"target", model.schema().target});
  facts.add({"classes", listed(model.classes(), 30)});
  facts.add({"columns", listed(columns, 30)});
  if (!columns.empty() && !model.schema().inputs[0].profile)
    facts.add({"profile", "none, since it was fitted before release 1.2 or on no rows"});
  if (model.steps() > 0) {
    facts.add(
        {"stream", fmt::format("{} after the warm-up, {} waiting for a label",
                               reports::counted(model.steps(), "row"), model.open_tickets())});
  }
  std::string text = facts.text() + features_text(model) + fit_table(model) + decision_text(model);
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
