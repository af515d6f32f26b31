#include "data/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <string>

#include "data/cells.hpp"

namespace moot {
namespace {

using Spellings = std::initializer_list<std::string_view>;
const Spellings minuses = {"-", "−", "–"};

bool parse_whole_cell(std::string_view cell, char mark, double& value) {
  if (cell.size() > 1 && cell[0] == '+' && cell[1] != '-') cell.remove_prefix(1);
  const char* end = cell.data() + cell.size();
  const auto result = fast_float::from_chars_advanced(
      cell.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, mark));
  return result.ec != std::errc::invalid_argument && result.ptr == end && !std::isnan(value);
}

bool strip_front(std::string_view& text, Spellings spellings) {
  const auto* found = std::ranges::find_if(spellings, [&](auto s) { return text.starts_with(s); });
  if (found != spellings.end()) text.remove_prefix(found->size());
  return found != spellings.end();
}

bool strip_back(std::string_view& text, Spellings spellings) {
  const auto* found = std::ranges::find_if(spellings, [&](auto s) { return text.ends_with(s); });
  if (found != spellings.end()) text.remove_suffix(found->size());
  return found != spellings.end();
}

/// Moves the whole part of a number from `text` to `plain`; false if its groups are not thousands.
bool take_whole_part(std::string_view& text, char mark, std::string& plain) {
  const auto take_digits = [&] {
    const std::size_t count = std::ranges::find_if_not(text, is_digit) - text.begin();
    plain += text.substr(0, count);
    text.remove_prefix(count);
    return count;
  };
  const Spellings gaps = {mark == '.' ? "," : ".", " ", "'", "’", no_break_space, "\u202f"};
  const bool leading_zero = text.starts_with('0');
  std::size_t group = take_digits();
  if (!strip_front(text, gaps)) return true;
  if (group == 0 || group > 3 || leading_zero) return false;
  for (;;) {
    group = take_digits();
    // Indian usage groups by two above the thousands, with commas.
    if (group == 2 && mark == '.' && strip_front(text, {","})) continue;
    if (group != 3) return false;
    if (!strip_front(text, gaps)) return true;
  }
}

/// Takes a currency's sign, abbreviation or code off either end of the text.
void strip_currency(std::string_view& text) {
  const Spellings currencies = {
      "US$", "CA$", "AU$", "NZ$", "HK$", "A$",  "C$",  "R$",  "S$",  "$",   "€",   "£",   "¥",
      "₹",   "₩",   "₽",   "₺",   "₪",   "₦",   "₱",   "₫",   "฿",   "円",  "元",  "kr.", "kr",
      "Kč",  "zł",  "Ft",  "lei", "Rs.", "Rs",  "Rp",  "RM",  "Fr.", "AED", "ARS", "AUD", "BRL",
      "CAD", "CHF", "CNY", "CZK", "DKK", "EGP", "EUR", "GBP", "HKD", "HUF", "IDR", "ILS", "INR",
      "JPY", "KRW", "MXN", "MYR", "NGN", "NOK", "NZD", "PHP", "PKR", "PLN", "RON", "RUB", "SAR",
      "SEK", "SGD", "THB", "TRY", "TWD", "UAH", "USD", "VND", "ZAR"};
  if (text.empty() || (!is_digit(text.front()) && strip_front(text, currencies))) return;
  if (!is_digit(text.back())) strip_back(text, currencies);
}

/// Accountants put a negative amount in brackets.
bool strip_brackets(std::string_view& text) {
  const bool has_them = text.starts_with('(') && text.ends_with(')');
  if (has_them) text = text.substr(1, text.size() - 2);
  return has_them;
}

/// A spreadsheet's accounting format writes 0 as a currency and a dash, such as "$ -".
bool is_accounting_zero(std::string_view cell) {
  if (!strip_back(cell, minuses) && !strip_front(cell, minuses)) return false;
  cell = trimmed(cell);
  if (cell.empty()) return false;
  strip_currency(cell);
  return cell.empty();
}

bool parse_formatted(std::string_view cell, char mark, double& value) {
  if (std::ranges::none_of(cell, is_digit))
    return is_accounting_zero(cell) && parse_whole_cell("0", mark, value);
  bool negative = strip_brackets(cell) || strip_front(cell, minuses);
  const bool percent = strip_back(cell, {"%"});
  if (!percent) strip_currency(cell);
  cell = trimmed(cell);
  // A whole number before a minus is more often a grade, such as "2-".
  negative = negative || strip_brackets(cell) || strip_front(cell, minuses) ||
             (cell.find(mark) != cell.npos && strip_back(cell, minuses));
  if (!negative) strip_front(cell, {"+"});

  std::string plain = negative ? "-" : "+";
  if (!take_whole_part(cell, mark, plain)) return false;
  plain += cell;
  // Moving the exponent gives the double nearest to the fraction; dividing by 100 would not.
  if (percent) plain += "e-2";
  return parse_whole_cell(plain, mark, value);
}

bool parse_with_mark(std::string_view cell, char mark, double& value) {
  return parse_whole_cell(cell, mark, value) || parse_formatted(cell, mark, value);
}

[[gnu::noinline]] Reading read_any_number(std::string_view cell, Decimal decimal, double& value) {
  bool parsed = parse_with_mark(cell, decimal == Decimal::comma ? ',' : '.', value);
  const std::string_view doubtful = decimal == Decimal::unknown        ? ",."
                                    : decimal == Decimal::likely_point ? ","
                                                                       : "";
  double other = 0;
  if (!doubtful.empty() && cell.find_first_of(doubtful) != cell.npos &&
      parse_with_mark(cell, ',', other)) {
    if (parsed && other != value) return Reading::ambiguous;
    parsed = true;
    value = other;
  }
  if (!parsed) return Reading::word;
  return std::isinf(value) ? Reading::infinite : Reading::number;
}

}  // namespace

// Nearly all of a large file's time is spent here, on cells that are plain numbers.
[[gnu::flatten]] Reading read_number(std::string_view cell, Decimal decimal, double& value) {
  if (decimal != Decimal::unknown) {
    const char* end = cell.data() + cell.size();
    const fast_float::parse_options options(fast_float::chars_format::general,
                                            decimal == Decimal::comma ? ',' : '.');
    const auto result = fast_float::from_chars_advanced(cell.data(), end, value, options);
    if (result.ec == std::errc() && result.ptr == end && std::isfinite(value))
      return Reading::number;
  }
  return read_any_number(cell, decimal, value);
}

bool looks_like_number(std::string_view cell) {
  double value = 0;
  return read_number(cell, Decimal::likely_point, value) != Reading::word;
}

std::optional<double> plain_number(std::string_view cell) {
  double value = 0;
  if (parse_whole_cell(cell, '.', value) && std::isfinite(value)) return value;
  return std::nullopt;
}

[[gnu::flatten]] bool read_plain_number(std::string_view cell, double& value) {
  return parse_whole_cell(cell, '.', value);
}

std::vector<double> plain_numbers(std::span<const std::string> cells) {
  std::vector<double> values;
  for (const std::string& cell : cells) {
    if (const auto value = plain_number(cell)) values.push_back(*value);
  }
  return values;
}

std::optional<std::array<double, 2>> read_pair(std::string_view cell) {
  strip_front(cell, {"POINT ", "POINT"});
  const bool has_brackets = (cell.starts_with('(') && cell.ends_with(')')) ||
                            (cell.starts_with('[') && cell.ends_with(']'));
  if (has_brackets) cell = trimmed(cell.substr(1, cell.size() - 2));
  const std::size_t gap = cell.find_first_of(",; ");
  if (gap == cell.npos) return std::nullopt;
  const auto first = plain_number(cell.substr(0, gap));
  const auto second = plain_number(trimmed(cell.substr(gap + 1)));
  // Without brackets or points, 48,2 and 1 234 are single numbers.
  if (!first || !second || (!has_brackets && cell.find('.') == cell.npos)) return std::nullopt;
  return std::array{*first, *second};
}

std::string spell_number(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) < 1e21;
  return is_whole ? fmt::format("{:.0f}", value + 0.0) : fmt::format("{}", value);
}

bool is_padded_code(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && std::ranges::all_of(cell, is_digit);
}

bool is_long_code(std::string_view cell) {
  return cell.size() > std::numeric_limits<double>::digits10 && std::ranges::all_of(cell, is_digit);
}

}  // namespace moot
