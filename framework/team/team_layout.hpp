// What must be settled before any member trains: the classes, the columns, the shared preparations,
// and who reads which.
#pragma once

#include <map>
#include <optional>

#include "team/claims.hpp"
#include "team/team_fit.hpp"

namespace moot {

class TeamLayout {
 public:
  /// Reads the entries' own training files, and fills in all of the team but its learners.
  TeamLayout(Team& team, const TeamJob& job);

  [[nodiscard]] const TrainingSet& main_set() const { return *main_set_; }
  [[nodiscard]] bool is_skipped(const TeamEntry& entry) const {
    return layout_of(entry).is_skipped;
  }
  /// Null unless the entry has a training file.
  [[nodiscard]] const TrainingSet* own_set(const TeamEntry& entry) const {
    return layout_of(entry).own_set.get();
  }
  /// The columns of its entry's frame that a member reads. They depend on no fold, so that its
  /// validation record describes the same classifier.
  [[nodiscard]] std::vector<std::uint32_t> inputs(std::size_t member) const;

 private:
  struct EntryLayout {
    bool is_skipped = false;
    std::optional<Dataset> own_data;
    std::unique_ptr<TrainingSet> own_set;
    /// The inputs of the schema that it claims, and those that its members draw from.
    std::vector<std::uint32_t> claimed;
    std::vector<std::uint32_t> choices;
  };

  [[nodiscard]] const EntryLayout& layout_of(const TeamEntry& entry) const {
    return entries_[&entry - spec_.team.data()];
  }
  /// True for all entries but one in a refit.
  [[nodiscard]] bool is_left_out(const TeamEntry& entry) const {
    return job_.only_member && &entry != &spec_.entry_of(*job_.only_member);
  }
  [[nodiscard]] bool learns_online(const TeamEntry& entry) const;
  std::size_t settle_schema(const Claims& claims);
  void settle_choices(std::size_t feature_columns);
  void settle_classes(const Claims& claims);
  TrainingSet& bind_sets(std::size_t feature_columns);
  void settle_skips();
  void fit_preparations(TrainingSet& teacher);
  void group_features();

  Team& team_;
  const SystemSpec& spec_;
  const TeamJob& job_;
  std::vector<EntryLayout> entries_;
  std::unique_ptr<TrainingSet> main_set_;
  /// For each frame, the columns that each input of the schema has become. A column that is made
  /// from several counts as an input of its own, numbered on past those of the schema.
  std::vector<std::vector<std::vector<std::uint32_t>>> derived_;
};

}  // namespace moot
