// Finding the labels of a model trained elsewhere among the system's classes.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// NaN if the label is no number. True is 1 and false is 0.
inline double label_value(std::string_view label) {
  if (label == "True" || label == "true" || label == "TRUE") return 1;
  if (label == "False" || label == "false" || label == "FALSE") return 0;
  if (label.starts_with('+')) label.remove_prefix(1);
  double value = 0;
  const auto [end, code] = std::from_chars(label.data(), label.data() + label.size(), value);
  return code == std::errc() && end == label.data() + label.size() ? value : std::nan("");
}

/// The class of that value; classes.size() if there is none.
inline std::size_t find_label(const std::vector<std::string>& classes, double value) {
  return std::ranges::find(classes, value, label_value) - classes.begin();
}

/// The class of that spelling, else of that value; classes.size() if there is none.
inline std::size_t find_label(const std::vector<std::string>& classes, std::string_view label) {
  const auto found = std::find(classes.begin(), classes.end(), label);
  return found != classes.end() ? found - classes.begin() : find_label(classes, label_value(label));
}

}  // namespace moot
