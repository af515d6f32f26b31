// One live component, with its children. Failures come back as errors that say which it was.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/config/spec.hpp"
#include "data/column_info.hpp"
#include "moot/sdk/archive.hpp"
#include "moot/sdk/tensor.hpp"

namespace moot {

class Child;

/// What an instance is told about the system that it is part of; it becomes a moot_setup.
struct InstanceSetup {
  const SystemSpec* system = nullptr;
  std::span<const std::string> classes;
  std::vector<const ColumnInfo*> inputs;
  std::vector<double> confidence_low;
  std::vector<double> confidence_high;
  /// Gives the id of a neighbourhood. Empty but for measures and aggregators.
  std::function<std::uint32_t(const moot_neighbourhood&)> request_neighbourhood;
};

/// The system's spec must outlive it.
class Instance {
 public:
  Instance(const ComponentSpec& spec, const InstanceSetup& setup, std::uint64_t seed);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] const Component& component() const { return *component_; }
  [[nodiscard]] void* self() const { return self_; }

  /// Calls function(self, arguments..., error).
  template <class Function, class... Arguments>
  [[gnu::always_inline]] void call(Function function, Arguments... arguments) const {
    moot_error error;
    error.message[0] = '\0';
    if (function(self_, arguments..., &error) != MOOT_OK) failed(error);
  }
  /// The same for a fit, which returns early with part of its work if the call is to stop.
  template <class Function, class Rows>
  void fit(Function function, const Rows* rows) const {
    call(function, rows);
    refuse_partial_fit();
  }

  /// "system.json: team.0.classifier: classifier 'knn': " and the problem.
  [[nodiscard]] std::string located(const std::string& problem) const;
  /// Throws BadInput: the data or the config asks what it cannot do.
  [[noreturn]] void refuse(const std::string& problem) const;
  /// Throws Failure: the component has broken a rule.
  [[noreturn]] void blame(const std::string& problem) const;

  /// Adds its part to an ONNX graph. It refuses if it has none.
  [[nodiscard]] graph::Tensor to_onnx(const moot_graph_input& input) const;

  /// True for a classifier that learns online, as it is set up.
  [[nodiscard]] bool is_online_classifier() const;

  // Each of these covers the children first.

  /// The first that cannot take another class; null if all can.
  [[nodiscard]] const Instance* refuses_class() const;
  /// Throws in the name of that instance, with `advice` as the cause.
  void require_room_for_class(const std::string& advice) const {
    if (const Instance* refusing = refuses_class()) refusing->refuse(advice);
  }
  void add_class(const std::string& label);
  /// Passes a labelled row to the measures that learn online.
  void teach_measures(const moot_block& row, moot_time time);
  [[nodiscard]] bool has_online_measure() const;
  /// Tells those that can forget a member.
  void reset_member(std::size_t member);
  /// The archive's version is that of the model format.
  void state(Archive& archive);

 private:
  class Creation;
  [[noreturn]] void failed(moot_error& error) const;
  static void refuse_partial_fit();
  void each_child(const std::function<void(Child&)>& visit) const;

  const SystemSpec* system_;
  const ComponentSpec* spec_;
  const Component* component_;
  std::vector<std::unique_ptr<Child>> children_;
  void* self_ = nullptr;
};

}  // namespace moot
