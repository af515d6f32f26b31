// Flags that several commands share, and what they mean.
#pragma once

#include "moot/host/inspect.hpp"
#include "study/options/flags.hpp"

namespace moot {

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

/// Writes results in each format that a flag asks for. True if one has gone to standard output.
bool write_results(const Arguments& arguments, const std::string& results);

}  // namespace moot
