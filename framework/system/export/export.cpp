#include "moot/host/export.hpp"

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "moot/host/runtime.hpp"
#include "system/export/graph_check.hpp"
#include "system/export/model_graph.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

/// One string for each row, as DecisionRule::decide() chooses. "Don't know" is the empty one.
graph::Tensor labels_graph(graph::Tensor probabilities, const Model& model) {
  const DecisionRule& rule = model.decision();
  const std::size_t classes = model.classes().size();
  graph::Tensor gains = probabilities;
  if (!rule.loss.empty())
    gains = probabilities.with("MatMul", graph::Array(rule.loss).shaped({classes, classes})) * -1.0;
  if (rule.thresholded) {
    std::vector<double> is_own(classes);
    is_own[*rule.thresholded] = 1;
    gains = where(gains.constant(is_own) > 0.0,
                  where(probabilities >= rule.threshold, HUGE_VAL, -HUGE_VAL), gains);
  }
  const graph::Tensor best = gains.apply(
      "ArgMax", {}, {{"axis", graph::Array::integer(1)}, {"keepdims", graph::Array::integer(0)}});
  const graph::Tensor labels = best.constant(model.classes()).with("Gather", best);
  if (rule.reject_below == 0) return labels;
  return where(probabilities.reduced("ReduceMax", 1, false) < rule.reject_below,
               graph::Array::text(""), labels);
}

std::string graph_of(const Model& model, GraphBuilder& builder) {
  const graph::Tensor probabilities = probabilities_graph(builder, model);
  builder.output({GraphBuilder::label_output, MOOT_ONNX_STRING, {}, "the model's answer"},
                 labels_graph(probabilities, model));
  builder.output({GraphBuilder::probabilities_output,
                  MOOT_ONNX_DOUBLE,
                  {std::ssize(model.classes())},
                  "in the order of the metadata's classes"},
                 probabilities);
  return builder.writer().finish(model.system().name(), std::string(version()),
                                 {{"classes", dump_json(model.classes())}});
}

}  // namespace

ExportedGraph export_onnx(const Model& model, const std::string& name, const Registry& registry) {
  GraphBuilder builder;
  ExportedGraph exported;
  const auto refuse = [&](const std::exception& cause) {
    fail(
        "{}: cannot be exported: {}. A small model that imitates it can be: `moot distil {} DATA "
        "-o small.moot`, or distil() in Python",
        name, cause.what(), name);
  };
  for (const ColumnInfo& column : team_of(model).encoder.columns.all()) {
    if (column.is_sparse())
      fail("{}: cannot be exported: a graph takes no sparse column, such as {}", name,
           shown(column.name));
  }
  try {
    exported.bytes = graph_of(model, builder);
  } catch (const BadInput& cause) {
    refuse(cause);
  } catch (const std::length_error& cause) {
    refuse(cause);
  }
  exported.difference = check_graph(model, name, exported.bytes, registry);
  if (model.decision().gives_sets())
    warn(name + ": the graph gives labels and probabilities, but not the prediction sets");
  return exported;
}

}  // namespace moot
