// Turns columns into features: imputes, scales and encodes, as learnt from the training rows.
#pragma once

#include <string>
#include <vector>

#include "moot/host/dataset.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

class Preparer {
 public:
  Preparer() = default;
  /// The first `columns` inputs of the schema become features; the rest are claimed.
  Preparer(const Schema& schema, std::size_t columns, const Rows& training, bool standardise);

  [[nodiscard]] std::size_t columns() const { return recipes_.size(); }
  [[nodiscard]] std::size_t features() const { return names_.size(); }
  [[nodiscard]] const std::vector<std::string>& feature_names() const { return names_; }
  /// The features that a column gives: one for a number, one per category for text.
  [[nodiscard]] std::vector<std::uint32_t> features_of(std::size_t column) const;

  /// Writes rows x features. Returns the number of cells with a category not seen in training.
  std::size_t apply(const Rows& rows, double* features) const;

  void state(Archive& archive, const Schema& schema);

 private:
  struct Recipe {
    /// A number becomes (x - centre) / spread, where a missing x is `fill`, the median.
    double fill = 0;
    double centre = 0;
    double spread = 1;
    /// Every category seen, sorted; a missing cell is the category "".
    std::vector<std::string> categories;
    /// For each, its indicator among the column's features, or -1 if it is too rare to get one.
    std::vector<std::int32_t> indicators;

    void state(Archive& archive) { archive(fill, centre, spread, categories, indicators); }
  };

  static Recipe number_recipe(std::vector<double> values, std::size_t rows, bool standardise);
  static Recipe text_recipe(const Rows& training, std::size_t width, std::size_t column);
  /// Derives all but the recipes.
  void lay_out(const Schema& schema);

  std::vector<Recipe> recipes_;
  std::size_t width_ = 0;
  std::vector<std::uint8_t> is_text_;
  /// Column c gives the features from starts_[c] up to starts_[c + 1].
  std::vector<std::uint32_t> starts_;
  std::vector<std::string> names_;
};

}  // namespace moot
