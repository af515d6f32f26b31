// `moot check-plugin`: does a plugin keep the rules that the host relies on?
#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "conformance/inspection.hpp"
#include "loading/component.hpp"

namespace moot::cli {
namespace {

constexpr std::array verdict_names{"pass", "fail", "crash", "skip"};

std::vector<std::string> wanted_checks(const Arguments& arguments) {
  std::vector<std::string> known = conformance::check_names();
  for (const std::string& name : arguments.list("check")) {
    if (std::ranges::count(known, name) > 0) continue;
    throw UsageError(fmt::format("no check '{}'; there are {}", name, listed(known, SIZE_MAX)));
  }
  return arguments.has("check") ? arguments.list("check") : known;
}

int run_check_plugin(const Arguments& arguments) {
  if (arguments.text("data") == "-")
    throw UsageError("--data is read many times, so it needs a file");
  const conformance::Inspection inspection{
      arguments.operands[0],         arguments.list("only"),
      arguments.list("set"),         arguments.text("data"),
      arguments.text("target"),      arguments.number("time-limit", 30, 0, 1e6),
      arguments.list("plugin-path"), seed_of(arguments)};
  const std::vector<std::string> wanted = wanted_checks(arguments);
  check_outputs(arguments, {"json"}, {inspection.plugin, inspection.data});
  const auto show = [&](const std::string& line) {
    if (arguments.text("json") != "-") print(printable(line) + '\n');
  };

  Json results = Json::array();
  std::array<std::size_t, verdict_names.size()> counts{};
  for (const conformance::Subject& subject : inspection.subjects()) {
    show(fmt::format("{} {}", kind_name(subject.kind), subject.name));
    std::string last_detail;
    for (const std::string& check : subject.checks) {
      if (std::ranges::count(wanted, check) == 0) continue;
      const auto [verdict, detail] = inspection.run(subject, check);
      const char* word = verdict_names.at(static_cast<std::size_t>(verdict));
      ++counts.at(static_cast<std::size_t>(verdict));
      const std::string shown = detail == std::exchange(last_detail, detail) ? "likewise" : detail;
      show(fmt::format("  {:<6}{}{}", word, check, detail.empty() ? "" : ": " + shown));
      results.push_back({{"kind", kind_name(subject.kind)},
                         {"component", subject.name},
                         {"check", check},
                         {"verdict", word},
                         {"detail", detail}});
    }
  }
  const auto [passed, failed, crashed, skipped] = counts;
  show_results(arguments, {{"plugin", inspection.plugin}, {"results", results}},
               fmt::format("\n{} passed, {} failed, {} crashed, {} skipped\n", passed, failed,
                           crashed, skipped));
  return failed + crashed > 0 ? 1 : 0;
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
           {"time-limit", "SECONDS", "for each check (30); 0 runs them in one process, to debug"},
           json_flag()},
          run_check_plugin};
}

}  // namespace moot::cli
