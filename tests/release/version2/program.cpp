// A program written against release 1.1, which uses every public name that its C++ host headers
// added. Adapt it only for an upgrade step of the changelog. It takes a data file with 400 rows of
// x1, x2 and class, finds system.json in its working folder, and ends with status 0 if all is well.
#include <cstdio>
#include <filesystem>
#include <moot/host/binding.hpp>
#include <moot/host/call.hpp>
#include <moot/host/evaluate.hpp>
#include <moot/host/inspect.hpp>
#include <moot/host/output.hpp>
#include <moot/host/plugin_tools.hpp>
#include <moot/host/predict_file.hpp>
#include <moot/host/reasons.hpp>
#include <moot/host/report.hpp>
#include <moot/host/row_reader.hpp>
#include <moot/host/service.hpp>
#include <moot/host/stream.hpp>
#include <moot/host/study.hpp>
#include <moot/host/text.hpp>

#include "arrow.h"
#include "components.hpp"

#define REQUIRE(holds) \
  if (!(holds)) throw std::logic_error("line " + std::to_string(__LINE__))

static_assert(std::derived_from<moot::RowError, moot::BadInput> &&
              std::derived_from<moot::BadInput, moot::Error> &&
              std::derived_from<moot::WrongCall, moot::Error> &&
              std::derived_from<moot::Failure, moot::Error> &&
              std::derived_from<moot::PipeClosed, moot::Failure> &&
              std::derived_from<moot::Unavailable, moot::Failure>);

namespace {

using Texts = std::vector<std::string>;
using std::filesystem::exists;

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

/// The message of the Problem that `work` throws; empty if it returns.
template <class Problem, class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const Problem& problem) {
    return problem.what();
  }
  return "";
}

void check_plugins(const moot::Registry& registry) {
  REQUIRE(moot::kind_names().size() >= 6);
  REQUIRE(has(moot::write_starter("confidence", "mine", registry, true), "mine") && exists("mine"));
  const moot::CheckOptions options{.only = {},
                                   .checks = {},
                                   .settings = {},
                                   .data = "",
                                   .target = "",
                                   .time_limit = 0,
                                   .plugin_paths = {},
                                   .seed = 1};
  std::size_t passes = 0;
  const auto count = [&](const moot::CheckResult& result) {
    REQUIRE(result.kind == "detector" && result.component == "third" && !result.check.empty());
    REQUIRE(result.verdict == "pass" || !result.detail.empty());
    passes += result.verdict == "pass";
  };
  REQUIRE(has(refusal<moot::Error>([&] { moot::check_plugin("absent.so", options, count); }),
              "absent.so"));
  moot::check_component(components()[1], registry, {}, 1, 1e-9, count);
  REQUIRE(passes > 0);
}

void read_tables() {
  moot::require_writable("days.csv");
  moot::write_file("days.csv",
                   "day,x,w,fold,y\n01/02/2021,1.50,2,a,no\n02/02/2021,2,1,a,yes\n"
                   "03/02/2021,3,1,a,\n04/02/2021,4,1,b,no\n05/02/2021,5,1,b,yes\n");
  const moot::ReadOptions options{.dates = {"day"},
                                  .date_order = moot::DateOrder::dmy,
                                  .sheet = "",
                                  .classes = {"no", "yes"},
                                  .row_weight = "w",
                                  .class_weight = {"yes=3"},
                                  .spellings = true,
                                  .positive = "yes",
                                  .fold_column = "fold",
                                  .has_separate_labels = false};
  const moot::Dataset data = moot::read_dataset("days.csv", options);
  const moot::Column& day = data.columns.at(0);
  const moot::ColumnForm form = day.form;
  REQUIRE(day.is_date && !day.is_untyped && !day.is_free_text && day.values[0] == 1612137600);
  REQUIRE(form.date_order == moot::DateOrder::dmy && !form.decimal_comma);
  REQUIRE(!data.columns[1].form.words_are_missing);
  for (const auto other : {moot::DateOrder::unknown, moot::DateOrder::mdy, moot::DateOrder::ymd})
    REQUIRE(form.date_order != other);
  const moot::Column::Spellings& written = data.columns[1].spellings;
  REQUIRE(written.levels.at(written.cells.at(0)) == "1.50");
  REQUIRE(data.weights.size() == 4 && data.positive == "yes");
  REQUIRE(data.unlabelled_after == std::vector<std::uint32_t>{2});
  const moot::GivenSplit& split = data.splits.at(0);
  REQUIRE(split.name == "a" && split.training.size() == 2 && split.test.size() == 2);
  REQUIRE(!split.training_data && !split.test_data);

  moot::Dataset own{.source = "own", .target = "y", .classes = {"1", "0"}, .labels = {0, 0, 0, 1}};
  own.columns.push_back({.name = "x", .values = {1, 1, 2, 3}});
  own.label_type = moot::LabelType::integer;
  moot::Dataset test = own;
  moot::settle(own, {"x"});
  moot::settle_test_set(test, own);
  moot::weigh_classes(test, {"balanced"}, &own);
  moot::group_duplicates(own);
  REQUIRE(own.classes[0] == "0" && own.groups[0] == own.groups[1]);
  using enum moot::LabelType;
  for (const moot::LabelType other : {unknown, text, real, boolean})
    REQUIRE(own.label_type != other);

  for (const char* name : {"c-2-1tra.dat", "c-2-1tst.dat", "c-2-2tra.dat", "c-2-2tst.dat"})
    moot::generate("clouds", 40, 1, name);
  const auto gathered = moot::gather_folds(
      {moot::DataFiles{.path = "c-2-1tra.dat", .test = ""}, {"c-2-2tra.dat", "c-2-2tst.dat"}});
  REQUIRE(moot::read_folds(gathered.at(0), {}).splits.size() == 2);

  ArrowArrayStream arrows = failing_stream();
  REQUIRE(has(refusal<moot::Error>([&] { moot::read_arrow(arrows, "table").clear(); }), "arrows"));
}

void read_rows(const char* path, const moot::Model& model, const moot::Dataset& data) {
  const moot::Schema& schema = model.schema();
  const moot::Schema::Input& input = schema.inputs.at(0);
  REQUIRE(!input.is_date && !input.form.decimal_comma && input.like_missing.empty());
  REQUIRE(!input.needs_spellings && !input.is_late && schema.labels_like_missing.empty());
  REQUIRE(schema.label_type == data.label_type);
  const auto places = moot::match_columns(schema, Texts{"y", "X1"}, "row", moot::Absent::missing);
  REQUIRE(places[0] == 1U && !places[1] && moot::read_cells(schema, 0, Texts{"TRUE"})[0] == 1);
  const std::uint32_t third[] = {2};
  const moot::BoundRows one(data, schema, third, moot::Absent::refuse);
  REQUIRE(one.rows().values[1] == moot::BoundRows(data, schema).rows(2, 1).values[1]);
  REQUIRE(moot::read_test_set(path, {}, data).labels == data.labels);
  REQUIRE(moot::read_test_set(path, {}, schema, model.classes()).labels == data.labels);

  moot::RowReader reader(path, {}, &schema, [] {});
  REQUIRE(reader
              .take(
                  2, [](const moot::RowError&) {}, std::nullopt)
              .rows() == 2);
  const std::size_t selection = reader.select(schema);
  REQUIRE(reader.columns() == 3 && reader.name(reader.find("x2")) == "x2" && reader.has_target());
  REQUIRE(reader.next() && reader.row(selection).values[1] == one.rows().values[1]);
  REQUIRE(!reader.no_inputs() && reader.label() == reader.cell(2) && reader.row_weight() == 1);
  REQUIRE(has(reader.place(), "line 4"));
}

moot::Model fit(const moot::System& system, const moot::Dataset& data) {
  std::atomic<bool> stop = false;
  bool finished = false;
  std::string warnings;
  const moot::CallScope scope(moot::Call{
      .on_warning = [&](const std::string& message) { warnings += message; },
      .on_progress =
          [&](const moot::Progress& progress) {
            finished |=
                progress.done == progress.steps && progress.share > 0.99 && !progress.unit.empty();
          },
      .stop = &stop,
      .spell_option = moot::spell_as_flag,
      .context = &stop});
  moot::Model model = moot::Model::fit(system, data, {.time_limit = 600, .score = true});
  REQUIRE(finished && moot::call_context() == &stop);
  const std::vector<double> gaps(200, NAN);
  model.warn_of_inputs({100, gaps.data()}, "gaps", 0);
  REQUIRE(has(warnings, "x1"));
  stop = true;
  REQUIRE(!refusal<moot::Interrupted>([&] { moot::Model::fit(system, data); }).empty());
  return model;
}

void decide(const char* path, const moot::Model& model, const moot::Dataset& data) {
  const moot::DecisionRule own{.reject_below = 0.6,
                               .loss = {},
                               .thresholded = 1,
                               .threshold = 0.2,
                               .set_thresholds = {0.5, 0.1}};
  REQUIRE(own.decide(std::vector{0.7, 0.3}) == 1U && !own.decide(std::vector{0.5, 0.5}));
  REQUIRE(own.changes_answers() && own.in_set(1, 0.3) && !own.in_set(0, 0.3));
  moot::write_file("loss.csv", "true,0,1\n0,0,1\n1,20,0\n");
  const moot::DecisionOptions changes{.reject_below = 0,
                                      .loss = moot::read_loss_matrix("loss.csv", model.classes()),
                                      .coverage = 0.9,
                                      .by_class = true};
  const moot::DecisionRule rule = model.decision(changes);
  REQUIRE(rule.cost(1, 0) == 20 && rule.gives_sets() && !model.decision().changes_answers());

  const moot::BoundRows bound(data, model.schema());
  const moot::Reason reason = moot::find_reasons(model, bound.rows(0, 1), 2, rule).at(0);
  REQUIRE(reason.input < 2 && reason.effect != 0);
  moot::predict_file(model, path,
                     moot::PredictOptions{.read = {},
                                          .output = "answers.csv",
                                          .keep = {"x1"},
                                          .explain = true,
                                          .decision = changes,
                                          .skip_bad_rows = true,
                                          .verbatim = true,
                                          .reasons = 1});
  REQUIRE(moot::RowReader("answers.csv", {}).find("reason_1") > 0);

  const moot::ModelOnRows judged{.name = "mine", .model = &model, .rows = bound.rows()};
  REQUIRE(has(moot::evaluate({&judged, 1}, data, {.metric = "auc"}), "\"auc\""));
  const moot::ImportanceOptions options{
      .metric = "error", .loss = "", .repeats = 2, .rows = 50, .seed = 1};
  REQUIRE(has(moot::permutation_importance(judged, data, options), "\"x2\""));
}

void study(const moot::Registry& registry, const moot::Dataset& data) {
  const moot::NamedSystems named =
      moot::load_systems({"qda-elm"}, registry, {"team.0.count=2"}, {"confidence.k=3,5"});
  REQUIRE(named.names.size() == 2 && named.systems.at(1).has_confidence());
  const moot::Judging judging{.metric = "auc",
                              .loss = "loss.csv",
                              .control = named.names[0],
                              .rope = 0.02,
                              .predictions = true,
                              .importances = true};
  const moot::Experiment experiment{.data = &data,
                                    .protocol = {.repeats = 2, .holdout = 0.3, .judging = judging}};
  REQUIRE(moot::count_splits(experiment) == 2);
  REQUIRE(moot::compare(named.systems, data, {.folds = 2}).at(0).metrics.at("auc") > 0.5);
  const Texts scores = moot::score_splits(named.systems, experiment, 0, 2);
  REQUIRE(has(moot::combine_scores(named, {scores}), "\"auc\""));
  REQUIRE(has(moot::run_assessment(named, {&experiment, 1}), "qda-elm"));
  const moot::SimulationPlan plan{
      .scenario = "slow", .steps = 20, .runs = 2, .training_rows = 40, .seed = 1};
  REQUIRE(has(moot::run_simulation(named, plan), "slow"));

  const std::string results = moot::run_comparison(named, {&experiment, 1}, "journal");
  using enum moot::ReportFormat;
  for (const moot::ReportFormat format : {json, text, html, csv, markdown, latex})
    REQUIRE(has(moot::render_report(results, format), "qda"));
  moot::write_figures(results, "figures");
  moot::write_predictions(results, "predictions.csv");
  REQUIRE(exists("journal") && !std::filesystem::is_empty("figures") && exists("predictions.csv"));
}

void use_own_components(const moot::System& own, const moot::Dataset& data) {
  REQUIRE(own.needs_spellings());
  moot::Model model = moot::Model::fit(own, data);
  REQUIRE(model.member_label(0) == "first" && model.find_class("1.0") == 1 && model.learns());
  const double x[] = {0.5, -1};
  REQUIRE(model.figures().at(0).value == 2);
  for (int i = 0; i < 3; ++i) REQUIRE(model.learn_weighted(model.observe({1, x}).ticket, "1", 2));
  const moot::Figure tally = model.figures().at(0);
  REQUIRE(model.drifts() == 1 && tally.value == 3 && tally.deviation == 6);
  model.save("own.moot");
  REQUIRE(moot::is_model_file("own.moot") && !moot::is_model_file("loss.csv"));
}

void stream(const moot::System& system, const moot::Registry& registry, const moot::Dataset& data) {
  const moot::StreamOptions options{
      .warmup = 20, .delay = 0, .max_pending = 10, .classes = {"0", "1"}, .seed = 1};
  const char* const names[] = {"x2", "x1"};
  const double x[] = {0.5, -1};
  const moot::NamedRow row{.names = names, .values = x, .texts = nullptr};
  moot::Stream young(system, options);
  young.set_label_type(moot::LabelType::integer);
  young.learn(row, "1");
  young = moot::Stream::from_bytes(young.bytes(), registry, system, options);
  REQUIRE(young.model() == nullptr && young.observe(row).ticket < 0);

  moot::Stream warm = std::move(moot::Stream::warmed_up({&system, 1}, data, options).at(0));
  const double predicted = warm.predict(row)[0];
  const moot::Stream::Answer answer = warm.observe(row);
  REQUIRE(answer.probabilities[0] == predicted && warm.classes().at(warm.find_class("1.0")) == "1");
  warm.weigh(answer.ticket, 2);
  warm.await(answer.ticket, "r1");
  REQUIRE(warm.deliver("r1", "1") && warm.learn(warm.observe(moot::Rows{1, x}).ticket, "0"));
  warm.discard(warm.observe(row).ticket);
  const moot::StreamScores scores = warm.scores();
  REQUIRE(scores.rows == 2 && scores.accuracy >= 0 && scores.log_loss > 0);
  REQUIRE(scores.no_change_accuracy == 0 && scores.kappa_temporal <= 1);
  REQUIRE(!warm.metrics("1").empty());
  warm.save("stream.moot");
  REQUIRE(moot::Stream(moot::Model::load("stream.moot", registry), {}).model()->steps() == 3);
}

void stream_a_file(const char* path, const moot::Registry& registry) {
  const std::atomic<bool> finish = false;
  bool started = false;
  const moot::StreamFileOptions options{.stream = {},
                                        .read = {},
                                        .settings = {"team.0.count=2"},
                                        .id = "",
                                        .skip_bad_rows = true,
                                        .output = "streamed.csv",
                                        .keep = {"x1"},
                                        .explain = true,
                                        .weights = "",
                                        .checkpoint = "file.moot",
                                        .checkpoint_every = 1000,
                                        .on_start = [&] { started = true; },
                                        .finish = &finish,
                                        .verbatim = true,
                                        .metric = "auc",
                                        .events = "events.jsonl",
                                        .resume = true,
                                        .warmup_share = 0.25,
                                        .labels = "",
                                        .sweeps = {}};
  REQUIRE(has(moot::stream_file({"qda-mean"}, registry, path, options), "\"auc\"") && started);
  REQUIRE(moot::Model::load("file.moot", registry).steps() == 300 && exists("events.jsonl"));
}

void serve(const moot::Registry& registry) {
  const Texts rows = {moot::with_nan_as_null(R"({"x1": 0.5, "x2": -1, "other": NaN})")};
  moot::Service fixed("own.moot", registry);
  fixed.reload();
  const moot::Service::Answers answers = fixed.predict(rows, moot::Absent::refuse);
  REQUIRE(answers.classes.size() == answers.probabilities.size() && answers.warnings.empty());
  const moot::Service::Signature signature = fixed.signature();
  REQUIRE(signature.inputs.at(1).name == "x2" && signature.classes == answers.classes);
  REQUIRE(signature.gives_sets == answers.decision.gives_sets() && !fixed.learns());

  const moot::ServiceOptions options{
      .checkpoint = "live.moot", .checkpoint_every = 100, .max_pending = 10, .classes = {}};
  moot::Service live("stream.moot", registry, options);
  REQUIRE(live.observe(rows, Texts{"r2"}).probabilities.size() == 2);
  const moot::Service::Label label{.id = "r2", .label = "1"};
  REQUIRE(live.learn({&label, 1}) == 1 && live.is_ready());
  live.save();
  const moot::Service::Status status = live.status();
  REQUIRE(status.observed >= 1 && status.learnt >= 1 && status.pending == 0 && status.expired == 0);
  REQUIRE(status.drifts == 0 && status.scored == 1 && status.accuracy >= 0 && status.log_loss > 0);
  REQUIRE(status.unseen_categories == 0);
}

}  // namespace

int main(int argc, char** argv) try {
  REQUIRE(argc == 2 && moot::listed({"a", "b", "c"}, 12) == "a, b, c");
  REQUIRE(has(moot::suggestion("qdq", {"qda"}), "qda") && !has(moot::printable("a\033"), "\033"));
  const moot::CallScope quiet({.on_warning = [](const std::string&) {}});
  moot::Registry registry(Texts{});
  check_plugins(registry);
  for (const moot_component* component : components()) registry.add(component);
  read_tables();

  const moot::Dataset data = moot::read_dataset(argv[1]);
  const moot::System system = moot::System::parse(R"({
      "team": [{"classifier": "qda"}], "validation": {"folds": 3},
      "aggregator": "dynamic_logistic", "decision": {"coverage": true}})",
                                                  registry);
  const moot::Model model = fit(system, data);
  const moot::Overview overview = moot::describe(model);
  REQUIRE(has(overview.json, "qda") && has(overview.text, "qda"));
  REQUIRE(has(moot::summarise_fit(model, system), "qda"));
  REQUIRE(has(moot::describe(data, &registry).text, "x1"));
  REQUIRE(has(moot::describe(registry, "detector").text, "third"));
  read_rows(argv[1], model, data);
  decide(argv[1], model, data);
  study(registry, data);
  use_own_components(moot::System::load("system.json", registry), data);
  stream(system, registry, data);
  stream_a_file(argv[1], registry);
  serve(registry);
  return 0;
} catch (const std::exception& problem) {
  std::puts(problem.what());
  return 1;
}
