// A pattern tells which form a cell has. The cell is then split at its marks, and each field is
// found by its place among the parts.
#include "system/export/dates_graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"
#include "data/cells.hpp"
#include "data/dates.hpp"
#include "data/likeliest_form.hpp"
#include "data/profile.hpp"
#include "system/export/string_parts.hpp"

namespace moot {
namespace {

using graph::Array;
using graph::Tensor;

constexpr std::string_view month_names[] = {"January",   "February", "March",    "April",
                                            "May",       "June",     "July",     "August",
                                            "September", "October",  "November", "December"};

/// The spellings of the months, with their numbers.
std::map<std::string, std::int64_t> month_spellings() {
  std::map<std::string, std::int64_t> all{{"Sept", 9}};
  for (std::int64_t month = 1; const std::string_view name : month_names) {
    std::string upper(name.substr(0, 3));
    for (char& letter : upper) letter &= ~0x20;
    for (const std::string_view form : {name, name.substr(0, 3)})
      all[std::string(form)] = all[lower_case(form)] = month;
    all[upper] = month++;
  }
  return all;
}

/// Patterns for a day, by the field that comes first.
struct DayForms {
  explicit DayForms(DateOrder order) {
    std::vector<std::string> names;
    for (const auto& [name, month] : month_spellings()) names.push_back(name);
    const std::string named = fmt::format("(?:{})", fmt::join(names, "|"));
    const std::string month = "(?:0?[1-9]|1[0-2])";
    const std::string day = R"((?:0?[1-9]|[12]\d|3[01]))";
    const std::string year = R"((?:\d\d){1,2})";
    const auto joined = [](const std::string& a, const std::string& b, const std::string& c) {
      return fmt::format("{}[-/. ]{}(?:[-/. ]|, ){}", a, b, c);
    };
    const auto month_if = [&](DateOrder wanted) {
      return order == wanted ? fmt::format("(?:{}|{})", month, named) : named;
    };
    year_first = joined(R"(\d{4})", fmt::format("(?:{}|{})", month, named), day);
    if (order == DateOrder::ymd) year_first += '|' + joined(R"(\d\d)", month, day);
    day_first = joined(day, month_if(DateOrder::dmy), year);
    month_first = joined(month_if(DateOrder::mdy), day, year);
  }

  std::string year_first;
  std::string day_first;
  std::string month_first;
};

constexpr const char* time_form =
    R"((?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?(?: [APap][Mm])?(?: ?Z| UTC| ?[+-]\d\d(?::?\d\d)?)?)";

/// The seconds by which each cell's zone is ahead of UTC. `first` is the place of its hours.
Tensor zone_offsets(Tensor cells, const StringParts& parts, Tensor first) {
  const Tensor digits = parts[first];
  const Tensor minutes =
      where(matches(cells, R"(.*[+-]\d{4})"), digits - floor(digits / 100.0) * 40.0,
            digits * 60.0 + parts[first + 1.0]);
  return minutes * 60.0 * where(matches(cells, ".*:.*-.*"), -1.0, 1.0);
}

}  // namespace

Tensor seconds_of_dates(GraphBuilder& builder, Tensor cells, const Schema::Input& input) {
  const auto [year_first, day_first, month_first] = DayForms(input.form.date_order);
  const auto fits = [&](Tensor text, const std::string& day) {
    return matches(text, fmt::format("(?:{})(?:[ T]{})?", day, time_form));
  };
  const Tensor is_missing = is_gap_among_values(cells, input);
  const Tensor start_of_1970 = cells.constant(Array::text("1970-01-01 "));
  Tensor text = where(matches(cells, time_form), start_of_1970.with("StringConcat", cells), cells);
  const Tensor is_month = matches(text, R"(\d{4}[-/]\d\d)");
  text = where(is_month, text.with("StringConcat", Array::text("-01")), text);
  const Tensor is_readable = fits(text, year_first + '|' + day_first + '|' + month_first);
  text = where(is_readable, text, Array::text("1970-01-01"));
  text = where(matches(text, ".*:.*"), text, text.with("StringConcat", Array::text(" 0:00")));

  // The first colon parts the day and the hour from the rest, in which - and . mean other things.
  const Tensor halves =
      text.apply("StringSplit", {},
                 {{"delimiter", Array::text(":")}, {"maxsplit", Array::integer(1)}}, 2)
          .apply("Flatten");
  std::map<std::string, std::int64_t> months = month_spellings();
  // A capital T is a mark too.
  months["OC"] = months["OCT"];
  const StringParts head(halves.column(0), {"-", "/", ".", ",", " ", "T"}, months);
  const StringParts tail(halves.column(1), {":", "+", "-", " ", "Z"}, months);
  const Tensor starts_with_year = fits(text, year_first);
  const Tensor starts_with_month = fits(text, month_first);
  const Tensor digits = where(starts_with_year, head[1.0], head[3.0]);
  const int first_year = input.profile && input.profile->has_numbers()
                             ? first_short_year(*input.profile)
                             : usual_first_year;
  const Tensor in_century = digits - floor((digits - first_year) / 100.0) * 100.0;
  const Tensor year = where(matches(text, R"([^:]*\d{4}.*)"), digits, in_century);
  const Tensor month = where(starts_with_month, head[1.0], head[2.0]);
  const Tensor day =
      where(starts_with_year, head[3.0], where(starts_with_month, head[2.0], head[1.0]));
  const Tensor days = day_number(year, month, day);
  const Tensor exists = days < day_number(year, month + 1.0, cells.constant(1.0));

  const Tensor on_dial = head[4.0] - (head[4.0] >= 12.0).as() * 12.0;
  const Tensor hour = where(matches(text, ".*:.* [APap][Mm].*"),
                            on_dial + matches(text, ".*:.* [Pp][Mm].*").as() * 12.0, head[4.0]);
  const Tensor has_seconds = matches(text, R"([^:]*:\d\d:.*)").as();
  Tensor seconds = days * 86400.0 + hour * 3600.0 + tail[1.0] * 60.0;
  if (input.form.notation != Notation::local_time)
    seconds = seconds - zone_offsets(text, tail, has_seconds + 2.0);
  seconds = seconds + tail[2.0] * has_seconds +
            zeros_or_failure(
                builder, is_missing | (is_readable & exists),
                shown(input.name) + " needs dates such as 2021-03-25 or 2021-03-25T14:05:00");
  return where(is_missing, std::nan(""), seconds);
}

}  // namespace moot
