// The start of the JSON of every study and stream.
#pragma once

#include "core/base/json.hpp"
#include "moot/host/system.hpp"

#include <span>

namespace moot {

/// The file name, the version and the hash of each plugin that these systems use.
Json plugins_record(std::span<const System> systems);

/// What a reader needs to repeat a run: the command, the versions, the seed and each config.
Json run_record(const std::string& command, std::uint64_t seed, const NamedSystems& named);

}  // namespace moot
