#include "cli/common_flags.hpp"

#include <filesystem>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "cli/terminal.hpp"

namespace moot::cli {

Flag set_flag() {
  return {"set", "KEY=VALUE", "change the config, as in team.0.count=5; repeatable",
          Flag::Takes::repeated};
}

Flag json_flag() { return {"json", "FILE", "write the results as JSON; - is standard output"}; }

Registry registry_of(const Arguments& arguments) { return Registry(arguments.list("plugin-path")); }

std::uint64_t seed_of(const Arguments& arguments) {
  return arguments.integer("seed", 0, 0, UINT64_MAX);
}

void check_outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                   const std::vector<std::string>& inputs) {
  for (const std::string& flag : flags) {
    const std::string path = arguments.text(flag, "-");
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
  if (arguments.text("json") != "-") print(text);
  if (arguments.has("json")) write_file(arguments.text("json"), dump_json(json, 2) + '\n');
}

}  // namespace moot::cli
