#include "data/spellings.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "data/cells.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

/// Bytes that are no UTF-8, as a program may pass them, stay as they are.
std::string normalised(std::string_view text, int options) {
  utf8proc_uint8_t* made = nullptr;
  const auto length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), text.size(), &made,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE));
  const std::unique_ptr<void, decltype(&std::free)> owner(made, std::free);
  return length < 0 ? std::string(text) : std::string(reinterpret_cast<char*>(made), length);
}

enum class Capitals : std::uint8_t { none, first, of_words, all };

std::string with_capitals(std::string_view text, Capitals capitals) {
  std::string made;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         text.size(), &letter);
    if (length < 0) break;
    text.remove_prefix(length);
    const bool is_capital =
        made.empty()
            ? capitals != Capitals::none
            : capitals == Capitals::all || (capitals == Capitals::of_words && made.back() == ' ');
    utf8proc_uint8_t bytes[4];
    made.append(bytes, bytes + utf8proc_encode_char(
                                   is_capital ? utf8proc_toupper(letter) : utf8proc_tolower(letter),
                                   bytes));
  }
  return made.append(text);
}

std::string by_value(std::string text) {
  if (const auto truth = truth_word(text)) return *truth ? "1" : "0";
  return plain_number(text) ? plain_spelling(text) : std::move(text);
}

}  // namespace

std::optional<bool> truth_word(std::string_view text) {
  if (text.size() != 4 && text.size() != 5) return std::nullopt;
  const std::string lower = lower_case(text);
  if (lower == "true" || lower == "false") return lower == "true";
  return std::nullopt;
}

std::string plain_spelling(std::string_view number) {
  const double value = *plain_number(number);
  if (value == 0) return "0";
  // Whole numbers go by their digits: a double would make neighbouring long codes one value.
  std::string_view digits = number.substr(number.find_first_not_of("+-0"));
  if (const std::size_t last = digits.find_last_not_of('0'); digits[last] == '.')
    digits = digits.substr(0, last);
  if (std::ranges::all_of(digits, is_digit))
    return std::string(value < 0 ? "-" : "").append(digits);
  char text[64];
  const bool moderate = std::abs(value) > 1e-9 && std::abs(value) < 1e21;
  const auto format = moderate ? std::chars_format::fixed : std::chars_format::scientific;
  return {text, std::to_chars(text, std::end(text), value, format).ptr};
}

std::string composed(std::string_view text) {
  text = trimmed(text);
  return is_ascii(text) ? std::string(text) : normalised(text, UTF8PROC_COMPOSE);
}

std::string strict_key(std::string_view text) { return by_value(composed(text)); }

std::string loose_key(std::string_view text) {
  text = trimmed(text);
  return by_value(is_ascii(text) ? lower_case(text)
                                 : normalised(text, UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                        UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
}

std::vector<std::string> other_spellings(const std::string& text) {
  const std::string value = strict_key(text);
  std::vector<std::string> all{value, normalised(text, UTF8PROC_DECOMPOSE)};
  for (const Capitals capitals :
       {Capitals::none, Capitals::first, Capitals::of_words, Capitals::all})
    all.push_back(with_capitals(text, capitals));
  for (const std::string& blank : {std::string("\t"), std::string(no_break_space)}) {
    const std::string padded = blank + text;
    all.insert(all.end(), {padded, text + blank, padded + blank});
  }
  if (plain_number(value) && value.find_first_of(".e") == value.npos) all.push_back(value + ".0");
  if (value == "0") all.insert(all.end(), {"false", "False", "FALSE"});
  if (value == "1") all.insert(all.end(), {"true", "True", "TRUE"});
  return all;
}

std::optional<std::size_t> choose_spelling(std::string_view text,
                                           std::span<const std::string> known,
                                           std::span<const std::size_t> candidates) {
  if (candidates.size() == 1) return candidates[0];
  const auto is_alike = [&, own = composed(text)](std::size_t i) {
    return composed(known[i]) == own;
  };
  if (std::ranges::count_if(candidates, is_alike) != 1) return std::nullopt;
  return *std::ranges::find_if(candidates, is_alike);
}

std::vector<std::size_t> usual_spellings(std::span<const std::string> texts) {
  const bool holds_truths =
      std::ranges::any_of(texts, [](auto& text) { return truth_word(text).has_value(); }) &&
      std::ranges::all_of(texts, [](auto& text) {
        const std::string key = strict_key(text);
        return key == "0" || key == "1";
      });
  // The last in byte order stands for the others, whatever the order of the rows. That is a word
  // rather than a digit, and the composed form rather than the other.
  std::unordered_map<std::string, std::size_t> usual_of_key;
  std::vector<const std::size_t*> usual;
  usual.reserve(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    std::size_t& chosen =
        usual_of_key.try_emplace(holds_truths ? strict_key(texts[i]) : composed(texts[i]), i)
            .first->second;
    if (texts[i] > texts[chosen]) chosen = i;
    usual.push_back(&chosen);
  }
  std::vector<std::size_t> indices;
  indices.reserve(texts.size());
  for (const std::size_t* chosen : usual) indices.push_back(*chosen);
  return indices;
}

}  // namespace moot
