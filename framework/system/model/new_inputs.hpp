// Tells when a stream has brought enough that its members were not fitted on, for a refit to pay:
// values in a column that had none, or new categories in a column that has few. A column with many
// categories needs no refit, since their running class shares serve it.
#pragma once

#include "system/model/recent_rows.hpp"

namespace moot {

class NewInputs {
 public:
  /// `some` are a trickle of categories, which a member with running shares learns as it is.
  enum class News : std::uint8_t { none, some, much };

  /// The team must outlive it.
  explicit NewInputs(const Team& team) : team_(team) {}

  /// Takes the team's own training rows for what is known.
  void start_from(const Rows& rows);
  /// Says whether members are now to be refitted.
  News add(const RecentRows::Row& row);
  /// They have been, on these rows.
  void refitted_on(const RecentRows& recent, std::size_t count);

  void state(Archive& archive);

 private:
  struct Known {
    bool has_values = false;
    /// All that it has had, sorted. Once there are too many to be few, no more are added.
    std::vector<std::string> categories;

    void take(std::string_view category);
    [[nodiscard]] bool lacks(std::string_view category) const;
    void state(Archive& archive) { archive(has_values, categories); }
  };

  const Team& team_;
  /// What is known of each column.
  std::vector<Known> known_;
  /// Rows since the last fit, and fading counts of those that had something new: of any kind, in a
  /// column without values, and lately.
  std::uint64_t rows_ = 0;
  double new_rows_ = 0;
  double rows_with_new_columns_ = 0;
  double latest_new_rows_ = 0;
  /// The fewest rows between two refits. It doubles with each, up to a limit.
  std::uint64_t patience_ = 0;
};

}  // namespace moot
