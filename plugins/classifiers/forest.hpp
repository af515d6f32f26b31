// A whole forest as one member: a random forest, or extremely randomised trees.
#pragma once

#include <numeric>

#include "classifiers/trees/graph.hpp"
#include "classifiers/trees/grow.hpp"

namespace moot {

class Forest {
 public:
  static constexpr const char* name = "forest";
  static constexpr const char* help = "a random forest, as one member";
  static constexpr bool relative_degrees = true;
  static constexpr bool takes_weights = true;
  static Parameters parameters() { return parameters_with(true); }

  explicit Forest(const Setup& setup)
      : growth_(setup),
        count_(setup.integer("trees")),
        bootstrap_(setup.boolean("bootstrap")),
        seed_(setup.seed()),
        host_(setup.host()) {}

  void fit(const Training& training) {
    const RankedFeatures& features = ranked_features(training);
    std::vector<std::uint32_t> rows;
    for (std::uint32_t r = 0; r < training.rows(); ++r) {
      if (training.weights()[r] > 0) rows.push_back(r);
    }
    std::vector<Trees> grown(count_);
    host_.parallel_for(count_, [&](std::size_t t) {
      Random random(seed_, t);
      std::vector<double> bag(bootstrap_ ? training.rows() : 0);
      for (std::size_t i = 0; i < rows.size() && bootstrap_; ++i) {
        const std::uint32_t r = rows[random.below(rows.size())];
        bag[r] += training.weights()[r];
      }
      if (training.features().weighted()) thin_light_rows(training.weights(), rows, random, bag);
      grown[t] =
          grow_tree(growth_, features, training.labels(),
                    !bag.empty() ? std::span<const double>(bag) : training.weights(), random);
    });
    trees_.classes = growth_.classes;
    for (Trees& tree : grown) trees_.append(std::exchange(tree, {}));
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    // Few rows walk many trees at once, and many rows one tree.
    const std::size_t together = 1 + 128 / (rows.rows() + 1);
    const std::size_t classes = trees_.classes;
    const Scratch<std::uint32_t> answers(together * rows.rows());
    for (std::size_t first = 0; first < trees_.roots.size(); first += together) {
      const std::size_t count = std::min(together, trees_.roots.size() - first);
      trees_.walk(rows, first, count, answers.data());
      for (std::size_t t = 0; t < count; ++t) {
        for (std::size_t r = 0; r < rows.rows(); ++r) {
          const std::size_t answer = answers[t * rows.rows() + r];
          if (answer < classes) {
            degrees(r, answer) += 1;
            continue;
          }
          const double* mixed = &trees_.mixed[(answer - classes) * classes];
          for (std::size_t k = 0; k < classes; ++k) degrees(r, k) += mixed[k];
        }
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return graph_of(trees_, source);
  }

  void add_class(const std::string& /*label*/) { ++growth_.classes; }
  void state(Archive& archive) { trees_.state(archive, growth_.features, growth_.classes); }

 protected:
  static Parameters parameters_with(bool bootstrap, const char* thresholds = "best") {
    return Parameters{
               Parameter::integer("trees", 100, "how many trees").between(1, 100'000),
               Parameter::boolean("bootstrap", bootstrap, "resample the rows for each tree")} +
           Growth::parameters("sqrt", thresholds);
  }

 private:
  /// A fully grown tree gives each of its rows a leaf, whatever the row's weight. So for weights to
  /// show in the forest's answer, a tree keeps a row of less than the mean weight only by that
  /// share, and then counts it as much more. An empty `bag` stands for all the `rows`.
  static void thin_light_rows(std::span<const double> weights, std::span<const std::uint32_t> rows,
                              Random& random, std::vector<double>& bag) {
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / rows.size();
    std::vector<double> thinned = bag.empty() ? std::vector(weights.begin(), weights.end()) : bag;
    for (const std::uint32_t r : rows) {
      const double share = weights[r] / mean;
      if (share < 1) thinned[r] = random.uniform() < share ? thinned[r] / share : 0;
    }
    if (std::ranges::max(thinned) > 0) bag = std::move(thinned);
  }

  Growth growth_;
  std::size_t count_;
  bool bootstrap_;
  std::uint64_t seed_;
  Host host_;
  Trees trees_;
};

/// The same with other defaults.
class ExtraTrees : public Forest {
 public:
  static constexpr const char* name = "extra_trees";
  static constexpr const char* help = "a forest of extremely randomised trees, as one member";
  static Parameters parameters() { return parameters_with(false, "random"); }
  using Forest::Forest;
};

}  // namespace moot
