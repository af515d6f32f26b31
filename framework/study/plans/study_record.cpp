#include "study/plans/study_record.hpp"

#include "core/config/spec.hpp"

namespace moot {
namespace {

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path) {
  return std::filesystem::proximate(path.empty() ? "." : path, folder.empty() ? "." : folder);
}

bool reads_files(const SystemSpec& system) {
  bool has_data = false;
  each_entry(system, [&](const TeamEntry& entry) { has_data = has_data || !entry.data.empty(); });
  return has_data || !system.files.empty() || !system.decision.loss_file.empty() ||
         std::ranges::any_of(system.candidates,
                             [](const System& one) { return reads_files(one.spec()); });
}

/// A description that names files stays as it was given, since those names lead from its own place.
/// So does one that tunes a component's type, since the first type's defaults suit no other.
Json recorded_systems(const StudyFile& file, const LoadedPart& part) {
  const SweptSystems& swept = part.systems();
  Json systems = Json::array();
  for (std::size_t s = 0; s < swept.systems.size(); ++s) {
    Json& item = systems.emplace_back(Json{{"name", swept.names[s]}});
    const SystemSpec& spec = swept.systems[s].spec();
    if (!reads_files(spec) && spec.tune.find(".type\"") == std::string::npos) {
      item["system"] = Json::parse(swept.systems[s].json());
      continue;
    }
    SystemSource given = part.plan().systems[swept.sources[s]];
    std::ranges::copy(swept.settings[s], std::back_inserter(given.settings));
    item["system"] = given.json.empty() ? Json(given.source) : Json::parse(given.json);
    item["set"] = given.settings;
    item["folder"] = path_from(file.output, given.folder);
  }
  return systems;
}

Json recorded_part(const StudyFile& file, const LoadedPart& loaded) {
  const StudyPart& part = loaded.plan();
  Json json = {{"command", part.command}, {"systems", recorded_systems(file, loaded)}};
  const std::string data_start = file.data_dir / "";
  for (const Flag& flag : study_keys(part.command)) {
    const Arguments& from = part.outputs.has(flag.name) ? part.outputs : part.arguments;
    if (!from.has(flag.name) || flag.name == "set" || flag.name == "sweep") continue;
    std::vector<std::string> values = from.list(flag.name);
    for (std::string& value : values) {
      const bool is_data = flag.name == "data" || flag.name == "test";
      if (is_data && value.starts_with(data_start)) value.erase(0, data_start.size());
      if (names_input_file(flag.name, value)) value = path_from(file.output, value);
    }
    json[flag.name] = flag.value.empty()               ? Json(true)
                      : flag.takes == Flag::Takes::one ? Json(values.at(0))
                                                       : Json(values);
  }
  if (json.contains("control")) json["control"] = loaded.control();
  if (part.finds_importances) json["importances"] = true;
  json["record"] = loaded.record();
  return json;
}

}  // namespace

Json study_record(const StudyFile& file, const std::deque<LoadedPart>& parts) {
  Json record = {{"output", "again"}, {"data-dir", path_from(file.output, file.data_dir)}};
  for (const LoadedPart& part : parts) {
    const std::string& name = part.plan().name;
    (name.empty() ? record : record["parts"].emplace_back(Json{{"name", name}}))
        .update(recorded_part(file, part));
  }
  return record;
}

}  // namespace moot
