#include "system/predictions/prediction_table.hpp"

#include <algorithm>
#include <cmath>

#include "data/labels.hpp"
#include "system/model/model_parts.hpp"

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

OutputBuffers::OutputBuffers(const Model& model, std::size_t rows, bool explains)
    : probabilities_(rows * model.classes().size()),
      votes_(explains ? rows * model.members() : 0),
      confidences_(votes_.size()),
      weights_(votes_.size()),
      degrees_(votes_.size() * model.classes().size()) {}

Outputs OutputBuffers::outputs() {
  if (votes_.empty()) return {probabilities_.data()};
  return {probabilities_.data(), votes_.data(), confidences_.data(), weights_.data(),
          degrees_.data()};
}

std::string set_text(const DecisionRule& rule, std::span<const double> probabilities,
                     const std::vector<std::string>& classes) {
  std::string text;
  for (std::size_t k = 0; k < probabilities.size(); ++k) {
    if (!rule.in_set(k, probabilities[k])) continue;
    if (!text.empty()) text += '|';
    for (const char letter : classes[k]) {
      if (letter == '|') text += '\\';
      text += letter;
    }
  }
  return text;
}

PredictionTable::PredictionTable(const Model& model, const std::vector<std::string>& carried,
                                 bool explains, TableOutput& output, DecisionRule rule,
                                 std::size_t reasons, std::size_t shown_classes)
    : model_(model),
      output_(output),
      shown_classes_(std::min(shown_classes, team_of(model).named_classes())),
      explains_(explains),
      rule_(std::move(rule)),
      reasons_wanted_(reasons),
      reasons_(std::min(reasons, model.schema().inputs.size())),
      shows_words_(reasons > 0 && has_words_as_reasons(model)) {
  using enum OutputColumn::Type;
  const OutputColumn::Type label = label_column_type(model);
  const std::span<const std::string> shown(model.classes().data(), shown_classes_);
  std::vector<OutputColumn> columns;
  columns.reserve(carried.size());
  for (const std::string& name : carried) columns.push_back({name, text});
  columns.push_back({"prediction", label});
  for (const std::string& name : shown) columns.push_back({"p_" + name, real});
  if (rule_.gives_sets()) columns.push_back({"set", text});
  for (std::size_t i = 1; i <= reasons_; ++i) {
    columns.push_back({"reason_" + std::to_string(i), text});
    columns.push_back({"effect_" + std::to_string(i), real});
    if (shows_words_) columns.push_back({"words_" + std::to_string(i), text});
  }
  for (std::size_t m = 1; explains && m <= model.members(); ++m) {
    columns.push_back({"vote_" + std::to_string(m), label});
    for (const char* name : {"confidence_", "weight_"})
      columns.push_back({name + std::to_string(m), real});
  }
  for (std::size_t m = 1; explains && m <= model.members(); ++m) {
    for (const std::string& name : shown)
      columns.push_back({"member_" + std::to_string(m) + '_' + name, real});
  }
  output.start(std::move(columns));
}

void PredictionTable::row(std::string& out, std::span<const std::string> carried,
                          const Outputs& outputs, std::size_t row,
                          std::span<const Reason> reasons) const {
  const std::vector<std::string>& classes = model_.classes();
  const std::span<const double> probabilities(outputs.probabilities + row * classes.size(),
                                              classes.size());
  TableOutput::RowWriter cells(output_, out);
  for (const std::string& cell : carried) cells.text(cell);
  const std::optional<std::size_t> answer = rule_.decide(probabilities);
  cells.text(answer ? classes[*answer] : std::string_view());
  for (const double probability : probabilities.first(shown_classes_)) cells.number(probability);
  if (rule_.gives_sets()) cells.text(set_text(rule_, probabilities, classes));
  for (const Reason& reason : reasons.subspan(row * reasons_, reasons_)) {
    cells.text(model_.schema().inputs[reason.input].name).number(reason.effect);
    if (shows_words_) cells.text(reason.words);
  }
  const std::size_t members = explains_ ? model_.members() : 0;
  for (std::size_t i = row * members; i < (row + 1) * members; ++i) {
    cells.text(outputs.votes[i] < 0 ? std::string_view() : classes[outputs.votes[i]]);
    cells.number(outputs.confidences[i]).number(outputs.weights[i]);
  }
  for (std::size_t i = row * members; i < (row + 1) * members; ++i) {
    for (const double degree : std::span(outputs.degrees + i * classes.size(), shown_classes_))
      cells.number(outputs.votes[i] < 0 ? std::nan("") : degree);
  }
  cells.end_row();
}

}  // namespace moot
