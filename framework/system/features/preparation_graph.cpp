// A preparation in an ONNX graph.
#include "system/features/preparation.hpp"

namespace moot {
namespace {

/// `buffers` has the source frame, and then the outputs of each stage.
FrameGraph gathered(const Gather& gather, const std::vector<FrameGraph>& buffers) {
  FrameGraph made{buffers[0].graph};
  std::vector<graph::Tensor> parts;
  for (const Gather::Run& run : gather.runs()) {
    const FrameGraph& from = buffers[run.buffer];
    parts.push_back(from.values.columns(run.from, run.count));
    std::ranges::copy(std::span(from.texts).subspan(run.from, run.count),
                      std::back_inserter(made.texts));
  }
  if (!parts.empty()) made.values = side_by_side(parts);
  return made;
}

}  // namespace

FrameGraph Preparation::to_onnx(const FrameGraph& frame, std::size_t classes) const {
  std::vector<FrameGraph> buffers{frame};
  for (const Stage& stage : stages_) {
    // A transform that has found nothing to add needs no graph.
    const graph::Tensor outputs =
        stage.outputs.empty() ? graph::Tensor()
                              : gathered(stage.inputs, buffers).through(*stage.transform, classes);
    buffers.push_back({frame.graph, outputs, std::vector<moot_tensor>(stage.outputs.size())});
  }
  return gathered(result_, buffers);
}

}  // namespace moot
