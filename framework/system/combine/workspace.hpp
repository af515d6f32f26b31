// One block of rows on its way through a team and a combiner.
#pragma once

#include "system/combine/combiner.hpp"

namespace moot {

/// The memory that the block needs, which is reused from one to the next.
struct Workspace {
  FrameBuffers buffers;
  TeamOutputs outputs;
  LiveBlock block;

  /// Has the team answer the rows. Returns the count of unseen categories.
  std::size_t answer(const Team& team, const Rows& rows);
  /// Opens `block` on those answers.
  const moot_block& open(const Combiner& combiner);
};

/// Writes the outputs of an open block, whose rows are the caller's from `first` on.
void combine_block(const Combiner& combiner, LiveBlock& live, const Outputs& outputs,
                   std::size_t first);

}  // namespace moot
