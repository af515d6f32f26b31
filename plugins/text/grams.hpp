// Cuts a text into n-grams of words or of letters, and weighs them by TF-IDF (Salton and Buckley,
// 1988). An n-gram is known by a hash of 64 bits, and is never spelled out.
#pragma once

#include <bit>
#include <cmath>

#include "moot/sdk/scripts.hpp"
#include "moot/transform.hpp"
#include "text/letters.hpp"

namespace moot::text {

using Gram = std::uint64_t;

/// One text column gives a sparse column of each kind, unless its longest run is 0.
struct GramKind {
  bool is_of_letters;
  std::size_t longest;

  static Parameters parameters() {
    return {Parameter::integer("words", 2, "the longest run of words; 0 for none").between(0, 5),
            Parameter::integer("letters", 5, "the longest run of letters within a word; 0 for none")
                .between(0, 10)};
  }
  static std::vector<GramKind> wanted(const Setup& setup) {
    std::vector<GramKind> kinds = {{false, static_cast<std::size_t>(setup.integer("words"))},
                                   {true, static_cast<std::size_t>(setup.integer("letters"))}};
    std::erase_if(kinds, [](const GramKind& kind) { return kind.longest == 0; });
    if (kinds.empty()) throw std::runtime_error("'words' and 'letters' cannot both be 0");
    return kinds;
  }

  [[nodiscard]] InputColumn output(const std::string& column, std::size_t input,
                                   std::size_t width) const {
    return {.name = column + (is_of_letters ? ":letters" : ":words"),
            .source = input,
            .type = InputType::sparse,
            .width = width};
  }
};

/// It keeps its memory from one text to the next.
class GramCutter {
 public:
  /// `text` may be null.
  void open(const char* text) { fold(text != nullptr ? text : "", letters_); }

  /// Each n-gram of the open text, as often as it occurs. They last until the next call.
  std::span<const Gram> cut(const GramKind& kind) {
    grams_.clear();
    kind.is_of_letters ? cut_letters(kind.longest) : cut_words(kind.longest);
    return grams_;
  }

 private:
  static Gram extended(Gram gram, std::uint64_t part) {
    return (std::rotl(gram, 29) + part + 1) * 0xD6E8FEB86659FD93;
  }

  /// A word is a run of letters and digits, a symbol such as € or an emoji, or ! or ?.
  void cut_words(std::size_t longest) {
    bool goes_on = false;
    for (const Letter letter : letters_) {
      const bool is_part = is_between(letter, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NO);
      const bool is_alone =
          is_part ? is_unspaced(letter)
                  : letter == '!' || letter == '?' ||
                        is_between(letter, UTF8PROC_CATEGORY_SC, UTF8PROC_CATEGORY_SO);
      if (is_alone || (is_part && !goes_on)) grams_.push_back(0);
      if (is_alone || is_part) grams_.back() = extended(grams_.back(), letter);
      goes_on = is_part && !is_alone;
    }
    for (std::size_t words = grams_.size(), first = 0; first < words; ++first) {
      Gram run = extended(0, grams_[first]);
      for (std::size_t next = first + 1; next < std::min(words, first + longest); ++next)
        grams_.push_back(run = extended(run, grams_[next]));
    }
  }

  /// Runs of two letters or more between blanks. A blank on either side counts as a letter.
  void cut_letters(std::size_t longest) {
    for (auto end = letters_.begin(); end != letters_.end();) {
      const auto start = std::find_if_not(end, letters_.end(), is_blank);
      end = std::find_if(start, letters_.end(), is_blank);
      if (start == end) break;
      padded_.assign(1, ' ');
      padded_.insert(padded_.end(), start, end);
      padded_.push_back(' ');
      for (std::size_t first = 0; first < padded_.size(); ++first) {
        Gram run = extended(0, padded_[first]);
        for (std::size_t next = first + 1; next < std::min(padded_.size(), first + longest); ++next)
          grams_.push_back(run = extended(run, padded_[next]));
      }
    }
  }

  Letters letters_;
  Letters padded_;
  std::vector<Gram> grams_;
};

/// The inverse document frequency of a feature that `having` of the `texts` have.
inline float rarity(double having, double texts) {
  return static_cast<float>(1 + std::log((1 + texts) / (1 + having)));
}

/// Counts the features of one text at a time.
class TermCounts {
 public:
  void add(std::uint32_t feature) {
    if (feature >= counts_.size()) counts_.resize(2 * feature + 1);
    if (counts_[feature]++ == 0) features_.push_back(feature);
  }

  /// Ends the text. A feature gets (1 + log count) x rarity_of(feature), and all together the
  /// length 1. The result lasts until the next call.
  template <class RarityOf>
  SparseCell weigh(const RarityOf& rarity_of) {
    features_.swap(finished_);
    features_.clear();
    values_.clear();
    double squares = 0;
    for (const std::uint32_t feature : finished_) {
      const std::uint32_t count = std::exchange(counts_[feature], 0);
      values_.push_back((count == 1 ? 1 : 1 + std::log(float(count))) * rarity_of(feature));
      squares += values_.back() * values_.back();
    }
    const auto factor = static_cast<float>(1 / std::sqrt(squares + 1e-30));
    for (float& value : values_) value *= factor;
    return {finished_, values_};
  }

 private:
  /// All are 0 between two texts.
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> features_;
  std::vector<std::uint32_t> finished_;
  std::vector<float> values_;
};

}  // namespace moot::text
