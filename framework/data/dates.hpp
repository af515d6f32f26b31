// Dates and times as people write them, read as seconds since 1970 began in UTC. A time without a
// zone is taken to be in UTC, and one without a date to be on the first day of 1970.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "moot/host/dataset.hpp"

namespace moot {

/// Later years count as the future. It is fixed, so that no result changes with the day.
inline constexpr int present_year = 2026;
/// Years of two digits start here unless a column or a model knows better, as Weka's do.
inline constexpr int usual_first_year = present_year - 79;

/// The year in UTC of a date that a cell can spell.
int year_of(double seconds);

/// What one cell can mean. 03/04/2021 has a reading for each order of day and month that it fits.
class DateReadings {
 public:
  explicit DateReadings(std::string_view cell, int first_year = usual_first_year);

  /// False if it is no date in any order.
  [[nodiscard]] bool any() const;
  [[nodiscard]] bool needs_order() const { return any() && !by_order_[0]; }
  /// With an unknown order, the reading that leaves no doubt, if there is one.
  [[nodiscard]] std::optional<double> in(DateOrder order) const;
  /// By how many seconds the cell's zone is ahead of UTC.
  [[nodiscard]] double offset() const { return offset_; }

 private:
  /// The cell's time under each DateOrder. The first is for a cell such as 2021-04-03 or 3 Apr
  /// 2021, which needs none.
  std::array<std::optional<double>, 4> by_order_;
  double offset_ = 0;
};

/// Finds the order of day and month from all the cells of a column.
class DateOrderVote {
 public:
  void add(const DateReadings& cell);
  /// Empty if the cells leave it open or contradict each other; DateOrder::unknown if none needs
  /// one. The `given` order wins wherever it fits.
  [[nodiscard]] std::optional<DateOrder> outcome(DateOrder given) const;

 private:
  struct Tally {
    bool fits = true;
    double earliest = 1e300;
    double latest = -1e300;
  };

  std::array<Tally, 4> by_order_;
  bool needs_order_ = false;
};

/// Finds from their size what the numbers of a column of dates count. One answer serves them all,
/// since the milliseconds of 1971 look like seconds.
DateDigits date_digits_of(std::span<const double> numbers);

/// Empty if the number is no date of that kind.
std::optional<double> date_in_digits(double number, DateDigits digits);

/// Writes a date in ISO 8601, to the microsecond.
std::string spell_date(double seconds);

/// "dmy", "mdy" or "ymd".
std::string_view name_of(DateOrder order);

// ARFF declares a pattern for its dates, in the letters of Java's SimpleDateFormat.

/// Whether read_java_date() knows all the letters of the pattern.
bool known_date_pattern(std::string_view pattern);
/// Empty if the cell doesn't match.
std::optional<double> read_java_date(std::string_view cell, std::string_view pattern);

}  // namespace moot
