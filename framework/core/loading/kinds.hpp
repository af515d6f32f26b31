// The kinds of component. Help, completion, the schema and the starters all go by this table.
#pragma once

#include <cstdint>

#include "moot/abi/component.h"

namespace moot {

struct ComponentKind {
  std::uint32_t number;
  const char* name;
  /// Whether a parameter of another component may name one.
  bool can_be_child;
};

inline constexpr ComponentKind component_kinds[] = {
    {MOOT_CLASSIFIER, "classifier", true},        {MOOT_CONFIDENCE, "confidence", true},
    {MOOT_AGGREGATOR, "aggregator", true},        {MOOT_UPDATER, "updater", true},
    {MOOT_TRANSFORM, "transform", false},         {MOOT_DETECTOR, "detector", false},
    {MOOT_NEIGHBOURHOOD, "neighbourhood", false}, {MOOT_RESAMPLER, "resampler", false},
};

/// A kind that this host does not know gives the number 0.
constexpr ComponentKind find_kind(std::uint32_t number) {
  for (const ComponentKind& kind : component_kinds) {
    if (kind.number == number) return kind;
  }
  return {0, "component", false};
}

constexpr const char* kind_name(std::uint32_t number) { return find_kind(number).name; }

}  // namespace moot
