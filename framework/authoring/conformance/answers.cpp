#include "authoring/conformance/answers.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "system/model/model_parts.hpp"

namespace moot::conformance {
namespace {

void require_valid_figures(const Instance& instance) {
  const moot_diagnostics& table = instance.component().diagnostics;
  if (table.size == 0) return;
  std::string problem;
  const moot_figures sink{
      &problem, [](void* context, const char* name, double value, double deviation) noexcept {
        std::string& found = *static_cast<std::string*>(context);
        if (name == nullptr || *name == '\0') {
          found = "a figure with no name";
        } else if (!std::isfinite(value) || deviation < 0) {
          found = fmt::format("'{}' as {}, with deviation {}", name, value, deviation);
        }
      }};
  instance.call(table.report, &sink);
  if (!problem.empty()) fail("reported {}", problem);
}

void require_valid(const Model& model, const Dataset& data) {
  for (const double weight : answers_of(model, data).weights) {
    if (!std::isfinite(weight)) fail("gave a member the weight {}", weight);
  }
  const Team& team = team_of(model);
  for (const auto& learner : team.learners()) learner->each_instance(require_valid_figures);
  team.encoder.each_instance(require_valid_figures);
  for (const Instance* part : combiner_of(model).instances()) require_valid_figures(*part);
}

}  // namespace

Answers answers_of(const Model& model, const Dataset& data, std::size_t block) {
  const std::size_t rows = data.rows();
  const std::size_t members = model.members();
  const std::size_t classes = model.classes().size();
  Answers answers{std::vector<double>(rows * members * classes),
                  std::vector<double>(rows * members), std::vector<double>(rows * classes),
                  std::vector<double>(rows * members)};
  const BoundRows buffer(data, model.schema());
  for (std::size_t first = 0, count = 0; first < rows; first += count) {
    count = std::min(block, rows - first);
    model.predict(buffer.rows(first, count),
                  {.probabilities = &answers.probabilities[first * classes],
                   .confidences = &answers.confidences[first * members],
                   .weights = &answers.weights[first * members],
                   .degrees = &answers.degrees[first * members * classes]});
  }
  return answers;
}

void require_same(std::span<const double> before, std::span<const double> after,
                  std::string_view what, std::string_view when, double tolerance) {
  if (before.size() != after.size()) fail("the number of answers differs {}", when);
  for (std::size_t i = 0; i < before.size(); ++i) {
    // Confidences are NaN in a system that has none.
    if (before[i] == after[i] || (std::isnan(before[i]) && std::isnan(after[i]))) continue;
    if (std::abs(before[i] - after[i]) <= tolerance) continue;
    fail("{} was {}, and is {} {}", what, before[i], after[i], when);
  }
}

void require_same(const Answers& before, const Answers& after, std::string_view when,
                  double tolerance) {
  require_same(before.degrees, after.degrees, "a degree", when, tolerance);
  require_same(before.confidences, after.confidences, "a confidence", when, tolerance);
  require_same(before.probabilities, after.probabilities, "a probability", when, tolerance);
  require_same(before.weights, after.weights, "a member's weight", when, tolerance);
}

std::vector<double> play(Model& model, const Dataset& data, std::size_t steps) {
  constexpr Ticket delay = 5;
  const BoundRows buffer(data, model.schema());
  const auto reveal = [&](Ticket ticket) {
    model.learn(ticket, data.classes[data.labels[(ticket - 1) % data.rows()]]);
  };
  std::vector<double> issued;
  for (std::size_t i = 0; i < steps; ++i) {
    const auto [ticket, probabilities] = model.observe(buffer.rows(model.steps() % data.rows(), 1));
    issued.insert(issued.end(), probabilities.begin(), probabilities.end());
    if (ticket % 2 == 0) reveal(ticket);
    if (ticket > delay && (ticket - delay) % 4 == 1) reveal(ticket - delay);
  }
  return issued;
}

void exercise(Model& model, const Dataset& data) {
  require_valid(model, data);
  play(model, data, 40);
  require_valid(model, data);
}

Model reloaded(const Model& model, const Registry& registry) {
  return Model::from_bytes(model.bytes(), registry);
}

}  // namespace moot::conformance
