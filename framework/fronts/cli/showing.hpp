// What a command prints when it is done.
#pragma once

#include "fronts/cli/terminal.hpp"
#include "moot/host/report.hpp"
#include "study/options/common_flags.hpp"

namespace moot::cli {

/// Writes the JSON if --json asks for it, and prints the text unless the JSON took its place.
inline void show_overview(const Arguments& arguments, const Overview& overview) {
  if (arguments.has("json")) write_file(arguments.text("json"), overview.json);
  if (arguments.text("json") != "-") print(overview.text);
}

/// Writes results in each format that a flag asks for. Prints their tables too, unless `prints` is
/// false or a format took their place. That comes last, since a reader that stops early ends the
/// program.
inline void show_results(const Arguments& arguments, const std::string& results,
                         bool prints = true) {
  if (!write_results(arguments, results) && prints)
    print(render_report(results, ReportFormat::text));
}

}  // namespace moot::cli
