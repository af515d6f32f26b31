// Why a model answers a row as it does.
#pragma once

#include "moot/host/model.hpp"

namespace moot {

struct Reason {
  /// An index into Schema::inputs.
  std::size_t input = 0;
  /// The probability of the row's answer, less its mean when typical cells of the training data
  /// stand in for this one. Above 0, the cell speaks for the answer.
  double effect = 0;
  /// Of free text, the words that did most to move the answer that way, largest first and parted by
  /// blanks. Of a sparse column, the indices that did.
  std::string words;
};

/// For each row, the `count` columns with the largest effects of either sign, largest first; all
/// the columns if there are fewer. A row that the rule leaves unanswered is taken for its likeliest
/// class. It costs up to three predictions for each column, and one for each word.
std::vector<Reason> find_reasons(const Model& model, const Rows& rows, std::size_t count,
                                 const DecisionRule& rule);

/// True if some of the model's reasons can have words.
bool has_words_as_reasons(const Model& model);

}  // namespace moot
