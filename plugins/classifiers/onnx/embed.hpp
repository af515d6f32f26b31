// Free text as the vector of a pretrained sentence encoder (Reimers and Gurevych, 2019).
#pragma once

#include "classifiers/onnx/runtime.hpp"
#include "classifiers/onnx/word_pieces.hpp"
#include "common/probability.hpp"
#include "moot/transform.hpp"
#include "transforms/short_text.hpp"

namespace moot::onnx {

class Embed {
 public:
  static constexpr const char* name = "embed";
  static constexpr const char* help = "free text as the vectors of a pretrained sentence encoder";
  static constexpr InputType takes[] = {InputType::category, InputType::text};
  static Parameters parameters() {
    return {
        Parameter::text("folder", "of the encoder; a saved model embeds the two files below"),
        Parameter::file("file", "its graph").within("folder").defaults_to(R"("onnx/model.onnx")"),
        Parameter::file("tokenizer", "its tokenizer")
            .within("folder")
            .defaults_to(R"("tokenizer.json")"),
        Parameter::integer("tokens", 256, "of a text, at most").between(3, 8192),
        Parameter::integer("above", 30, "also for a column with more categories than this")
            .at_least(0),
        Parameter::choice("pooling", {"mean", "first"}, "of the tokens' vectors")};
  }

  explicit Embed(const Setup& setup)
      : host_(setup.host()),
        session_(open_session(setup.text("file"))),
        pieces_(setup.text("tokenizer")),
        most_tokens_(setup.integer("tokens")),
        pools_all_(setup.is("pooling", "mean")),
        columns_(setup.input_columns()) {
    for (const InputColumn& column : columns_) {
      if (column.type == InputType::text || std::ssize(column.levels) > setup.integer("above"))
        chosen_.push_back(*column.source);
    }
    if (chosen_.empty())
      host_.warn("embed: no column is free text or has enough categories for it");
    Ort::AllocatorWithDefaultOptions allocator;
    for (std::size_t i = 0; i < session_.GetInputCount(); ++i) {
      const std::string& input =
          inputs_.emplace_back(session_.GetInputNameAllocated(i, allocator).get());
      if (input != "input_ids" && input != "attention_mask" && input != "token_type_ids")
        throw std::runtime_error("the graph's input '" + input +
                                 "' is none of a sentence encoder's");
    }
    output_ = session_.GetOutputNameAllocated(0, allocator).get();
    width_ = vector_of("").size();
  }

  [[nodiscard]] bool keeps_input(std::size_t input) const {
    return std::ranges::count(chosen_, input) == 0;
  }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (const std::size_t c : chosen_) {
      for (std::size_t k = 1; k <= width_; ++k)
        columns.push_back({columns_[c].name + ":embedding=" + std::to_string(k), c});
    }
    return columns;
  }

  /// Each text runs by itself, so that no batch changes its digits. A missing one keeps its zeros.
  void apply(const Input& rows, Matrix<double> cells) const {
    host_.parallel_for(rows.rows() * chosen_.size(), [&](std::size_t i) {
      const std::size_t c = chosen_[i % chosen_.size()];
      const std::string_view text = text_of(columns_[c], rows, i / chosen_.size(), c);
      if (text.empty() || host_.should_stop()) return;
      const std::vector<double> vector = vector_of(text);
      if (vector.size() != width_) throw std::runtime_error("the graph's vectors differ in length");
      std::ranges::copy(vector, cells.data() + i * width_);
    });
  }

 private:
  /// It has the length 1.
  [[nodiscard]] std::vector<double> vector_of(std::string_view text) const {
    std::vector<std::int64_t> tokens = pieces_.tokens_of(text, most_tokens_);
    std::vector<std::int64_t> ones(tokens.size(), 1);
    std::vector<std::int64_t> zeros(tokens.size());
    const std::int64_t shape[] = {1, std::ssize(tokens)};
    const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
    std::vector<const char*> from;
    std::vector<Ort::Value> tensors;
    for (const std::string& input : inputs_) {
      auto& cells = input == "input_ids" ? tokens : input == "attention_mask" ? ones : zeros;
      from.push_back(input.c_str());
      tensors.push_back(Ort::Value::CreateTensor(memory, cells.data(), cells.size(), shape, 2));
    }
    const char* to = output_.c_str();
    const std::vector<Ort::Value> states =
        session_.Run(Ort::RunOptions(nullptr), from.data(), tensors.data(), from.size(), &to, 1);
    const auto given = states[0].GetTensorTypeAndShapeInfo();
    if (given.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
        given.GetDimensionsCount() < 2 || given.GetElementCount() == 0)
      throw std::runtime_error("the graph's first output must be vectors of floats");

    std::vector<double> pooled(given.GetShape().back());
    const auto* cells = states[0].GetTensorData<float>();
    for (std::size_t i = 0; i < (pools_all_ ? given.GetElementCount() : pooled.size()); ++i)
      pooled[i % pooled.size()] += cells[i];
    const double length = std::sqrt(dot(pooled, pooled));
    for (double& cell : pooled) cell = ratio(cell, length);
    return pooled;
  }

  Host host_;
  /// Run is not const, but may be called from several threads at once.
  mutable Ort::Session session_;
  WordPieces pieces_;
  std::size_t most_tokens_;
  bool pools_all_;
  std::vector<InputColumn> columns_;
  /// Those that it encodes.
  std::vector<std::size_t> chosen_;
  /// The names of the graph's inputs and output.
  std::vector<std::string> inputs_;
  std::string output_;
  std::size_t width_ = 0;
};

}  // namespace moot::onnx
