// Free text as the vector of a pretrained sentence encoder (Reimers and Gurevych, 2019).
#pragma once

#include "classifiers/onnx/runtime.hpp"
#include "classifiers/onnx/word_pieces.hpp"
#include "common/probability.hpp"
#include "moot/transform.hpp"

namespace moot::onnx {

class Embed {
 public:
  static constexpr const char* name = "embed";
  static constexpr const char* help = "free text as the vectors of a pretrained sentence encoder";
  static constexpr InputType takes[] = {InputType::text};
  static Parameters parameters() {
    return {
        Parameter::text("folder", "of the encoder; a saved model embeds the two files below"),
        Parameter::file("file", "its graph").within("folder").defaults_to(R"("onnx/model.onnx")"),
        Parameter::file("tokenizer", "its tokenizer")
            .within("folder")
            .defaults_to(R"("tokenizer.json")"),
        Parameter::integer("tokens", 256, "of a text, at most").between(3, 8192),
        Parameter::choice("pooling", {"mean", "first"}, "of the tokens' vectors")};
  }

  explicit Embed(const Setup& setup)
      : host_(setup.host()),
        session_(open_session(setup.text("file"))),
        pieces_(setup.text("tokenizer")),
        most_tokens_(setup.integer("tokens")),
        pools_all_(setup.is("pooling", "mean")),
        names_(setup.input_names()) {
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

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      for (std::size_t k = 1; k <= width_; ++k)
        columns.push_back({names_[c] + ":embedding=" + std::to_string(k), c});
    }
    return columns;
  }

  /// Each text runs by itself, so that no batch changes its digits. A missing one keeps its zeros.
  void apply(const Input& rows, Matrix<double> cells) const {
    host_.parallel_for(rows.rows() * names_.size(), [&](std::size_t i) {
      const char* text = rows.text(i / names_.size(), i % names_.size());
      if (text == nullptr || *text == '\0' || host_.should_stop()) return;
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
  std::vector<std::string> names_;
  std::vector<std::string> inputs_;
  std::string output_;
  std::size_t width_ = 0;
};

}  // namespace moot::onnx
