// The indicators that both networks make of a gap and of a column's categories, in an ONNX graph.
#pragma once

#include "common/graph_parts.hpp"

namespace moot::network {

/// `gap` and each of `of_level` is 0 for none, and else `shift` short of the indicator's place.
inline void add_flags(std::size_t column, std::uint32_t gap,
                      std::span<const std::uint32_t> of_level, std::ptrdiff_t shift,
                      graph::Indicators& flags, std::vector<std::size_t>& places) {
  const auto add = [&](double value, std::uint32_t number) {
    if (number == 0) return;
    flags.add(column, value);
    places.push_back(number + shift);
  };
  add(std::nan(""), gap);
  for (std::size_t level = 0; level < of_level.size(); ++level)
    add(static_cast<double>(level), of_level[level]);
}

}  // namespace moot::network
