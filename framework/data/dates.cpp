// A cell is cut into its day and its time of day. Each part is brought to one punctuation, so that
// a short list of formats covers the many ways to write it.
#include "data/dates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "data/cells.hpp"
#include "data/date_fields.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

constexpr std::string_view all_digits = "0123456789";
constexpr std::int64_t microseconds = 1'000'000;

/// Removes the decimals of the seconds from a time, and returns them as microseconds.
std::int64_t take_fraction(std::string& time) {
  const std::size_t mark = time.find_first_not_of("0123456789:");
  if (mark == time.npos || (time[mark] != '.' && time[mark] != ',') ||
      std::count(time.begin(), time.begin() + mark, ':') != 2) {
    return 0;
  }
  const std::size_t end = std::min(time.find_first_not_of(all_digits, mark + 1), time.size());
  std::string digits = time.substr(mark + 1, end - mark - 1);
  digits.resize(6, '0');
  time.erase(mark, end - mark);
  return std::stoll(digits);
}

/// What follows a time, as an offset that strptime reads. Of the names, these are the ones that
/// mail headers know (RFC 5322), and Central Europe's; most others mean several zones.
std::string zone_offset(std::string_view zone) {
  static constexpr std::pair<std::string_view, const char*> named[] = {
      {"", "Z"},      {"EST", "-05"}, {"EDT", "-04"}, {"CST", "-06"},
      {"CDT", "-05"}, {"MST", "-07"}, {"MDT", "-06"}, {"PST", "-08"},
      {"PDT", "-07"}, {"CET", "+01"}, {"CEST", "+02"}};
  zone = trimmed(zone.substr(0, zone.find(" (")));
  if (zone.starts_with("UTC") || zone.starts_with("GMT")) zone.remove_prefix(3);
  if (zone.ends_with(" UTC")) zone.remove_suffix(4);
  const auto* found = std::ranges::find_if(named, [&](auto& known) { return known.first == zone; });
  if (found != std::end(named)) return found->second;
  // The hours of +1 and +5:30 lack their zero.
  const bool is_short = zone.size() == 2 || zone.find(':') == 2;
  return is_short ? std::string(zone).insert(1, "0") : std::string(zone);
}

/// Returns the microseconds since midnight in UTC, and sets the offset of the time's zone.
std::optional<std::int64_t> read_time(std::string time, double& offset) {
  const std::int64_t fraction = take_fraction(time);
  for (const char* format : {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"}) {
    DateFields fields;
    const char* rest = fields.read(time.c_str(), format);
    if (rest == nullptr) continue;
    if (!fields.read_all(zone_offset(rest), "%z")) break;
    offset = static_cast<double>(fields.offset());
    return fields.seconds().value_or(0) * microseconds + fraction;
  }
  return std::nullopt;
}

/// The runs of digits and of letters in a day, without a weekday before them.
std::vector<std::string> day_parts(std::string_view day) {
  std::vector<std::string> parts;
  while (!day.empty()) {
    const auto of_kind = is_digit(day[0]) ? is_digit : is_letter;
    const std::size_t length = std::ranges::find_if_not(day, of_kind) - day.begin();
    if (length == 0 && std::string_view("-/., ").find(day[0]) == day.npos) return {"?"};
    std::string part = lower_case(day.substr(0, length));
    day.remove_prefix(std::max<std::size_t>(length, 1));
    const bool is_filler = part == "st" || part == "nd" || part == "rd" || part == "th" ||
                           part == "of" || part == "at" || part == "t";
    if (part.empty() || (is_filler && !parts.empty())) continue;
    if (parts.empty() && is_letter(part[0]) && DateFields().read_all(part, "%a")) continue;
    parts.push_back(part == "sept" ? "sep" : std::move(part));
  }
  return parts;
}

/// `letters` has one of strptime's for each part. Unlike strptime, it holds a year to its digits.
std::optional<std::int64_t> read_day(const std::vector<std::string>& parts,
                                     std::string_view letters, int first_year) {
  if (parts.size() != letters.size()) return std::nullopt;
  DateFields fields;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const char format[] = {'%', letters[i], '\0'};
    if ((letters[i] == 'Y' && parts[i].size() != 4) ||
        (letters[i] == 'y' && parts[i].size() != 2) || !fields.read_all(parts[i], format)) {
      return std::nullopt;
    }
    if (letters[i] == 'y') fields.widen_short_year(first_year);
  }
  return fields.seconds();
}

struct DayAndTime {
  std::string day;
  std::string time;
};

DayAndTime cut_at_time(std::string_view cell) {
  const std::size_t colon = cell.find(':');
  if (colon == cell.npos) return {std::string(cell), ""};
  std::size_t start = cell.substr(0, colon).find_last_not_of(all_digits) + 1;
  DayAndTime cut{std::string(cell.substr(0, start)), std::string(cell.substr(start))};
  // Web servers join the two by a colon, and C's ctime() puts the year last.
  if (colon - start == 4)
    cut = {std::string(cell.substr(0, colon)), std::string(cell.substr(colon + 1))};
  start = cut.time.rfind(' ');
  if (start != cell.npos && cut.time.size() - start == 5 && is_digit(cut.time[start + 1])) {
    cut.day += cut.time.substr(start);
    cut.time.resize(start);
  }
  return cut;
}

/// Version numbers and codes also come as two or three numbers with marks between them.
bool could_be_day(std::string_view day, const std::vector<std::string>& parts) {
  if (std::ranges::any_of(parts, [](auto& part) { return !is_digit(part[0]); })) return true;
  if (parts.size() == 2) {
    return day.size() == 7 && day.find_first_of("-/") != day.npos &&
           std::ranges::any_of(parts, [](auto& part) {
             return part.size() == 4 && (part.starts_with("19") || part.starts_with("20"));
           });
  }
  if (std::ranges::any_of(parts, [](auto& part) { return part.size() == 4; }))
    return day.find_first_of("-/.") != day.npos;
  return day.find('/') != day.npos ||
         (day.find_first_of("-.") != day.npos &&
          std::ranges::all_of(parts, [](auto& part) { return part.size() == 2; }));
}

}  // namespace

DateReadings::DateReadings(std::string_view cell, int first_year) {
  constexpr std::size_t longest = 80;
  if (cell.size() > longest || cell.find_first_of(all_digits) == cell.npos) return;
  const DayAndTime cut = cut_at_time(cell);
  // A ratio such as 16:9 is no time.
  const std::size_t minutes = cut.time.find(':') + 1;
  if (!cut.time.empty() && (minutes + 2 > cut.time.size() || !is_digit(cut.time[minutes + 1])))
    return;
  const auto time = cut.time.empty() ? 0 : read_time(cut.time, offset_);
  const std::vector<std::string> parts = day_parts(cut.day);
  if (!time || (!cut.day.empty() && (parts.empty() || !could_be_day(cut.day, parts)))) return;

  const auto read = [&](DateOrder order, std::initializer_list<std::string_view> forms) {
    for (const std::string_view letters : forms) {
      const auto day = read_day(parts, letters, first_year);
      if (!day) continue;
      by_order_[static_cast<std::size_t>(order)] =
          static_cast<double>(*day * microseconds + *time) / microseconds;
      return true;
    }
    return false;
  };
  if (read(DateOrder::unknown, {"", "Ymd", "Ybd", "dbY", "dby", "bdY", "bdy", "bY", "Ym", "mY"}))
    return;
  read(DateOrder::dmy, {"dmY", "dmy"});
  read(DateOrder::mdy, {"mdY", "mdy"});
  read(DateOrder::ymd, {"ymd"});
}

int year_of(double seconds) {
  const std::chrono::sys_days day(std::chrono::days(std::lround(std::floor(seconds / 86'400))));
  return static_cast<int>(std::chrono::year_month_day(day).year());
}

bool DateReadings::any() const {
  return std::ranges::any_of(by_order_, &std::optional<double>::has_value);
}

std::optional<double> DateReadings::in(DateOrder order) const {
  if (by_order_[0]) return by_order_[0];
  if (order != DateOrder::unknown) return by_order_[static_cast<std::size_t>(order)];
  std::optional<double> only;
  for (const std::optional<double>& reading : by_order_) {
    if (only && reading && reading != only) return std::nullopt;
    if (reading) only = reading;
  }
  return only;
}

void DateOrderVote::add(const DateReadings& cell) {
  if (!cell.needs_order()) return;
  needs_order_ = true;
  for (std::size_t order = 1; order < by_order_.size(); ++order) {
    Tally& tally = by_order_[order];
    const std::optional<double> seconds = cell.in(static_cast<DateOrder>(order));
    tally.fits = tally.fits && seconds;
    if (!seconds) continue;
    tally.earliest = std::min(tally.earliest, *seconds);
    tally.latest = std::max(tally.latest, *seconds);
  }
}

std::optional<DateOrder> DateOrderVote::outcome(DateOrder given) const {
  using enum DateOrder;
  const auto tally = [&](DateOrder order) { return by_order_[static_cast<std::size_t>(order)]; };
  if (!needs_order_ || (given != unknown && tally(given).fits)) return given;
  if (tally(dmy).fits && tally(mdy).fits) return std::nullopt;
  if (!tally(dmy).fits && !tally(mdy).fits)
    return tally(ymd).fits ? std::optional(ymd) : std::nullopt;
  // Nearly every 25/03/21 also reads with the year first. That is a real doubt only where it keeps
  // the dates as close together, since days taken for years spread them over decades.
  const DateOrder order = tally(dmy).fits ? dmy : mdy;
  const auto span = [&](DateOrder of) { return tally(of).latest - tally(of).earliest; };
  constexpr double week = 7 * 86400;
  if (tally(ymd).fits && span(ymd) < span(order) + week) return std::nullopt;
  return order;
}

DateDigits date_digits_of(std::span<const double> numbers) {
  using enum DateDigits;
  if (numbers.empty()) return unknown;
  std::vector<double> sizes;
  std::size_t calendar_days = 0;
  for (const double number : numbers) {
    sizes.push_back(std::abs(number));
    calendar_days += date_in_digits(number, calendar) ? 1 : 0;
  }
  if (10 * calendar_days >= 9 * numbers.size()) return calendar;
  // The very largest may stand for "never".
  const auto large = sizes.begin() + 9 * sizes.size() / 10;
  std::ranges::nth_element(sizes, large);
  // Each kind is taken for sizes below its bound. The first is more likely years.
  constexpr std::pair<double, DateDigits> kinds[] = {{1e4, unknown},       {1e5, spreadsheet_days},
                                                     {1e8, unknown},       {1e11, seconds},
                                                     {1e14, milliseconds}, {1e17, microseconds}};
  for (const auto& [bound, digits] : kinds) {
    if (*large < bound) return digits;
  }
  return nanoseconds;
}

std::optional<double> date_in_digits(double number, DateDigits digits) {
  using enum DateDigits;
  if (digits == unknown || !std::isfinite(number)) return std::nullopt;
  if (digits == spreadsheet_days) {
    // A spreadsheet shows times to the millisecond.
    constexpr double start_of_1970 = 25569;
    return std::round((number - start_of_1970) * 86'400'000) / 1000;
  }
  if (digits != calendar) {
    // As a count, 20210325 would be an odd moment of 1970. No midnight of that year is such a day.
    const auto day =
        number >= 1e7 && number < 1e8 ? date_in_digits(number, calendar) : std::nullopt;
    return day.value_or(number /
                        std::pow(1000.0, static_cast<int>(digits) - static_cast<int>(seconds)));
  }
  const std::string text = spell_number(number);
  const char* format = text.size() == 8    ? "%Y%m%d"
                       : text.size() == 12 ? "%Y%m%d%H%M"
                       : text.size() == 14 ? "%Y%m%d%H%M%S"
                                           : nullptr;
  DateFields fields;
  if (format == nullptr || !fields.read_all(text, format)) return std::nullopt;
  return fields.seconds();
}

std::string spell_date(double seconds) {
  constexpr double start_of_year_1 = -62'135'596'800;
  constexpr double end_of_year_9999 = 253'402'300'800;
  if (!(seconds >= start_of_year_1 && seconds < end_of_year_9999))
    return fmt::format("{}", seconds);
  const std::chrono::sys_time<std::chrono::microseconds> time(
      std::chrono::microseconds(std::llround(seconds * microseconds)));
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()});
  if (time == midnight) return text;
  text += fmt::format(" {:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                      clock.seconds().count());
  return clock.subseconds().count() == 0
             ? text
             : fmt::format("{}.{:06}", text, clock.subseconds().count());
}

std::string_view name_of(DateOrder order) {
  constexpr std::string_view names[] = {"", "dmy", "mdy", "ymd"};
  return names[static_cast<std::size_t>(order)];
}

}  // namespace moot
