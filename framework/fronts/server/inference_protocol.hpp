// The bodies of the Open Inference Protocol (KServe's version 2), in its REST form.
#pragma once

#include "fronts/server/json_body.hpp"
#include "moot/host/service.hpp"

namespace moot::server {

std::string server_metadata();
std::string model_metadata(const std::string& name, const Service::Signature& signature);

/// Its inputs are a tensor for each column, or one matrix with the model's columns in order.
class InferenceRequest {
 public:
  InferenceRequest(const Field& body, const Service::Signature& signature, std::size_t most_rows);

  /// Each as the text of an object.
  [[nodiscard]] const std::vector<std::string>& rows() const { return rows_; }
  [[nodiscard]] std::string reply(const std::string& name, const Service::Answers& answers) const;

 private:
  void read_inputs(const Field& inputs, const Service::Signature& signature, std::size_t most_rows);

  std::optional<std::string> id_;
  std::vector<std::string> rows_;
  /// Empty for all.
  std::vector<std::string> outputs_;
};

}  // namespace moot::server
