#include "data/durations.hpp"

#include <algorithm>
#include <utility>

#include "data/cells.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

struct TimeUnit {
  /// Each has a blank on both sides.
  std::string_view names;
  double seconds;
};

constexpr TimeUnit time_units[] = {{" ms millisecond milliseconds ", 1e-3},
                                   {" s sec secs second seconds ", 1},
                                   {" m min mins minute minutes ", 60},
                                   {" h hr hrs hour hours ", 3600},
                                   {" d day days ", 86'400},
                                   {" w wk wks week weeks ", 604'800},
                                   {" mo mon mons month months ", 2'629'800},
                                   {" y yr yrs year years ", 31'557'600}};

/// Removes the start of the text for as long as its letters are among `letters`, and returns that.
std::string_view take_run(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

bool add_term(Duration& total, std::string_view count, const std::string& unit_name) {
  const std::string word = ' ' + unit_name + ' ';
  const auto* unit = std::ranges::find_if(
      time_units, [&](const TimeUnit& known) { return known.names.find(word) != word.npos; });
  const std::optional<double> number = plain_number(count);
  if (unit == std::end(time_units) || !number) return false;
  const std::uint32_t bit = 1U << (unit - time_units);
  // The units must fall from left to right.
  if ((total.units & (2 * bit - 1)) != 0) return false;
  total = {total.seconds + *number * unit->seconds, total.units | bit};
  return true;
}

bool add_clock(Duration& total, std::string_view clock) {
  const std::vector<std::string> parts = split(clock, ':');
  return parts.size() <= 3 && parts[1].size() == 2 && add_term(total, parts[0], "h") &&
         add_term(total, parts[1], "m") && (parts.size() == 2 || add_term(total, parts[2], "s"));
}

}  // namespace

std::map<std::string, double> duration_units() {
  std::map<std::string, double> all;
  for (const TimeUnit& unit : time_units) {
    for (const std::string& name : split(trimmed(unit.names), ' ')) all[name] = unit.seconds;
  }
  return all;
}

std::optional<Duration> read_duration(std::string_view cell) {
  constexpr std::size_t longest = 60;
  if (cell.size() > longest) return std::nullopt;
  const double sign = cell.starts_with('-') ? -1 : 1;
  if (sign < 0) cell.remove_prefix(1);
  // In ISO 8601, M is a month until the T that starts the time.
  bool is_before_time = cell.starts_with('P');
  if (is_before_time) cell.remove_prefix(1);
  Duration total;
  while (!cell.empty()) {
    if (is_before_time && !take_run(cell, "T").empty()) is_before_time = false;
    const std::string_view count = take_run(cell, "0123456789.:");
    if (count.find(':') != count.npos) {
      // Python writes minus one hour as "-1 day, 23:00:00": the sign is that of the days alone.
      const double days = std::exchange(total.seconds, 0);
      if (!cell.empty() || !add_clock(total, count)) return std::nullopt;
      return Duration{days > 0 ? sign * days + total.seconds : sign * total.seconds, total.units};
    }
    take_run(cell, " ");
    std::size_t length = std::ranges::find_if_not(cell, is_letter) - cell.begin();
    if (is_before_time) length = std::min<std::size_t>(length, 1);
    const std::string unit = lower_case(cell.substr(0, length));
    cell.remove_prefix(length);
    if (!add_term(total, count, is_before_time && unit == "m" ? "month" : unit))
      return std::nullopt;
    take_run(cell, " ,+");
  }
  if (total.units == 0) return std::nullopt;
  return Duration{sign * total.seconds, total.units};
}

}  // namespace moot
