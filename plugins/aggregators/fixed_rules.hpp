// The fixed rules (Kittler, Hatef, Duin and Matas, 1998), over the members that answered.
#pragma once

#include "aggregators/combination.hpp"

namespace moot {

/// `Rule::add` fills one row's totals from the members' own weights, and `Rule::added` is its
/// graph.
template <class Rule>
struct FixedRule {
  static constexpr bool keeps_monotone = true;

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Scratch<double> weights(block.members());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      own_weights(block, r, weights);
      Rule::add(block, r, weights, probabilities.row(r));
      explain(weights, shown, r);
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    std::vector<double> weights(source.any_row().members());
    own_weights(source.any_row(), 0, weights);
    return Rule::added(source.degrees(), weights);
  }
};

struct Mean : FixedRule<Mean> {
  static constexpr const char* name = "mean";
  static constexpr const char* help = "the mean of the members' probabilities";
  static constexpr auto add = add_probabilities;
  static constexpr auto added = added_probabilities;
};

struct Vote : FixedRule<Vote> {
  static constexpr const char* name = "vote";
  static constexpr const char* help = "each class's share of the votes";
  static constexpr auto add = add_votes;
  static constexpr auto added = added_votes;
};

/// A rule that reduces each class's degrees to one number, and gives every member an equal say.
template <class Rule>
struct ClasswiseRule : FixedRule<Rule> {
  static void add(const Block& block, std::size_t row, std::span<double> weights,
                  std::span<double> totals) {
    const Scratch<double> degrees(block.members());
    for (std::size_t k = 0; k < totals.size(); ++k) {
      std::size_t count = 0;
      for (std::size_t m = 0; m < block.members(); ++m) {
        weights[m] = block.answered(row, m);
        if (block.answered(row, m)) degrees[count++] = block.degrees(row, m)[k];
      }
      if (count > 0) totals[k] = Rule::reduce({degrees.data(), count});
    }
  }
};

struct Minimum : ClasswiseRule<Minimum> {
  static constexpr const char* name = "min";
  static constexpr const char* help = "each class's lowest probability";
  static double reduce(std::span<double> degrees) { return std::ranges::min(degrees); }
  static graph::Tensor added(graph::Tensor degrees, const std::vector<double>& /*weights*/) {
    return where(degrees.sums() > 0.0, degrees, 1.0).reduced("ReduceMin", 1, false);
  }
};

struct Maximum : ClasswiseRule<Maximum> {
  static constexpr const char* name = "max";
  static constexpr const char* help = "each class's highest probability";
  static double reduce(std::span<double> degrees) { return std::ranges::max(degrees); }
  static graph::Tensor added(graph::Tensor degrees, const std::vector<double>& /*weights*/) {
    return degrees.reduced("ReduceMax", 1, false);
  }
};

struct Median : ClasswiseRule<Median> {
  static constexpr const char* name = "median";
  static constexpr const char* help = "each class's median probability";
  static double reduce(std::span<double> degrees) {
    std::ranges::sort(degrees);
    return (degrees[(degrees.size() - 1) / 2] + degrees[degrees.size() / 2]) / 2;
  }
  /// The zeros of members that do not answer come last.
  static graph::Tensor added(graph::Tensor degrees, const std::vector<double>& weights) {
    const graph::Tensor sorted =
        degrees.apply("TopK", {degrees.constant(graph::Integers{std::ssize(weights)})},
                      {{"axis", graph::Array::integer(1)}}, 2);
    const graph::Tensor answers = (degrees.sums() > 0.0).as().reduced("ReduceSum", 1, true);
    std::vector<double> places(weights.size());
    std::iota(places.begin(), places.end(), 0);
    const graph::Tensor off_middle =
        (answers - 1.0) / 2.0 - graph::Array(places).shaped({places.size(), 1});
    return where(off_middle.apply("Abs") < 1.0, sorted, 0.0).reduced("ReduceSum", 1, false);
  }
};

struct Product : ClasswiseRule<Product> {
  static constexpr const char* name = "product";
  static constexpr const char* help = "the product of the members' probabilities";

  /// In logs, and with zeros raised to a tiny value: if every class has one, the fewest win.
  static double reduce(std::span<double> degrees) {
    for (double& degree : degrees) degree = std::max(degree, 1e-300);
    simd::log(degrees);
    return sum(degrees);
  }
  static void add(const Block& block, std::size_t row, std::span<double> weights,
                  std::span<double> totals) {
    ClasswiseRule::add(block, row, weights, totals);
    softmax(totals);
  }
  static graph::Tensor added(graph::Tensor degrees, const std::vector<double>& /*weights*/) {
    return clamp(degrees, 1e-300, 1)
        .apply("Log")
        .with("Mul", (degrees.sums() > 0.0).as())
        .reduced("ReduceSum", 1, false)
        .apply("Softmax");
  }
};

}  // namespace moot
