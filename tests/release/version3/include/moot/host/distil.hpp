// Distillation (Buciluă, Caruana and Niculescu-Mizil, 2006): a small model learns to give a large
// one's probabilities, on the training rows and on many rows that are made near them.
#pragma once

#include "moot/host/model.hpp"

namespace moot {

struct DistilOptions {
  /// How many rows to make; 0 chooses by the size of the table.
  std::size_t rows = 0;
  std::uint64_t seed = 0;
  /// Names the rows in messages.
  std::string source = "the rows";
};

/// Fits `student`, such as the shipped system "small", whose components `registry` has. The result
/// keeps the teacher's `monotone` and its decision, but gives no prediction sets.
Model distil(const Model& teacher, const Rows& rows, const System& student,
             const Registry& registry, const DistilOptions& options = {});

}  // namespace moot
