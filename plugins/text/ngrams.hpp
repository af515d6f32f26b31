// Free text as sparse features: the n-grams of words and of letters that recur in the training
// texts, weighted by TF-IDF. Letters see through spelling and inflection, and need no blanks.
#pragma once

#include <cstring>
#include <numeric>

#include "text/gram_table.hpp"

namespace moot::text {

class Ngrams {
 public:
  static constexpr const char* name = "ngrams";
  static constexpr const char* help = "free text as sparse n-grams of words and letters, by TF-IDF";
  static constexpr InputType takes[] = {InputType::text};
  static constexpr bool gives_sparse = true;
  static Parameters parameters() {
    return GramKind::parameters() +
           Parameters{
               Parameter::integer("least", 2, "texts that must have an n-gram").at_least(1),
               Parameter::integer("most", 200'000, "n-grams of each kind, the commonest first")
                   .between(1, 10'000'000),
               Parameter::number("least_words", 0, "passes on a column with fewer words in a text")
                   .at_least(0)};
  }

  explicit Ngrams(const Setup& setup)
      : host_(setup.host()),
        kinds_(GramKind::wanted(setup)),
        least_(setup.integer("least")),
        most_(setup.integer("most")),
        least_words_(setup.number("least_words")),
        names_(setup.input_names()) {}

  void fit(const Training& training) {
    const Input rows = training.features();
    for (std::uint32_t c = 0; c < names_.size(); ++c) {
      if (least_words_ == 0 || mean_words(rows, c) >= least_words_) chosen_.push_back(c);
    }
    vocabularies_.resize(chosen_.size() * kinds_.size());
    host_.parallel_for(vocabularies_.size(), [&](std::size_t i) {
      vocabularies_[i] = collect(rows, chosen_[i / kinds_.size()], kinds_[i % kinds_.size()]);
    });
  }

  [[nodiscard]] bool keeps_input(std::size_t input) const {
    return std::ranges::count(chosen_, input) == 0;
  }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (const std::uint32_t c : chosen_) {
      for (const GramKind& kind : kinds_)
        columns.push_back(kind.output(names_[c], c, vocabularies_[columns.size()].rarities.size()));
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    const Scratch<GramCutter> cutter(1);
    const Scratch<TermCounts> counts(1);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t i = 0; i < vocabularies_.size(); ++i) {
        if (i % kinds_.size() == 0) cutter[0].open(rows.text(r, chosen_[i / kinds_.size()]));
        const Vocabulary& known = vocabularies_[i];
        for (const Gram gram : cutter[0].cut(kinds_[i % kinds_.size()])) {
          const std::uint32_t feature = known.table.find(gram);
          if (feature != GramTable::absent) counts[0].add(feature);
        }
        cells(r, i) = rows.store(counts[0].weigh([&](auto j) { return known.rarities[j]; }));
      }
    }
  }

  void state(Archive& archive) {
    archive(chosen_, vocabularies_);
    archive.require(vocabularies_.size() == chosen_.size() * kinds_.size() &&
                    (chosen_.empty() || std::ranges::max(chosen_) < names_.size()));
  }

 private:
  struct Vocabulary {
    /// The commonest n-grams come first, which keeps their weights together in the cache.
    GramTable table;
    std::vector<float> rarities;

    void state(Archive& archive) {
      archive(table, rarities);
      archive.require(table.grams().size() == rarities.size() &&
                      std::ranges::all_of(rarities, [](float x) { return x >= 1 && x < 100; }));
    }
  };

  /// Gives the texts of a column, or of evenly spread rows if all would have more bytes than that.
  static std::vector<const char*> texts_of(const Input& rows, std::size_t column,
                                           std::size_t most_bytes) {
    std::vector<const char*> texts;
    std::size_t bytes = 0;
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (rows.text(r, column) != nullptr)
        bytes += std::strlen(texts.emplace_back(rows.text(r, column)));
    }
    const std::size_t step = 1 + bytes / most_bytes;
    for (std::size_t i = 0; i * step < texts.size(); ++i) texts[i] = texts[i * step];
    texts.resize((texts.size() + step - 1) / step);
    return texts;
  }

  static double mean_words(const Input& rows, std::size_t column) {
    const std::vector<const char*> texts = texts_of(rows, column, 100'000);
    GramCutter cutter;
    double mean = 0;
    for (const char* text : texts) {
      cutter.open(text);
      mean += 1.0 * cutter.cut({false, 1}).size() / texts.size();
    }
    return mean;
  }

  [[nodiscard]] Vocabulary collect(const Input& rows, std::size_t column,
                                   const GramKind& kind) const {
    struct Tally {
      std::uint32_t texts = 0;
      std::uint32_t last_text = UINT32_MAX;
    };
    const std::vector<const char*> texts = texts_of(rows, column, 30'000'000);
    GramCutter cutter;
    GramTable all;
    std::vector<Tally> tallies;
    for (std::uint32_t t = 0; t < texts.size() && !host_.should_stop(); ++t) {
      cutter.open(texts[t]);
      for (const Gram gram : cutter.cut(kind)) {
        const std::uint32_t number = all.add(gram);
        Tally& tally = number < tallies.size() ? tallies[number] : tallies.emplace_back();
        tally.texts += std::exchange(tally.last_text, t) != t ? 1 : 0;
      }
    }
    std::vector<std::uint32_t> order;
    for (std::uint32_t i = 0; i < tallies.size(); ++i) {
      if (tallies[i].texts >= least_) order.push_back(i);
    }
    std::ranges::stable_sort(order, std::greater(), [&](auto i) { return tallies[i].texts; });
    Vocabulary made;
    for (const std::uint32_t i : std::span(order).first(std::min(most_, order.size()))) {
      made.table.add(all.grams()[i]);
      made.rarities.resize(made.table.grams().size(), rarity(tallies[i].texts, texts.size()));
    }
    return made;
  }

  Host host_;
  std::vector<GramKind> kinds_;
  std::size_t least_;
  std::size_t most_;
  double least_words_;
  std::vector<std::string> names_;

  /// The inputs that it replaces, and for each of those a vocabulary of each kind.
  std::vector<std::uint32_t> chosen_;
  std::vector<Vocabulary> vocabularies_;
};

}  // namespace moot::text
