// Class labels: as written and in byte order, or by value if all are numbers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "moot/host/dataset.hpp"

namespace moot {

/// Sorts and removes repeats. Unless the labels are of the type text, the spellings of one value
/// ("1", "+1" and "1.0" among numbers; "TRUE" and "True") are one class.
std::vector<std::string> sorted_classes(std::vector<std::string> labels, LabelType type);

/// True if two different labels are spellings of one value.
bool share_a_value(std::span<const std::string> labels);

/// The type of a file's labels. Those that are `declared`, by the file or the user, are text if
/// reading them as numbers would lose anything, as with 4.1 beside 4.10, or with 007.
LabelType label_type_of(std::span<const std::string> labels, bool declared);

/// The index of `label` in `classes`, which may be in any order; -1 if absent. Any spelling will do
/// that fits only one class, also in letter case. An exact match costs no parsing.
std::int32_t find_class(const std::vector<std::string>& classes, std::string_view label);

/// The same where a label may well be a new class, so that "a" is not "A".
std::int32_t find_same_class(const std::vector<std::string>& classes, std::string_view label);

/// Returns the training classes that some distinct labels name. One that names none, or only a
/// class that another label names more exactly, stays as it is.
std::vector<std::string> spelled_as(const std::vector<std::string>& classes,
                                    const std::vector<std::string>& labels);

}  // namespace moot
