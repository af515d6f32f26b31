// `moot check-plugin`: does a plugin keep the rules that the host relies on?
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/plugin_tools.hpp"

namespace moot::cli {
namespace {

int run_check_plugin(const Arguments& arguments) {
  using Json = nlohmann::ordered_json;
  const std::string& plugin = arguments.operands[0];
  CheckOptions options{arguments.list("only"), arguments.list("check"), arguments.list("set"),
                       arguments.text("data"), arguments.text("target")};
  options.time_limit = arguments.seconds("time-limit", options.time_limit, 0, 1e6);
  options.plugin_paths = arguments.list("plugin-path");
  options.seed = seed_of(arguments);
  check_outputs(arguments, {"json"}, {plugin, options.data});
  const auto show = [&](const std::string& line) {
    if (arguments.text("json") != "-") print(printable(line) + '\n');
  };

  Json results = Json::array();
  std::map<std::string, std::size_t> counts;
  CheckResult last;
  check_plugin(plugin, options, [&](const CheckResult& result) {
    const auto& [kind, component, check, verdict, detail] = result;
    const bool same_component = kind == last.kind && component == last.component;
    if (!same_component) show(kind + ' ' + component);
    const std::string shown = same_component && detail == last.detail ? "likewise" : detail;
    show(fmt::format("  {:<6}{}{}", verdict, check, detail.empty() ? "" : ": " + shown));
    results.push_back({{"kind", kind},
                       {"component", component},
                       {"check", check},
                       {"verdict", verdict},
                       {"detail", detail}});
    ++counts[verdict];
    last = result;
  });
  const Json json = {{"plugin", plugin}, {"results", results}};
  show_overview(arguments,
                {json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n',
                 fmt::format("\n{} passed, {} failed, {} crashed, {} skipped\n", counts["pass"],
                             counts["fail"], counts["crash"], counts["skip"])});
  return counts["fail"] + counts["crash"] > 0 ? 1 : 0;
}

}  // namespace

Command check_plugin_command() {
  return {"check-plugin",
          "FILE",
          "Check that a plugin's components keep the rules",
          "moot check-plugin build/my_measure.so --set k=5",
          1,
          1,
          {{"only", "NAME", "just this component or kind; repeatable", Flag::Takes::repeated},
           {"check", "NAME", "just this check; repeatable", Flag::Takes::repeated},
           {"set", "KEY=VALUE", "a parameter, for each component that has it; repeatable",
            Flag::Takes::repeated},
           {"data", "DATA", "check on these rows, not on made-up ones"},
           {"target", "COLUMN", "the class column of the data"},
           {"time-limit", "TIME", "for each check (30s); 0 runs them in one process, to debug"},
           json_flag()},
          run_check_plugin};
}

}  // namespace moot::cli
