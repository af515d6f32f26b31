// Masses, lengths, volumes and sizes of data that are written with a unit, such as "850 g".
#pragma once

#include <optional>
#include <string_view>

#include "moot/host/dataset.hpp"

namespace moot {

struct Quantity {
  /// The text before the unit, which need not be a number.
  std::string_view count;
  /// The unit in which quantities of its kind are held, and how many of those its own unit is.
  Notation held_in;
  double factor;
  /// True for M and MM, which are metres and millimetres only beside other lengths.
  bool may_be_millions = false;
};

/// Empty unless the trimmed cell ends with a known unit, in any letter case.
std::optional<Quantity> quantity_in(std::string_view cell);

/// "kilograms", "metres", "litres" or "bytes"; empty for any other notation.
std::string_view unit_of(Notation notation);

}  // namespace moot
