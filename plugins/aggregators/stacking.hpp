// Stacked generalisation (Wolpert, 1992): a classifier trained on the members' outputs.
#pragma once

#include "common/profiles.hpp"
#include "moot/aggregator.hpp"
#include "moot/graph.hpp"
#include "moot/sdk/child.hpp"

namespace moot {

class Stacking {
 public:
  static constexpr const char* name = "stacking";
  static constexpr const char* help = "a classifier trained on the members' outputs";
  static constexpr bool takes_weights = true;
  static constexpr std::uint32_t state_version = 3;
  static Parameters parameters() {
    return {Parameter::child("classifier", MOOT_CLASSIFIER, "learns from the validation profiles")
                .defaults_to(R"("logistic")")};
  }

  explicit Stacking(const Setup& setup)
      : classifier_(setup, "classifier", setup.members() * setup.classes()) {}

  void fit(const Block& validation) {
    if (validation.rows() == 0 && !classifier_.learns())
      throw std::runtime_error("needs validation rows");
    std::vector<double> weights(validation.rows());
    for (std::size_t r = 0; r < weights.size(); ++r) weights[r] = validation.row_weight(r);
    classifier_.fit(Profiles(validation).rows(), validation.labels(), validation.classes(),
                    weights);
  }

  /// No member has a weight of its own here, so none is shown.
  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> /*shown*/) const {
    classifier_.predict(Profiles(block).rows(), probabilities);
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    const graph::Tensor profiles =
        where(source.degrees().sums() > 0.0, source.degrees(), 1.0 / source.classes());
    return classifier_.to_onnx(source, profiles.apply("Flatten"));
  }

  /// In a stream, a classifier that can learn goes on doing so.
  [[nodiscard]] bool learns_online() const { return classifier_.learns(); }
  void observe(const Block& row, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& /*payload*/) const {
    combine(row, {probabilities.data(), 1, probabilities.size()}, {});
  }
  void learn(const Block& row, Time time, Archive& /*payload*/) {
    classifier_.learn(Profiles(row).rows().row(0), row.label(0), row.classes(), time,
                      row.row_weight(0));
  }

  /// All that it learns is its child's. Version 2 saved one byte, which has no more meaning.
  void state(Archive& archive) {
    if (bool unused = false; archive.version() == 2) archive(unused);
  }

 private:
  ChildClassifier classifier_;
};

}  // namespace moot
