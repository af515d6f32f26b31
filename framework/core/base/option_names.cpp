// How messages name an option: as the caller asks, as a flag, or as a field of the C++ API.
#include <algorithm>
#include <cctype>

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {
namespace {

std::string spell_as_field(std::string_view name, std::string_view value) {
  if (name == "plugin-path") return "the paths of the Registry";
  if (name == "set") return value.empty() ? "a setting" : fmt::format("the setting \"{}\"", value);
  if (name == "group-duplicates") return "group_duplicates()";
  if (name == "date-order" && !value.empty())
    return fmt::format(".date_order = DateOrder::{}", value);
  std::string field = name == "resume" ? ".journal" : fmt::format(".{}", name);
  std::ranges::replace(field, '-', '_');
  if (value.empty()) return field;
  if (name == "decimal") return field + (value == "comma" ? " = ','" : " = '.'");
  if (name == "header") return field + (value == "yes" ? " = true" : " = false");
  return fmt::format("{} = {}", field, name == "skip" ? value : fmt::format("{{\"{}\"}}", value));
}

}  // namespace

std::string spell_as_flag(std::string_view option, std::string_view value) {
  if (value.empty()) return fmt::format("--{}", option);
  constexpr std::size_t longest_bare_word = 60;
  const bool bare =
      value.size() < longest_bare_word && std::ranges::all_of(value, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '=';
      });
  // A marker such as -x would pass for a flag if it stood apart.
  return fmt::format("--{}{}{}", option, option == "missing" ? '=' : ' ',
                     bare ? std::string(value) : shown(value));
}

std::string option(std::string_view name, std::string_view value) {
  const std::string spelled = CurrentCall::spell(name, value);
  return spelled.empty() ? spell_as_field(name, value) : spelled;
}

}  // namespace moot
