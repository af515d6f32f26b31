// Class labels: as written and in byte order, or by value if all are numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace moot {

/// Sorts and removes repeats. If all are numbers, spellings of one value ("1", "+1", "1.0") are one
/// class, with the shortest plain spelling.
std::vector<std::string> sorted_classes(std::vector<std::string> labels);

/// The index of `label` in `classes`, which may be in any order; -1 if absent. If all classes are
/// numbers, any spelling of the value matches. An exact match costs no parsing.
std::int32_t find_class(const std::vector<std::string>& classes, std::string_view label);

}  // namespace moot
