#include "data/labels.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "data/cells.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

bool all_numbers(const std::vector<std::string>& labels) {
  return std::ranges::all_of(labels, [](auto& label) { return plain_number(label).has_value(); });
}

/// One spelling for each value.
std::string plain_spelling(std::string_view number) {
  const double value = *plain_number(number);
  if (value == 0) return "0";
  // Long codes keep their digits: a double would make neighbours one class.
  const std::string_view digits = number.substr(number.find_first_not_of("+-0"));
  if (std::ranges::all_of(digits, is_digit))
    return std::string(value < 0 ? "-" : "").append(digits);
  char text[64];
  const bool moderate = std::abs(value) > 1e-9 && std::abs(value) < 1e21;
  const auto format = moderate ? std::chars_format::fixed : std::chars_format::scientific;
  return {text, std::to_chars(text, std::end(text), value, format).ptr};
}

}  // namespace

std::vector<std::string> sorted_classes(std::vector<std::string> labels) {
  const bool by_value = all_numbers(labels);
  if (by_value) {
    for (std::string& label : labels) label = plain_spelling(label);
  }
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  if (by_value) {
    std::ranges::stable_sort(labels, {}, [](auto& label) { return *plain_number(label); });
  }
  return labels;
}

std::int32_t find_class(const std::vector<std::string>& classes, std::string_view label) {
  auto found = std::ranges::find(classes, label);
  if (found == classes.end() && plain_number(label) && all_numbers(classes)) {
    const double value = *plain_number(label);
    const std::string plain = plain_spelling(label);
    found = std::ranges::find_if(classes, [&](const std::string& known) {
      return *plain_number(known) == value && plain_spelling(known) == plain;
    });
  }
  return found == classes.end() ? -1 : static_cast<std::int32_t>(found - classes.begin());
}

}  // namespace moot
