#include "cli/common_flags.hpp"

#include <filesystem>
#include <map>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "cli/terminal.hpp"
#include "studies/study.hpp"

namespace moot::cli {

Flag set_flag() {
  return {"set", "KEY=VALUE", "change the config, as in team.0.count=5; repeatable",
          Flag::Takes::repeated};
}

Flag json_flag() { return {"json", "FILE", "write the results as JSON; - is standard output"}; }

Flag report_flag() { return {"report", "FILE.html", "write the verdict and charts as one page"}; }

Registry registry_of(const Arguments& arguments) { return Registry(arguments.list("plugin-path")); }

std::uint64_t seed_of(const Arguments& arguments) {
  return arguments.integer("seed", 0, 0, UINT64_MAX);
}

void check_outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                   const std::vector<std::string>& inputs) {
  std::map<std::filesystem::path, std::string> writers;
  for (const std::string& flag : flags) {
    if (!arguments.has(flag)) continue;
    const std::string path = arguments.text(flag);
    const auto [first, is_new] =
        writers.emplace(std::filesystem::path(path).lexically_normal(), flag);
    if (!is_new && path != "/dev/null") {
      throw UsageError(fmt::format("--{} and --{} both write to {}", first->second, flag, path));
    }
    std::error_code failure;
    if (path == "-" || std::filesystem::is_other(path, failure)) continue;
    for (const std::string& input : inputs) {
      if (std::filesystem::equivalent(path, input, failure)) {
        fail("{}: is an input, and --{} would overwrite it", path, flag);
      }
    }
    const OutputFile never_committed(path);
  }
}

void show_results(const Arguments& arguments, const Json& json, const std::string& text) {
  if (arguments.has("json")) write_file(arguments.text("json"), dump_json(json, 2) + '\n');
  if (arguments.has("report")) write_file(arguments.text("report"), report_html(dump_json(json)));
  // Last, since a reader that stops early ends the program.
  if (arguments.text("json") != "-" && arguments.text("report") != "-") print(text);
}

}  // namespace moot::cli
