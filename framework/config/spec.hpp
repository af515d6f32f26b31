// A system description after validation.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "loading/component.hpp"
#include "moot/host/system.hpp"

namespace moot {

struct Value {
  std::uint32_t type = MOOT_NULL;
  double number = 0;
  /// A name, a text or a file's bytes.
  std::string text;
  std::vector<double> numbers;
  std::vector<std::string> texts;
};

struct ComponentSpec {
  std::shared_ptr<const Component> component;
  /// Its place in the description: "team.0.classifier".
  std::string path;
  /// By parameter name; every declared parameter has one.
  std::map<std::string, Value> values;
  std::map<std::string, std::shared_ptr<const ComponentSpec>> children;
};

struct RowRule {
  enum class Kind { all, bootstrap, at_most, fraction, per_class };
  Kind kind = Kind::all;
  double amount = 0;
};

struct FeatureRule {
  enum class Kind { all, sqrt, at_most, named };
  Kind kind = Kind::all;
  std::size_t count = 0;
  std::vector<std::string> names;
};

struct TeamEntry {
  ComponentSpec classifier;
  std::size_t count = 1;
  RowRule rows;
  FeatureRule features;
  bool boost = false;
  bool swap_labels = false;
  /// The path of a training file for this entry alone; empty if it has none.
  std::string data;
  /// An index into SystemSpec::measures, unless there are none.
  std::size_t measure = 0;

  [[nodiscard]] std::size_t members() const { return swap_labels ? 2 * count : count; }
};

struct ValidationRule {
  enum class Kind { training, holdout, folds, out_of_bag };
  Kind kind = Kind::training;
  double amount = 0;
};

struct SystemSpec {
  /// Names the description in messages.
  std::string source;
  std::string name;
  std::vector<TeamEntry> team;
  ValidationRule validation;
  bool standardise = true;
  std::vector<ComponentSpec> measures;
  ComponentSpec aggregator;

  std::string json;
  /// Equal for systems whose fitted teams are interchangeable.
  std::string team_key;
  /// The bytes of file parameters, by their place in the description.
  std::map<std::string, std::string> files;

  /// True if anything learns from the validation rows.
  [[nodiscard]] bool needs_validation() const {
    return !measures.empty() || aggregator.component->aggregator.fit != nullptr;
  }
};

/// Loads several systems. A setting is left out, with a warning, of those that lack its key, as
/// long as one has it: confidence.k=5 can then be tried beside a confidence-free system.
std::vector<System> load_systems(const std::vector<std::string>& names, const Registry& registry,
                                 const std::vector<std::string>& settings);

/// The system of a model file. It opens no file: `files` holds their bytes.
System restore_system(const std::string& json, const std::map<std::string, std::string>& files,
                      const Registry& registry, const std::string& source);

}  // namespace moot
