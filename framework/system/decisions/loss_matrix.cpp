#include "system/decisions/loss_matrix.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "data/numbers.hpp"
#include "moot/host/decision.hpp"
#include "moot/host/row_reader.hpp"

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

std::vector<double> loss_matrix_of(const SystemSpec& system,
                                   const std::vector<std::string>& classes) {
  const DecisionSpec& asked = system.decision;
  if (!asked.loss_file.empty()) return read_loss_matrix(asked.loss_file, classes);
  const std::string place = system.source + ": decision.loss";
  const std::size_t count = classes.size();
  if (!asked.loss_rows.empty() && asked.loss_rows.size() != count * count) {
    fail("{}: needs a row and a column for each of the {} classes: {}", place, count,
         listed(classes));
  }
  if (asked.named_losses.empty()) return asked.loss_rows;
  std::vector<double> loss(count * count, 1);
  for (std::size_t k = 0; k < count; ++k) loss[k * count + k] = 0;
  ClassList rows(classes, "row");
  for (const auto& [label, losses] : asked.named_losses) {
    const std::size_t truth = rows.add(label, place);
    ClassList columns(classes, "column");
    for (const auto& [answer, cell] : losses)
      loss[truth * count + columns.add(answer, place)] = cell;
  }
  return loss;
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
