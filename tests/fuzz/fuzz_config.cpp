// Any text is a system or an Error. A system resolves to itself, and fits or says why not.
#include <algorithm>
#include <optional>

#include "core/config/default_preparation.hpp"
#include "core/config/settings.hpp"
#include "core/config/spec.hpp"
#include "exercise.hpp"

namespace moot::fuzz {
namespace {

/// With embedded files in place of the file system, a mutated name can open nothing.
System resolved(const std::string& json) {
  return restore_system({json, dump_json(default_transforms()), {}}, quiet_registry(), "config");
}

/// A last line of "--set key.path=VALUE" changes the description above it.
System system_of(const std::string& text) {
  const std::string flag = "\n--set ";
  const std::size_t at = text.find(flag);
  if (at == text.npos) return resolved(text);
  Json description = parse_json(text.substr(0, at), "config");
  apply_setting(description, text.substr(at + flag.size()), "config");
  return resolved(dump_json(description));
}

/// Large counts are valid, and only slow.
bool has_large_number(const Json& json) {
  if (json.is_structured()) return std::any_of(json.begin(), json.end(), has_large_number);
  return json.is_number() && json.get<double>() > 1000;
}

bool quick_to_fit(const System& system) {
  std::size_t members = 0;
  for (const TeamEntry& entry : system.spec().team) {
    if (!entry.data.empty()) return false;
    members += entry.members();
  }
  const std::vector<System>& candidates = system.spec().candidates;
  return candidates.size() <= 4 && std::ranges::all_of(candidates, quick_to_fit) && members <= 6 &&
         !has_large_number(Json::parse(system.json()));
}

Dataset small_table() {
  Dataset data{.source = "table", .target_position = 3, .classes = {"a", "b"}};
  data.columns = {{.name = "x1"},
                  {.name = "x2"},
                  {.name = "colour", .type = ColumnType::text, .levels = {"blue", "red"}}};
  for (int row = 0; row < 12; ++row) {
    data.columns[0].values.push_back(row % 2 * 0.5 + row * 0.04);
    data.columns[1].values.push_back(row == 5 ? NAN : row * 7 % 5);
    data.columns[2].values.push_back(row % 3 == 0 ? 1 : 0);
    data.labels.push_back(row % 2);
  }
  return data;
}

}  // namespace
}  // namespace moot::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace moot::fuzz;
  std::optional<moot::System> system;
  std::optional<moot::Model> model;
  try {
    system = system_of({reinterpret_cast<const char*>(bytes), size});
    if (quick_to_fit(*system)) {
      model = moot::Model::fit(*system, small_table());
      exercise(*model);
    }
  } catch (const moot::Error&) {
    if (!system) return 0;
  }
  // What was accepted once must not be refused when it is read back.
  require(resolved(system->json()).json() == system->json(),
          "a resolved system resolves to itself");
  if (model) moot::Model::from_bytes(model->bytes(), quiet_registry());
  return 0;
}
