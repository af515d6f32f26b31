// The fields of a date, read by the C library's strptime whatever the locale of the process.
#pragma once

#include <chrono>
#include <clocale>
#include <ctime>
#include <optional>
#include <string>

namespace moot {

class DateFields {
 public:
  /// Reads the start of `text`, and returns the rest; null if it does not match the format.
  const char* read(const char* text, const char* format) {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    return strptime_l(text, format, &fields_, plain);
  }
  bool read_all(const std::string& text, const char* format) {
    const char* rest = read(text.c_str(), format);
    return rest != nullptr && *rest == '\0';
  }

  [[nodiscard]] int year() const { return 1900 + fields_.tm_year; }
  /// Puts a year of two digits within the hundred years from `first_year` on.
  void widen_short_year(int first_year) {
    fields_.tm_year = first_year + (year() % 100 - first_year % 100 + 100) % 100 - 1900;
  }
  /// By how many seconds its zone is ahead of UTC.
  [[nodiscard]] std::int64_t offset() const { return fields_.tm_gmtoff; }

  /// Returns the seconds since 1970 began in UTC. Empty for a day that the month lacks.
  [[nodiscard]] std::optional<std::int64_t> seconds() const {
    const auto day = std::chrono::year(year()) / (fields_.tm_mon + 1) / fields_.tm_mday;
    if (!day.ok()) return std::nullopt;
    const std::int64_t days = std::chrono::sys_days(day).time_since_epoch().count();
    return ((days * 24 + fields_.tm_hour) * 60 + fields_.tm_min) * 60 + fields_.tm_sec -
           fields_.tm_gmtoff;
  }

 private:
  std::tm fields_{.tm_mday = 1, .tm_year = 70};
};

}  // namespace moot
