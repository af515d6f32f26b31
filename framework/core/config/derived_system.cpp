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
  return changed(system,
                 [&](SystemSpec& spec, Json& json) { json["sample"] = spec.sample = rows; });
}

System with_skipped(const System& system, std::span<const std::size_t> entries) {
  return changed(system, [&](SystemSpec& spec, Json& json) {
    for (const std::size_t e : entries) json["team"][e]["skip"] = spec.team[e].skip.always = true;
  });
}

}  // namespace moot
