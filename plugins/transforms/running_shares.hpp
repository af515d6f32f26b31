// Class shares for a stream. As in `class_shares`, a category becomes each class's excess share
// among its rows. Here the counts go on with every label, and are kept by the category's text, so
// one that training lacked gets its own.
//
// With several columns, a category is credited only with what the row's other categories do not
// explain. So a team gains little from beating a weak one, and the columns' shares add up.
//
// A training row gets the shares of the rows before it, as it would have in the stream: ordered
// target statistics (Prokhorenkova and others, 2018).
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "moot/transform.hpp"

namespace moot {

class RunningShares {
 public:
  static constexpr const char* name = "running_shares";
  static constexpr const char* help =
      "a category's excess share of each class, kept up in a stream";
  static constexpr InputType takes[] = {InputType::category};
  static constexpr bool uses_labels = true;
  static Parameters parameters() {
    return {Parameter::number("smoothing", 5, "imagined rows with the overall shares").above(0),
            Parameter::number("forgetting", 0.98,
                              "the share of a category's past kept each time it recurs")
                .above(0)
                .at_most(1),
            Parameter::integer("most", 10'000,
                               "categories of one column; past that, the rarer half are forgotten")
                .between(2, 100'000'000),
            Parameter::integer("classes", 16, "only this many get a share, the commonest first")
                .at_least(1),
            Parameter::boolean("keep", false, "the columns go on too, beside their shares")};
  }

  explicit RunningShares(const Setup& setup)
      : smoothing_(setup.number("smoothing")),
        forgetting_(setup.number("forgetting")),
        most_(setup.integer("most")),
        keeps_(setup.boolean("keep")),
        inputs_(setup.input_columns()),
        labels_(setup.labels()),
        shown_(std::min<std::size_t>(labels_.size(), setup.integer("classes"))) {}

  void fit(const Training& training) {
    std::vector<double> totals(labels_.size());
    for (std::size_t r = 0; r < training.rows(); ++r)
      totals[training.labels()[r]] += training.weights()[r];
    std::vector<std::int32_t> order(labels_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t k) { return totals[k]; });
    std::copy_n(order.begin(), shown_.size(), shown_.begin());
    std::ranges::sort(shown_);
    counts_ = replay(training, {});
  }

  [[nodiscard]] bool keeps_input(std::size_t /*input*/) const { return keeps_; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (const std::int32_t k : shown_)
        columns.push_back({inputs_[c].name + ":share=" + labels_[k], c});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) encode(counts_, rows, r, cells.row(r).data());
  }
  void apply_training(const Training& training, Matrix<double> cells) const {
    (void)replay(training, cells);
  }

  void learn(const Input& row, std::int32_t label, Time /*time*/) {
    count(counts_, row, 0, label, row.row_weight(0));
  }
  /// A later class has no share of its own. It shows in that those of the others fall.
  void add_class(const std::string& /*label*/) {}

  void state(Archive& archive) {
    archive(shown_, counts_.overall);
    archive.require(counts_.overall.size() == shown_.size() + 1);
    for (const std::size_t k : shown_) archive.require(k < labels_.size());
    counts_.of_column.resize(inputs_.size());
    for (Categories& categories : counts_.of_column) {
      std::vector<std::string> names;
      for (const auto& [category, tally] : categories) names.push_back(category);
      archive(names);
      for (const std::string& category : names) {
        Tally& tally = categories[category];
        tally.resize(shown_.size() + 1);
        archive.fixed(tally);
      }
    }
  }

 private:
  /// The weight of each shown class, less what other columns explained, and last that of all rows.
  using Tally = std::vector<double>;
  using Categories = std::map<std::string, Tally, std::less<>>;

  struct Counts {
    Tally overall;
    std::vector<Categories> of_column;
  };

  /// A known category has the spelling of its level, and a missing cell is a category too.
  [[nodiscard]] std::string_view category_at(const Input& rows, std::size_t r,
                                             std::size_t c) const {
    const double code = rows(r, c);
    if (code >= 0) return inputs_[c].levels[static_cast<std::size_t>(code)];
    return code == unseen_code && rows.text(r, c) != nullptr ? rows.text(r, c) : "";
  }

  /// Counts the rows in order. Unless `cells` is empty, each is first encoded there.
  [[nodiscard]] Counts replay(const Training& training, Matrix<double> cells) const {
    Counts counts{Tally(shown_.size() + 1), std::vector<Categories>(inputs_.size())};
    const Input rows = training.features();
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      if (!cells.empty()) encode(counts, rows, r, cells.row(r).data());
      count(counts, rows, r, training.labels()[r], training.weights()[r]);
    }
    return counts;
  }

  void add(Tally& tally, std::int32_t label, double weight, double kept) const {
    for (std::size_t i = 0; i < shown_.size(); ++i)
      tally[i] =
          (std::abs(tally[i]) > 1e-30 ? kept * tally[i] : 0) + (shown_[i] == label ? weight : 0);
    tally.back() = kept * tally.back() + weight;
  }

  void count(Counts& counts, const Input& rows, std::size_t r, std::int32_t label,
             double weight) const {
    // For each class the sum over all columns, and then each column's own shares.
    const std::size_t width = shown_.size();
    const Scratch<double> shares((1 + inputs_.size()) * width, 0.0);
    if (inputs_.size() > 1) encode(counts, rows, r, shares.data() + width);
    for (std::size_t i = width; i < shares.size(); ++i) shares[i % width] += shares[i];
    // Every row counts towards the overall shares, so they can afford a longer memory.
    add(counts.overall, label, weight, 1 - (1 - forgetting_) / 100);
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      Categories& categories = counts.of_column[c];
      const std::string_view category = category_at(rows, r, c);
      auto found = categories.find(category);
      if (found == categories.end()) {
        if (categories.size() >= most_) forget_rarer_half(categories);
        found = categories.emplace(category, Tally(shown_.size() + 1)).first;
      }
      add(found->second, label, weight, forgetting_);
      // Many columns that say the same would otherwise correct each other ever more wildly.
      for (std::size_t i = 0; i < width; ++i)
        found->second[i] -= weight * std::clamp(shares[i] - shares[(1 + c) * width + i], -1.0, 1.0);
    }
  }

  /// The rest lose a little weight, so that those which have stopped coming give way in the end.
  static void forget_rarer_half(Categories& categories) {
    constexpr double kept = 0.8;
    std::vector<double> weights;
    for (const auto& [category, tally] : categories) weights.push_back(tally.back());
    const auto middle = weights.begin() + weights.size() / 2;
    std::ranges::nth_element(weights, middle);
    std::erase_if(categories, [&](const auto& item) { return item.second.back() <= *middle; });
    for (auto& [category, tally] : categories) {
      for (double& weight : tally) weight *= kept;
    }
  }

  /// A category that it has not counted keeps the zeros that `out` holds.
  void encode(const Counts& counts, const Input& rows, std::size_t r, double* out) const {
    const Tally& overall = counts.overall;
    for (std::size_t c = 0; c < inputs_.size(); ++c, out += shown_.size()) {
      const auto found = counts.of_column[c].find(category_at(rows, r, c));
      if (found == counts.of_column[c].end() || !(overall.back() > 0)) continue;
      const Tally& own = found->second;
      for (std::size_t i = 0; i < shown_.size(); ++i)
        out[i] = (own[i] - own.back() * (overall[i] / overall.back())) / (own.back() + smoothing_);
    }
  }

  double smoothing_;
  double forgetting_;
  std::size_t most_;
  bool keeps_;
  std::vector<InputColumn> inputs_;
  std::vector<std::string> labels_;
  /// The classes that have a share.
  std::vector<std::int32_t> shown_;
  Counts counts_;
};

}  // namespace moot
