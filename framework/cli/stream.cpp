#include <cmath>
#include <csignal>
#include <cstdio>

#include "base/fail.hpp"
#include "cli/commands.hpp"
#include "cli/common_flags.hpp"
#include "cli/read_flags.hpp"
#include "cli/stream_outputs.hpp"
#include "cli/terminal.hpp"
#include "studies/study_json.hpp"

namespace moot::cli {
namespace {

volatile std::sig_atomic_t stop_requested = 0;
struct StopRequested {};

/// One pass over the data, which a signal ends between two rows.
class StreamPass {
 public:
  explicit StreamPass(const Arguments& arguments)
      : skips_(arguments.has("skip-bad-rows")),
        lanes_(
            arguments, [this] { on_wait(); },
            [this](const RowError& problem) { on_bad_row(problem); }) {
    outputs_.emplace(arguments, *lanes_.reader, lanes_.all[0].runner);
  }

  void run() {
    for (const int signal : {SIGINT, SIGTERM})
      std::signal(signal, [](int /*signal*/) { stop_requested = 1; });
    try {
      while (stop_requested == 0 && next_row()) take_row();
    } catch (const StopRequested&) {  // NOLINT(bugprone-empty-catch): as the end of the input
    } catch (const RowError&) {
      outputs_->finish();
      throw;
    }
    outputs_->finish();
  }

  [[nodiscard]] Json results(const Arguments& arguments) const {
    const Lane& first = lanes_.all[0];
    std::vector<System> systems;
    std::vector<std::string> names;
    for (const Lane& lane : lanes_.all) {
      systems.push_back(lane.runner.model().system());
      names.push_back(lane.name);
    }
    Json json = {{"data", arguments.operands.back()},
                 {"rows", rows_},
                 {"labelled_rows", first.score.rows()},
                 {"warmup", lanes_.warmup},
                 {"delay", first.runner.delay()},
                 {"skipped_rows", skipped_},
                 {"unmatched_labels", unmatched_},
                 {"pending", first.runner.model().open_tickets()},
                 {"expired", first.runner.model().expired_tickets()},
                 {"no_change_accuracy", first.score.no_change_accuracy()}};
    json.update(run_record("stream", seed_of(arguments), systems, names));
    for (const Lane& lane : lanes_.all) {
      json["results"].push_back({{"system", lane.name},
                                 {"accuracy", lane.score.accuracy()},
                                 {"log_loss", lane.score.log_loss()},
                                 {"kappa_temporal", lane.score.kappa_temporal()},
                                 {"unseen_categories", lane.unseen},
                                 {"members", member_names(lane.runner.model())},
                                 {"trace", lane.score.trace(lane.runner.model())}});
    }
    return json;
  }

 private:
  void on_wait() {
    if (outputs_) outputs_->idle();
    if (stop_requested != 0) throw StopRequested{};
  }

  void on_bad_row(const RowError& problem) {
    if (!skips_) throw RowError(fmt::format("{}; --skip-bad-rows would go on", problem.what()));
    warn(fmt::format("skipping {}", problem.what()));
    ++skipped_;
  }

  bool next_row() {
    while (true) {
      try {
        return lanes_.reader->next();
      } catch (const RowError& problem) {
        on_bad_row(problem);
      }
    }
  }

  void take_row() {
    const RowReader& reader = *lanes_.reader;
    const std::string_view id = lanes_.id_column ? reader.cell(*lanes_.id_column) : "";
    const bool late_label = !id.empty() && !reader.label().empty() && reader.no_inputs();
    // Until a system has taken the row in, a failure makes it a bad row and nothing worse.
    bool taken = false;
    try {
      for (const Lane& lane : lanes_.all) lane.runner.check_label(reader.label());
      for (Lane& lane : lanes_.all) {
        const auto probabilities = late_label ? std::span<const double>() : predict(lane);
        taken = true;
        if (!late_label) outputs_->write_prediction(probabilities);
        const auto verdict = late_label ? lane.runner.deliver(id, reader.label())
                                        : lane.runner.settle(reader.label(), id);
        if (verdict) lane.score.add(*verdict, lane.runner.model());
        if (late_label && !verdict && &lane == lanes_.all.data() && unmatched_++ == 0) {
          warn(fmt::format("{}: no row with the id '{}' is waiting for a label", reader.place(),
                           printable(id)));
        }
      }
    } catch (const PipeClosed&) {
      throw;
    } catch (const Error& problem) {
      const std::string message = fmt::format("{}: {}", reader.place(), problem.what());
      if (!taken) return on_bad_row(RowError(message));
      outputs_->flush();
      throw Error(message);
    }
    rows_ += late_label ? 0 : 1;
    outputs_->line_done();
  }

  std::span<const double> predict(Lane& lane) {
    const Rows row = lane.pick(lanes_.reader->row());
    outputs_->explain(row);
    return lane.runner.predict(row, lane.unseen);
  }

  // The reader calls back during the warm-up, so what the callbacks use comes before the lanes.
  bool skips_;
  std::uint64_t skipped_ = 0;
  std::optional<StreamOutputs> outputs_;
  Lanes lanes_;

  std::uint64_t rows_ = 0;
  std::uint64_t unmatched_ = 0;
};

std::string stream_text(const std::string& path, const Json& json) {
  const auto shown = [](double value, int digits) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, digits);
  };
  std::string text = fmt::format("{}: {} rows after a warm-up of {}", printable(path),
                                 json["rows"].dump(), json["warmup"].dump());
  for (const auto& [key, what] : {std::pair("delay", "rows of delay"),
                                  {"skipped_rows", "rows skipped"},
                                  {"pending", "labels pending"},
                                  {"expired", "expired"},
                                  {"unmatched_labels", "labels matched no row"}}) {
    if (json[key] > 0) text += fmt::format(", {} {}", json[key].dump(), what);
  }
  TextTable table({"system", "accuracy %", "log loss", "kappa-temporal"}, "lrrr");
  for (const Json& result : json["results"]) {
    table.add({result["system"], shown(100 * result["accuracy"].get<double>(), 2),
               shown(result["log_loss"], 4), shown(result["kappa_temporal"], 3)});
  }
  table.add({"no change", shown(100 * json["no_change_accuracy"].get<double>(), 2)});
  return text + '\n' + table.text();
}

int run_stream(const Arguments& arguments) {
  std::size_t to_standard_output = 0;
  for (const std::string flag : {"output", "weights", "checkpoint", "json", "report"}) {
    if (flag != "json" && flag != "report" && arguments.has(flag) &&
        arguments.operands.size() > 2) {
      throw UsageError("--" + flag + " takes one system");
    }
    to_standard_output += arguments.text(flag) == "-" ? 1 : 0;
  }
  if (to_standard_output > 1 || arguments.text("checkpoint") == "-") {
    throw UsageError("standard output can take one of --output, --weights, --json and --report");
  }
  const std::string& path = arguments.operands.back();
  check_outputs(arguments, {"output", "weights", "json", "report"}, arguments.operands);
  check_outputs(arguments, {"checkpoint"}, {path});

  StreamPass pass(arguments);
  pass.run();
  const Json json = pass.results(arguments);
  if (const std::size_t unseen = json["results"][0]["unseen_categories"]; unseen > 0) {
    warn(fmt::format("{}: a category unseen in training is in {} of the cells", path, unseen));
  }
  const bool output_taken = to_standard_output > 0 && arguments.text("json") != "-";
  if (output_taken) std::fputs(stream_text(path, json).c_str(), stderr);
  show_results(arguments, json, output_taken ? "" : stream_text(path, json));
  return 0;
}

}  // namespace

Command stream_command() {
  return {
      "stream",
      "SYSTEM|MODEL... DATA",
      "Predict each row as it arrives, then learn its label",
      "moot stream stream-auto data.csv --warmup 1000 --checkpoint live.moot",
      2,
      Command::any,
      Flags{
          {"warmup", "N", "rows to fit on first (200; 0 if no member needs any, or with a MODEL)"},
          {"delay", "D", "hold each label back for D rows (0, or that of the checkpoint)"},
          {"id", "COLUMN", "lets a later row with only this id and a label deliver that label"},
          {"classes", "LABEL", "classes to expect besides those of the warm-up", Flag::Takes::list},
          {"output,o", "FILE", "write the predictions, as predict does"},
          {"explain", "", "add each member's vote, confidence and weight"},
          {"keep", "COLUMN", "columns to carry to the predictions", Flag::Takes::list},
          {"weights", "FILE", "write the weights and their standard deviations at each row"},
          {"checkpoint", "MODEL", "save periodically, on SIGINT or SIGTERM, and at the end"},
          {"checkpoint-every", "N", "rows between checkpoints (10000)"},
          {"max-pending", "N", "rows that may wait for a label before the oldest expire (100000)"},
          {"skip-bad-rows", "", "report a row that cannot be read and go on, instead of stopping"},
          set_flag(),
          report_flag(),
          json_flag()} +
          read_flags(),
      run_stream};
}

}  // namespace moot::cli
