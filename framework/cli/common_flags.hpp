// Flags that several commands share, and what they mean.
#pragma once

#include "base/json.hpp"
#include "cli/command.hpp"
#include "moot/host/system.hpp"

namespace moot::cli {

Flag set_flag();
Flag json_flag();
Flag report_flag();

Registry registry_of(const Arguments& arguments);
std::uint64_t seed_of(const Arguments& arguments);

/// Fails now if a file that these flags name could not be written after a long run, is one of
/// the inputs, or is named twice.
void check_outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                   const std::vector<std::string>& inputs = {});

/// Writes what --json and --report ask for, and prints the text unless one of them took its place.
void show_results(const Arguments& arguments, const Json& json, const std::string& text);

}  // namespace moot::cli
