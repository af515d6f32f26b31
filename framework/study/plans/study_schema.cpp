// The JSON Schema of systems and of study files, whose keys come from the flags.
#include "core/config/schema.hpp"
#include "study/plans/study_file.hpp"

namespace moot {
namespace {

Json flag_schema(const Flag& flag) {
  Json schema = {{"description", flag.help}, {"type", {"null", "boolean"}}};
  if (flag.value.empty()) return schema;
  schema["type"] = {"null", "string", "number"};
  if (flag.name == "header" || flag.name == "predictions") schema["type"].push_back("boolean");
  if (flag.value.find('=') != std::string::npos) schema["type"].push_back("object");
  if (flag.takes != Flag::Takes::one) schema["type"].push_back("array");
  return schema;
}

Json study_schema() {
  Json part = Json::parse(R"({
    "type": "object", "additionalProperties": false, "properties": {
      "name": {"type": "string"},
      "command": {"enum": []},
      "systems": {"type": ["array", "object"], "minItems": 1, "items": {"anyOf": [
        {"type": "string"}, {"$ref": "#"},
        {"type": "object", "additionalProperties": false, "required": ["system"], "properties": {
          "system": {"anyOf": [{"type": "string"}, {"type": "object"}]},
          "name": {"type": "string"},
          "set": {"description": "settings for this system alone", "type": ["object", "array", "string"]},
          "folder": {"description": "where its file names start", "type": "string"}}}]}},
      "importances": {"description": "find how much each column matters", "type": "boolean"},
      "record": {"description": "the versions and hashes of an earlier run", "type": "object"}}})");
  for (const char* command : study_commands) {
    part["properties"]["command"]["enum"].push_back(command);
    for (Flag flag : study_keys(command)) {
      part["properties"][flag.name] = flag_schema(flag);
      std::ranges::replace(flag.name, '-', '_');
      part["properties"][flag.name] = flag_schema(flag);
    }
  }
  Json study = part;
  part["required"] = {"name"};
  study["properties"]["output"] = {{"description", "the folder to write"}, {"type", "string"}};
  for (const char* key : {"data-dir", "data_dir"})
    study["properties"][key] = {{"description", "where the names of the data start"},
                                {"type", "string"}};
  study["properties"]["parts"] = {{"type", "array"}, {"minItems", 1}, {"items", part}};
  study["properties"]["$schema"] = Json::object();
  return study;
}

}  // namespace

/// A file with `systems` or `parts` is a study, and any other a system. The keys of a system stay
/// at the top, where editors and programs look for them.
std::string json_schema(const Registry& registry) {
  Json schema = system_schema(registry);
  Json system = {{"required", schema["required"]}};
  for (const auto& item : schema["properties"].items())
    system["propertyNames"]["enum"].push_back(item.key());
  // Both have a metric, and only that of a study can be the cost.
  system["properties"]["metric"] = schema["properties"]["metric"];
  schema["properties"]["metric"]["anyOf"][1]["enum"].push_back("cost");
  schema.erase("required");
  schema.erase("additionalProperties");
  schema["title"] = "Moot system or study";
  schema["if"] = Json::parse(R"({"anyOf": [{"required": ["systems"]}, {"required": ["parts"]}]})");
  schema["then"] = study_schema();
  schema["else"] = system;
  return dump_json(schema, 2) + '\n';
}

}  // namespace moot
