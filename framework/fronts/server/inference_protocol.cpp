#include "fronts/server/inference_protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <charconv>
#include <deque>
#include <set>

#include "fronts/server/limits.hpp"
#include "fronts/server/row_routes.hpp"
#include "moot/host/runtime.hpp"
#include "moot/host/text.hpp"

namespace moot::server {
namespace {

/// A request's input as a matrix.
struct InputTensor {
  explicit InputTensor(const Field& input, std::size_t most_rows)
      : name(input.at("name").string()) {
    static const std::vector<std::string> datatypes = {
        "BOOL",  "UINT8", "UINT16", "UINT32", "UINT64", "INT8", "INT16",
        "INT32", "INT64", "FP16",   "FP32",   "FP64",   "BYTES"};
    const Field datatype = input.at("datatype");
    if (std::ranges::count(datatypes, datatype.string()) == 0)
      datatype.refuse("must be one of " + listed(datatypes, datatypes.size()));
    const Field shape = input.at("shape");
    const std::vector<Field> sizes = shape.items(limits::json_values);
    if (sizes.empty() || sizes.size() > 2) shape.refuse("must be [rows] or [rows, columns]");
    rows = size_of(sizes[0]);
    columns = sizes.size() == 2 ? size_of(sizes[1]) : 1;
    if (rows > most_rows)
      shape.refuse(fmt::format("has {} rows, and the limit is {}", rows, most_rows), 413);
    const Field data = input.at("data");
    if (data.value.kind != JsonValue::Kind::list) data.refuse("must be a list");
    for (const JsonValue& item : data.value.items) add(item, data);
    if (cells.size() != rows * columns)
      data.refuse(
          fmt::format("has {} values, and its shape needs {}", cells.size(), rows * columns));
    if (is_base64(input)) decode_cells(data);
  }

  /// MLServer's content types say how a tensor's texts are written. Its others need no decoding.
  static bool is_base64(const Field& input) {
    return input.has("parameters") && input.at("parameters").has("content_type") &&
           input.at("parameters").at("content_type").string() == "base64";
  }

  void decode_cells(const Field& data) try {
    namespace iterators = boost::archive::iterators;
    using Bytes = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    for (const JsonValue*& cell : cells) {
      if (cell->kind != JsonValue::Kind::string) continue;
      const std::size_t digits = cell->text.find_last_not_of('=') + 1;
      JsonValue& plain = decoded.emplace_back(JsonValue{.kind = cell->kind});
      std::copy_n(Bytes(cell->text.c_str()), digits * 6 / 8, std::back_inserter(plain.text));
      cell = &plain;
    }
  } catch (const boost::archive::iterators::dataflow_exception&) {
    data.refuse("is not base64, as its content_type says");
  }

  static std::uint32_t size_of(const Field& size) {
    const std::string& digits = size.value.text;
    std::uint32_t number = 0;
    const auto [end, failure] =
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (size.value.kind != JsonValue::Kind::number || failure != std::errc() || *end != '\0')
      size.refuse(fmt::format("must be a whole number from 0 to {}", UINT32_MAX));
    return number;
  }

  /// An item of the data is a value, or the list of a row's values.
  void add(const JsonValue& item, const Field& data) {
    if (item.is_scalar()) return cells.push_back(&item);
    if (item.kind != JsonValue::Kind::list || item.items.size() != columns ||
        !std::ranges::all_of(item.items, &JsonValue::is_scalar)) {
      data.refuse(fmt::format("must hold values, or for each row a list of {}", columns));
    }
    for (const JsonValue& cell : item.items) cells.push_back(&cell);
  }

  std::string name;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<const JsonValue*> cells;
  std::deque<JsonValue> decoded;
};

/// The start of a tensor's object, which is left open for its data.
std::string tensor_head(std::string_view name, std::string_view datatype,
                        const std::vector<std::int64_t>& shape) {
  return fmt::format(R"({{"name":{},"datatype":"{}","shape":[{}])", json_string(name), datatype,
                     fmt::join(shape, ","));
}

std::vector<std::string> output_names(bool gives_sets) {
  std::vector<std::string> names = {"prediction", "probabilities", "classes"};
  if (gives_sets) names.emplace_back("set");
  return names;
}

std::string output_head(const std::string& name, std::int64_t rows, std::int64_t classes) {
  if (name == "prediction") return tensor_head(name, "BYTES", {rows});
  if (name == "classes") return tensor_head(name, "BYTES", {classes});
  return tensor_head(name, name == "set" ? "BOOL" : "FP64", {rows, classes});
}

std::string output_data(const std::string& name, const Service::Answers& answers) {
  if (name == "classes") return json_list(answers.classes);
  if (name == "probabilities") return fmt::format("[{}]", fmt::join(answers.probabilities, ","));
  if (name == "set") {
    std::vector<std::string_view> flags(answers.probabilities.size());
    for (std::size_t i = 0; i < flags.size(); ++i) {
      const bool is_in =
          answers.decision.in_set(i % answers.classes.size(), answers.probabilities[i]);
      flags[i] = is_in ? "true" : "false";
    }
    return fmt::format("[{}]", fmt::join(flags, ","));
  }
  // A tensor has no null, so "don't know" is the empty text, as in a CSV file.
  std::vector<std::string> labels(row_count(answers));
  for (std::size_t r = 0; r < labels.size(); ++r) {
    if (const auto answer = answers.decision.decide(probabilities_of(answers, r)))
      labels[r] = answers.classes[*answer];
  }
  return json_list(labels);
}

}  // namespace

std::string server_metadata() {
  return fmt::format(R"({{"name":"moot","version":"{}","extensions":[]}})", version());
}

std::string model_metadata(const std::string& name, const Service::Signature& signature) {
  std::vector<std::string> inputs;
  for (const Schema::Input& input : signature.inputs) {
    const bool is_text = input.type == ColumnType::text || input.is_date ||
                         input.form.notation == Notation::first_of_pair ||
                         input.form.notation >= Notation::kilograms;
    inputs.push_back(tensor_head(input.name, is_text ? "BYTES" : "FP64", {-1}) + '}');
  }
  std::vector<std::string> outputs = output_names(signature.gives_sets);
  for (std::string& output : outputs)
    output = output_head(output, -1, std::ssize(signature.classes)) + '}';
  return fmt::format(R"({{"name":{},"platform":"moot","inputs":[{}],"outputs":[{}]}})",
                     json_string(name), fmt::join(inputs, ","), fmt::join(outputs, ","));
}

InferenceRequest::InferenceRequest(const Field& body, const Service::Signature& signature,
                                   std::size_t most_rows) {
  read_inputs(body.at("inputs"), signature, most_rows);
  if (body.has("id")) id_ = body.at("id").string();
  if (!body.has("outputs")) return;
  const std::vector<std::string> known = output_names(signature.gives_sets);
  for (const Field& output : body.at("outputs").items(limits::json_values)) {
    const Field name = output.at("name");
    if (std::ranges::count(known, name.string()) == 0)
      name.refuse("must be one of " + listed(known));
    if (std::ranges::count(outputs_, name.string()) > 0) name.refuse("comes twice");
    outputs_.push_back(name.string());
  }
}

void InferenceRequest::read_inputs(const Field& inputs, const Service::Signature& signature,
                                   std::size_t most_rows) {
  // Each row repeats the names, so a small request could otherwise stand for a huge one.
  constexpr std::size_t most_name_bytes = std::size_t{64} << 20;
  const std::vector<Field> fields = inputs.items(limits::json_values);
  if (fields.empty()) inputs.refuse("is empty");
  std::set<std::string> names;
  std::size_t name_bytes = 0;
  for (const Field& field : fields) {
    const InputTensor tensor(field, most_rows);
    if (names.empty()) rows_.assign(tensor.rows, "{");
    if (!names.insert(tensor.name).second) field.at("name").refuse("comes twice");
    if (tensor.rows != rows_.size()) {
      field.at("shape").refuse(
          fmt::format("has {} rows, and the first input has {}", tensor.rows, rows_.size()));
    }
    // The inputs that a stream has added come last, and a client need not know of them.
    const bool is_matrix =
        fields.size() == 1 && tensor.columns > 0 &&
        (tensor.columns == signature.inputs.size() ||
         (tensor.columns < signature.inputs.size() && signature.inputs[tensor.columns].is_late &&
          (tensor.columns > 1 ||
           std::ranges::count(signature.inputs, tensor.name, &Schema::Input::name) == 0)));
    if (!is_matrix && tensor.columns != 1) {
      field.at("shape").refuse(
          fmt::format("has {} columns; send a tensor for each column, or one alone with all {}",
                      tensor.columns, signature.inputs.size()));
    }
    for (std::size_t c = 0; c < tensor.columns; ++c) {
      const std::string key = json_string(is_matrix ? signature.inputs[c].name : tensor.name) + ':';
      name_bytes += key.size() * rows_.size();
      if (name_bytes > most_name_bytes)
        field.at("name").refuse("the names are too long for so many rows", 413);
      for (std::size_t r = 0; r < rows_.size(); ++r) {
        (rows_[r] += rows_[r].size() > 1 ? "," : "") += key;
        tensor.cells[r * tensor.columns + c]->write(rows_[r]);
      }
    }
  }
  for (std::string& row : rows_) row += '}';
}

std::string InferenceRequest::reply(const std::string& name,
                                    const Service::Answers& answers) const {
  std::vector<std::string> outputs =
      outputs_.empty() ? output_names(answers.decision.gives_sets()) : outputs_;
  for (std::string& output : outputs) {
    output = fmt::format(R"({},"data":{}}})",
                         output_head(output, std::ssize(rows_), std::ssize(answers.classes)),
                         output_data(output, answers));
  }
  std::string optional = id_ ? R"("id":)" + json_string(*id_) + ',' : "";
  if (!answers.warnings.empty())
    optional += fmt::format(R"("parameters":{{"warning":{}}},)", json_string(answers.warnings[0]));
  return fmt::format(R"({{"model_name":{},{}"outputs":[{}]}})", json_string(name), optional,
                     fmt::join(outputs, ","));
}

}  // namespace moot::server
