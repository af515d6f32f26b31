// Which words of a text moved an answer: each is left out in turn, and the model is asked again.
#pragma once

#include "moot/host/reasons.hpp"

namespace moot {

/// True for free text and for sparse columns.
bool has_words(const Model& model, std::size_t input);

/// Gives up to `count` words for a reason of one row, whose `answer` had that `probability`.
std::string telling_words(const Model& model, const Rows& row, const Reason& reason,
                          std::size_t answer, double probability, std::size_t count);

}  // namespace moot
