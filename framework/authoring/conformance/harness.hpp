// The component being checked, inside a system of test components.
#pragma once

#include "authoring/conformance/samples.hpp"
#include "core/loading/component.hpp"
#include "moot/host/model.hpp"

namespace moot::conformance {

/// Thrown by a check that cannot judge the component.
class Skipped : public Error {
 public:
  using Error::Error;
};

using Settings = std::vector<std::string>;

struct Harness {
  const Component& subject;
  /// Has the subject and the test components.
  Registry registry;
  /// The subject's, as "name=VALUE".
  Settings parameters;
  std::uint64_t seed = 0;
  CheckData sample;
  /// How far an answer may depend on the size of its block.
  double tolerance = 0;

  [[nodiscard]] bool is(std::uint32_t kind) const { return subject.abi.kind == kind; }

  /// `changes` are settings of the whole system, whose team has one entry.
  [[nodiscard]] System system(const Settings& changes = {}) const;
  [[nodiscard]] Model fit(const Dataset& data, const Settings& changes = {}) const;
  /// Fitted, and then some steps into a stream, so that all of its state has been used.
  [[nodiscard]] Model seasoned() const;
};

/// An error's message without its place in the system, which the user did not write.
std::string cause_of(const std::exception& problem);

}  // namespace moot::conformance
