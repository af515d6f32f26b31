#include "classifiers/onnx/outputs.hpp"

#include <numeric>

#include "classifiers/onnx/class_order.hpp"
#include "common/labels.hpp"

namespace moot::onnx {
namespace {

ONNXTensorElementDataType type_of(const Ort::Value& tensor) {
  return tensor.GetTensorTypeAndShapeInfo().GetElementType();
}

/// A tensor of strings, bools or int64, as labels.
std::vector<std::string> labels_in(const Ort::Value& tensor) {
  std::vector<std::string> labels(tensor.GetTensorTypeAndShapeInfo().GetElementCount());
  const bool text = type_of(tensor) == ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING;
  const bool truth = type_of(tensor) == ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    labels[i] = text    ? tensor.GetStringTensorElement(i)
                : truth ? std::to_string(int{tensor.GetTensorData<bool>()[i]})
                        : std::to_string(tensor.GetTensorData<std::int64_t>()[i]);
  }
  return labels;
}

std::vector<double> numbers_in(const Ort::Value& tensor) {
  const std::size_t count = tensor.GetTensorTypeAndShapeInfo().GetElementCount();
  const auto copy = [count](const auto* cells) {
    return std::vector<double>(cells, cells + count);
  };
  if (type_of(tensor) == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
    return copy(tensor.GetTensorData<float>());
  }
  if (type_of(tensor) == ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE) {
    return copy(tensor.GetTensorData<double>());
  }
  throw std::runtime_error("the graph's probabilities are neither float nor double");
}

}  // namespace

GraphOutputs::GraphOutputs(const Ort::Session& session, const Setup& setup)
    : labels_(setup.labels()),
      listed_(listed_classes(setup.text("file"))),
      logits_(setup.boolean("logits")),
      named_(setup.has("classes")) {
  choose_outputs(session, setup.text("output"));
  order_classes(setup);
  if (width_ >= 0) check_width(width_);
}

void GraphOutputs::choose_outputs(const Ort::Session& session, const std::string& wanted) {
  const Ort::AllocatorWithDefaultOptions allocator;
  std::size_t candidates = 0;
  std::string all;
  for (std::size_t i = 0; i < session.GetOutputCount(); ++i) {
    const std::string name = session.GetOutputNameAllocated(i, allocator).get();
    all += (all.empty() ? "" : ", ") + name;
    const Ort::TypeInfo info = session.GetOutputTypeInfo(i);
    const bool tensor = info.GetONNXType() == ONNX_TYPE_TENSOR;
    const bool maps =
        info.GetONNXType() == ONNX_TYPE_SEQUENCE &&
        info.GetSequenceTypeInfo().GetSequenceElementType().GetONNXType() == ONNX_TYPE_MAP;
    const auto type = tensor ? info.GetTensorTypeAndShapeInfo().GetElementType()
                             : ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    const bool text = type == ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING;
    if (name.ends_with("label") && (text || type == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64 ||
                                    type == ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL)) {
      predicted_ = name;
      predicts_text_ = text;
    }
    const bool real =
        type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || type == ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE;
    if (!(maps || real) || (!wanted.empty() && name != wanted)) continue;
    ++candidates;
    probabilities_ = name;
    maps_ = maps;
    if (!real) continue;
    const std::vector<std::int64_t> shape = info.GetTensorTypeAndShapeInfo().GetShape();
    if (shape.size() == 2) width_ = shape[1];
  }
  if (candidates != 1) {
    throw std::runtime_error(
        "'output' must name the graph's probabilities, a float tensor or a sequence of maps; it "
        "has " +
        all);
  }
}

void GraphOutputs::order_classes(const Setup& setup) {
  for (const std::string& label : setup.texts("classes")) classes_.push_back(class_named(label));
  for (const double label : setup.numbers("classes")) {
    char digits[32];
    classes_.push_back(class_named({digits, std::to_chars(digits, std::end(digits), label).ptr}));
  }
  if (named_ && classes_.size() < 2) throw std::runtime_error("'classes' needs two labels or more");
  if (named_ || maps_) return;
  classes_.resize(labels_.size());
  std::iota(classes_.begin(), classes_.end(), 0);
  const auto is_class = [&](const std::string& label) {
    return find_label(labels_, label) < labels_.size();
  };
  if (listed_.size() == labels_.size() && std::ranges::all_of(listed_, is_class)) {
    for (std::size_t i = 0; i < listed_.size(); ++i) classes_[i] = class_named(listed_[i]);
    return;
  }
  // Exporters sort strings as text, even "10" and "9", which the system sorts by value.
  if (predicts_text_) std::ranges::sort(classes_, {}, [&](std::size_t k) { return labels_[k]; });
}

std::size_t GraphOutputs::class_named(const std::string& label) const {
  const std::size_t k = find_label(labels_, label);
  if (k < labels_.size()) return k;
  throw std::runtime_error(
      "the graph has the class '" + label +
      "', which the data lacks; if it was trained on codes, list the data's label for each of "
      "its classes, in its order, in 'classes'; if that class is only absent from these rows, name "
      "it with --classes");
}

void GraphOutputs::check_width(std::int64_t width) const {
  const auto classes = static_cast<std::int64_t>(classes_.size());
  if (width == classes || (width == 1 && classes == 2)) return;
  throw std::runtime_error("the graph gives " + std::to_string(width) + " probabilities for " +
                           std::to_string(classes) +
                           " classes; list its classes, in order, in 'classes'");
}

std::vector<const char*> GraphOutputs::names() const {
  if (predicted_.empty()) return {probabilities_.c_str()};
  return {probabilities_.c_str(), predicted_.c_str()};
}

void GraphOutputs::read(const std::vector<Ort::Value>& outputs, Matrix<double> degrees) const {
  if (maps_) return read_maps(outputs[0], degrees);
  read_tensor(outputs[0], degrees);
  // A tensor names no class, but the predicted labels show if it was trained on other ones.
  if (outputs.size() > 1 && !named_) {
    for (const std::string& label : labels_in(outputs[1])) (void)class_named(label);
  }
}

std::optional<std::size_t> GraphOutputs::own_class(const std::vector<Ort::Value>& outputs) const {
  if (outputs.size() < 2) return std::nullopt;
  const std::vector<std::string> labels = labels_in(outputs[1]);
  if (labels.empty()) return std::nullopt;
  if (!named_) return class_named(labels[0]);
  if (listed_.size() != classes_.size()) return std::nullopt;
  const std::size_t place = find_label(listed_, labels[0]);
  return place < classes_.size() ? std::optional(classes_[place]) : std::nullopt;
}

void GraphOutputs::read_maps(const Ort::Value& maps, Matrix<double> degrees) const {
  if (maps.GetCount() != degrees.rows()) throw std::runtime_error("the graph gives no map per row");
  const Ort::AllocatorWithDefaultOptions allocator;
  for (std::size_t r = 0; r < degrees.rows(); ++r) {
    const Ort::Value map = maps.GetValue(static_cast<int>(r), allocator);
    const std::vector<double> scores = numbers_in(map.GetValue(1, allocator));
    std::vector<std::size_t> own;
    if (named_) check_width(static_cast<std::int64_t>(scores.size()));
    for (const auto& key : labels_in(map.GetValue(0, allocator))) {
      const std::size_t listed_at = std::ranges::find(listed_, key) - listed_.begin();
      const bool is_listed = listed_.size() == scores.size() && listed_at < listed_.size();
      own.push_back(named_ ? classes_.at(is_listed ? listed_at : own.size()) : class_named(key));
    }
    place(scores, own, degrees.row(r));
  }
}

void GraphOutputs::read_tensor(const Ort::Value& tensor, Matrix<double> degrees) const {
  const std::vector<double> scores = numbers_in(tensor);
  const std::size_t width = scores.size() / degrees.rows();
  check_width(static_cast<std::int64_t>(width));
  for (std::size_t r = 0; r < degrees.rows(); ++r) {
    // A single score is that of the second class.
    const double both[] = {logits_ ? 0 : 1 - scores[r], scores[r]};
    place(width == 1 ? std::span<const double>(both)
                     : std::span<const double>(scores).subspan(r * width, width),
          classes_, degrees.row(r));
  }
}

void GraphOutputs::place(std::span<const double> scores, const std::vector<std::size_t>& classes,
                         std::span<double> degrees) const {
  // Single precision leaves 1 - p a little below zero.
  constexpr double rounding = 1e-4;
  if (scores.empty()) return;
  const double largest = std::ranges::max(scores);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (!logits_ && scores[i] < -rounding) {
      throw std::runtime_error("the graph gives " + std::to_string(scores[i]) +
                               ", which is no probability; if these are logits, set 'logits'");
    }
    degrees[classes[i]] += logits_ ? std::exp(scores[i] - largest) : std::max(scores[i], 0.0);
  }
}

}  // namespace moot::onnx
