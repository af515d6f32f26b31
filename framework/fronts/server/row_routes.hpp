// The bodies of /predict, /observe and /learn, and of their replies.
#pragma once

#include "fronts/server/json_body.hpp"
#include "moot/host/service.hpp"

namespace moot::server {

/// Each of its `rows` as the text of an object.
std::vector<std::string> read_rows(const Field& body, std::size_t most);
std::vector<std::string> read_ids(const Field& body, std::size_t most);
std::vector<Service::Label> read_labels(const Field& body, std::size_t most);

std::string write_predictions(const Service::Answers& answers);

inline std::size_t row_count(const Service::Answers& answers) {
  return answers.probabilities.size() / answers.classes.size();
}

inline std::span<const double> probabilities_of(const Service::Answers& answers, std::size_t row) {
  const std::size_t classes = answers.classes.size();
  return std::span(answers.probabilities).subspan(row * classes, classes);
}

}  // namespace moot::server
