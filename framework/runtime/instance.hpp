// One live component, with its children. Failures come back as errors that say which it was.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "config/spec.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

class Neighbourhoods;

/// What an instance is told about the system that it is part of.
struct Surroundings {
  const SystemSpec* system = nullptr;
  std::span<const std::string> classes;
  std::vector<const char*> input_names;
  std::vector<std::uint8_t> input_is_text;
  std::size_t members = 0;
  std::vector<double> confidence_low;
  std::vector<double> confidence_high;
  /// Null for a classifier.
  Neighbourhoods* neighbourhoods = nullptr;
};

/// The system's spec must outlive it.
class Instance {
 public:
  Instance(const ComponentSpec& spec, const Surroundings& surroundings, std::uint64_t seed);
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
  [[noreturn]] void refuse(const std::string& problem) const;

  // Each of these covers the children first.

  /// The first that cannot take another class; null if all can.
  [[nodiscard]] const Instance* refuses_class() const;
  void add_class(const std::string& label);
  /// Passes a labelled row to the measures that learn online.
  void teach_measures(const moot_block& row, moot_time time);
  [[nodiscard]] bool has_online_measure() const;
  void state(Archive& archive);

 private:
  class Creation;
  [[noreturn]] void failed(moot_error& error) const;

  const SystemSpec* system_;
  const ComponentSpec* spec_;
  const Component* component_;
  std::vector<std::unique_ptr<Instance>> children_;
  void* self_ = nullptr;
};

}  // namespace moot
