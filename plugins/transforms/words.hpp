// Phrases such as "Labrador Retriever Mix" are too many to learn one by one, but they share words.
// This adds a 0/1 feature for each common word, for a column in which most cells have several.
#pragma once

#include <algorithm>
#include <map>

#include "moot/graph.hpp"
#include "transforms/short_text.hpp"

namespace moot {

class Words {
 public:
  static constexpr const char* name = "words";
  static constexpr const char* help = "adds a 0/1 feature for each of a text's commonest words";
  static constexpr InputType takes[] = {InputType::category, InputType::text};
  static Parameters parameters() {
    return {Parameter::integer("most", 40, "words of one column").between(1, 10'000),
            Parameter::integer("above", 30, "only for a column with more distinct texts than this")
                .at_least(0),
            Parameter::boolean("categories", true, "false takes only columns of free text")};
  }

  explicit Words(const Setup& setup)
      : most_(setup.integer("most")),
        above_(setup.integer("above")),
        takes_categories_(setup.boolean("categories")),
        inputs_(setup.input_columns()) {}

  void fit(const Training& training) {
    for (std::uint32_t c = 0; c < inputs_.size(); ++c) {
      if (!takes_categories_ && inputs_[c].type == InputType::category) continue;
      const auto texts = distinct_texts(inputs_[c], training.features(), c);
      if (texts.size() <= above_) continue;
      std::vector<std::string> words = common_words(texts);
      if (!words.empty()) vocabularies_.push_back({c, std::move(words)});
    }
    look_up_levels();
  }

  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (const Vocabulary& vocabulary : vocabularies_) {
      for (const std::string& word : vocabulary.words)
        columns.push_back({inputs_[vocabulary.input].name + ":word=" + word, vocabulary.input});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      double* out = cells.row(r).data();
      for (const Vocabulary& vocabulary : vocabularies_) {
        const std::size_t c = vocabulary.input;
        if (rows(r, c) >= 0) {
          for (const std::uint32_t i : vocabulary.of_level[static_cast<std::size_t>(rows(r, c))])
            out[i] = 1;
        } else {
          for (const std::uint32_t i : vocabulary.find(text_of(inputs_[c], rows, r, c))) out[i] = 1;
        }
        out += vocabulary.words.size();
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const std::string no_letter = R"([\x00-@\[-`{-\x7f])";
    std::vector<graph::Tensor> flags;
    for (const Vocabulary& vocabulary : vocabularies_) {
      for (const std::string& word : vocabulary.words) {
        std::string pattern = "(?s)(?:.*" + no_letter + ")?";
        for (const char letter : word) {
          const bool has_case = letter >= 'a' && letter <= 'z';
          pattern += has_case ? std::string{'[', letter, static_cast<char>(letter & ~0x20), ']'}
                              : std::string{letter};
        }
        pattern += "(?:" + no_letter + ".*)?";
        flags.push_back(matches(source.text(vocabulary.input), pattern));
      }
    }
    return side_by_side(flags).as();
  }

  /// The host writes an empty list for this when it opens a model of format 1.
  void state(Archive& archive) {
    archive(vocabularies_);
    for (const Vocabulary& vocabulary : vocabularies_)
      archive.require(vocabulary.input < inputs_.size() &&
                      std::ranges::is_sorted(vocabulary.words));
    if (archive.loading()) look_up_levels();
  }

 private:
  struct Vocabulary {
    std::uint32_t input = 0;
    /// Sorted.
    std::vector<std::string> words;
    /// For each level of the column, the places of its words.
    std::vector<std::vector<std::uint32_t>> of_level;

    [[nodiscard]] std::vector<std::uint32_t> find(std::string_view text) const {
      std::vector<std::uint32_t> places;
      for (const std::string& word : words_in(text)) {
        const auto found = std::ranges::lower_bound(words, word);
        if (found != words.end() && *found == word) places.push_back(found - words.begin());
      }
      return places;
    }
    void state(Archive& archive) { archive(input, words); }
  };

  /// The runs of letters and of digits, with the letters A to Z in lower case.
  static std::vector<std::string> words_in(std::string_view text) {
    std::vector<std::string> words;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const auto of_kind = is_ascii_digit(text[i]) ? is_ascii_digit : is_word_letter;
      if (!of_kind(text[i])) continue;
      if (i == 0 || !of_kind(text[i - 1])) words.emplace_back();
      words.back() +=
          static_cast<char>(text[i] >= 'A' && text[i] <= 'Z' ? text[i] | 0x20 : text[i]);
    }
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
  }

  /// None unless most cells have several words. Numbers are left to `first_number`.
  [[nodiscard]] std::vector<std::string> common_words(
      const std::vector<std::pair<std::string_view, std::size_t>>& texts) const {
    constexpr std::size_t least_cells = 5;
    std::map<std::string, std::size_t> cells_of;
    std::size_t all = 0;
    std::size_t phrases = 0;
    for (const auto& [text, cells] : texts) {
      const std::vector<std::string> words = words_in(text);
      all += cells;
      phrases += words.size() > 1 ? cells : 0;
      for (const std::string& word : words) cells_of[word] += is_ascii_digit(word[0]) ? 0 : cells;
    }
    std::vector<std::string> common;
    for (const auto& [word, cells] : cells_of) {
      if (2 * phrases > all && cells >= least_cells && cells < all) common.push_back(word);
    }
    std::ranges::stable_sort(common, std::greater(), [&](auto& word) { return cells_of[word]; });
    common.resize(std::min(common.size(), most_));
    std::ranges::sort(common);
    return common;
  }

  void look_up_levels() {
    for (Vocabulary& vocabulary : vocabularies_) {
      for (const std::string& level : inputs_[vocabulary.input].levels)
        vocabulary.of_level.push_back(vocabulary.find(level));
    }
  }

  std::size_t most_;
  std::size_t above_;
  bool takes_categories_;
  std::vector<InputColumn> inputs_;
  std::vector<Vocabulary> vocabularies_;
};

}  // namespace moot
