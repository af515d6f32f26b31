// Which output of a graph holds the probabilities, and whose class each of them is.
#pragma once

#include "classifiers/onnx/runtime.hpp"
#include "moot/classifier.hpp"

namespace moot::onnx {

class GraphOutputs {
 public:
  GraphOutputs(const Ort::Session& session, const Setup& setup);

  /// The outputs to compute; read() takes them in this order.
  [[nodiscard]] std::vector<const char*> names() const;
  void read(const std::vector<Ort::Value>& outputs, Matrix<double> degrees) const;

  /// The class of the label that the graph gave for its first row; empty if that cannot be told.
  [[nodiscard]] std::optional<std::size_t> own_class(const std::vector<Ort::Value>& outputs) const;
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }

  /// A tensor that is taken to follow the system's classes would no longer do so.
  [[nodiscard]] bool can_add_class() const { return maps_ || named_; }
  void add_class(const std::string& label) { labels_.push_back(label); }

 private:
  void choose_outputs(const Ort::Session& session, const std::string& wanted);
  void order_classes(const Setup& setup);
  [[nodiscard]] std::size_t class_named(const std::string& label) const;
  void check_width(std::int64_t width) const;
  void read_maps(const Ort::Value& maps, Matrix<double> degrees) const;
  void read_tensor(const Ort::Value& tensor, Matrix<double> degrees) const;
  void place(std::span<const double> scores, const std::vector<std::size_t>& classes,
             std::span<double> degrees) const;

  std::vector<std::string> labels_;
  /// The graph's own labels in its order; empty if it does not list them.
  std::vector<std::string> listed_;
  bool logits_;
  /// The parameter 'classes' was given.
  bool named_;
  std::string probabilities_;
  /// A sequence of maps from label to probability, not a tensor.
  bool maps_ = false;
  /// The tensor's columns; -1 if the graph leaves that open.
  std::int64_t width_ = -1;
  /// The output of predicted labels; empty if there is none.
  std::string predicted_;
  bool predicts_text_ = false;
  /// The class of each column; empty where maps name their own.
  std::vector<std::size_t> classes_;
};

}  // namespace moot::onnx
