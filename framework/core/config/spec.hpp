// A system description after validation.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/loading/component.hpp"
#include "core/statistics/metrics.hpp"
#include "moot/host/system.hpp"

namespace moot {

struct Value {
  std::uint32_t type = MOOT_NULL;
  double number = 0;
  /// A name, a text or a file's bytes.
  std::string text;
  std::vector<double> numbers;
  std::vector<std::string> texts;

  bool operator==(const Value&) const = default;
};

struct ComponentSpec {
  std::shared_ptr<const Component> component;
  /// The component's place in the description, such as "team.0.classifier".
  std::string path;
  /// The value of every declared parameter, by its name.
  std::map<std::string, Value> values;
  std::map<std::string, std::shared_ptr<const ComponentSpec>> children;
};

struct RowRule {
  enum class Kind { all, bootstrap, poisson, balanced, at_most, fraction, per_class };
  Kind kind = Kind::all;
  double amount = 0;
};

struct FeatureRule {
  enum class Kind { all, sqrt, at_most, fraction, named };
  Kind kind = Kind::all;
  double amount = 0;
  std::vector<std::string> names;
};

/// A table as one entry would meet it.
struct TableShape {
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t classes = 0;
  /// Those of the table's own sparse columns, if the entry takes them as they are.
  std::size_t sparse_features = 0;
  bool is_dense = true;
  bool is_all_text = false;
};

/// An entry is skipped on a table that exceeds any of these.
struct SkipRule {
  bool always = false;
  std::size_t rows = SIZE_MAX;
  /// Features are counted as the default preparation makes them.
  std::size_t features = SIZE_MAX;
  std::size_t classes = SIZE_MAX;
  /// Rows x features, and features x classes.
  std::size_t cells = SIZE_MAX;
  std::size_t features_by_classes = SIZE_MAX;
  /// It is also skipped on a table with no text or sparse column, or with text alone.
  bool on_dense_table = false;
  bool on_text_table = false;

  [[nodiscard]] bool applies(const TableShape& table) const {
    return always || table.rows > rows || table.features > features || table.classes > classes ||
           table.rows * table.features > cells ||
           (table.features + table.sparse_features) * table.classes > features_by_classes ||
           (on_dense_table && table.is_dense) || (on_text_table && table.is_all_text);
  }
};

/// Says when a stream refits an entry's members. All rows here are labelled ones.
struct RenewRule {
  /// One member is replaced after this many rows; 0 for never.
  std::size_t every = 0;
  bool replaces_worst = false;
  /// True passes over a turn on whose row the system was right.
  bool if_wrong = false;
  /// Each member has such a detector. Its component is null if there is none.
  ComponentSpec on;
  /// The most rows of a refit.
  std::size_t window = 0;
  /// False lets the new member inherit what measures and the aggregator knew of the old one.
  bool afresh = true;
};

/// The rows of a refit, unless a config says otherwise.
inline constexpr std::size_t default_window = 2000;

struct TransformStep {
  ComponentSpec transform;
  /// True if it is given only the columns that may have missing cells.
  bool only_gaps = false;
};

/// The transforms that turn typed columns into what a classifier reads, in order.
struct TransformList {
  /// Saved models refer to the list by this name: an entry's path, or one of `default_lists`.
  std::string name;
  std::vector<TransformStep> steps;

  /// How many of the first steps can be fitted once for many members. A transform that uses labels
  /// ends that run, and a list with one that learns online has none.
  [[nodiscard]] std::size_t shareable() const;
};

/// The lists that serve an entry which names no transforms.
namespace default_lists {
/// The plain list also gives the features that measures and aggregators see.
inline constexpr const char* plain = "plain";
/// For members that have a wide or a sparse column. It adds what the labels say of those.
inline constexpr const char* wide = "wide";
/// For members that learn along a stream and adapt to its inputs.
inline constexpr const char* running = "running";
// Models from before release 1.2 lack the following.
/// These serve classifiers that take sparse columns, on a table that has such columns or free text.
/// With the second a member learns a stream's new words, and with the third it adapts in all else.
inline constexpr const char* sparse = "sparse";
inline constexpr const char* online_sparse = "online sparse";
inline constexpr const char* running_sparse = "running sparse";
/// Reduces sparse columns to numbers, for the classifiers that take no others. Its first step uses
/// no labels, and keeps the columns for the rest.
inline constexpr const char* dense = "dense";
/// The same without labels, for a classifier that is trained elsewhere.
inline constexpr const char* directions = "directions";
}  // namespace default_lists

struct TeamEntry {
  /// The entry's place in the description, such as "team.0".
  std::string path;
  /// Empty if its members go by their numbers.
  std::string name;
  /// It has one of these two.
  ComponentSpec classifier;
  std::optional<System> system;

  std::size_t count = 1;
  /// The place of its first member in the team.
  std::size_t first_member = 0;
  RowRule rows;
  FeatureRule features;
  bool boost = false;
  bool swap_labels = false;
  /// True if its members are bags of their fold copies.
  bool keep = false;
  /// How many draws of the folds such a bag has copies for.
  std::size_t repeats = 1;
  SkipRule skip;
  std::optional<RenewRule> renew;
  /// True if its members take new inputs in a stream, provided that they learn or are renewed.
  bool adapts = false;
  /// Under a time limit, higher ones are fitted first.
  std::size_t priority = 0;
  /// The path of a training file for this entry alone; empty if it has none.
  std::string data;
  /// An index into SystemSpec::measures, unless there are none.
  std::size_t measure = 0;

  /// Null if the default preparation serves.
  std::shared_ptr<const TransformList> transforms;
  /// Its component is null if the members train on their rows as they are.
  ComponentSpec resample{};

  [[nodiscard]] std::size_t members() const { return swap_labels ? 2 * count : count; }
  /// The form in which it reads columns, as in moot_classifier.input.
  [[nodiscard]] std::uint32_t input() const;
  /// "classifier 'knn'".
  [[nodiscard]] std::string title() const;
  /// True if its classifier reads the columns as they were read, with no transforms.
  [[nodiscard]] bool reads_raw_columns() const {
    return input() == MOOT_RAW_INPUT || input() == MOOT_CLAIMED_INPUT;
  }
  [[nodiscard]] bool needs_spellings() const;
  [[nodiscard]] bool takes_sparse() const;
  /// The default list that reduces sparse columns for its classifier.
  [[nodiscard]] const char* reduction() const;
  [[nodiscard]] bool is_trained_here() const;
  [[nodiscard]] bool trains_on_main_data() const { return data.empty() && is_trained_here(); }
};

struct ValidationRule {
  enum class Kind { training, holdout, folds, out_of_bag };
  Kind kind = Kind::training;
  double amount = 0;
  bool keep = false;
  /// False leaves copies of a row free to fall into different folds.
  bool group_copies = true;
  /// The share of the groups that Moot has found whose rows are spread over the folds all the same,
  /// so that the aggregator also learns how to answer a row of a known group.
  double known_groups = 0;
  /// Of the out-of-fold rows, how many the measures and the aggregator learn from.
  std::size_t most_rows = SIZE_MAX;
};

struct DecisionSpec {
  double reject_below = 0;
  /// A loss matrix comes in one of three forms: a file, cells in the order of the classes, or
  /// losses by true class and answer.
  std::string loss_file;
  std::vector<double> loss_rows;
  std::map<std::string, std::map<std::string, double>> named_losses;
  std::optional<Metric> maximise;
  std::string positive;
  /// True if the model is to be able to give prediction sets.
  bool calibrates = false;
  /// The coverage of the prediction sets that the model gives unasked; 0 for none.
  double coverage = 0;
  bool by_class = false;
};

/// A column with more categories than this is wide: indicators cover only its commonest ones.
inline constexpr std::size_t wide_column_levels = 100;

struct SystemSpec {
  /// Names the description in messages.
  std::string source;
  std::string name;
  /// False if the name is only that of its file.
  bool has_own_name = false;
  std::vector<TeamEntry> team;
  std::size_t members = 0;
  /// The number of members, where a nested system counts as all of its own.
  std::size_t nested_members = 0;
  /// The most rows that it is fitted on.
  std::size_t sample = SIZE_MAX;
  /// Seconds; 0 for none.
  double time_limit = 0;
  std::optional<Metric> metric;
  ValidationRule validation;
  /// Every list that a member may use, by its name.
  std::map<std::string, std::shared_ptr<const TransformList>> transform_lists;
  /// For some columns, the sign that the positive class's probability never moves against.
  std::map<std::string, std::int32_t> monotone;
  bool normalise = true;
  bool drops_unweighted = false;
  /// True if anything reads the members' degrees as they gave them.
  bool keeps_given_degrees = false;
  /// The component is null if the description names none. Systems whose keys are equal have the
  /// same one.
  ComponentSpec neighbourhood;
  std::string neighbourhood_key;
  std::vector<ComponentSpec> measures;
  ComponentSpec aggregator;
  DecisionSpec decision;
  /// The detector's component is null if the system has none.
  ComponentSpec drift;
  /// How many of a stream's latest labelled rows are kept to refit the measures on; 0 for none.
  /// That happens when a member is renewed, and unless `window_step` is 0 after that many labels.
  std::size_t window = 0;
  std::size_t window_step = 0;
  /// The key `tune` as JSON, with those of nested systems joined in; empty if there is none. In a
  /// candidate, and so in a fitted model, each setting has only its chosen value.
  std::string tune;
  /// The system under each combination of those values. A fit chooses one of them.
  std::vector<System> candidates;
  /// The system that a fitted one becomes when it meets a stream, if it has the key `live`. Its
  /// members are the fitted ones, then the fitted system as a whole, then those of `live.team`.
  std::optional<System> live;
  /// In that system, how many fitted members come first. In any other, 0.
  std::size_t fitted_members = 0;

  std::string json;
  /// The default transforms that it and its nested systems use, with every parameter filled in. A
  /// model saves them beside `json`, so that it never depends on a later release's defaults.
  std::string default_transforms;
  /// Equal for systems whose fitted teams are interchangeable.
  std::string team_key;
  /// The bytes of file parameters, by their place in the description.
  std::map<std::string, std::string> files;

  [[nodiscard]] const TeamEntry& entry_of(std::size_t member) const;
  /// True if any classifier is fitted on the data that the system is given.
  [[nodiscard]] bool trains_on_main_data() const;
  [[nodiscard]] bool adapts() const { return transform_lists.contains(default_lists::running); }
  /// True if which rows are near is decided by something else than their features.
  [[nodiscard]] bool has_own_neighbourhood() const {
    return neighbourhood.component && (neighbourhood.component->neighbourhood.place != nullptr ||
                                       neighbourhood.component->neighbourhood.search != nullptr);
  }
  /// True if a stream may refit some of its members.
  [[nodiscard]] bool may_refit() const;
  /// True if anything learns from the validation rows.
  [[nodiscard]] bool needs_validation() const {
    const bool tunes_decision = decision.maximise || decision.calibrates;
    return metric || !measures.empty() || aggregator.component->aggregator.fit != nullptr ||
           (tunes_decision && validation.kind == ValidationRule::Kind::folds);
  }
};

/// These two also go through nested systems and candidates, and the second through children and
/// transforms.
void each_entry(const SystemSpec& system, const std::function<void(const TeamEntry&)>& visit);
void each_component(const SystemSpec& system,
                    const std::function<void(const ComponentSpec&)>& visit);

/// Visits a component and then its children; none if the component is null.
void visit_with_children(const ComponentSpec& spec,
                         const std::function<void(const ComponentSpec&)>& visit);

/// The same system, as if its description had that `sample`, and no `time_limit`.
System with_sample(const System& system, std::size_t rows);
/// The same, as if these entries had that many `repeats`, or for 0 "skip": true.
System with_repeats(const System& system, const std::map<std::size_t, std::size_t>& repeats);

/// What a model file says of its system. Each part is as in SystemSpec.
struct SavedSystem {
  std::string json;
  std::string default_transforms;
  std::map<std::string, std::string> files;
};

/// It opens no file.
System restore_system(const SavedSystem& saved, const Registry& registry,
                      const std::string& source);

}  // namespace moot
