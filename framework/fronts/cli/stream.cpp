#include "moot/host/stream.hpp"

#include <charconv>
#include <csignal>
#include <cstdio>

#include "fronts/cli/commands.hpp"
#include "fronts/cli/progress.hpp"
#include "fronts/cli/showing.hpp"
#include "moot/host/report.hpp"
#include "study/options/read_flags.hpp"
#include "study/options/study_flags.hpp"

namespace moot::cli {
namespace {

std::atomic<bool> signalled{false};

StreamFileOptions stream_options(const Arguments& arguments) {
  StreamFileOptions options{
      .stream = {.classes = arguments.list("classes"), .seed = seed_of(arguments)},
      .read = read_options(arguments),
      .settings = arguments.list("set"),
      .id = arguments.text("id"),
      .skip_bad_rows = arguments.has("skip-bad-rows"),
      .output = arguments.text("output"),
      .keep = arguments.list("keep"),
      .explain = arguments.has("explain"),
      .weights = arguments.text("weights"),
      .checkpoint = arguments.text("checkpoint"),
      .finish = &signalled,
      .verbatim = arguments.has("verbatim"),
      .metric = arguments.text("metric"),
      .events = arguments.text("events"),
      .resume = arguments.has("resume"),
      .labels = arguments.text("labels"),
      .sweeps = arguments.list("sweep")};
  options.checkpoint_every = arguments.integer("checkpoint-every", options.checkpoint_every, 1);
  if (const std::string warmup = arguments.text("warmup"); warmup.ends_with('%')) {
    double percent = 0;
    const char* end = &warmup.back();
    if (std::from_chars(warmup.data(), end, percent).ptr != end || !(percent > 0 && percent < 100))
      throw WrongCall("--warmup: expected a share above 0% and below 100%, found " + warmup);
    options.warmup_share = percent / 100;
  }
  if (arguments.has("warmup") && !options.warmup_share)
    options.stream.warmup = arguments.integer("warmup", 0);
  if (arguments.has("delay")) options.stream.delay = arguments.integer("delay", 0);
  if (arguments.has("max-pending"))
    options.stream.max_pending = arguments.integer("max-pending", 0, 1);
  // While there is nothing to save, a signal ends the program at once.
  options.on_start = [] {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      const auto before = std::signal(signal, [](int /*signal*/) { signalled = true; });
      // Under nohup, a terminal that closes is not to end the stream.
      if (signal == SIGHUP && before == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
    }
  };
  return options;
}

int run_streams(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.list("data");
  inputs.insert(inputs.end(), arguments.operands.begin(), arguments.operands.end());
  arguments.exclude({"data", "resume"});
  check_study_outputs(arguments, inputs);
  StreamFileOptions options = stream_options(arguments);
  // There is nothing to save, so a signal ends the program at once.
  options.on_start = nullptr;
  const Judging judging = judging_of(arguments);
  show_results(arguments, with_progress([&] {
                 return compare_streams(arguments.operands, registry_of(arguments),
                                        data_files_of(arguments), options, judging.control,
                                        judging.rope);
               }));
  return 0;
}

int run_stream(const Arguments& arguments) {
  if (arguments.has("data")) return run_streams(arguments);
  if (arguments.operands.size() < 2) throw WrongCall("expected: moot stream SYSTEM|MODEL... DATA");
  for (const std::string flag : {"control", "rope", "csv", "markdown", "latex"}) {
    if (arguments.has(flag)) throw WrongCall("--" + flag + " is for a comparison, with --data");
  }
  std::size_t to_standard_output = 0;
  for (const std::string flag : {"output", "weights", "events", "json", "report"}) {
    to_standard_output += arguments.text(flag) == "-" ? 1 : 0;
  }
  if (to_standard_output > 1 || arguments.text("checkpoint") == "-") {
    throw WrongCall(
        "standard output can take one of --output, --weights, --events, --json and --report");
  }
  const std::string& path = arguments.operands.back();
  check_outputs(arguments, {"output", "weights", "events", "json", "report"}, arguments.operands);
  check_outputs(arguments, {"output", "weights", "events", "json", "report", "checkpoint"},
                {path, arguments.text("labels")});

  const StreamFileOptions options = stream_options(arguments);
  const std::string results =
      stream_file({arguments.operands.begin(), arguments.operands.end() - 1},
                  registry_of(arguments), path, options);
  if (results.empty()) return 0;
  const bool output_taken = to_standard_output > 0 && arguments.text("json") != "-";
  if (output_taken) std::fputs(render_report(results, ReportFormat::text).c_str(), stderr);
  show_results(arguments, results, !output_taken);
  return 0;
}

}  // namespace

Command stream_command() {
  return {
      "stream",
      "SYSTEM|MODEL... DATA",
      "Predict each row as it arrives, then learn its label",
      "moot stream stream-auto data.csv --warmup 1000 --checkpoint live.moot",
      1,
      Command::any,
      Flags{
          {"data", "DATA", "in place of DATA, several streams to rank the systems over",
           Flag::Takes::list},
          {"warmup", "N", "rows to fit on first, or a share such as 10% (200; 0 with a MODEL)"},
          {"delay", "D", "hold each label back for D rows (0, or that of the checkpoint)"},
          {"id", "COLUMN", "lets a later row with only this id and a label deliver that label"},
          {"labels", "FILE", "a file or a pipe of id,class rows, for the rows of --id"},
          {"output,o", "FILE", "write the predictions, as predict does"},
          {"explain", "", "add each member's vote, confidence, weight and probabilities"},
          {"keep", "COLUMN", "columns to carry to the predictions", Flag::Takes::list},
          {"weights", "FILE", "write the weights and their standard deviations at each row"},
          {"checkpoint", "MODEL", "save periodically, on a signal, and at the end"},
          {"resume", "", "go on from the checkpoint, if there is one, and append to the outputs"},
          {"events", "FILE", "write drifts, changed columns and running scores as JSON Lines"},
          {"checkpoint-every", "N", "rows between checkpoints (10000)"},
          {"max-pending", "N", "rows that may wait for a label before the oldest expire (100000)"},
          skip_bad_rows_flag(),
          verbatim_flag(),
          metric_flag(),
          set_flag(),
          sweep_flag(),
          control_flag(),
          rope_flag()} +
          output_flags() + training_flags() + read_flags(),
      run_stream};
}

}  // namespace moot::cli
