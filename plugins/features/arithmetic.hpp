// Sums, differences, products and ratios of numbers, and a number's difference from its mean within
// a category. Trees split on one column at a time, so they need many rows to find any of these.
//
// Pairs of the most useful columns are screened, first on a few rows and then the best on more. The
// winners are joined with a third column in the same way. On a table with no use for any, none is
// kept.
#pragma once

#include <cmath>
#include <set>

#include "common/graph_parts.hpp"
#include "features/screen.hpp"
#include "moot/transform.hpp"
#include "transforms/categories.hpp"

namespace moot::features {

class Arithmetic {
 public:
  static constexpr const char* name = "arithmetic";
  static constexpr const char* help =
      "adds the sums, differences, products and ratios that trees gain from";
  static constexpr InputType takes[] = {InputType::number, InputType::date, InputType::category};
  static constexpr bool takes_gaps = true;
  static constexpr bool uses_labels = true;
  static Parameters parameters() {
    return {Parameter::integer("columns", 64, "the most useful numbers, whose pairs are screened")
                .between(2, 256),
            Parameter::integer("features", 30, "that are added, at most").between(1, 1000),
            Parameter::number("least_gain", 2, "of a feature, in standard deviations above noise")};
  }

  explicit Arithmetic(const Setup& setup)
      : host_(setup.host()),
        seed_(setup.seed()),
        most_columns_(setup.integer("columns")),
        most_features_(setup.integer("features")),
        least_gain_(setup.number("least_gain")),
        inputs_(setup.input_columns()) {}

  void fit(const Training& training) {
    constexpr std::size_t sampled_rows = 4000;
    const Screen screen(host_, training, inputs_, sampled_rows, seed_);
    Search search{screen, std::vector<Operand>(inputs_.size())};
    std::vector<std::uint32_t> numbers;
    std::vector<std::uint32_t> categories;
    for (const std::uint32_t c : screen.ranked()) {
      const bool is_category = inputs_[c].type == InputType::category;
      if (!is_category && numbers.size() == most_columns_) continue;
      std::vector<double> values = screen.column(c);
      if (!is_category && !has_many_values(values)) continue;
      (is_category ? categories : numbers).push_back(c);
      search.operands[c] = {is_category ? 0 : screen.gain_of_values(values), std::move(values)};
    }

    std::vector<Formula> candidates = differences_from_means(training, numbers, categories);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) add_all_operations(numbers[j], numbers[i], candidates);
    }
    keep_best(search, std::move(candidates), most_features_ - most_features_ / 4);

    constexpr std::size_t joined = 8;
    constexpr std::size_t thirds = 16;
    candidates = {};
    for (std::size_t f = 0; f < std::min(joined, formulas_.size()); ++f) {
      for (const std::uint32_t c : std::span(numbers).first(std::min(thirds, numbers.size())))
        add_all_operations(inputs_.size() + f, c, candidates);
    }
    keep_best(search, std::move(candidates), most_features_);
  }

  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    static constexpr const char* signs[] = {" + ", " - ", " * ", " / ", " - its mean by "};
    std::vector<InputColumn> columns;
    const auto name_of = [&](std::size_t operand) {
      return operand < inputs_.size() ? inputs_[operand].name
                                      : '(' + columns[operand - inputs_.size()].name + ')';
    };
    for (const Formula& formula : formulas_) {
      const char* sign = signs[static_cast<std::size_t>(formula.operation)];
      columns.push_back(
          {name_of(formula.left) + sign + name_of(formula.right), {}, InputType::number, true});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    const std::size_t inputs = inputs_.size();
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t f = 0; f < formulas_.size(); ++f) {
        const Formula& formula = formulas_[f];
        const double left =
            formula.left < inputs ? rows(r, formula.left) : cells(r, formula.left - inputs);
        const double right = rows(r, formula.right);
        formula.compute(&left, &right, {&cells(r, f), 1});
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    static constexpr const char* operators[] = {"Add", "Sub", "Mul", "Div", "Sub"};
    const graph::Tensor x = source.values();
    std::vector<graph::Tensor> made;
    for (const Formula& formula : formulas_) {
      graph::Tensor right = x.column(formula.right);
      if (formula.operation == Operation::less_mean) {
        graph::CategoryTables means;
        means.add(formula.right, inputs_[formula.right].levels.size(), [&](double code) {
          const auto category = category_of(code);
          return category ? formula.means[*category] : NAN;
        });
        right = means.of(x);
      }
      const graph::Tensor left = formula.left < inputs_.size()
                                     ? x.column(formula.left)
                                     : made[formula.left - inputs_.size()];
      const graph::Tensor value =
          left.with(operators[static_cast<std::size_t>(formula.operation)], right);
      made.push_back(where(value.apply("Abs") < HUGE_VAL, value, std::nan("")));
    }
    return side_by_side(made);
  }

  void state(Archive& archive) {
    archive(formulas_);
    for (std::size_t f = 0; f < formulas_.size(); ++f) {
      const Formula& formula = formulas_[f];
      archive.require(formula.left < inputs_.size() + f && formula.right < inputs_.size() &&
                      formula.operation <= Operation::less_mean);
      archive.require(formula.operation != Operation::less_mean ||
                      (inputs_[formula.right].type == InputType::category &&
                       formula.means.size() == category_count(inputs_[formula.right])));
    }
  }

 private:
  enum class Operation : std::uint8_t { sum, difference, product, ratio, less_mean };

  struct Formula {
    Operation operation = Operation::sum;
    /// An input; or on the left, after the inputs, an earlier formula.
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    /// Under less_mean, the mean of the left within each category of the right.
    std::vector<double> means{};

    /// What is not finite, as after a division by zero, is a missing cell.
    void compute(const double* a, const double* b, std::span<double> out) const {
      const auto fill = [&](const auto& operate) {
        for (std::size_t r = 0; r < out.size(); ++r) {
          const double value = operate(a[r], b[r]);
          out[r] = value + (value - value);
        }
      };
      if (operation == Operation::sum) return fill(std::plus());
      if (operation == Operation::difference) return fill(std::minus());
      if (operation == Operation::product) return fill(std::multiplies());
      if (operation == Operation::ratio) return fill(std::divides());
      fill([&](double value, double code) {
        const auto category = category_of(code);
        return category ? value - means[*category] : NAN;
      });
    }
    void state(Archive& archive) { archive(operation, left, right, means); }
  };

  /// An input or a formula on the screen's rows, and what it gains alone.
  struct Operand {
    double gain = 0;
    std::vector<double> values;
  };
  struct Search {
    const Screen& screen;
    std::vector<Operand> operands;
  };

  static bool has_many_values(std::span<const double> values) {
    constexpr std::size_t few = 6;
    std::set<double> distinct;
    return std::ranges::any_of(values, [&](double value) {
      return !std::isnan(value) && distinct.insert(value).second && distinct.size() > few;
    });
  }

  static void add_all_operations(std::size_t left, std::uint32_t right, std::vector<Formula>& out) {
    using enum Operation;
    for (const Operation operation : {sum, difference, product, ratio})
      out.push_back({operation, static_cast<std::uint32_t>(left), right});
  }

  [[nodiscard]] std::vector<Formula> differences_from_means(
      const Training& training, std::span<const std::uint32_t> numbers,
      std::span<const std::uint32_t> categories) const {
    constexpr std::size_t best = 8;
    std::vector<Formula> formulas;
    const Input rows = training.features();
    for (const std::uint32_t group : categories.first(std::min(best, categories.size()))) {
      for (const std::uint32_t number : numbers.first(std::min(best, numbers.size()))) {
        std::vector<double> means(category_count(inputs_[group]));
        std::vector<double> weights(means.size());
        for (std::size_t r = 0; r < rows.rows(); ++r) {
          const auto category = category_of(rows(r, group));
          if (!category || std::isnan(rows(r, number))) continue;
          means[*category] += training.weights()[r] * rows(r, number);
          weights[*category] += training.weights()[r];
        }
        for (std::size_t k = 0; k < means.size(); ++k) means[k] /= weights[k];
        formulas.push_back({Operation::less_mean, number, group, std::move(means)});
      }
    }
    return formulas;
  }

  /// Adds the best candidates that gain more than their operands do, until it has `most` formulas.
  void keep_best(Search& search, std::vector<Formula> candidates, std::size_t most) {
    constexpr std::size_t first_rows = 1200;
    constexpr std::size_t finalists = 400;
    std::vector<std::pair<double, Formula*>> ranked;
    ranked.reserve(candidates.size());
    for (Formula& formula : candidates) ranked.emplace_back(0, &formula);
    const auto on_rows = [&](const Formula& formula, std::size_t rows) {
      std::vector<double> values(rows);
      formula.compute(search.operands[formula.left].values.data(),
                      search.operands[formula.right].values.data(), values);
      return values;
    };
    const auto rank = [&](std::size_t rows) {
      for (auto& [gain, formula] : ranked)
        gain = host_.should_stop() ? 0 : search.screen.gain_of_values(on_rows(*formula, rows));
      std::ranges::stable_sort(ranked, std::greater(), [](const auto& item) { return item.first; });
    };
    if (ranked.size() > finalists && search.screen.rows() > first_rows) {
      rank(first_rows);
      ranked.resize(std::max(finalists, ranked.size() / 8));
    }
    rank(search.screen.rows());
    for (const auto& [gain, formula] : ranked) {
      if (gain < least_gain_ || formulas_.size() >= most) break;
      if (gain <=
          std::max(search.operands[formula->left].gain, search.operands[formula->right].gain))
        continue;
      search.operands.push_back({gain, on_rows(*formula, search.screen.rows())});
      formulas_.push_back(std::move(*formula));
    }
  }

  Host host_;
  std::uint64_t seed_;
  std::size_t most_columns_;
  std::size_t most_features_;
  double least_gain_;
  std::vector<InputColumn> inputs_;
  std::vector<Formula> formulas_;
};

}  // namespace moot::features
