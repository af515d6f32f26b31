#include "system/export/builder.hpp"

#include "core/loading/library.hpp"

namespace moot {
namespace {

OnnxWriter* new_writer() {
  void* make = module_symbol("moot-export", "moot_new_onnx_writer",
                             "an export needs the module moot-export, which this build lacks; "
                             "build Moot with libonnx-dev and libprotobuf-dev installed");
  return reinterpret_cast<decltype(&moot_new_onnx_writer)>(make)();
}

moot_status add_constant(void* writer, const moot_array* value, moot_tensor* out,
                         moot_error* error) {
  return detail::guarded(error, [&] { *out = static_cast<OnnxWriter*>(writer)->constant(*value); });
}

moot_status add_node(void* writer, const moot_operator* node, moot_tensor* outputs,
                     moot_error* error) {
  return detail::guarded(error, [&] { static_cast<OnnxWriter*>(writer)->apply(*node, outputs); });
}

}  // namespace

GraphBuilder::GraphBuilder()
    : writer_(new_writer()), abi_{sizeof abi_, writer_.get(), add_constant, add_node} {}

std::string GraphBuilder::input_name(const std::string& column) {
  const bool is_taken = column.empty() || column == label_output ||
                        column == probabilities_output ||
                        column.starts_with(OnnxWriter::inner_prefix);
  return is_taken ? "column:" + column : column;
}

graph::Tensor GraphBuilder::input(const std::string& column, std::uint32_t type,
                                  const std::string& description) {
  moot_tensor& known = inputs_[column];
  if (known != 0) return {&abi_, known};
  const graph::Tensor given(&abi_, writer_->input({input_name(column), type, {1}, description}));
  const graph::Array spare = type == MOOT_ONNX_STRING ? graph::Array::text("?") : std::nan("");
  known = given
              .apply("Concat", {given.constant(spare.shaped({1, 1}))},
                     {{"axis", graph::Array::integer(0)}})
              .id();
  return {&abi_, known};
}

void GraphBuilder::output(const OnnxWriter::Port& port, graph::Tensor value) {
  const auto place = [&](std::int64_t row) { return value.constant(graph::Integers{row}); };
  writer_->output(port, value.apply("Slice", {place(0), place(-1)}).id());
}

}  // namespace moot
