// Notices when a stream's columns change: a category that is new, a column that goes empty or comes
// back, and numbers that move away from where they were. It starts from the model's profiles.
#pragma once

#include <cmath>
#include <set>

#include "data/typed_columns.hpp"

namespace moot {

class ColumnWatch {
 public:
  struct Finding {
    std::size_t column;
    /// "new_category", or how it shifted: "emptied", "filled", "range", "level" or "spread".
    std::string_view kind;
    /// The category.
    std::string value{};
    /// False if the column has had such a finding before.
    bool is_first = true;
  };

  /// The columns must outlive it. Following the numbers costs more than the rest.
  ColumnWatch(const Schema& schema, const TypedColumns& columns, bool follows_numbers);

  /// `has_unseen` may be false if the row is known to hold no category that training lacked. The
  /// result lasts until the next call.
  std::span<const Finding> add(const Rows& row, bool has_unseen);

  void state(Archive& archive);
  /// The state that release 1.2 has added, which comes after all that earlier ones saved.
  void range_state(Archive& archive);

 private:
  struct Watched {
    /// Up to a limit.
    std::set<std::string, std::less<>> new_categories;
    /// Rows since its last value, and of all rows those that had one.
    std::uint64_t empty_run = 0;
    std::uint64_t values = 0;
    bool is_empty = false;
    std::vector<double> block;
    /// Means over the blocks since the last shift, of their medians and interquartile ranges.
    double blocks = 0;
    double level = 0;
    double spread = 0;
    /// Numbers beyond these are far out of the range of training.
    double lowest = -HUGE_VAL;
    double highest = HUGE_VAL;
    /// How many of the latest numbers in a row were far out, or if it is negative, were not.
    std::int64_t far_run = 0;
    bool is_far = false;

    void state(Archive& archive);
  };

  void watch_gaps(std::size_t column, bool has_value);
  void watch_range(std::size_t column, double value);
  /// Judges the block and empties it. Returns how it has shifted; empty if it has not.
  static std::string_view close_block(Watched& watched);

  const TypedColumns& columns_;
  bool follows_numbers_;
  std::uint64_t rows_ = 0;
  std::vector<Watched> watched_;
  std::vector<Finding> findings_;
};

}  // namespace moot
