// The nearest neighbours of a sparse row by the cosine, through an inverted index: each feature
// lists the training rows that have it, so a query visits only the rows with which it shares
// something.
#pragma once

#include <numeric>

#include "classifiers/sparse/parts.hpp"

namespace moot::sparse {

class CosineKnn {
 public:
  static constexpr const char* name = "cosine_knn";
  static constexpr const char* help = "the nearest sparse rows by the cosine";
  static constexpr bool takes_sparse = true;
  static constexpr bool takes_weights = true;
  static constexpr bool relative_degrees = true;
  static Parameters parameters() {
    return {Parameter::integer("k", 20, "neighbours").between(1, 10'000),
            Parameter::number("power", 3, "a neighbour counts by its cosine to this power")
                .between(0, 50),
            Parameter::integer("commonest", 0, "features of more training rows are not compared")
                .at_least(1)
                .optional()};
  }

  explicit CosineKnn(const Setup& setup)
      : k_(setup.integer("k")),
        power_(setup.number("power")),
        most_postings_(setup.has("commonest") ? setup.integer("commonest") : SIZE_MAX),
        classes_(setup.classes()),
        parts_(setup),
        indices_(parts_.sparse_count_or_one()) {}

  void fit(const Training& training) {
    parts_.fit(training);
    const Parts::Rows rows(parts_, training.features());
    const std::vector<Example> examples = examples_of(training, rows);
    std::vector<float> factors;
    for (const Example& row : examples) {
      labels_.push_back(row.label);
      weights_.push_back(row.weight);
      factors.push_back(inverse_length(row.parts));
    }
    for (std::size_t p = 0; p < indices_.size(); ++p) indices_[p] = index_of(examples, factors, p);
    find_shares();
  }

  /// A row with no neighbour gets the shares of the classes.
  void predict(const Input& given, Matrix<double> degrees) const {
    constexpr double weight_of_shares = 1e-9;
    const Parts::Rows rows(parts_, given);
    const Scratch<float> cosines(labels_.size());
    for (std::size_t r = 0; r < given.rows(); ++r) {
      find_cosines(rows[r], cosines);
      for (std::size_t k = 0; k < shares_.size(); ++k)
        degrees(r, k) = weight_of_shares * shares_[k];
      for (const std::uint32_t i : nearest(cosines))
        degrees(r, labels_[i]) += weights_[i] * std::pow(std::min(cosines[i], 1.0F), power_);
    }
  }

  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    archive(parts_, labels_, weights_);
    archive.require(labels_.size() == weights_.size() &&
                    (labels_.empty() || std::ranges::max(labels_) < classes_));
    for (Index& index : indices_) {
      archive(index.starts, index.rows, index.values);
      archive.require(!index.starts.empty() && std::ranges::is_sorted(index.starts) &&
                      index.starts.back() == index.rows.size() &&
                      index.values.size() == index.rows.size() &&
                      (index.rows.empty() || std::ranges::max(index.rows) < labels_.size()));
    }
    if (archive.loading()) find_shares();
  }

 private:
  /// Feature j has the entries from starts[j] up to starts[j + 1]. The rows are of length 1.
  struct Index {
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> rows;
    std::vector<float> values;
  };

  [[nodiscard]] float inverse_length(std::span<const SparseCell> row) const {
    double squares = 1e-60;
    for (const SparseCell& cell : row.first(indices_.size())) {
      for (const double value : cell.values) squares += value * value;
    }
    return static_cast<float>(1 / std::sqrt(squares));
  }

  [[nodiscard]] Index index_of(std::span<const Example> examples, std::span<const float> factors,
                               std::size_t part) const {
    std::vector<std::size_t> counts;
    for (const Example& row : examples) {
      for (const std::uint32_t j : row.parts[part].indices) {
        if (j >= counts.size()) counts.resize(j + 1);
        ++counts[j];
      }
    }
    Index index;
    for (std::size_t& count : counts) {
      if (count > most_postings_) count = 0;
      index.starts.push_back(index.starts.back() + count);
    }
    index.rows.resize(index.starts.back());
    index.values.resize(index.starts.back());
    for (std::uint32_t r = 0; r < examples.size(); ++r) {
      const SparseCell& cell = examples[r].parts[part];
      for (std::size_t i = 0; i < cell.size(); ++i) {
        std::size_t& left = counts[cell.indices[i]];
        if (left == 0) continue;
        const std::size_t place = index.starts[cell.indices[i] + 1] - left--;
        index.rows[place] = r;
        index.values[place] = cell.values[i] * factors[r];
      }
    }
    return index;
  }

  void find_shares() {
    shares_.assign(classes_, 0);
    for (std::size_t i = 0; i < labels_.size(); ++i) shares_[labels_[i]] += weights_[i];
    normalise(shares_);
  }

  void find_cosines(std::span<const SparseCell> row, std::span<float> cosines) const {
    std::ranges::fill(cosines, 0.0F);
    const float factor = inverse_length(row);
    for (std::size_t p = 0; p < indices_.size(); ++p) {
      const Index& index = indices_[p];
      for (std::size_t i = 0; i < row[p].size(); ++i) {
        const std::size_t j = row[p].indices[i];
        if (j + 1 >= index.starts.size()) continue;
        const float value = factor * row[p].values[i];
        for (std::size_t e = index.starts[j]; e < index.starts[j + 1]; ++e)
          cosines[index.rows[e]] += value * index.values[e];
      }
    }
  }

  /// Only rows with a cosine above 0, and of equal ones the earlier.
  [[nodiscard]] std::vector<std::uint32_t> nearest(std::span<const float> cosines) const {
    std::vector<std::uint32_t> best;
    float bar = 0;
    for (std::uint32_t i = 0; i < cosines.size(); ++i) {
      if (!(cosines[i] > bar)) continue;
      best.insert(std::ranges::upper_bound(best, cosines[i], std::greater(),
                                           [&](std::uint32_t other) { return cosines[other]; }),
                  i);
      if (best.size() > k_) best.pop_back();
      if (best.size() == k_) bar = cosines[best.back()];
    }
    return best;
  }

  std::size_t k_;
  double power_;
  std::size_t most_postings_;
  std::size_t classes_;
  Parts parts_;

  std::vector<Index> indices_;
  std::vector<std::uint32_t> labels_;
  std::vector<double> weights_;
  std::vector<double> shares_;
};

}  // namespace moot::sparse
