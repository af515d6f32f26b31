#include "predictions/prediction_table.hpp"

namespace moot {

PredictionTable::PredictionTable(const Model& model, std::vector<std::string> carried,
                                 bool explains, DecisionRule rule)
    : model_(model),
      carried_(std::move(carried)),
      shown_classes_(model.classes().size()),
      explains_(explains),
      rule_(std::move(rule)) {}

void PredictionTable::header(std::string& out) const {
  CsvWriter csv(out);
  for (const std::string& name : carried_) csv.text(name);
  csv.text("prediction");
  for (std::size_t k = 0; k < shown_classes_; ++k) csv.text("p_" + model_.classes()[k]);
  for (std::size_t m = 1; explains_ && m <= model_.members(); ++m) {
    for (const char* name : {"vote_", "confidence_", "weight_"}) csv.text(name + std::to_string(m));
  }
  csv.end_row();
}

void PredictionTable::row(std::string& out, std::span<const std::string> carried,
                          const Outputs& outputs, std::size_t row) const {
  const std::vector<std::string>& classes = model_.classes();
  const std::span<const double> probabilities(outputs.probabilities + row * classes.size(),
                                              classes.size());
  CsvWriter csv(out);
  for (const std::string& cell : carried) csv.text(cell);
  const std::optional<std::size_t> answer = rule_.decide(probabilities);
  csv.text(answer ? classes[*answer] : std::string_view());
  for (const double probability : probabilities.first(shown_classes_)) csv.number(probability);
  const std::size_t members = explains_ ? model_.members() : 0;
  for (std::size_t i = row * members; i < (row + 1) * members; ++i) {
    csv.text(outputs.votes[i] < 0 ? std::string_view() : classes[outputs.votes[i]]);
    csv.number(outputs.confidences[i]).number(outputs.weights[i]);
  }
  csv.end_row();
}

}  // namespace moot
