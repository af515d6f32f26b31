// The latest labelled rows of a stream, as they came, to refit members on.
#pragma once

#include <deque>

#include "system/team/team.hpp"

namespace moot {

class RecentRows {
 public:
  /// It holds no more than the row has, since a stream of words has many columns and few cells.
  struct Row {
    /// Up to the last that is not NaN. A category has its code.
    std::vector<double> values;
    /// The columns that have a text, and those texts.
    std::vector<std::uint32_t> places;
    std::vector<std::string> texts;
    std::int32_t label = 0;
    double weight = 1;

    void state(Archive& archive) { archive(values, places, texts, label, weight); }
  };

  /// The team must outlive it.
  RecentRows(const Team& team, std::size_t most) : team_(team), most_(most) {}

  /// The cells of one row of the team's columns; an empty text is none. Returns what it keeps.
  const Row& add(std::span<const double> values, std::span<const std::string> texts,
                 std::int32_t label, double weight);
  /// The oldest first.
  [[nodiscard]] const std::deque<Row>& rows() const { return rows_; }
  /// The latest `count`, or all there are. Unless it `adapts`, what the team's own training rows
  /// lacked is left out.
  [[nodiscard]] Dataset dataset(std::size_t count, bool adapts) const;

  void state(Archive& archive);

 private:
  const Team& team_;
  std::size_t most_;
  std::deque<Row> rows_;
};

}  // namespace moot
