// Columns that members read for themselves, and that are therefore no one's features.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/config/spec.hpp"
#include "moot/host/dataset.hpp"

namespace moot {

struct Claims {
  /// For each entry of the team, the columns of the data that it claims.
  std::vector<std::vector<std::size_t>> by_entry;
  std::set<std::size_t> columns;
  /// The classes that those columns name.
  std::vector<std::string> classes;
};

Claims find_claims(const SystemSpec& system, const Dataset& data);

}  // namespace moot
