// A server's requests as changes to a stream, and as records of the journal.
#pragma once

#include "live/journal/tally.hpp"
#include "live/stream/json_rows.hpp"
#include "moot/host/service.hpp"

namespace moot {

class Requests {
 public:
  /// The stream must have its model, and outlive this.
  explicit Requests(Stream& stream);

  /// Returns the rows' probabilities. They must have been bound.
  std::vector<double> observe(const JsonRows& rows, std::span<const std::string> ids);
  /// Returns how many of the labels found their rows.
  std::size_t learn(std::span<const Service::Label> labels);

  static std::string record_of(std::span<const std::string> rows, std::span<const std::string> ids);
  static std::string record_of(std::span<const Service::Label> labels);
  void replay(std::string_view record);

  [[nodiscard]] const ServiceTally& tally() const { return tally_; }
  /// Puts the tally among the notes of the stream's model.
  void annotate_model();

 private:
  Stream& stream_;
  ServiceTally tally_;
};

}  // namespace moot
