// What must be known of the data before any member is planned: its classes, which columns are
// features and which are claimed by members, and the entries' own training files.
#pragma once

#include <map>
#include <optional>

#include "system/team/claims.hpp"
#include "system/team/training_set.hpp"

namespace moot {

/// What a fit is told besides its system and its rows.
struct FitSettings {
  enum class Classes : std::uint8_t {
    /// They are expected besides those of the data.
    added,
    /// The same, and data of one class gets a second that is `unnamed_class`.
    added_or_unnamed,
    /// They are all the classes, in their final order.
    complete
  };

  std::uint64_t seed = 0;
  std::vector<std::string> classes{};
  Classes classes_are = Classes::added;
  /// Columns that are no one's features, such as those that other systems of a comparison claim.
  std::set<std::size_t> hidden{};

  /// Gives systems that run side by side on this data the same features and classes.
  void pool_claims(std::span<const System> systems, const Dataset& data);
};

class TeamData {
 public:
  /// The system and the rows' table must outlive it.
  TeamData(const SystemSpec& system, WeightedRows rows, const FitSettings& settings);
  TeamData(const TeamData&) = delete;
  TeamData& operator=(const TeamData&) = delete;

  std::vector<std::string> classes;
  /// Its preparations are added as members are planned.
  Encoder encoder;

  [[nodiscard]] const TrainingSet& main_set() const { return *main_set_; }
  /// The rows that an entry trains on, in all the frames so far: its own file, or the main set.
  const TrainingSet& set_of(const TeamEntry& entry);
  /// The typed columns that an entry's members draw their inputs from, and those that they claim.
  std::vector<std::uint32_t> choices_of(const TeamEntry& entry);
  [[nodiscard]] std::vector<std::uint32_t> claimed_by(const TeamEntry& entry) const;

  /// The set that levels and preparations are learnt from. That is the main one; but if it has no
  /// rows, as in a stream with no warm-up, it is the first file of an entry's own.
  [[nodiscard]] const TrainingSet& reference_set() const { return *reference_set_; }
  /// Fits a preparation on that set, and returns the number of its frame.
  std::size_t add_frame(SharedPreparation preparation);

 private:
  void list_inputs(const Dataset& data, const FitSettings& settings);
  void list_classes(const Dataset& data, const FitSettings& settings);
  /// Checks the system's `monotone` against the data, and tells the encoder.
  void mark_monotone();
  /// Read when it is first asked for.
  const Dataset& own_data_of(const TeamEntry& entry);

  const SystemSpec& system_;
  const Dataset& data_;
  Claims claims_;
  /// The feature columns come first among the inputs, then the claimed ones.
  std::size_t feature_columns_ = 0;
  std::map<const TeamEntry*, Dataset> own_data_;
  std::map<const TeamEntry*, std::unique_ptr<TrainingSet>> own_sets_;
  std::unique_ptr<TrainingSet> main_set_;
  TrainingSet* reference_set_ = nullptr;
};

}  // namespace moot
