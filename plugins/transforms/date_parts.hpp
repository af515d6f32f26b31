// A date becomes its time since 1970, which shows a trend, and its month, weekday and hour, which
// show the seasons, the week and the day. A part that never varies in training is left out.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "moot/graph.hpp"
#include "moot/transform.hpp"

namespace moot {

class DateParts {
 public:
  static constexpr const char* name = "date_parts";
  static constexpr const char* help = "a date's time, month, weekday and hour, in UTC";
  static constexpr InputType takes[] = {InputType::date};
  static constexpr bool takes_gaps = true;
  static Parameters parameters() {
    return {Parameter::boolean("minute", false, "also the minute within the hour")};
  }

  explicit DateParts(const Setup& setup)
      : with_minute_(setup.boolean("minute")),
        names_(setup.input_names()),
        chosen_(names_.size()) {}

  void fit(const Training& training) {
    const Input rows = training.features();
    for (std::size_t c = 0; c < names_.size(); ++c) {
      std::optional<Parts> first;
      std::array<bool, part_count> varies{};
      for (std::size_t r = 0; r < rows.rows(); ++r) {
        if (std::isnan(rows(r, c))) continue;
        const Parts parts = parts_of(rows(r, c));
        if (!first) first = parts;
        for (std::size_t p = 0; p < part_count; ++p) varies[p] |= parts[p] != (*first)[p];
      }
      for (std::size_t p = 0; p < part_count - (with_minute_ ? 0 : 1); ++p) {
        if (p == 0 || varies[p]) chosen_[c].push_back(static_cast<std::uint8_t>(p));
      }
    }
  }

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    constexpr const char* part_names[] = {":time", ":month", ":weekday", ":hour", ":minute"};
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      for (const std::uint8_t p : chosen_[c])
        columns.push_back({names_[c] + part_names[p], c, InputType::number, true});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      double* out = cells.row(r).data();
      for (std::size_t c = 0; c < names_.size(); ++c) {
        const double seconds = rows(r, c);
        const Parts parts = std::isnan(seconds) ? Parts() : parts_of(seconds);
        for (const std::uint8_t p : chosen_[c]) *out++ = std::isnan(seconds) ? seconds : parts[p];
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    using graph::Tensor;
    const Tensor seconds = clamp(source.values(), -farthest, farthest);
    const Tensor days = floor(seconds / 86400.0);
    const Tensor minutes = floor((seconds - days * 86400.0) / 60.0);
    const auto remainder = [](Tensor x, double by) { return x - floor(x / by) * by; };
    // The calendar repeats after 400 years. These count from March, so that a leap day comes last.
    const Tensor of_era = remainder(days + 719468.0, 146097);
    const Tensor years = floor(
        (of_era - floor(of_era / 1460.0) + floor(of_era / 36524.0) - floor(of_era / 146096.0)) /
        365.0);
    const Tensor of_year = of_era - (years * 365.0 + floor(years / 4.0) - floor(years / 100.0));
    const Tensor month = remainder(floor((of_year * 5.0 + 2.0) / 153.0) + 2.0, 12) + 1.0;
    graph::Integers places;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      for (const std::uint8_t p : chosen_[c])
        places.push_back(static_cast<std::int64_t>(p * names_.size() + c));
    }
    return graph::side_by_side({source.values(), month, remainder(days + 3.0, 7) + 1.0,
                                minutes / 60.0, remainder(minutes, 60)})
        .columns(places);
  }

  void state(Archive& archive) {
    archive(chosen_);
    archive.require(chosen_.size() == names_.size());
    for (const auto& parts : chosen_)
      archive.require(!parts.empty() && std::ranges::max(parts) < part_count);
  }

 private:
  static constexpr std::size_t part_count = 5;
  /// The calendar's years reach some 30,000 years either way.
  static constexpr double farthest = 9e11;
  using Parts = std::array<double, part_count>;

  /// Monday is weekday 1, so that the weekend lies together. The hour has its minutes as decimals.
  static Parts parts_of(double seconds) {
    using namespace std::chrono;
    const double bounded = std::clamp(seconds, -farthest, farthest);
    const double whole_days = std::floor(bounded / 86400);
    const sys_days day{days(static_cast<int>(whole_days))};
    const double minutes = std::floor((bounded - 86400 * whole_days) / 60);
    return {seconds, static_cast<double>(unsigned{year_month_day(day).month()}),
            static_cast<double>(weekday(day).iso_encoding()), minutes / 60, std::fmod(minutes, 60)};
  }

  bool with_minute_;
  std::vector<std::string> names_;
  /// For each input, the parts that it gives.
  std::vector<std::vector<std::uint8_t>> chosen_;
};

}  // namespace moot
