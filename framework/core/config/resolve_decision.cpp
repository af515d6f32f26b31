// The keys of a system's decision. Their forms have been checked against system_keys().
#include "core/config/resolver.hpp"

namespace moot {

void Resolver::resolve_decision(const JsonPlace& place, Json& resolved) {
  DecisionSpec& made = spec.decision;
  const Json& given = resolved = place.value;
  if (place.has("reject_below")) made.reject_below = given["reject_below"];
  if (place.has("maximise")) made.maximise = metric_named(place.at("maximise").text()).metric;
  if (place.has("by_class")) made.by_class = given["by_class"];
  if (place.has("positive")) {
    const Json& label = given["positive"];
    made.positive = label.is_string() ? label.get<std::string>() : dump_json(label);
  }
  if (place.has("coverage")) {
    made.calibrates = given["coverage"] != false;
    if (given["coverage"].is_number()) made.coverage = given["coverage"];
  }
  if (!place.has("loss")) return;
  const Json& loss = given["loss"];
  if (loss.is_string()) made.loss_file = find_file(place.at("loss"));
  if (loss.is_object()) loss.get_to(made.named_losses);
  for (std::size_t row = 0; loss.is_array() && row < loss.size(); ++row) {
    if (loss[row].size() != loss.size()) place.at("loss").at(row).expected("a loss for each row");
    made.loss_rows.insert(made.loss_rows.end(), loss[row].begin(), loss[row].end());
  }
}

}  // namespace moot
