// Systems that differ from a resolved one in a key or two, made without a registry.
#include "core/base/json.hpp"
#include "core/config/spec.hpp"

namespace moot {
namespace {

template <class Change>
System changed(const System& system, const Change& change) {
  auto spec = std::make_shared<SystemSpec>(system.spec());
  Json json = Json::parse(spec->json);
  change(*spec, json);
  spec->json = dump_json(json);
  spec->team_key += spec->json;
  return System(std::move(spec));
}

}  // namespace

System with_sample(const System& system, std::size_t rows) {
  return changed(system, [&](SystemSpec& spec, Json& json) {
    if (rows < SIZE_MAX) json["sample"] = spec.sample = rows;
    spec.time_limit = 0;
    json.erase("time_limit");
  });
}

System with_repeats(const System& system, const std::map<std::size_t, std::size_t>& repeats) {
  return changed(system, [&](SystemSpec& spec, Json& json) {
    for (const auto& [e, count] : repeats) {
      if (count == 0) json["team"][e]["skip"] = spec.team[e].skip.always = true;
      if (count > 0) json["team"][e]["repeats"] = spec.team[e].repeats = count;
    }
  });
}

}  // namespace moot
