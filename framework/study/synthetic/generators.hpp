// Artificial data sets with known structure.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "moot/sdk/random.hpp"

namespace moot {

struct Generator {
  const char* name;
  std::size_t features;
  /// Fills one row and returns its class, from 0.
  std::size_t (*draw)(Random& random, std::span<double> row);
};

/// clouds, concentric and gauss3d of the ELENA project; waveform (Breiman et al., 1984).
const Generator& find_generator(const std::string& name);

}  // namespace moot
