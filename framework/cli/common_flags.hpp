// Flags that several commands share, and what they mean.
#pragma once

#include "cli/command.hpp"
#include "config/json.hpp"
#include "moot/host/system.hpp"

namespace moot::cli {

Flag set_flag();
Flag json_flag();

Registry registry_of(const Arguments& arguments);
std::uint64_t seed_of(const Arguments& arguments);

/// Fails now if a file that these flags name could not be written after a long run, or is one of
/// the inputs.
void check_outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                   const std::vector<std::string>& inputs = {});

/// Writes the JSON if --json asks for it, and prints the text unless the JSON took its place.
void show_results(const Arguments& arguments, const Json& json, const std::string& text);

}  // namespace moot::cli
