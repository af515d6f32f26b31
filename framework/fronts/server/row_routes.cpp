#include "fronts/server/row_routes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace moot::server {

std::vector<std::string> read_rows(const Field& body, std::size_t most) {
  body.allow_keys({"rows", "ids"});
  std::vector<std::string> rows;
  for (const Field& row : body.at("rows").items(most)) {
    if (row.value.kind != JsonValue::Kind::object)
      row.refuse("must be an object, with a key for each column");
    row.value.write(rows.emplace_back());
  }
  return rows;
}

std::vector<std::string> read_ids(const Field& body, std::size_t most) {
  std::vector<std::string> ids;
  for (const Field& id : body.at("ids").items(most)) ids.push_back(id.scalar());
  return ids;
}

std::vector<Service::Label> read_labels(const Field& body, std::size_t most) {
  body.allow_keys({"labels"});
  std::vector<Service::Label> labels;
  for (const Field& item : body.at("labels").items(most)) {
    item.allow_keys({"id", "label"});
    labels.push_back({item.at("id").scalar(), item.at("label").scalar()});
  }
  return labels;
}

std::string write_predictions(const Service::Answers& answers) {
  std::vector<std::string> labels(answers.classes.size());
  std::ranges::transform(answers.classes, labels.begin(), json_string);
  std::string out = R"({"predictions":[)";
  const auto end = std::back_inserter(out);
  for (std::size_t r = 0; r < row_count(answers); ++r) {
    const std::span<const double> probabilities = probabilities_of(answers, r);
    const std::optional<std::size_t> answer = answers.decision.decide(probabilities);
    fmt::format_to(end, R"({}{{"prediction":{},"probabilities":{{)", r > 0 ? "," : "",
                   answer ? labels[*answer] : "null");
    for (std::size_t k = 0; k < labels.size(); ++k)
      fmt::format_to(end, "{}{}:{}", k > 0 ? "," : "", labels[k], probabilities[k]);
    out += '}';
    if (answers.decision.gives_sets()) {
      std::vector<std::string> set;
      for (std::size_t k = 0; k < labels.size(); ++k) {
        if (answers.decision.in_set(k, probabilities[k])) set.push_back(answers.classes[k]);
      }
      out += R"(,"set":)" + json_list(set);
    }
    out += '}';
  }
  out += ']';
  if (!answers.warnings.empty()) out += R"(,"warnings":)" + json_list(answers.warnings);
  out += '}';
  return out;
}

}  // namespace moot::server
