#include "predictions/prediction_table.hpp"

#include <algorithm>

#include "data/labels.hpp"

namespace moot {
namespace {

OutputColumn::Type label_column_type(const Model& model) {
  using enum OutputColumn::Type;
  constexpr std::size_t most_digits = 18;
  const auto is_long = [](const std::string& label) { return label.size() > most_digits; };
  if (model.schema().label_type == LabelType::text) return text;
  switch (label_type_of(model.classes(), false)) {
    case LabelType::integer:
      return std::ranges::any_of(model.classes(), is_long)  ? text
             : model.schema().label_type == LabelType::real ? real
                                                            : integer;
    case LabelType::real:
      return real;
    case LabelType::boolean:
      return boolean;
    default:
      return text;
  }
}

}  // namespace

PredictionTable::PredictionTable(const Model& model, const std::vector<std::string>& carried,
                                 bool explains, TableOutput& output, DecisionRule rule)
    : model_(model),
      output_(output),
      shown_classes_(model.classes().size()),
      explains_(explains),
      rule_(std::move(rule)) {
  using enum OutputColumn::Type;
  const OutputColumn::Type label = label_column_type(model);
  std::vector<OutputColumn> columns;
  columns.reserve(carried.size());
  for (const std::string& name : carried) columns.push_back({name, text});
  columns.push_back({"prediction", label});
  for (const std::string& name : model.classes()) columns.push_back({"p_" + name, real});
  for (std::size_t m = 1; explains && m <= model.members(); ++m) {
    columns.push_back({"vote_" + std::to_string(m), label});
    for (const char* name : {"confidence_", "weight_"})
      columns.push_back({name + std::to_string(m), real});
  }
  output.start(std::move(columns));
}

void PredictionTable::row(std::string& out, std::span<const std::string> carried,
                          const Outputs& outputs, std::size_t row) const {
  const std::vector<std::string>& classes = model_.classes();
  const std::span<const double> probabilities(outputs.probabilities + row * classes.size(),
                                              classes.size());
  TableOutput::RowWriter cells(output_, out);
  for (const std::string& cell : carried) cells.text(cell);
  const std::optional<std::size_t> answer = rule_.decide(probabilities);
  cells.text(answer ? classes[*answer] : std::string_view());
  for (const double probability : probabilities.first(shown_classes_)) cells.number(probability);
  const std::size_t members = explains_ ? model_.members() : 0;
  for (std::size_t i = row * members; i < (row + 1) * members; ++i) {
    cells.text(outputs.votes[i] < 0 ? std::string_view() : classes[outputs.votes[i]]);
    cells.number(outputs.confidences[i]).number(outputs.weights[i]);
  }
  cells.end_row();
}

}  // namespace moot
