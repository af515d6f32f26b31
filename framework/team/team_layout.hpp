// What must be settled before any member trains: the classes, the inputs, and who reads which.
#pragma once

#include <optional>

#include "team/claims.hpp"
#include "team/team.hpp"

namespace moot {

class TeamLayout {
 public:
  /// Reads the entries' own training files. `hidden` columns are no one's features.
  TeamLayout(const SystemSpec& system, const Dataset& data, const std::set<std::size_t>& hidden);

  /// Of the data, the claimed columns, the entries' files and `expected`.
  [[nodiscard]] std::vector<std::string> classes(std::vector<std::string> expected) const;
  /// The feature columns, then the claimed ones.
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] std::size_t feature_columns() const { return feature_columns_; }
  [[nodiscard]] const std::optional<Dataset>& own_data(std::size_t entry) const {
    return own_data_[entry];
  }
  /// The inputs of the team's member `number`. They depend on no fold, so that its validation
  /// record describes the same classifier.
  [[nodiscard]] std::vector<std::uint32_t> inputs(const Team& team, std::size_t entry,
                                                  std::size_t number) const;

 private:
  [[nodiscard]] std::vector<std::uint32_t> find_features(const std::vector<std::string>& names,
                                                         const std::string& place) const;

  const SystemSpec& system_;
  const Dataset& data_;
  Claims claims_;
  Schema schema_;
  std::size_t feature_columns_ = 0;
  std::vector<std::optional<Dataset>> own_data_;
  /// For each entry, the inputs of the schema that its members choose from.
  std::vector<std::vector<std::uint32_t>> choices_;
};

}  // namespace moot
