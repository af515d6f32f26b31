// Target encoding (Micci-Barreca, 2001): a category becomes the share of each class among its rows,
//   (its count of the class + smoothing x the class's overall share) / (its count + smoothing),
// less that overall share, and log(1 + its count). A column takes the same room however many
// categories it has.
//
// A training row must not see its own label in its shares, or a classifier learns to trust a
// feature that new rows lack. So the training rows are cut into parts, and each part gets the
// shares of the other parts: cross-fitting. A part that is rich in a class leaves the others poor
// in it, so their overall share would still hint at its labels, backwards. Taking it away leaves
// exactly 0 for a category that the other parts lack.
#pragma once

#include <algorithm>
#include <numeric>

#include "moot/sdk/random.hpp"
#include "transforms/categories.hpp"

namespace moot {

class ClassShares {
 public:
  static constexpr const char* name = "class_shares";
  static constexpr const char* help =
      "a category's excess share of each class, cross-fitted, and its count";
  static constexpr InputType takes[] = {InputType::category};
  static constexpr bool uses_labels = true;
  static Parameters parameters() {
    return {Parameter::number("smoothing", 10, "imagined rows with the overall shares").above(0),
            Parameter::integer("parts", 5, "into which the training rows are cut").between(2, 100)};
  }

  explicit ClassShares(const Setup& setup)
      : smoothing_(setup.number("smoothing")),
        parts_(setup.integer("parts")),
        seed_(setup.seed()),
        inputs_(setup.input_columns()),
        labels_(setup.labels()) {}

  void fit(const Training& training) {
    counts_ = count(training, [](std::size_t /*row*/) { return true; });
  }

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (std::size_t k = first_class(); k < labels_.size(); ++k) {
        columns.push_back({inputs_[c].name + ":share_" + labels_[k], c});
      }
      columns.push_back({inputs_[c].name + ":count", c});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) encode(counts_, rows.row(r), cells.row(r).data());
  }

  void apply_training(const Training& training, Matrix<double> cells) const {
    const auto part_of = [&](std::size_t r) {
      return Random(seed_, training.groups().empty() ? r : training.groups()[r]).below(parts_);
    };
    for (std::size_t part = 0; part < parts_; ++part) {
      const Counts others = count(training, [&](std::size_t r) { return part_of(r) != part; });
      for (std::size_t r = 0; r < training.rows(); ++r) {
        if (part_of(r) == part) encode(others, training.features().row(r), cells.row(r).data());
      }
    }
  }

  /// A class that a stream has added since the fit has no share, so the model has more than these.
  void state(Archive& archive) {
    archive(counts_.priors, counts_.by_column);
    const std::size_t classes = counts_.priors.size();
    archive.require(classes >= 2 && classes <= labels_.size() &&
                    counts_.by_column.size() == inputs_.size());
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      archive.require(counts_.by_column[c].size() == category_count(inputs_[c]) * classes);
    }
    if (archive.loading()) labels_.resize(classes);
  }

 private:
  struct Counts {
    /// The overall share of each class.
    std::vector<double> priors;
    /// For each column, categories x classes.
    std::vector<std::vector<double>> by_column;
  };

  /// Of two classes, the first one's share adds nothing.
  [[nodiscard]] std::size_t first_class() const { return labels_.size() == 2 ? 1 : 0; }

  template <class Counted>
  [[nodiscard]] Counts count(const Training& training, const Counted& counted) const {
    const std::size_t classes = labels_.size();
    const Input rows = training.features();
    Counts counts{std::vector<double>(classes), {}};
    for (const InputColumn& input : inputs_)
      counts.by_column.emplace_back(category_count(input) * classes);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (!counted(r)) continue;
      const std::size_t k = training.labels()[r];
      counts.priors[k] += training.weights()[r];
      for (std::size_t c = 0; c < inputs_.size(); ++c) {
        if (const auto category = category_of(rows(r, c))) {
          counts.by_column[c][*category * classes + k] += training.weights()[r];
        }
      }
    }
    const double total = std::accumulate(counts.priors.begin(), counts.priors.end(), 0.0);
    for (double& prior : counts.priors) prior = total > 0 ? prior / total : 1.0 / classes;
    return counts;
  }

  void encode(const Counts& counts, std::span<const double> row, double* out) const {
    const std::size_t classes = labels_.size();
    for (std::size_t c = 0; c < row.size(); ++c) {
      const auto category = category_of(row[c]);
      const double* own = category ? &counts.by_column[c][*category * classes] : nullptr;
      const double total = category ? std::accumulate(own, own + classes, 0.0) : 0;
      for (std::size_t k = first_class(); k < classes; ++k) {
        *out++ = category ? (own[k] - total * counts.priors[k]) / (total + smoothing_) : 0;
      }
      *out++ = std::log1p(total);
    }
  }

  double smoothing_;
  std::size_t parts_;
  std::uint64_t seed_;
  std::vector<InputColumn> inputs_;
  std::vector<std::string> labels_;
  Counts counts_;
};

}  // namespace moot
