#include "moot/host/decision.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "data/labels.hpp"
#include "data/numbers.hpp"
#include "moot/host/row_reader.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {
namespace {

/// Collects the classes that name the rows, or the columns, of a loss matrix.
class ClassList {
 public:
  ClassList(const std::vector<std::string>& classes, const char* part)
      : classes_(classes), part_(part), seen_(classes.size()) {}

  std::size_t add(std::string_view label, const std::string& place) {
    const std::int32_t k = find_class(classes_, label);
    if (k < 0) {
      fail("{}: the {} '{}' is none of the model's classes: {}", place, part_, label,
           listed(classes_));
    }
    if (seen_[k]) fail("{}: a second {} for the class '{}'", place, part_, label);
    seen_[k] = true;
    return k;
  }

  void require_all(const std::string& path) const {
    for (std::size_t k = 0; k < classes_.size(); ++k) {
      if (!seen_[k]) {
        fail(
            "{}: no {} for the class '{}'; a loss matrix has a header of answers after a corner "
            "cell, and a row for each true class that starts with its name",
            path, part_, classes_[k]);
      }
    }
  }

 private:
  const std::vector<std::string>& classes_;
  const char* part_;
  std::vector<bool> seen_;
};

}  // namespace

std::optional<std::size_t> DecisionRule::decide(std::span<const double> probabilities) const {
  if (probabilities.empty() ||
      (!loss.empty() && loss.size() != probabilities.size() * probabilities.size())) {
    fail<WrongCall>("a loss matrix of {} cells does not suit {} classes", loss.size(),
                    probabilities.size());
  }
  std::size_t best = argmax(probabilities);
  if (probabilities[best] < reject_below) return std::nullopt;
  const std::size_t classes = probabilities.size();
  double least = HUGE_VAL;
  for (std::size_t answer = 0; answer < classes && !loss.empty(); ++answer) {
    double expected = 0;
    for (std::size_t k = 0; k < classes; ++k)
      expected += probabilities[k] * loss[k * classes + answer];
    if (expected < least) {
      least = expected;
      best = answer;
    }
  }
  return best;
}

std::vector<double> read_loss_matrix(const std::string& path,
                                     const std::vector<std::string>& classes) {
  RowReader reader(path, {.header = true, .skip = 0});
  const std::size_t width = reader.columns();
  ClassList columns(classes, "column");
  std::vector<std::size_t> answers;
  for (std::size_t c = 1; c < width; ++c) answers.push_back(columns.add(reader.name(c), path));
  columns.require_all(path);

  ClassList rows(classes, "row");
  std::vector<double> loss(classes.size() * classes.size());
  while (reader.next()) {
    const std::size_t truth = rows.add(reader.cell(0), reader.place());
    for (std::size_t c = 1; c < width; ++c) {
      double& cell = loss[truth * classes.size() + answers[c - 1]];
      if (read_number(reader.cell(c), Decimal::likely_point, cell) != Reading::number) {
        fail("{}, column '{}': expected a loss, not '{}'", reader.place(), reader.name(c),
             reader.cell(c));
      }
    }
  }
  rows.require_all(path);
  return loss;
}

}  // namespace moot
