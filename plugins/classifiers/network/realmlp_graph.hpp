// The kernels of realmlp_kernels.hpp in an ONNX graph, with the same polynomials.
#pragma once

#include "classifiers/network/realmlp_kernels.hpp"
#include "common/graph_parts.hpp"

namespace moot::network {

/// From rows x columns scores to rows x (wave_outputs x columns) mixtures.
inline graph::Tensor mix_waves(graph::Tensor scores, std::size_t columns, const float* weights) {
  const auto of_waves = [&](std::size_t parameter) {
    return scores
        .constant(graph::matrix(weights + parameter * columns, waves, columns,
                                (2 + wave_outputs) * columns))
        .as();
  };
  const graph::Tensor turns = scores.with_axis(1) * of_waves(0) + of_waves(1);
  const graph::Tensor turn = turns - turns.apply("Round");
  const graph::Tensor hump = turn * turn - 0.25;
  const graph::Tensor values = hump * hump * 32.0 - 1.0;
  std::vector<graph::Tensor> mixtures;
  mixtures.reserve(wave_outputs);
  for (std::size_t j = 0; j < wave_outputs; ++j)
    mixtures.push_back((values * of_waves(2 + j)).reduced("ReduceSum", 1, false));
  return side_by_side(mixtures);
}

inline graph::Tensor activate(graph::Tensor sums) {
  graph::Tensor power = clamp(sums / 16.0 + 1.0, 0.25, 1);
  for (int squarings = 0; squarings < 4; ++squarings) power = power * power;
  return where(sums > 0.0, sums * double{unit_gain}, (power - 1.0) * double{unit_depth});
}

}  // namespace moot::network
