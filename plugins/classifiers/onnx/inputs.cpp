#include "classifiers/onnx/inputs.hpp"

#include <cctype>
#include <limits>

#include "common/labels.hpp"

namespace moot::onnx {
namespace {

/// Exporters turn a column's name into an identifier.
std::string as_identifier(std::string name) {
  const auto foreign = [](unsigned char letter) { return letter < 128 && !std::isalnum(letter); };
  std::ranges::replace_if(name, foreign, '_');
  return name.erase(0, name.find_first_not_of('_'));
}

std::int64_t cells_in(const std::vector<std::int64_t>& shape) {
  std::int64_t cells = 1;
  for (const std::int64_t extent : shape) {
    if (extent > 0 && __builtin_mul_overflow(cells, extent, &cells)) return INT64_MAX;
  }
  return cells;
}

/// Empty for a missing cell.
std::string text_in(const Input& rows, std::size_t row, std::size_t column) {
  if (const char* text = rows.text(row, column)) return text;
  if (std::isnan(rows(row, column))) return "";
  char digits[400];
  return {digits,
          std::to_chars(digits, std::end(digits), rows(row, column), std::chars_format::fixed).ptr};
}

}  // namespace

GraphInputs::GraphInputs(const Ort::Session& session, const Setup& setup)
    : column_names_(setup.input_names()) {
  const Ort::AllocatorWithDefaultOptions allocator;
  for (std::size_t i = 0; i < session.GetInputCount(); ++i) {
    const std::string name = session.GetInputNameAllocated(i, allocator).get();
    const Ort::TypeInfo info = session.GetInputTypeInfo(i);
    if (info.GetONNXType() != ONNX_TYPE_TENSOR) {
      throw std::runtime_error("the graph's input '" + name + "' is no tensor");
    }
    std::vector<std::int64_t> shape = info.GetTensorTypeAndShapeInfo().GetShape();
    if (shape.empty()) shape = {-1, -1};
    if (shape[0] > 1) {
      throw std::runtime_error("the graph's input '" + name + "' takes exactly " +
                               std::to_string(shape[0]) + " rows; export it for any number");
    }
    one_row_ = one_row_ || shape[0] == 1;
    shape.erase(shape.begin());
    feeds_.push_back({name, info.GetTensorTypeAndShapeInfo().GetElementType(), shape});
  }
  if (!match_by_name()) match_in_order();
  for (Feed& feed : feeds_) std::ranges::replace(feed.shape, -1, 1);
}

bool GraphInputs::match_by_name() {
  std::vector<std::string> lacking;
  for (Feed& feed : feeds_) {
    const bool open = std::ranges::count(feed.shape, -1) > 0 && feeds_.size() == 1;
    if (open || cells_in(feed.shape) != 1) return false;
    auto found = std::ranges::find(column_names_, feed.name);
    if (found == column_names_.end()) {
      found = std::ranges::find(column_names_, as_identifier(feed.name), as_identifier);
      const auto other =
          std::ranges::find(found + (found != column_names_.end() ? 1 : 0), column_names_.end(),
                            as_identifier(feed.name), as_identifier);
      if (other != column_names_.end()) {
        throw std::runtime_error("the graph's input '" + feed.name + "' may be the column '" +
                                 *found + "' or '" + *other +
                                 "'; name the one that is meant in the entry's 'features'");
      }
    }
    if (found == column_names_.end()) lacking.push_back(feed.name);
    feed.columns = {static_cast<std::size_t>(found - column_names_.begin())};
  }
  // With some names found and others not, going by order would feed the wrong columns in silence.
  if (!lacking.empty() && lacking.size() < feeds_.size()) {
    throw std::runtime_error("the graph reads the column '" + lacking[0] +
                             "', which it is not given");
  }
  return lacking.empty();
}

void GraphInputs::match_in_order() {
  const auto given = static_cast<std::int64_t>(column_names_.size());
  if (feeds_.size() == 1 && feeds_[0].shape == std::vector<std::int64_t>{-1}) {
    feeds_[0].shape = {given};
  }
  std::int64_t wanted = 0;
  for (const Feed& feed : feeds_) wanted += std::min<std::int64_t>(cells_in(feed.shape), INT32_MAX);
  if (wanted != given) {
    throw std::runtime_error("the graph takes " + std::to_string(wanted) +
                             " columns, but is given " + std::to_string(given) +
                             "; name its columns, in order, in the entry's 'features'");
  }
  std::size_t next = 0;
  for (Feed& feed : feeds_) {
    feed.columns.resize(cells_in(feed.shape));
    for (std::size_t& column : feed.columns) column = next++;
  }
}

std::vector<const char*> GraphInputs::names() const {
  std::vector<const char*> names;
  names.reserve(feeds_.size());
  for (const Feed& feed : feeds_) names.push_back(feed.name.c_str());
  return names;
}

template <class Number>
void GraphInputs::fill(const Feed& feed, const Input& rows, std::size_t first, std::size_t count,
                       Ort::Value& tensor) const {
  auto* out = tensor.GetTensorMutableData<Number>();
  for (std::size_t r = first; r < first + count; ++r) {
    for (const std::size_t c : feed.columns) {
      const char* text = rows.text(r, c);
      // Flags and numeric codes are read as categories, but exported as numbers.
      const double cell =
          text != nullptr && std::isnan(rows(r, c)) ? label_value(text) : rows(r, c);
      bool fits = text == nullptr || !std::isnan(cell);
      if constexpr (std::is_integral_v<Number>) {
        using Limits = std::numeric_limits<Number>;
        fits = cell == std::floor(cell) && cell >= static_cast<double>(Limits::min()) &&
               cell < static_cast<double>(Limits::max()) + 1;
      }
      if (!fits) {
        throw std::runtime_error("column '" + column_names_[c] + "' holds '" + text_in(rows, r, c) +
                                 "', but the graph's input '" + feed.name + "' takes " +
                                 (std::is_integral_v<Number> ? "integers" : "numbers"));
      }
      *out++ = static_cast<Number>(cell);
    }
  }
}

std::vector<Ort::Value> GraphInputs::tensors(const Input& rows, std::size_t first,
                                             std::size_t count) const {
  const Ort::AllocatorWithDefaultOptions allocator;
  std::vector<Ort::Value> made;
  for (const Feed& feed : feeds_) {
    std::vector<std::int64_t> shape = feed.shape;
    shape.insert(shape.begin(), static_cast<std::int64_t>(count));
    Ort::Value& tensor = made.emplace_back(
        Ort::Value::CreateTensor(allocator, shape.data(), shape.size(), feed.type));
    switch (feed.type) {
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT:
        fill<float>(feed, rows, first, count, tensor);
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE:
        fill<double>(feed, rows, first, count, tensor);
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64:
        fill<std::int64_t>(feed, rows, first, count, tensor);
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32:
        fill<std::int32_t>(feed, rows, first, count, tensor);
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL:
        fill<bool>(feed, rows, first, count, tensor);
        break;
      case ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING:
        for (std::size_t i = 0, width = feed.columns.size(); i < count * width; ++i) {
          const std::string text = text_in(rows, first + i / width, feed.columns[i % width]);
          tensor.FillStringTensorElement(text.c_str(), i);
        }
        break;
      default:
        throw std::runtime_error("the graph's input '" + feed.name +
                                 "' is none of float, double, int32, int64, bool and string");
    }
  }
  return made;
}

}  // namespace moot::onnx
