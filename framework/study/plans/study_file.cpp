#include "study/plans/study_file.hpp"

#include <fnmatch.h>

#include <set>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/config/system_keys.hpp"
#include "study/options/common_flags.hpp"
#include "study/options/study_flags.hpp"
#include "study/plans/written_files.hpp"

namespace moot {
namespace {

bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
}

/// A value as it would follow "key=" in a setting.
std::string setting_text(const Json& value) {
  const bool is_bare = value.is_string() && is_plain_name(value.get<std::string>()) &&
                       !Json::accept(value.get<std::string>());
  return is_bare ? value.get<std::string>() : dump_json(value);
}

std::string flag_text(const JsonPlace& place) {
  if (place.value.is_boolean()) return place.boolean() ? "yes" : "no";
  if (!place.value.is_string() && !place.value.is_number()) place.expected("a text or a number");
  // A whole number may be written as 3.0.
  if (place.value.is_number_float()) return fmt::format("{}", place.value.get<double>());
  return place.value.is_string() ? place.text() : dump_json(place.value);
}

/// A flag that takes several values has one, a list, or for KEY=VALUE an object.
std::vector<std::string> flag_values(const JsonPlace& place, const Flag& flag) {
  std::vector<std::string> values;
  if (place.value.is_object() && flag.value.find('=') != std::string::npos) {
    for (const auto& [key, value] : place.value.items()) {
      std::string& text = values.emplace_back(key + '=');
      if (flag.name != "sweep") {
        text += setting_text(value);
        continue;
      }
      if (!value.is_array() || value.empty()) place.at(key).expected("a list of values to try");
      for (const Json& one : value) text += (&one == &value[0] ? "" : ",") + setting_text(one);
    }
  } else if (place.value.is_array() && flag.takes != Flag::Takes::one) {
    for (std::size_t i = 0; i < place.value.size(); ++i) values.push_back(flag_text(place.at(i)));
    if (values.empty() && flag.name == "data") place.expected("at least one file");
  } else {
    values.push_back(flag_text(place));
  }
  return values;
}

/// A name whose last part has * or ? stands for the files that match it, in the order of their
/// names. The study's own outputs are not among them.
std::vector<std::string> files_named(const JsonPlace& place, const std::filesystem::path& pattern,
                                     const WrittenFiles& outputs) {
  std::error_code failure;
  if (pattern.filename().string().find_first_of("*?") == std::string::npos ||
      exists(pattern, failure))
    return {pattern};
  std::set<std::string> found;
  const std::filesystem::path folder = pattern.parent_path();
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, failure)) {
    const std::filesystem::path name = entry.path().filename();
    if (fnmatch(pattern.filename().c_str(), name.c_str(), FNM_PERIOD) == 0 &&
        !outputs.has(folder / name))
      found.insert(folder / name);
  }
  if (found.empty())
    place.refuse(fmt::format("no file matches {}; {} says where to look", pattern.string(),
                             option("data-dir")));
  return {found.begin(), found.end()};
}

/// As JsonPlace::allow_keys(), but it says where a key of a system belongs.
void allow_study_keys(const JsonPlace& place, const std::vector<std::string>& keys) {
  for (const auto& item : system_keys()["properties"].items()) {
    if (place.has(item.key()) && std::ranges::count(keys, item.key()) == 0)
      place.at(item.key()).refuse("is a key of a system; put it within 'set'");
  }
  place.allow_keys(keys);
}

SystemSource system_at(const JsonPlace& item, std::size_t number,
                       const std::filesystem::path& folder) {
  SystemSource given{.folder = folder};
  const bool is_wrapped = item.has("system") && !item.has("team");
  if (is_wrapped) {
    allow_study_keys(item, {"system", "name", "set", "folder"});
    if (item.has("name")) given.name = item.at("name").text();
    if (item.has("set")) given.settings = flag_values(item.at("set"), set_flag());
    if (item.has("folder")) given.folder = folder / item.at("folder").text();
  }
  const JsonPlace system = is_wrapped ? item.at("system") : item;
  if (system.value.is_string() && system.value != "-") {
    given.source = system.text();
    return given;
  }
  if (!system.value.is_object()) system.expected("a shipped name, a file name or a description");
  if (given.name.empty())
    given.name =
        system.has("name") ? system.at("name").text() : fmt::format("system {}", number + 1);
  Json description = system.value;
  if (!system.has("name")) description["name"] = given.name;
  given.source = fmt::format("{}: {}", system.source, system.path);
  given.json = dump_json(description);
  return given;
}

class PartReader {
 public:
  /// `own` is the part, or in a study without parts the whole again.
  PartReader(const JsonPlace& whole, const JsonPlace& own, const StudyFile& file)
      : whole_(whole),
        own_(own),
        file_(file),
        folder_(std::filesystem::path(file.source).parent_path()),
        written_(file.output) {}

  [[nodiscard]] StudyPart read() const {
    StudyPart part{.command = "compare"};
    if (const auto command = find("command")) {
      part.command = command->text();
      if (std::ranges::count(study_commands, part.command) == 0)
        command->expected(R"("compare", "assess" or "simulate")",
                          {std::begin(study_commands), std::end(study_commands)});
    }
    const std::optional<JsonPlace> systems = find("systems");
    if (!systems) own_.refuse("'systems' is missing");
    if (!systems->value.is_structured() || systems->value.empty() || systems->has("team"))
      systems->expected("a list of at least one system");
    for (const auto& item : systems->value.items()) {
      const std::size_t s = part.systems.size();
      const bool is_named = systems->value.is_object();
      part.systems.push_back(
          system_at(is_named ? systems->at(item.key()) : systems->at(s), s, folder_));
      if (is_named) part.systems.back().name = item.key();
    }
    // A part's settings add to those of the whole.
    if (&own_ != &whole_ && own_.has("set") && whole_.has("set"))
      take(whole_.at("set"), set_flag(), part);
    for (const Flag& flag : study_keys(part.command)) {
      if (const auto place = find(flag.name)) take(*place, flag, part);
    }
    const char* required = part.command == "simulate" ? "scenario" : "data";
    if (!part.arguments.has(required)) own_.refuse(fmt::format("'{}' is missing", required));
    if (const auto importances = find("importances"))
      part.finds_importances = importances->boolean();
    if (own_.has("record")) part.record = own_.value["record"];
    return part;
  }

 private:
  /// A part has the keys of the whole, unless it has them itself; null then takes one away.
  [[nodiscard]] std::optional<JsonPlace> find(const std::string& key) const {
    std::string as_in_python = key;
    std::ranges::replace(as_in_python, '-', '_');
    for (const JsonPlace* place : {&own_, &whole_}) {
      for (const std::string& spelling : {key, as_in_python}) {
        if (place->value.contains(spelling))
          return place->has(spelling) ? std::optional(place->at(spelling)) : std::nullopt;
      }
    }
    return {};
  }

  void take(const JsonPlace& place, const Flag& flag, StudyPart& part) const {
    if (flag.value.empty()) {
      if (place.boolean()) part.arguments.flags[flag.name];
      return;
    }
    if (flag.name == "predictions" && place.value.is_boolean()) {
      if (place.boolean()) part.outputs.flags[flag.name] = {"more/predictions.csv"};
      return;
    }
    const bool is_output = std::ranges::count(output_flags(), flag.name, &Flag::name) > 0 ||
                           flag.name == "predictions" || flag.name == "resume";
    std::vector<std::string>& values = (is_output ? part.outputs : part.arguments).flags[flag.name];
    for (const std::string& value : flag_values(place, flag)) {
      const bool is_data = flag.name == "data" || flag.name == "test";
      if ((is_output || is_data) && (value == "-" || value.empty()))
        place.expected("the name of a file");
      if (is_data) {
        std::ranges::copy(files_named(place, file_.data_dir / value, written_),
                          std::back_inserter(values));
      } else {
        values.push_back(names_input_file(flag.name, value) ? (folder_ / value).string() : value);
      }
    }
  }

  const JsonPlace& whole_;
  const JsonPlace& own_;
  const StudyFile& file_;
  std::filesystem::path folder_;
  WrittenFiles written_;
};

/// Refuses a key that none of these commands has.
void check_study_keys(const JsonPlace& place, const std::set<std::string>& commands,
                      std::vector<std::string> keys) {
  if (place.has("plugin-path") || place.has("plugin_path")) {
    place.refuse(fmt::format("a file never loads a library that it names; give {} when you run it",
                             option("plugin-path")));
  }
  keys.insert(keys.begin(), {"systems", "command", "record"});
  if (commands.contains("compare")) keys.emplace_back("importances");
  for (const std::string& command : commands) {
    for (Flag flag : study_keys(command)) {
      if (std::ranges::count(keys, flag.name) == 0) keys.push_back(flag.name);
      std::ranges::replace(flag.name, '-', '_');
      if (place.value.contains(flag.name)) keys.push_back(flag.name);
    }
  }
  allow_study_keys(place, keys);
}

}  // namespace

Flags study_keys(const std::string& command) {
  return (command == "compare"  ? compare_flags()
          : command == "assess" ? experiment_flags() + study_flags()
                                : simulate_flags()) +
         Flags{{"seed", "N", "the source of all randomness (0)"},
               {"threads", "N", "at most this many threads (one per core)"}};
}

bool names_input_file(const std::string& flag, const std::string& value) {
  return flag == "loss" || (flag == "scenario" && !is_plain_name(value));
}

StudyFile read_study(const std::string& path, const StudyOptions& options) {
  const Json json = parse_json(
      options.json.empty() ? read_text_file(path, limits::json_bytes) : options.json, path);
  const JsonPlace whole{json, path, ""};
  if (!json.is_object()) whole.expected("an object with the keys systems, data and output");
  if (json.contains("team"))
    whole.refuse("describes a system; a study lists those under 'systems'");
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  const char* data_dir = whole.has("data_dir") ? "data_dir" : "data-dir";
  const std::string& version = options.components_version;
  StudyFile file{path, options.data_dir, options.output, version.substr(0, version.find('\n'))};
  if (file.data_dir.empty())
    file.data_dir = whole.has(data_dir) ? folder / whole.at(data_dir).text() : folder;
  if (file.output.empty()) file.output = (folder / whole.at("output").text()).lexically_normal();
  if (file.output.empty() || file.output == "-") whole.refuse("its output must be a folder");

  std::set<std::string> commands;
  if (!whole.has("parts"))
    commands.insert(file.parts.emplace_back(PartReader(whole, whole, file).read()).command);
  if (whole.has("parts") && (!json["parts"].is_array() || json["parts"].empty()))
    whole.at("parts").expected("a list of at least one part");
  for (std::size_t i = 0; whole.has("parts") && i < json["parts"].size(); ++i) {
    const JsonPlace own = whole.at("parts").at(i);
    const std::string name = own.at("name").text();
    if (!is_plain_name(name) || name == "more" || name == "again" ||
        std::ranges::count(file.parts, name, &StudyPart::name) > 0)
      own.at("name").expected("a name of its own for its folder, of letters, digits, '_' and '-'");
    StudyPart& part = file.parts.emplace_back(PartReader(whole, own, file).read());
    part.name = name;
    std::vector<std::string> keys = {"name"};
    for (const auto& item : own.value.items()) {
      if (item.value().is_null() && json.contains(item.key())) keys.push_back(item.key());
    }
    check_study_keys(own, {part.command}, keys);
    commands.insert(part.command);
  }
  check_study_keys(whole, commands, {"output", data_dir, "parts", "name", "$schema"});
  return file;
}

}  // namespace moot
