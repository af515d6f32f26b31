// Logs and databases often store a moment as a number: the seconds since 1970, or 20210325. As a
// number it shows only a trend. This makes a date of such a column, for `date_parts` to take apart.
//
// The size of the numbers alone would also fit amounts and codes, so the column's name must say so.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "moot/graph.hpp"
#include "moot/transform.hpp"

namespace moot {

class Epochs {
 public:
  static constexpr const char* name = "epochs";
  static constexpr const char* help = "makes a date of a timestamp that is written as a number";
  static constexpr InputType takes[] = {InputType::number};
  static constexpr bool takes_gaps = true;

  explicit Epochs(const Setup& setup) : names_(setup.input_names()), units_(names_.size()) {}

  void fit(const Training& training) {
    const Input rows = training.features();
    for (std::size_t c = 0; c < names_.size(); ++c) {
      if (!names_moment(names_[c])) continue;
      for (const double unit : {calendar_days, 1.0, 1e3, 1e6, 1e9}) {
        // A few cells may be 0 or huge, for "never".
        std::ptrdiff_t lead = 0;
        for (std::size_t r = 0; r < rows.rows(); ++r) {
          if (std::isnan(rows(r, c)) || rows(r, c) <= 0) continue;
          lead += is_likely(seconds_of(rows(r, c), unit), unit) ? 1 : -9;
        }
        if (lead > 0) units_[c] = unit;
      }
    }
  }

  [[nodiscard]] bool keeps_input(std::size_t c) const { return units_[c] == 0; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      if (units_[c] != 0) columns.push_back({names_[c], c, InputType::date, true});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t c = 0, output = 0; c < names_.size(); ++c) {
      if (units_[c] == 0) continue;
      for (std::size_t r = 0; r < rows.rows(); ++r)
        cells(r, output) = seconds_of(rows(r, c), units_[c]);
      ++output;
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    std::vector<graph::Tensor> dates;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      if (units_[c] == 0) continue;
      const graph::Tensor x = source.values().column(c);
      if (units_[c] != calendar_days) {
        dates.push_back(x / units_[c]);
        continue;
      }
      const graph::Tensor year = floor(x / 1e4);
      const graph::Tensor month = floor(x / 100.0) - year * 100.0;
      const graph::Tensor day = floor(x) - floor(x / 100.0) * 100.0;
      const graph::Tensor number = day_number(year, month, day);
      const graph::Tensor exists = (x >= 1e7) & (x < 1e8) & (month >= 1.0) & (month <= 12.0) &
                                   (day >= 1.0) &
                                   (number < day_number(year, month + 1.0, x.constant(1.0)));
      dates.push_back(where(exists, number * 86'400.0, std::nan("")));
    }
    return side_by_side(dates);
  }

  void state(Archive& archive) {
    archive.fixed(units_);
    for (const double unit : units_)
      archive.require(unit == 0 || unit == calendar_days || unit >= 1);
  }

 private:
  /// In place of a unit, this stands for numbers such as 20210325.
  static constexpr double calendar_days = -1;

  static bool names_moment(std::string column) {
    const bool is_camel_case = column.ends_with("At") || column.ends_with("Ts");
    for (char& letter : column) letter = letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter;
    for (const char* word :
         {"time", "date", "stamp", "epoch", "unix", "utc", "created", "modified"}) {
      if (column.find(word) != column.npos) return true;
    }
    column = '_' + column;
    return is_camel_case ||
           std::ranges::any_of(std::array{"_at", "_on", "_ts", "_dt", "_day"},
                               [&](const char* end) { return column.ends_with(end); });
  }

  /// NaN for a number that is no day of the calendar.
  static double seconds_of(double value, double unit) {
    using namespace std::chrono;
    if (unit != calendar_days) return value / unit;
    if (!(value >= 1e7 && value < 1e8)) return std::nan("");
    const auto digits = static_cast<int>(value);
    const year_month_day day = year(digits / 10'000) / (digits / 100 % 100) / (digits % 100);
    return day.ok() ? 86'400.0 * sys_days(day).time_since_epoch().count() : std::nan("");
  }

  /// Counts since 1970 must fall between 1980 and 2100, which no two units share.
  static bool is_likely(double seconds, double unit) {
    return seconds > (unit == calendar_days ? -4e9 : 3.15e8) && seconds < 4.1e9;
  }

  std::vector<std::string> names_;
  /// For each input, how many of its numbers make a second; 0 if it is no timestamp.
  std::vector<double> units_;
};

}  // namespace moot
