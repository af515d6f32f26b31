// One decision tree.
#pragma once

#include "classifiers/trees/graph.hpp"
#include "classifiers/trees/grow.hpp"

namespace moot {

class Tree {
 public:
  static constexpr const char* name = "tree";
  static constexpr const char* help = "a CART decision tree, or an extremely randomised one";
  static constexpr bool relative_degrees = true;
  static constexpr bool takes_weights = true;
  static Parameters parameters() { return Growth::parameters("all", "best"); }

  explicit Tree(const Setup& setup) : growth_(setup), seed_(setup.seed()) {}

  void fit(const Training& training) {
    tree_ = grow_tree(growth_, ranked_features(training), training.labels(), training.weights(),
                      Random(seed_));
    list_answers();
  }

  [[nodiscard]] Matrix<const double> answers() const {
    return {answers_.data(), answers_.size() / tree_.classes, tree_.classes};
  }
  void locate(const Input& rows, std::span<std::uint32_t> found) const {
    tree_.walk(rows, 0, 1, found.data());
  }
  void predict(const Input& rows, Matrix<double> degrees) const {
    const Scratch<std::uint32_t> found(rows.rows());
    locate(rows, found);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      std::ranges::copy(answers().row(found[r]), degrees.row(r).begin());
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return graph_of(tree_, source);
  }

  void add_class(const std::string& /*label*/) { ++growth_.classes; }
  void state(Archive& archive) {
    tree_.state(archive, growth_.features, growth_.classes);
    if (archive.loading()) list_answers();
  }

 private:
  void list_answers() {
    answers_.assign(tree_.classes * tree_.classes, 0.0);
    for (std::size_t k = 0; k < tree_.classes; ++k) answers_[k * (tree_.classes + 1)] = 1;
    answers_.insert(answers_.end(), tree_.mixed.begin(), tree_.mixed.end());
  }

  Growth growth_;
  std::uint64_t seed_;
  Trees tree_;
  std::vector<double> answers_;
};

}  // namespace moot
