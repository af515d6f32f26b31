// The tokenizer of BERT and its descendants (Devlin and others, 2019), as a tokenizer.json of
// Hugging Face describes it: texts are cleaned, cut at blanks and punctuation, and each word is
// spelled with the longest pieces that the vocabulary has.
#pragma once

#include <string>
#include <unordered_map>

#include "text/letters.hpp"

namespace moot::onnx {

class WordPieces {
 public:
  explicit WordPieces(const std::string& description);

  /// At most that many, with those that open and close a text.
  [[nodiscard]] std::vector<std::int64_t> tokens_of(std::string_view text, std::size_t most) const;

 private:
  using Tokens = std::vector<std::int64_t>;

  [[nodiscard]] text::Letters cleaned(std::string_view text) const;
  void add_words(std::string_view text, Tokens& tokens) const;
  void add_word(const std::string& word, std::size_t letters, Tokens& tokens) const;

  std::unordered_map<std::string, std::int64_t> vocabulary_;
  /// Such as [MASK], which stand for themselves wherever a text spells them.
  std::vector<std::pair<std::string, std::int64_t>> special_;
  std::string inner_prefix_;
  std::size_t longest_word_;
  std::int64_t unknown_;
  std::int64_t opening_;
  std::int64_t closing_;
  bool lowers_;
  bool strips_accents_;
  bool parts_ideographs_;
};

}  // namespace moot::onnx
