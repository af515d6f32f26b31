// A program written against release 1.0, which uses every public name of its C++ host headers.
// Never adapt it to a later release. It takes a data file with the columns x1, x2 and class, and
// ends with status 0 if all is as it should be.
#include <cmath>
#include <cstdio>
#include <moot/host/compare.hpp>
#include <moot/host/model.hpp>
#include <moot/host/read.hpp>
#include <moot/host/runtime.hpp>

#include "components.hpp"

#define REQUIRE(holds) \
  if (!(holds)) throw std::logic_error("line " + std::to_string(__LINE__))

namespace {

moot::Dataset read(const char* path) {
  const moot::ReadOptions options{.target = "class",
                                  .ignore = {},
                                  .group = "",
                                  .text = {},
                                  .numbers = {"x1"},
                                  .missing = {"none"},
                                  .separator = ',',
                                  .decimal = '.',
                                  .header = true,
                                  .skip = 0,
                                  .encoding = "utf-8"};
  moot::Dataset data = moot::read_dataset(path, options);
  const moot::Column& x1 = data.columns.at(0);
  REQUIRE(x1.name == "x1" && x1.type == moot::ColumnType::number && x1.levels.empty());
  REQUIRE(x1.values.size() == data.rows() && x1.used && !x1.reason.empty() && x1.missing == 0);
  REQUIRE(data.source == path && data.target == "class" && data.target_position == 2);
  REQUIRE(data.classes.size() == 2 && data.labels.size() == data.rows() && data.groups.empty());
  REQUIRE(data.unlabelled == 0 && !data.format.empty() && data.missing_markers.size() == 1);
  return data;
}

void compare(const moot::System& system, const moot::Dataset& data) {
  const moot::Protocol protocol{
      .folds = 3, .repeats = 1, .seed = 1, .time_ordered = false, .test = nullptr};
  const moot::Result result = moot::compare({&system, 1}, data, protocol).at(0);
  REQUIRE(result.data == data.source && result.system == system.name());
  REQUIRE(result.oracle_error <= result.best_member_error && result.error < result.majority_error);
  REQUIRE(result.fold_errors.size() == 3 && result.fit_seconds > 0 && result.predict_seconds > 0);
  REQUIRE(result.log_loss > 0 && result.brier > 0 && result.calibration_error > 0);
  REQUIRE(result.balanced_accuracy > 0.5 && result.macro_f1 > 0.5);
}

void predict(const moot::Model& model, const moot::Dataset& data) {
  const moot::Schema& schema = model.schema();
  const moot::Schema::Input& input = schema.inputs.at(1);
  REQUIRE(input.name == "x2" && input.type == moot::ColumnType::number && schema.target == "class");
  REQUIRE(schema.header.size() == 3 && schema.missing_markers == data.missing_markers);
  REQUIRE(model.members() == 1 && model.member_name(0) == "nearest" &&
          model.system().name() == "own");

  const double x[] = {data.columns[0].values[0], data.columns[1].values[0]};
  const moot::Rows row{.count = 1, .values = x, .texts = nullptr};
  double p[2];
  double degrees[2];
  double confidence = 0;
  double weight = 0;
  std::int32_t vote = -1;
  std::size_t unseen = 0;
  model.predict(row, moot::Outputs{.probabilities = p,
                                   .votes = &vote,
                                   .confidences = &confidence,
                                   .weights = &weight,
                                   .degrees = degrees,
                                   .unseen = &unseen});
  REQUIRE(degrees[vote] >= 0.5 && confidence > 0 && unseen == 0);
  REQUIRE(model.predict(row)[0] == p[0] && model.predict(data)[0] == p[0]);
}

void stream(moot::Model& model) {
  const double x[] = {0.5, -1};
  model.set_ticket_limit(2);
  model.observe({1, x});
  const moot::Ticket dropped = model.observe({1, x}).ticket;
  const moot::Observation last = model.observe({1, x});
  REQUIRE(model.issued(last.ticket)[0] == last.probabilities[0] && model.steps() == 3);
  model.discard(dropped);
  REQUIRE(model.open_tickets() == 1 && model.expired_tickets() == 1);
  REQUIRE(model.learn(last.ticket, model.classes()[0]) && model.add_class(model.classes()[1]) == 1);
  const moot::Figure figure = model.figures().at(0);
  REQUIRE(!figure.name.empty() && std::isfinite(figure.value) && figure.deviation > 0);
}

}  // namespace

int main(int argc, char** argv) try {
  REQUIRE(argc == 2 && moot::version()[0] == '1' && !moot::System::shipped().empty());
  moot::set_threads(2);
  std::string warnings;
  moot::set_warning_handler([&](const std::string& message) { warnings += message; });
  moot::Registry registry(std::vector<std::string>{});
  for (const moot_component* component : components()) registry.add(component);
  REQUIRE(moot::json_schema(registry).find("nearest") != std::string::npos);
  const moot::Dataset data = read(argv[1]);
  compare(moot::System::load("qda-elm", registry, {"confidence.k=5"}), data);

  const moot::System own = moot::System::parse(R"({
      "name": "own", "team": [{"classifier": "nearest"}], "confidence": "local",
      "aggregator": {"type": "filtered", "updater": "steady"}})",
                                               registry);
  REQUIRE(own.json().find("nearest") != std::string::npos);
  moot::Model::fit(own, data, moot::FitOptions{.seed = 1, .classes = {}}).save("model.moot");
  REQUIRE(warnings.find("a word from the classifier") != std::string::npos);
  moot::Model model =
      moot::Model::from_bytes(moot::Model::load("model.moot", registry).bytes(), registry);
  predict(model, data);
  stream(model);

  moot::interrupt();
  try {
    moot::Model::fit(own, data);
  } catch (const moot::Interrupted&) {
    moot::set_warning_handler({});
    return 0;
  }
  return 1;
} catch (const moot::Error& problem) {
  std::puts(problem.what());
  return 1;
} catch (const std::exception& problem) {
  std::puts(problem.what());
  return 2;
}
