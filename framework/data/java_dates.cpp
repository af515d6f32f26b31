// The patterns of Java's SimpleDateFormat, translated into formats for strptime.
#include <algorithm>
#include <charconv>

#include "data/cells.hpp"
#include "data/date_fields.hpp"
#include "data/dates.hpp"

namespace moot {
namespace {

struct TranslatedPattern {
  std::string format;
  /// Where the milliseconds stand in `format`, which has no letter for them.
  std::optional<std::size_t> milliseconds;
};

/// `short_years` is whether "yy" is to take two digits; Java lets it take four as well.
std::optional<TranslatedPattern> translate(std::string_view pattern, bool short_years) {
  constexpr std::string_view java_letters = "yMdHhmsaEXZ";
  constexpr std::string_view c_letters = "YmdHIMSpazz";
  TranslatedPattern made;
  for (bool quoted = false; !pattern.empty();) {
    const char letter = pattern[0];
    const bool is_field = !quoted && is_letter(letter);
    const std::size_t count =
        is_field ? std::min(pattern.find_first_not_of(letter), pattern.size()) : 1;
    pattern.remove_prefix(count);
    if (letter == '\'') {
      quoted = !quoted;
    } else if (!is_field) {
      made.format.append(letter == '%' ? 2 : 1, letter);
    } else if (letter == 'S') {
      made.milliseconds = made.format.size();
    } else if (letter == 'M' && count > 2) {
      made.format += "%b";
    } else if (letter == 'y' && count <= 2 && short_years) {
      made.format += "%y";
    } else if (const std::size_t known = java_letters.find(letter); known != pattern.npos) {
      made.format += {'%', c_letters[known]};
    } else {
      return std::nullopt;
    }
  }
  return made;
}

std::optional<double> read_translated(std::string cell, const TranslatedPattern& pattern) {
  unsigned milliseconds = 0;
  if (pattern.milliseconds) {
    const char* at =
        DateFields().read(cell.c_str(), pattern.format.substr(0, *pattern.milliseconds).c_str());
    if (at == nullptr) return std::nullopt;
    const auto [end, problem] = std::from_chars(at, cell.c_str() + cell.size(), milliseconds);
    if (problem != std::errc() || milliseconds > 999) return std::nullopt;
    cell.erase(at - cell.c_str(), end - at);
  }
  DateFields fields;
  if (!fields.read_all(cell, pattern.format.c_str())) return std::nullopt;
  if (pattern.format.find("%y") != cell.npos) fields.widen_short_year(usual_first_year);
  const auto seconds = fields.seconds();
  return seconds ? std::optional(*seconds + milliseconds / 1000.0) : std::nullopt;
}

}  // namespace

bool known_date_pattern(std::string_view pattern) { return translate(pattern, true).has_value(); }

std::optional<double> read_java_date(std::string_view cell, std::string_view pattern) {
  for (const bool short_years : {true, false}) {
    const auto translated = translate(pattern, short_years);
    if (!translated) break;
    if (const auto seconds = read_translated(std::string(cell), *translated)) return seconds;
  }
  return std::nullopt;
}

}  // namespace moot
