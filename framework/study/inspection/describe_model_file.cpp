// What a model file holds, even if a plugin that it needs is absent.
#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "moot/host/inspect.hpp"
#include "study/reports/text_table.hpp"
#include "system/model/model_outline.hpp"
#include "system/model/model_parts.hpp"

namespace moot {

Overview describe_model_file(const std::string& path, const Registry& registry) {
  const ModelOutline outline = outline_of(read_file(path), registry, path);
  if (std::ranges::all_of(outline.components, &ModelOutline::Needed::is_loaded))
    return describe(Model::load(path, registry));

  const Json config = parse_json(outline.json, path);
  const std::string name = JsonPlace{config, path, ""}.at("name").text();
  Json json = {{"system", name}, {"format", outline.format}};
  TextTable facts({"system", name}, "ll");
  if (!outline.classes.empty()) {
    json["target"] = outline.schema.target;
    json["classes"] = outline.classes;
    std::vector<std::string> columns;
    for (const Schema::Input& input : outline.schema.inputs) {
      columns.push_back(input.name);
      json["columns"].push_back(
          {{"name", input.name}, {"type", input.type == ColumnType::text ? "text" : "number"}});
    }
    facts.add({"target", outline.schema.target});
    facts.add({"classes", listed(outline.classes, 30)});
    facts.add({"columns", listed(columns, 30)});
  }
  json["config"] = config;
  TextTable absent({"it needs the", "called", "from the plugin"}, "lll");
  for (const auto& [kind, component, plugin, is_loaded] : outline.components) {
    if (is_loaded) continue;
    json["absent"].push_back({{"kind", kind}, {"name", component}, {"plugin", plugin}});
    absent.add(
        {kind, component, plugin.empty() ? "none; the program that saved it had it" : plugin});
  }
  return {dump_json(json, 2) + '\n',
          fmt::format(
              "{}\n{}\nWhat it has learnt can be shown and used only with these, in a version no "
              "older. {} names their directory.\n\n{}\n",
              facts.text(), absent.text(), option("plugin-path"), dump_json(config, 2))};
}

}  // namespace moot
