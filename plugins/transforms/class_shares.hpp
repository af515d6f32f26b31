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

#include "common/graph_parts.hpp"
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
            Parameter::integer("parts", 5, "into which the training rows are cut").between(2, 100),
            Parameter::integer("above", 0,
                               "a column with no more categories than this goes on as it is")
                .at_least(0),
            Parameter::boolean("keep", false, "the other columns go on too, beside their shares")};
  }

  explicit ClassShares(const Setup& setup)
      : smoothing_(setup.number("smoothing")),
        parts_(setup.integer("parts")),
        seed_(setup.seed()),
        keeps_(setup.boolean("keep")),
        inputs_(setup.input_columns()),
        labels_(setup.labels()) {
    const auto above = static_cast<std::size_t>(setup.integer("above"));
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      if (above == 0 || inputs_[c].levels.size() > above) chosen_.push_back(c);
    }
  }

  void fit(const Training& training) {
    counts_ = count(training, [](std::size_t /*row*/) { return true; });
    features_ = features_of(counts_);
  }

  [[nodiscard]] bool keeps_input(std::size_t c) const {
    return keeps_ || !std::ranges::binary_search(chosen_, c);
  }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (const std::size_t c : chosen_) {
      for (std::size_t k = first_class(); k < labels_.size(); ++k) {
        columns.push_back({inputs_[c].name + ":share=" + labels_[k], c});
      }
      columns.push_back({inputs_[c].name + ":count", c});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r)
      encode(features_, rows.row(r), cells.row(r).data());
  }

  void apply_training(const Training& training, Matrix<double> cells) const {
    std::vector<std::uint8_t> part_of(training.rows());
    for (std::size_t r = 0; r < part_of.size(); ++r)
      part_of[r] =
          Random(seed_, training.groups().empty() ? r : training.groups()[r]).below(parts_);
    for (std::size_t part = 0; part < parts_; ++part) {
      const ByCategory others =
          features_of(count(training, [&](std::size_t r) { return part_of[r] != part; }));
      for (std::size_t r = 0; r < training.rows(); ++r) {
        if (part_of[r] == part) encode(others, training.features().row(r), cells.row(r).data());
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    graph::CategoryTables tables;
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      for (std::size_t j = 0; j < width(); ++j) {
        tables.add(chosen_[i], inputs_[chosen_[i]].levels.size(), [&](double code) {
          const auto category = category_of(code);
          return category ? features_[i][*category * width() + j] : 0;
        });
      }
    }
    return tables.of(source.values());
  }

  /// A class that a stream has added since the fit has no share, so the model has more than these.
  void state(Archive& archive) {
    archive(counts_.priors, counts_.by_column);
    const std::size_t classes = counts_.priors.size();
    archive.require(classes >= 2 && classes <= labels_.size() &&
                    counts_.by_column.size() == chosen_.size());
    for (std::size_t i = 0; i < chosen_.size(); ++i)
      archive.require(counts_.by_column[i].size() == category_count(inputs_[chosen_[i]]) * classes);
    if (!archive.loading()) return;
    labels_.resize(classes);
    features_ = features_of(counts_);
  }

 private:
  /// For each chosen column, some numbers for each of its categories.
  using ByCategory = std::vector<std::vector<double>>;

  struct Counts {
    /// The overall share of each class.
    std::vector<double> priors;
    /// A count for each class.
    ByCategory by_column;
  };

  /// Of two classes, the first one's share adds nothing.
  [[nodiscard]] std::size_t first_class() const { return labels_.size() == 2 ? 1 : 0; }
  /// The outputs of one column.
  [[nodiscard]] std::size_t width() const { return labels_.size() - first_class() + 1; }

  template <class Counted>
  [[nodiscard]] Counts count(const Training& training, const Counted& counted) const {
    const std::size_t classes = labels_.size();
    const Input rows = training.features();
    Counts counts{std::vector<double>(classes), {}};
    for (const std::size_t c : chosen_)
      counts.by_column.emplace_back(category_count(inputs_[c]) * classes);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (!counted(r)) continue;
      const std::size_t k = training.labels()[r];
      const double weight = training.weights()[r];
      counts.priors[k] += weight;
      for (std::size_t i = 0; i < chosen_.size(); ++i) {
        if (const auto category = category_of(rows(r, chosen_[i])))
          counts.by_column[i][*category * classes + k] += weight;
      }
    }
    const double total = std::accumulate(counts.priors.begin(), counts.priors.end(), 0.0);
    for (double& prior : counts.priors) prior = total > 0 ? prior / total : 1.0 / classes;
    return counts;
  }

  [[nodiscard]] ByCategory features_of(const Counts& counts) const {
    const std::size_t classes = labels_.size();
    ByCategory all;
    for (const std::vector<double>& column : counts.by_column) {
      std::vector<double>& features = all.emplace_back();
      for (const double* own = column.data(); own < column.data() + column.size(); own += classes) {
        const double total = std::accumulate(own, own + classes, 0.0);
        for (std::size_t k = first_class(); k < classes; ++k)
          features.push_back((own[k] - total * counts.priors[k]) / (total + smoothing_));
        features.push_back(total > 0 ? std::log1p(total) : 0);
      }
    }
    return all;
  }

  /// An unseen category keeps the zeros that `out` holds.
  void encode(const ByCategory& features, std::span<const double> row, double* out) const {
    const std::size_t count = width();
    for (std::size_t i = 0; i < chosen_.size(); ++i, out += count) {
      if (const auto category = category_of(row[chosen_[i]]))
        std::copy_n(&features[i][*category * count], count, out);
    }
  }

  double smoothing_;
  std::size_t parts_;
  std::uint64_t seed_;
  bool keeps_;
  std::vector<InputColumn> inputs_;
  std::vector<std::string> labels_;
  /// The inputs that get shares.
  std::vector<std::size_t> chosen_;
  Counts counts_;
  ByCategory features_;
};

}  // namespace moot
