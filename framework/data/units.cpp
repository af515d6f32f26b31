#include "data/units.hpp"

#include <algorithm>

#include "data/cells.hpp"

namespace moot {
namespace {

struct KnownUnit {
  /// Each has a blank on both sides.
  std::string_view names;
  Notation held_in;
  double factor;
};

/// Tons, pints and gallons are left out, since their sizes differ between countries.
constexpr KnownUnit known_units[] = {
    {" µg μg ug mcg microgram micrograms ", Notation::kilograms, 1e-9},
    {" mg milligram milligrams ", Notation::kilograms, 1e-6},
    {" g gr gm gram grams ", Notation::kilograms, 1e-3},
    {" kg kgs kilo kilos kilogram kilograms ", Notation::kilograms, 1},
    {" t tonne tonnes ", Notation::kilograms, 1e3},
    {" oz ounce ounces ", Notation::kilograms, 0.028349523125},
    {" lb lbs pound pounds ", Notation::kilograms, 0.45359237},
    {" nm ", Notation::metres, 1e-9},
    {" µm μm um ", Notation::metres, 1e-6},
    {" mm millimetre millimetres millimeter millimeters ", Notation::metres, 1e-3},
    {" cm centimetre centimetres centimeter centimeters ", Notation::metres, 1e-2},
    {" m metre metres meter meters ", Notation::metres, 1},
    {" km kms kilometre kilometres kilometer kilometers ", Notation::metres, 1e3},
    {" in inch inches ", Notation::metres, 0.0254},
    {" ft foot feet ", Notation::metres, 0.3048},
    {" yd yard yards ", Notation::metres, 0.9144},
    {" mi mile miles ", Notation::metres, 1609.344},
    {" µl μl ul ", Notation::litres, 1e-6},
    {" ml cc millilitre millilitres milliliter milliliters ", Notation::litres, 1e-3},
    {" cl ", Notation::litres, 1e-2},
    {" dl ", Notation::litres, 1e-1},
    {" l litre litres liter liters ", Notation::litres, 1},
    {" b byte bytes ", Notation::bytes, 1},
    {" kb ", Notation::bytes, 1e3},
    {" mb ", Notation::bytes, 1e6},
    {" gb ", Notation::bytes, 1e9},
    {" tb ", Notation::bytes, 1e12},
    {" kib ", Notation::bytes, 0x1p10},
    {" mib ", Notation::bytes, 0x1p20},
    {" gib ", Notation::bytes, 0x1p30},
    {" tib ", Notation::bytes, 0x1p40}};

}  // namespace

std::optional<Quantity> quantity_in(std::string_view cell) {
  const std::size_t last_digit = cell.find_last_of("0123456789");
  if (last_digit == cell.npos) return std::nullopt;
  const std::string_view name = trimmed(cell.substr(last_digit + 1));
  if (name.empty() || name.find(' ') != name.npos) return std::nullopt;
  const std::string word = ' ' + lower_case(name) + ' ';
  const auto* unit = std::ranges::find_if(
      known_units, [&](const KnownUnit& known) { return known.names.find(word) != word.npos; });
  if (unit == std::end(known_units)) return std::nullopt;
  return Quantity{cell.substr(0, last_digit + 1), unit->held_in, unit->factor,
                  name == "M" || name == "MM"};
}

std::string_view unit_of(Notation notation) {
  return notation == Notation::kilograms ? "kilograms"
         : notation == Notation::metres  ? "metres"
         : notation == Notation::litres  ? "litres"
         : notation == Notation::bytes   ? "bytes"
                                         : "";
}

}  // namespace moot
