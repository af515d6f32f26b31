#include "system/combine/workspace.hpp"

#include <cmath>

namespace moot {

std::size_t Workspace::answer(const Team& team, const Rows& rows) {
  std::size_t unseen = 0;
  team.answer(rows, buffers, outputs, unseen);
  return unseen;
}

const moot_block& Workspace::open(const Combiner& combiner) {
  const std::size_t rows = outputs.votes.size() / combiner.team().members();
  return block.open(
      combiner, {rows, buffers.features[0].data(), outputs.votes.data(), outputs.degrees.data()});
}

void combine_block(const Combiner& combiner, LiveBlock& live, const Outputs& outputs,
                   std::size_t first) {
  const moot_block& block = live.abi();
  const std::size_t members = block.members;
  const std::size_t classes = block.classes;
  const std::size_t cells = block.rows * members;
  // Scored here, not on the aggregator's demand, so that a measure's failure is reported as its
  // own.
  const bool wanted = outputs.confidences != nullptr ||
                      (combiner.system().aggregator.component->aggregator.flags &
                       (MOOT_NEEDS_CONFIDENCE | MOOT_NEEDS_STATIC_CONFIDENCE)) != 0;
  const double* confidences = wanted ? live.confidences() : nullptr;

  if (outputs.probabilities != nullptr || outputs.weights != nullptr) {
    const Scratch<double> unwanted(outputs.probabilities == nullptr ? block.rows * classes : 0);
    combiner.combine(
        live, outputs.probabilities ? outputs.probabilities + first * classes : unwanted.data(),
        outputs.weights ? outputs.weights + first * members : nullptr);
  }
  if (outputs.votes != nullptr) std::copy_n(block.votes, cells, outputs.votes + first * members);
  for (std::size_t i = 0; i < cells && outputs.confidences != nullptr; ++i) {
    outputs.confidences[first * members + i] = confidences ? confidences[i] : std::nan("");
  }
  for (std::size_t i = 0; i < cells && outputs.degrees != nullptr; ++i) {
    std::copy_n(block.degrees[i], classes, outputs.degrees + (first * members + i) * classes);
  }
}

}  // namespace moot
