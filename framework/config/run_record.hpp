// The start of the JSON of every study and stream.
#pragma once

#include "base/fail.hpp"
#include "base/json.hpp"
#include "moot/host/runtime.hpp"
#include "moot/host/system.hpp"

namespace moot {

/// What a reader needs to repeat a run: the command, the version, the seed and each config.
inline Json run_record(const std::string& command, std::uint64_t seed, const NamedSystems& named) {
  if (named.systems.empty() || named.names.size() != named.systems.size()) {
    fail<WrongCall>("{} needs at least one system, and a name for each", command);
  }
  Json record = {{"command", command}, {"version", version()}, {"seed", seed}};
  for (std::size_t s = 0; s < named.systems.size(); ++s) {
    record["systems"].push_back(
        {{"name", named.names[s]}, {"config", Json::parse(named.systems[s].json())}});
  }
  return record;
}

}  // namespace moot
