#include "features/preparer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/median.hpp"
#include "base/parallel.hpp"

namespace moot {
namespace {

constexpr std::size_t most_indicators = 100;
/// Features are cut off here, so that their squares can still be summed.
constexpr double largest_feature = 1e152;

/// Takes the values in pairs, which halves the chain of comparisons that wait on each other.
std::pair<double, double> range_of(const std::vector<double>& values) {
  double low = values.back();
  double high = low;
  for (std::size_t i = 0; i + 1 < values.size(); i += 2) {
    low = std::min(low, std::min(values[i], values[i + 1]));
    high = std::max(high, std::max(values[i], values[i + 1]));
  }
  return {low, high};
}

}  // namespace

Preparer::Recipe Preparer::number_recipe(std::vector<double> values, std::size_t rows,
                                         bool standardise) {
  Recipe recipe;
  if (values.empty()) return recipe;
  const auto [low, high] = range_of(values);
  // A power of two brings any magnitude near 1 without changing a digit.
  const double unit = std::ldexp(1.0, std::max(-1000, std::ilogb(std::max(-low, high))));
  recipe.fill = median(values);
  if (!standardise) return recipe;

  recipe.centre = low;
  if (low == high) return recipe;
  values.resize(rows, recipe.fill);
  const double per_unit = 1 / unit;
  double sum = 0;
  for (double& value : values) sum += value *= per_unit;
  const double mean = sum / rows;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  recipe.centre = mean * unit;
  recipe.spread = std::sqrt(squares / rows) * unit;
  if (!(recipe.spread > 0)) recipe.spread = 1;
  return recipe;
}

Preparer::Recipe Preparer::text_recipe(const Rows& training, std::size_t width,
                                       std::size_t column) {
  std::map<std::string_view, std::size_t> counts;
  for (std::size_t r = 0; r < training.count; ++r) {
    const char* cell = training.texts != nullptr ? training.texts[r * width + column] : nullptr;
    ++counts[cell != nullptr ? cell : ""];
  }
  Recipe recipe;
  std::vector<std::size_t> frequency;
  for (const auto& [category, count] : counts) {
    recipe.categories.emplace_back(category);
    frequency.push_back(count);
  }
  std::vector<std::size_t> common(counts.size());
  std::iota(common.begin(), common.end(), 0);
  std::ranges::stable_sort(common, std::greater(), [&](std::size_t i) { return frequency[i]; });
  common.resize(std::min(common.size(), most_indicators));
  std::ranges::sort(common);
  recipe.indicators.assign(counts.size(), -1);
  for (std::size_t i = 0; i < common.size(); ++i) {
    recipe.indicators[common[i]] = static_cast<std::int32_t>(i);
  }
  return recipe;
}

Preparer::Preparer(const Schema& schema, std::size_t columns, const Rows& training,
                   bool standardise)
    : recipes_(columns) {
  const std::size_t width = schema.inputs.size();
  parallel_chunks(columns, 1 + 20'000 / (training.count + 1),
                  [&](std::size_t first, std::size_t n) {
                    for (std::size_t c = first; c < first + n; ++c) {
                      if (schema.inputs[c].type == ColumnType::text) {
                        recipes_[c] = text_recipe(training, width, c);
                        if (training.count == 0) {
                          warn(
                              fmt::format("column '{}' is of no use: its categories come from the "
                                          "warm-up, and there is none",
                                          schema.inputs[c].name));
                        }
                        continue;
                      }
                      std::vector<double> present(training.count);
                      std::size_t count = 0;
                      for (std::size_t r = 0; r < training.count; ++r) {
                        present[count] = training.values[r * width + c];
                        count += std::isnan(training.values[r * width + c]) ? 0 : 1;
                      }
                      present.resize(count);
                      recipes_[c] = number_recipe(std::move(present), training.count, standardise);
                    }
                  });
  lay_out(schema);
}

void Preparer::lay_out(const Schema& schema) {
  width_ = schema.inputs.size();
  starts_ = {0};
  for (std::size_t c = 0; c < recipes_.size(); ++c) {
    const Schema::Input& input = schema.inputs[c];
    is_text_.push_back(input.type == ColumnType::text ? 1 : 0);
    if (input.type == ColumnType::number) names_.push_back(input.name);
    for (std::size_t i = 0; is_text_[c] != 0 && i < recipes_[c].categories.size(); ++i) {
      if (recipes_[c].indicators[i] >= 0) {
        names_.push_back(input.name + '=' + recipes_[c].categories[i]);
      }
    }
    if (names_.size() > limits::features) {
      fail("the columns give more than the limit of {} features", limits::features);
    }
    starts_.push_back(names_.size());
  }
}

std::vector<std::uint32_t> Preparer::features_of(std::size_t column) const {
  std::vector<std::uint32_t> features(starts_[column + 1] - starts_[column]);
  std::iota(features.begin(), features.end(), starts_[column]);
  return features;
}

std::size_t Preparer::apply(const Rows& rows, double* features) const {
  std::size_t unseen = 0;
  for (std::size_t r = 0; r < rows.count; ++r, features += names_.size()) {
    for (std::size_t c = 0; c < recipes_.size(); ++c) {
      const Recipe& recipe = recipes_[c];
      double* out = features + starts_[c];
      if (is_text_[c] == 0) {
        const double cell = rows.values[r * width_ + c];
        if (std::isinf(cell)) fail("column '{}' holds an infinite value", names_[starts_[c]]);
        const double scaled =
            ((std::isnan(cell) ? recipe.fill : cell) - recipe.centre) / recipe.spread;
        *out = std::clamp(scaled, -largest_feature, largest_feature);
        continue;
      }
      std::fill(out, features + starts_[c + 1], 0.0);
      const char* cell = rows.texts != nullptr ? rows.texts[r * width_ + c] : nullptr;
      const std::string_view category = cell != nullptr ? cell : "";
      const auto found =
          std::lower_bound(recipe.categories.begin(), recipe.categories.end(), category);
      if (found == recipe.categories.end() || *found != category) {
        unseen += category.empty() ? 0 : 1;
      } else if (const auto i = recipe.indicators[found - recipe.categories.begin()]; i >= 0) {
        out[i] = 1;
      }
    }
  }
  return unseen;
}

void Preparer::state(Archive& archive, const Schema& schema) {
  archive(recipes_);
  if (!archive.loading()) return;
  archive.require(recipes_.size() <= schema.inputs.size());
  for (const Recipe& recipe : recipes_) {
    archive.require(recipe.indicators.size() == recipe.categories.size() &&
                    std::ranges::is_sorted(recipe.categories) && std::isfinite(recipe.fill) &&
                    std::isfinite(recipe.centre) && std::isfinite(recipe.spread) &&
                    recipe.spread > 0);
    std::int32_t next = 0;
    for (const std::int32_t i : recipe.indicators) archive.require(i == -1 || i == next++);
  }
  lay_out(schema);
}

}  // namespace moot
