#include "study/options/common_flags.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "moot/host/output.hpp"
#include "moot/host/report.hpp"

namespace moot {

Flag set_flag() {
  return {"set", "KEY=VALUE", "change the config, as in team.0.count=5; repeatable",
          Flag::Takes::repeated};
}

Flag json_flag() { return {"json", "FILE", "write the results as JSON; - is standard output"}; }

Flag report_flag() { return {"report", "FILE.html", "write the verdict and charts as one page"}; }

Flag metric_flag() {
  return {"metric", "NAME", "rank by auc, average_precision, f1, log_loss, mcc or another (error)"};
}

Flag skip_bad_rows_flag() {
  return {"skip-bad-rows", "", "report a row that cannot be read and go on, instead of stopping"};
}

Flag verbatim_flag() {
  return {"verbatim", "", "no apostrophe before text that a spreadsheet would run"};
}

Registry registry_of(const Arguments& arguments) { return Registry(arguments.list("plugin-path")); }

std::uint64_t seed_of(const Arguments& arguments) {
  return arguments.integer("seed", 0, 0, UINT64_MAX);
}

void check_outputs(const Arguments& arguments, const std::vector<std::string>& flags,
                   const std::vector<std::string>& inputs) {
  const std::map<std::string, const char*> formats = {
      {"json", "json"}, {"report", "html"}, {"csv", "csv"}, {"markdown", "md"}, {"latex", "tex"}};
  std::map<std::filesystem::path, std::string> writers;
  for (const std::string& flag : flags) {
    if (!arguments.has(flag)) continue;
    const std::string path = arguments.text(flag);
    const auto [first, is_new] =
        writers.emplace(std::filesystem::path(path).lexically_normal(), flag);
    if (!is_new && path != "/dev/null") {
      throw WrongCall(fmt::format("--{} and --{} both write to {}", first->second, flag, path));
    }
    std::error_code failure;
    if (path == "-" || std::filesystem::is_other(path, failure)) continue;
    for (const std::string& input : inputs) {
      if (std::filesystem::equivalent(path, input == "-" ? "/dev/stdin" : input, failure)) {
        throw BadInput(fmt::format("{}: is an input, and --{} would overwrite it", path, flag));
      }
    }
    if (formats.contains(flag)) require_format(path, formats.at(flag));
    require_writable(path);
  }
}

bool write_results(const Arguments& arguments, const std::string& results) {
  using enum ReportFormat;
  bool is_printed = arguments.text("predictions") == "-";
  for (const auto& [flag, format] : {std::pair("csv", csv),
                                     {"markdown", markdown},
                                     {"latex", latex},
                                     {"json", json},
                                     {"report", html}}) {
    if (arguments.has(flag)) write_file(arguments.text(flag), render_report(results, format));
    is_printed = is_printed || arguments.text(flag) == "-";
  }
  if (arguments.has("figures")) write_figures(results, arguments.text("figures"));
  if (arguments.has("predictions")) write_predictions(results, arguments.text("predictions"));
  return is_printed;
}

}  // namespace moot
