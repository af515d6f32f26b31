// Writes a graph with ONNX's own protobuf definitions.
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>
#include <functional>
#include <numeric>
#include <ranges>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

#include "interface.hpp"

namespace moot {
namespace {

/// The oldest version of the file format that has these sets of operators.
constexpr int ir_version = 9;
constexpr std::string_view ml_domain = "ai.onnx.ml";

template <class Cell>
std::span<const Cell> cells_of(const moot_array& array) {
  return {
      static_cast<const Cell*>(array.cells),
      std::accumulate(array.shape, array.shape + array.rank, std::size_t{1}, std::multiplies())};
}

template <class Cell, class Field>
void copy_cells(const moot_array& array, Field* field) {
  for (const Cell cell : cells_of<Cell>(array)) *field->Add() = cell;
}

onnx::TensorProto tensor_of(const moot_array& array) {
  onnx::TensorProto tensor;
  tensor.set_data_type(static_cast<int>(array.type));
  tensor.mutable_dims()->Add(array.shape, array.shape + array.rank);
  switch (array.type) {
    case MOOT_ONNX_DOUBLE:
      copy_cells<double>(array, tensor.mutable_double_data());
      break;
    case MOOT_ONNX_FLOAT:
      copy_cells<float>(array, tensor.mutable_float_data());
      break;
    case MOOT_ONNX_INT64:
      copy_cells<std::int64_t>(array, tensor.mutable_int64_data());
      break;
    case MOOT_ONNX_STRING:
      copy_cells<const char*>(array, tensor.mutable_string_data());
      break;
    default:
      throw std::runtime_error("an array has an unknown type of cells");
  }
  return tensor;
}

void set_attribute(const moot_attribute& given, onnx::AttributeProto& out) {
  using Attribute = onnx::AttributeProto;
  onnx::TensorProto cells = tensor_of(given.value);
  const bool is_one = given.value.rank == 0;
  out.set_name(given.name);
  if (given.value.type == MOOT_ONNX_DOUBLE) {
    out.set_type(Attribute::TENSOR);
    out.mutable_t()->Swap(&cells);
  } else if (given.value.type == MOOT_ONNX_FLOAT) {
    out.set_type(is_one ? Attribute::FLOAT : Attribute::FLOATS);
    is_one ? out.set_f(cells.float_data(0))
           : out.mutable_floats()->Swap(cells.mutable_float_data());
  } else if (given.value.type == MOOT_ONNX_INT64) {
    out.set_type(is_one ? Attribute::INT : Attribute::INTS);
    is_one ? out.set_i(cells.int64_data(0)) : out.mutable_ints()->Swap(cells.mutable_int64_data());
  } else {
    out.set_type(is_one ? Attribute::STRING : Attribute::STRINGS);
    is_one ? out.set_s(cells.string_data(0))
           : out.mutable_strings()->Swap(cells.mutable_string_data());
  }
}

void describe(const OnnxWriter::Port& port, onnx::ValueInfoProto& out) {
  out.set_name(port.name);
  out.set_doc_string(port.description);
  auto& type = *out.mutable_type()->mutable_tensor_type();
  type.set_elem_type(static_cast<int>(port.type));
  type.mutable_shape()->add_dim()->set_dim_param("rows");
  for (const std::int64_t extent : port.shape)
    type.mutable_shape()->add_dim()->set_dim_value(extent);
}

class Writer final : public OnnxWriter {
 public:
  moot_tensor input(const Port& port) override {
    describe(port, *graph_.add_input());
    names_.push_back(port.name);
    return names_.size() - 1;
  }

  void output(const Port& port, moot_tensor value) override {
    describe(port, *graph_.add_output());
    onnx::NodeProto& node = nodes_.emplace_back();
    node.set_op_type("Identity");
    node.add_input(name_of(value));
    node.add_output(port.name);
  }

  moot_tensor constant(const moot_array& value) override {
    onnx::TensorProto tensor = tensor_of(value);
    moot_tensor& known = known_constants_[tensor.SerializeAsString()];
    if (known != 0) return known;
    known = new_tensor();
    tensor.set_name(names_.back());
    constants_.push_back(std::move(tensor));
    return known;
  }

  void apply(const moot_operator& given, moot_tensor* outputs) override {
    onnx::NodeProto node;
    const std::string type = given.type;
    const std::size_t dot = type.rfind('.');
    if (dot != type.npos && type.substr(0, dot) != ml_domain)
      throw std::runtime_error("'" + type + "' is no standard operator");
    if (dot != type.npos) node.set_domain(type.substr(0, dot));
    node.set_op_type(type.substr(dot + 1));
    for (const moot_tensor one : std::span(given.inputs, given.input_count))
      node.add_input(name_of(one));
    for (const moot_attribute& one : std::span(given.attributes, given.attribute_count))
      set_attribute(one, *node.add_attribute());
    for (moot_tensor& one : std::span(outputs, given.output_count)) {
      one = new_tensor();
      node.add_output(names_.back());
    }
    nodes_.push_back(std::move(node));
  }

  void name_last_node(const std::string& name) override {
    nodes_.back().set_name(name + " (node " + std::to_string(nodes_.size()) + ')');
  }

  std::string finish(const std::string& name, const std::string& version,
                     const std::map<std::string, std::string>& metadata) override {
    keep_what_is_needed();
    graph_.set_name(name.empty() ? "model" : name);
    onnx::ModelProto model;
    model.set_ir_version(ir_version);
    model.set_producer_name("moot");
    model.set_producer_version(version);
    model.add_opset_import()->set_version(MOOT_ONNX_OPSET);
    auto& ml = *model.add_opset_import();
    ml.set_domain(std::string(ml_domain));
    ml.set_version(MOOT_ONNX_ML_OPSET);
    for (const auto& [key, value] : metadata) {
      auto& entry = *model.add_metadata_props();
      entry.set_key(key);
      entry.set_value(value);
    }
    model.mutable_graph()->Swap(&graph_);
    if (model.ByteSizeLong() > INT_MAX)
      throw std::length_error("its graph is past ONNX's limit of 2 GB");
    return model.SerializeAsString();
  }

 private:
  moot_tensor new_tensor() {
    names_.push_back(std::string(inner_prefix) + std::to_string(names_.size()));
    return names_.size() - 1;
  }
  [[nodiscard]] const std::string& name_of(moot_tensor tensor) const {
    if (tensor >= names_.size()) throw std::runtime_error("a tensor is not of this graph");
    return names_[tensor];
  }

  void keep_what_is_needed() {
    std::unordered_set<std::string> needed;
    for (const auto& port : graph_.output()) needed.insert(port.name());
    const auto is_needed = [&](const std::string& name) { return needed.contains(name); };
    for (const onnx::NodeProto& node : std::views::reverse(nodes_)) {
      if (std::ranges::any_of(node.output(), is_needed))
        needed.insert(node.input().begin(), node.input().end());
    }
    for (onnx::NodeProto& node : nodes_) {
      if (std::ranges::any_of(node.output(), is_needed)) graph_.add_node()->Swap(&node);
    }
    for (onnx::TensorProto& tensor : constants_) {
      if (is_needed(tensor.name())) graph_.add_initializer()->Swap(&tensor);
    }
  }

  onnx::GraphProto graph_;
  /// The name of each tensor. ONNX takes the empty one for an input that is left out.
  std::vector<std::string> names_{""};
  std::vector<onnx::NodeProto> nodes_;
  std::vector<onnx::TensorProto> constants_;
  std::unordered_map<std::string, moot_tensor> known_constants_;
};

}  // namespace
}  // namespace moot

moot::OnnxWriter* moot_new_onnx_writer() { return new moot::Writer; }
