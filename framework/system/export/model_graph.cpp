#include "system/export/model_graph.hpp"

#include "core/base/fail.hpp"
#include "system/export/columns_graph.hpp"
#include "system/model/model_parts.hpp"
#include "system/model/nested_system.hpp"
#include "system/team/classifier_learner.hpp"

namespace moot {
namespace {

/// Each row sums to 1, or stays at zeros.
graph::Tensor normalised(graph::Tensor degrees) {
  const graph::Tensor sums = degrees.sums();
  return degrees / where(sums > 0.0, sums, 1.0);
}

/// The block of moot_graph_input.any_row.
class AnyRow {
 public:
  explicit AnyRow(const Combiner& combiner)
      : features_(combiner.features()),
        even_(combiner.team().degree_shape().width, 1.0 / combiner.team().classes.size()) {
    for (const auto& learner : combiner.team().learners()) {
      const bool answers = learner->absence() == Absence::none;
      votes_.insert(votes_.end(), learner->members(), answers ? 0 : MOOT_NO_VOTE);
      degrees_.insert(degrees_.end(), learner->members(), answers ? even_.data() : zero_degrees());
    }
    block = live_.open(combiner, {1, features_.data(), votes_.data(), degrees_.data()});
    live_.score_by([this, &combiner] {
      for (const ComponentSpec& measure : combiner.system().measures) {
        if ((measure.component->confidence.flags & MOOT_STATIC) == 0)
          fail("reads {}, which is dynamic and has no ONNX graph", measure.component->title());
      }
      std::vector<double> confidences(votes_.size());
      combiner.score(block, confidences.data());
      return confidences;
    });
    block.neighbours = [](const moot_block*, std::uint32_t, moot_neighbours*, moot_error* error) {
      return detail::guarded(error,
                             [] { fail("reads a row's neighbours, which have no ONNX graph"); });
    };
  }

  moot_block block{};

 private:
  std::vector<double> features_;
  std::vector<double> even_;
  std::vector<std::int32_t> votes_;
  std::vector<const double*> degrees_;
  LiveBlock live_;
};

class ModelGraph {
 public:
  ModelGraph(GraphBuilder& builder, const Model& model)
      : builder_(builder),
        team_(team_of(model)),
        combiner_(combiner_of(model)),
        classes_(team_.classes.size()) {
    frames_[columns_frame] = columns_graph(builder, team_.encoder);
  }

  graph::Tensor probabilities() {
    if (!team_.spec().normalise)
      fail(R"({}: a system under "normalise": false has no ONNX graph)", team_.spec().source);
    if (team_.spec().fitted_members > 0)
      fail("{}: a system that has gone live has no ONNX graph", team_.spec().source);
    std::vector<graph::Tensor> members = answers_of(team_.learners());
    for (graph::Tensor& member : members) member = member.with_axis(1);
    const AnyRow any_row(combiner_);
    const graph::Tensor combined = normalised(combiner_.instances().back()->to_onnx(
        {sizeof(moot_graph_input), builder_.abi(), classes_, features(), nullptr,
         side_by_side(members).id(), &any_row.block}));
    return where(combined.sums() > 0.0, combined, 1.0 / classes_);
  }

 private:
  const FrameGraph& frame(std::size_t number) {
    if (!frames_.contains(number))
      frames_[number] =
          team_.encoder.preparations[number - 1].fitted->to_onnx(frames_[columns_frame], classes_);
    return frames_[number];
  }

  /// Few aggregators read them, so it is no error if they have no graph.
  moot_tensor features() {
    try {
      return frame(features_frame).values.id();
    } catch (const BadInput&) {
      return 0;
    }
  }

  /// The rows x classes degrees of each member.
  std::vector<graph::Tensor> answers_of(const Learners& learners) {
    std::vector<graph::Tensor> all;
    for (const auto& learner : learners)
      std::ranges::move(answers_of(*learner), std::back_inserter(all));
    return all;
  }

  std::vector<graph::Tensor> answers_of(const Learner& learner) {
    if (learner.kind() == LearnerKind::refitted) {
      fail("{}: {}: a member that a stream has refitted has no ONNX graph", team_.spec().source,
           learner.plan().entry->path);
    }
    if (learner.kind() == LearnerKind::absent) {
      const std::vector<double> zeros(classes_);
      return std::vector(learner.members(),
                         where(frames_[columns_frame].values.column(0).is_nan(), zeros, zeros));
    }
    if (const Model* nested = nested_model_of(learner))
      return {probabilities_graph(builder_, *nested)};
    if (const auto* single = dynamic_cast<const ClassifierLearner*>(&learner))
      return {normalised(single->to_onnx(frame(learner.plan().frame)))};

    std::vector<graph::Tensor> parts = answers_of(learner.parts());
    if (learner.kind() == LearnerKind::twin) parts.push_back(parts[0].columns({1, 0}));
    if (learner.kind() != LearnerKind::bag) return parts;
    const std::size_t members = learner.members();
    for (std::size_t i = members; i < parts.size(); ++i)
      parts[i % members] = parts[i % members] + parts[i];
    parts.resize(members);
    std::ranges::transform(parts, parts.begin(), normalised);
    return parts;
  }

  GraphBuilder& builder_;
  const Team& team_;
  const Combiner& combiner_;
  std::size_t classes_;
  std::map<std::size_t, FrameGraph> frames_;
};

}  // namespace

graph::Tensor probabilities_graph(GraphBuilder& builder, const Model& model) {
  return ModelGraph(builder, model).probabilities();
}

}  // namespace moot
