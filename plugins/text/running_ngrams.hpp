// N-grams for a stream. Each is hashed to one of a fixed number of features (Weinberger and others,
// 2009), so new words need no room, and the rarity of each feature follows the texts so far.
#pragma once

#include "text/grams.hpp"

namespace moot::text {

class RunningNgrams {
 public:
  static constexpr const char* name = "running_ngrams";
  static constexpr const char* help = "as ngrams, but it takes in the new words of a stream";
  static constexpr InputType takes[] = {InputType::text};
  static constexpr bool gives_sparse = true;
  static Parameters parameters() {
    return GramKind::parameters() +
           Parameters{Parameter::integer("features", 65'536, "that the n-grams of each kind share")
                          .between(1, 10'000'000)};
  }

  explicit RunningNgrams(const Setup& setup)
      : kinds_(GramKind::wanted(setup)),
        width_(setup.integer("features")),
        names_(setup.input_names()),
        having_(names_.size() * kinds_.size() * width_) {}

  void fit(const Training& training) { count_texts(training.features()); }
  void learn(const Input& row, std::int32_t /*label*/, Time /*time*/) { count_texts(row); }

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      for (const GramKind& kind : kinds_) columns.push_back(kind.output(names_[c], c, width_));
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    each_cell(rows, [&](std::size_t row, std::size_t output, TermCounts& counts) {
      cells(row, output) = rows.store(counts.weigh(
          [&](std::size_t j) { return rarity(having_[output * width_ + j], texts_); }));
    });
  }

  void state(Archive& archive) {
    const std::size_t size = having_.size();
    archive(texts_, having_);
    archive.require(having_.size() == size);
  }

 private:
  template <class Use>
  void each_cell(const Input& rows, const Use& use) const {
    const Scratch<GramCutter> cutter(1);
    const Scratch<TermCounts> counts(1);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t i = 0; i < names_.size() * kinds_.size(); ++i) {
        if (i % kinds_.size() == 0) cutter[0].open(rows.text(r, i / kinds_.size()));
        for (const Gram gram : cutter[0].cut(kinds_[i % kinds_.size()]))
          counts[0].add((gram >> 32) * width_ >> 32);
        use(r, i, counts[0]);
      }
    }
  }

  void count_texts(const Input& rows) {
    each_cell(rows, [&](std::size_t /*row*/, std::size_t output, TermCounts& counts) {
      for (const std::uint32_t j : counts.weigh([](auto /*feature*/) { return 1.0F; }).indices)
        ++having_[output * width_ + j];
    });
    texts_ += rows.rows();
  }

  std::vector<GramKind> kinds_;
  std::size_t width_;
  std::vector<std::string> names_;

  std::uint64_t texts_ = 0;
  /// For each output and feature, the texts that have it.
  std::vector<std::uint32_t> having_;
};

}  // namespace moot::text
