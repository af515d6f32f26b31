// A program written against release 1.2, which uses the public names that its C++ host headers
// added. Adapt it only for an upgrade step of the changelog. It takes a data file with 400 rows of
// x1, x2 and class, finds system.json in its working folder, and ends with status 0 if all is well.
#include <cstdio>
#include <filesystem>
#include <moot/host/binding.hpp>
#include <moot/host/call.hpp>
#include <moot/host/distil.hpp>
#include <moot/host/drift.hpp>
#include <moot/host/evaluate.hpp>
#include <moot/host/export.hpp>
#include <moot/host/inspect.hpp>
#include <moot/host/output.hpp>
#include <moot/host/reasons.hpp>
#include <moot/host/report.hpp>
#include <moot/host/service.hpp>
#include <moot/host/stream.hpp>
#include <moot/host/study.hpp>
#include <moot/host/study_run.hpp>
#include <moot/host/text.hpp>

#include "components.hpp"

#define REQUIRE(holds) \
  if (!(holds)) throw std::logic_error("line " + std::to_string(__LINE__))

namespace {

using Texts = std::vector<std::string>;

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

/// The message of the error that `work` throws; empty if it returns.
template <class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const moot::Error& problem) {
    return problem.what();
  }
  return "";
}

/// The probability of the second class.
double answer(const moot::Model& model, double x1, double x2) {
  const double row[] = {x1, x2};
  double p[2];
  model.predict({1, row}, {.probabilities = p});
  return p[1];
}

void read_forms() {
  std::string text = "mass,far,drink,file,share,wait,place,paid,day,cap,y\n";
  for (int r = 0; r < 30; ++r) {
    const std::string n = std::to_string(r + 10);
    const auto in = [&](const char* odd, const char* even) { return n + (r % 2 ? odd : even); };
    for (const std::string& cell :
         {in(" g", " kg"), in(" cm", " km"), in(" ml", " l"), in(" MB", " GB"), n + "%",
          "P" + n + "DT3H", "\"(48.20" + in(", 16.371)\"", ", 16.372)\""),
          "2021-03-01T10:" + in("+01:00", "+09:00"), "202103" + std::to_string(10 + r % 9),
          r == 0 ? ">90" : n + ".5"})
      text.append(cell).append(",");
    text += r % 3 ? "no\n" : "yes\n";
  }
  moot::write_file("forms.csv", text);
  moot::Dataset data = moot::read_dataset(
      "forms.csv", {.group = "none", .dates = {"day"}, .class_weight = {"yes=3"}, .time = "day"});
  const auto form = [&](const char* name) {
    const auto found = std::ranges::find(data.columns, name, &moot::Column::name);
    REQUIRE(found != data.columns.end());
    return found->form;
  };
  using enum moot::Notation;
  for (const auto& [name, notation] : {std::pair{"mass", kilograms},
                                       {"far", metres},
                                       {"drink", litres},
                                       {"file", bytes},
                                       {"share", percentage},
                                       {"wait", duration},
                                       {"place", first_of_pair},
                                       {"place:second", second_of_pair},
                                       {"paid:local", local_time},
                                       {"cap", plain}})
    REQUIRE(form(name).notation == notation && notation != rank);
  using enum moot::DateDigits;
  REQUIRE(form("day").date_digits == calendar && form("cap").has_words &&
          form("cap").order.empty());
  for (const auto other :
       {unknown, spreadsheet_days, seconds, milliseconds, microseconds, nanoseconds})
    REQUIRE(other != calendar);
  REQUIRE(!data.finds_groups && data.class_weights == (std::vector{1.0, 3.0}));
  REQUIRE(data.times.at(1) - data.times.at(0) == 86400);
  moot::order_by_time(data, "cap");
  REQUIRE(data.times.at(2) - data.times.at(1) == 1);

  moot::write_file("rows.parquet", "PAR1\x15 no more");
  moot::set_arrow_file_reader([](const char*, ArrowArrayStream*) { return "out of arrows"; });
  REQUIRE(has(refusal([] { moot::read_dataset("rows.parquet"); }), "out of arrows"));
  moot::set_arrow_file_reader(nullptr);
  moot::require_format("results.json", "json");
  REQUIRE(has(refusal([] { moot::require_format("model.onnx", "json"); }), "model.onnx"));
}

void use_a_sparse_column(const moot::Registry& registry) {
  moot::Dataset data{.source = "own", .classes = {"0", "1"}};
  std::vector<std::int64_t> starts{0};
  std::vector<std::uint32_t> indices;
  for (int r = 0; r < 20; ++r) {
    data.labels.push_back(r % 2);
    indices.push_back(r % 2 ? 4321 : 7);
    starts.push_back(r + 1);
  }
  const std::vector<double> values(20, 1);
  data.columns = {moot::sparse_column("x0:sparse", 5000, starts, indices.data(), values.data())};
  moot::settle(data);
  const moot::Model model =
      moot::Model::fit(moot::System::load("gbdt", registry, {"team.0.classifier=logistic"}), data);
  REQUIRE(model.schema().inputs.at(0).form.matrix_width == 5000);
  const moot::BoundRows bound(data, model.schema());
  REQUIRE(moot::has_words_as_reasons(model));
  REQUIRE(moot::find_reasons(model, bound.rows(1, 1), 1, model.decision()).at(0).words == "4321");
}

void fit_in_parts(const moot::Registry& registry, const moot::Dataset& data) {
  const moot::System system = moot::System::load("qda-elm", registry);
  REQUIRE(system.source() == "qda-elm" && system.time_limit() == 0);
  moot::FitOptions options{.seed = 1};
  const std::string whole = moot::Model::fit(system, data, options).bytes();
  Texts parts(moot::Model::count_parts(system, data, options));
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = moot::Model::fit_part(system, data, options, i);
  options.parts = parts;
  REQUIRE(parts.size() > 1 && moot::Model::fit(system, data, options).bytes() == whole);

  const std::atomic<bool> finish = true;
  const moot::System limited = moot::System::parse(R"({"time_limit": "10m", "aggregator": "mean",
      "team": [{"classifier": "lda", "priority": 1}, {"classifier": "qda"}]})",
                                                   registry);
  REQUIRE(limited.time_limit() == 600 && moot::seconds_in("1.5h") == 5400 &&
          !moot::seconds_in("x"));
  const moot::Model hurried = moot::Model::fit(limited, data, {.finish = &finish});
  // Whether the second entry is fitted depends on timing, but the first always is.
  REQUIRE(answer(hurried, 0, 2) > 0.5);
}

void use_own_components(const moot::Registry& registry, const moot::Dataset& data) {
  const auto fit = [&](const Texts& settings, const moot::Dataset& rows) {
    return moot::Model::fit(moot::System::load("system.json", registry, settings), rows);
  };
  const moot::Model scanned = fit({}, data);
  REQUIRE(calls.cuts == 6 && calls.given_lengths == 0 && answer(scanned, 0, 2) > 0.5);
  const moot::Model placed = fit({"neighbourhood=line"}, data);
  REQUIRE(std::abs(answer(placed, 0.5, -1) - answer(scanned, 0.5, -1)) < 1e-9);
  REQUIRE(calls.searches > 0 && calls.places > 0);
  scanned.save("own.moot");
  REQUIRE(has(moot::describe_model_file("own.moot", moot::Registry(Texts{})).text, "tallies"));

  moot::Dataset timed = data;
  moot::order_by_time(timed, "x2");
  moot::Model moving = fit({R"(confidence={"type": "ela", "window": 50})"}, timed);
  const double x[] = {0.5, -1};
  REQUIRE(moving.learn(moving.observe({1, x}).ticket, "1"));
  REQUIRE(calls.given_lengths > 0 && calls.puts > 0 && moot::Random(1).repeats_for(2) == 2);
}

void export_graphs(const moot::Registry& registry, const moot::Dataset& data) {
  // Only a build with the onnx plugin runs the graph.
  const bool can_check = has(moot::describe(registry, "classifier").json, "\"onnx\"");
  const auto require_graph = [&](const moot::Model& model) {
    const moot::ExportedGraph graph = moot::export_onnx(model, "mine", registry);
    REQUIRE(has(graph.bytes, "probabilities") && graph.difference.has_value() == can_check);
    REQUIRE(graph.difference.value_or(0) < 1e-9);
  };
  const moot::System falling = moot::System::parse(R"({"team": [{"classifier": "ramp"}],
      "aggregator": "average", "monotone": {"x1": -1}, "decision": {"positive": "1"}})",
                                                   registry);
  const moot::Model model = moot::Model::fit(falling, data);
  REQUIRE(calls.monotone_teams > 0 && std::abs(answer(model, 2, 0) - 0.44) < 1e-9);
  require_graph(model);

  std::string text = "x,colour,y\n";
  for (int r = 0; r < 60; ++r)
    text += std::to_string(r) + (r % 3 ? ".5,red," : ".5,blue,") + (r % 7 < 3 ? "no\n" : "yes\n");
  moot::write_file("colours.csv", text);
  std::filesystem::create_directory("kept");
  moot::write_file("kept/factor.txt", "2.5");
  const moot::System formulas = moot::System::parse(R"({"aggregator": "average", "team": [
      {"classifier": {"type": "relay", "child": "lda"},
       "transforms": [{"type": "formulas", "folder": "kept", "factor": "factor.txt"}]}]})",
                                                    registry);
  require_graph(moot::Model::fit(formulas, moot::read_dataset("colours.csv")));
}

void look_at_a_model(const char* path, const moot::Registry& registry, const moot::Dataset& data) {
  const moot::Model model =
      moot::Model::fit(moot::System::load("qda-elm", registry), data, {.score = true});
  REQUIRE(model.schema().inputs.at(0).profile != nullptr && !moot::has_words_as_reasons(model));
  const std::string report = moot::model_report(
      model, moot::ModelReportOptions{.training = &data, .has_plain_columns = true});
  REQUIRE(has(moot::render_report(report, moot::ReportFormat::html), "x2"));

  const std::vector<double> far(200, 50);
  const std::string moved = moot::measure_drift({"mine", &model, {100, far.data()}}, "far");
  const std::string same = moot::measure_drift(model, "mine", path);
  REQUIRE(has(moved, "\"shifted\":true") && !has(same, "\"shifted\":true") && has(same, "x2"));

  const moot::BoundRows bound(data, model.schema());
  const moot::Model student =
      moot::distil(model, bound.rows(), moot::System::load("gbdt", registry), registry,
                   moot::DistilOptions{.rows = 2000, .seed = 1, .source = "rows"});
  REQUIRE(std::abs(answer(student, 0, 2) - answer(model, 0, 2)) < 0.15);

  model.save("fixed.moot");
  moot::Service service("fixed.moot", registry, {.checkpoint = "live.moot"});
  service.observe(Texts{R"({"x1": 0.5, "x2": null})"}, Texts{"r1"});
  const moot::Service::Label label{.id = "r1", .label = "1"};
  Texts new_classes{"stale"};
  REQUIRE(service.learn({&label, 1}, &new_classes) == 1 && new_classes.empty());
  const moot::Service::Status status = service.status();
  REQUIRE(!service.signature().learns && status.labelled == 1 && status.learnt == 0);
  const moot::Service::ColumnDrift drift = status.columns.at(1);
  REQUIRE(drift.column == "x2" && drift.missing_share == 1 && drift.distance > 0);
  REQUIRE(!status.columns[0].is_shifted);
}

void compare(const char* path, const moot::Registry& registry) {
  const moot::Dataset data = moot::read_dataset(path, {.by = {"x1"}});
  const moot::Column further{.name = "further", .values = data.columns[1].values};
  const moot::Judging judging{
      .by = {"x1", "further"}, .explains = true, .further_columns = {further}};
  const moot::Experiment experiment{&data, {.folds = 2, .judging = judging}};
  const std::string results =
      moot::run_comparison(moot::load_systems({"qda-elm"}, registry), {&experiment, 1});
  REQUIRE(has(results, "\"segments\"") && has(results, "\"further\""));

  moot::generate("concentric", 300, 1, "other.csv");
  const std::string streams = moot::compare_streams({"qda-mean", "qda-ga"}, registry,
                                                    {path, "other.csv"}, {}, "qda-mean", 0.02);
  REQUIRE(has(streams, "other.csv") && has(streams, "rank"));
}

void study(const moot::Registry& registry) {
  const moot::StudyOptions options{
      .output = "paper",
      .data_dir = ".",
      .json = R"({"systems": ["qda-mean", "system.json"], "data": "other.csv", "folds": 2})",
      .components_version = "first"};
  moot::StudyRun run("study.json", registry, options);
  const std::size_t task = run.pending().at(0);
  run.keep(task, run.run_task(task));
  REQUIRE(run.pending().size() == 1);
  const moot::StudyOutcome outcome = run.finish();
  REQUIRE(outcome.names == Texts{""} && has(outcome.results.at(0), "\"own\""));
  REQUIRE(has(outcome.text, "qda-mean") && std::filesystem::exists(outcome.folder + "/table.tex"));
}

}  // namespace

int main(int argc, char** argv) try {
  REQUIRE(argc == 2);
  const moot::CallScope quiet({.on_warning = [](const std::string&) {}});
  moot::Registry registry(Texts{});
  for (const moot_component* component : components()) registry.add(component);
  const moot::Dataset data = moot::read_dataset(argv[1]);
  read_forms();
  use_a_sparse_column(registry);
  fit_in_parts(registry, data);
  use_own_components(registry, data);
  export_graphs(registry, data);
  look_at_a_model(argv[1], registry, data);
  compare(argv[1], registry);
  study(registry);
  return 0;
} catch (const std::exception& problem) {
  std::puts(problem.what());
  return 1;
}
