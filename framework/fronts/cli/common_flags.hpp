// Flags that several commands share, and what they mean.
#pragma once

#include "fronts/cli/command.hpp"
#include "moot/host/inspect.hpp"

namespace moot::cli {

Flag set_flag();
Flag json_flag();
Flag report_flag();
Flag metric_flag();
Flag skip_bad_rows_flag();
Flag verbatim_flag();

Registry registry_of(const Arguments& arguments);
std::uint64_t seed_of(const Arguments& arguments);

/// Fails now if a file that these flags name could not be written after a long run, is one of
/// the inputs, or is named twice.
void check_outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                   const std::vector<std::string>& inputs = {});

/// Writes the JSON if --json asks for it, and prints the text unless the JSON took its place.
void show_overview(const Arguments& arguments, const Overview& overview);

/// Writes results in each format that a flag asks for. Prints their tables too, unless `prints` is
/// false or a format took their place.
void show_results(const Arguments& arguments, const std::string& results, bool prints = true);

}  // namespace moot::cli
