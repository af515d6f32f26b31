// A whole forest as one member: a random forest, or extremely randomised trees.
#pragma once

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
      grown[t] = grow_tree(growth_, features, training.labels(),
                           bootstrap_ ? std::span<const double>(bag) : training.weights(), random);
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
