#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "fronts/cli/terminal.hpp"
#include "moot/host/evaluate.hpp"
#include "study/options/read_flags.hpp"

namespace moot::cli {
namespace {

std::atomic<bool> is_asked_to_finish{false};

/// Under a time limit, a first Ctrl-C ends the fit with the model so far. A second ends the
/// program.
void finish_at_first_interrupt() {
  const auto before = std::signal(SIGINT, [](int /*signal*/) {
    is_asked_to_finish = true;
    std::signal(SIGINT, SIG_DFL);
  });
  if (before == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

void end_at_next_interrupt() {
  if (std::signal(SIGINT, SIG_DFL) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

/// Refuses a lone operand that is a system, since it would otherwise be read as the data.
void require_data(const std::string& operand, const Registry& registry) {
  std::error_code failure;
  const bool is_there = operand == "-" || std::filesystem::exists(operand, failure);
  if (is_there && !operand.ends_with(".json")) return;
  try {
    (void)System::load(operand, registry);
  } catch (const BadInput&) {
    return;
  }
  throw WrongCall(fmt::format(
      "expected: moot fit [SYSTEM] DATA -o MODEL, but '{}' is a system; a flag such as --ignore "
      "takes every word after it, so put it last",
      printable(operand)));
}

/// Writes the page of a model that is already saved. Returns the cause if that fails.
std::optional<std::string> write_report(const std::string& path, const Model& model,
                                        const Dataset& data) try {
  const std::string results = with_progress([&] { return model_report(model, {&data}); });
  write_file(path, render_report(results, ReportFormat::html));
  return {};
} catch (const PipeClosed&) {
  throw;
} catch (const std::exception& problem) {
  return problem.what();
}

int run_fit(const Arguments& arguments) {
  arguments.require("output");
  const FitOptions options{seed_of(arguments), arguments.list("classes"),
                           arguments.seconds("time-limit", 0, 1e-3, 1e9), true,
                           &is_asked_to_finish};
  std::vector<std::string> settings = arguments.list("set");
  if (arguments.has("metric")) settings.push_back("metric=" + arguments.text("metric"));
  const Registry registry = registry_of(arguments);
  const bool names_system = arguments.operands.size() > 1;
  if (!names_system) require_data(arguments.operands[0], registry);
  const System system =
      System::load(names_system ? arguments.operands[0] : "auto", registry, settings);
  check_outputs(arguments, {"output", "json", "report"}, arguments.operands);
  require_format(arguments.text("output"), "moot");
  ReadOptions read = read_options(arguments);
  read.spellings = system.needs_spellings();
  Dataset data = read_dataset(arguments.operands.back(), read);
  if (options.time_limit > 0 || system.time_limit() > 0) finish_at_first_interrupt();
  const Model model = with_progress([&] { return Model::fit(system, data, options); });
  const std::size_t rows = data.rows();
  // Saving takes memory too, so the table goes first unless a report needs it.
  if (!arguments.has("report")) data = {};
  const std::string path = arguments.text("output");
  model.save(path);
  std::optional<std::string> report_failure;
  if (arguments.has("report")) {
    end_at_next_interrupt();
    report_failure = write_report(arguments.text("report"), model, data);
  }
  show_overview(
      arguments,
      {describe(model).json,
       path == "-" || arguments.text("report") == "-"
           ? ""
           : printable(fmt::format("Saved {} to {}: {} member{}, {} rows, {} classes.",
                                   system.name(), path, model.members(),
                                   model.members() == 1 ? "" : "s", rows, model.classes().size())) +
                 '\n' + summarise_fit(model, system)});
  if (report_failure) {
    throw Failure(
        fmt::format("the model was saved to {}, but its report failed: {}", path, *report_failure));
  }
  return 0;
}

}  // namespace

Command fit_command() {
  return {"fit",
          "[SYSTEM] DATA -o MODEL",
          "Train a system, by default auto, and save it as one file",
          "moot fit data.csv -o model.moot --time-limit 10m --report model.html",
          1,
          2,
          Flags{{"output,o", "MODEL", "the model file, replaced only once the new one is whole"},
                {"time-limit", "TIME",
                 "fit as many rows and members as 90s, 10m or 1h allows, reading aside"},
                {"metric", "NAME", "rank the members by this metric, and keep as many as do best"},
                {"report", "FILE.html", "write a page on the model; this takes about one more fit"},
                set_flag(),
                json_flag()} +
              split_rule_flags() + training_flags() + read_flags(),
          run_fit};
}

}  // namespace moot::cli
