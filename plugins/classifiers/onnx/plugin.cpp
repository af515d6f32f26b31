// A model trained elsewhere, as an ONNX graph.
#include <algorithm>

#include "classifiers/onnx/inputs.hpp"
#include "classifiers/onnx/outputs.hpp"

namespace moot::onnx {

class Graph {
 public:
  static constexpr const char* name = "onnx";
  static constexpr const char* help = "a model trained elsewhere, run by ONNX Runtime";
  static constexpr InputKind input = InputKind::raw;
  static Parameters parameters() {
    return {
        Parameter::file("file", "the .onnx file, which a saved model embeds"),
        Parameter::texts("classes", "the label of each of the graph's classes, in its order")
            .or_types(MOOT_NUMBER_LIST)
            .optional(),
        Parameter::text("output", "the output with the probabilities, if several might be")
            .optional(),
        Parameter::boolean("logits", false, "the output still needs a softmax"),
        Parameter::boolean("batch", false, "faster, but a row's last digits depend on its batch")};
  }

  explicit Graph(const Setup& setup)
      : session_(open_session(setup.text("file"))),
        inputs_(session_, setup),
        outputs_(session_, setup),
        batch_(setup.boolean("batch") && !inputs_.one_row_at_a_time()) {}

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (rows.rows() == 1 && !inputs_.one_row_at_a_time()) return predict_as_pair(rows, degrees);
    const std::vector<const char*> from = inputs_.names();
    const std::vector<const char*> to = outputs_.names();
    // The runtime picks its kernels by the number of rows, and they round differently.
    const std::size_t count = batch_ ? rows.rows() : 1;
    for (std::size_t first = 0; first < rows.rows(); first += count) {
      const std::vector<Ort::Value> tensors = inputs_.tensors(rows, first, count);
      outputs_.read(session_.Run(Ort::RunOptions(nullptr), from.data(), tensors.data(), from.size(),
                                 to.data(), to.size()),
                    degrees.slice(first, count));
    }
  }

  [[nodiscard]] bool can_add_class() const { return outputs_.can_add_class(); }
  void add_class(const std::string& label) { outputs_.add_class(label); }

 private:
  /// ONNX Runtime has kernels for a lone row, which round differently from those for a batch.
  void predict_as_pair(const Input& row, Matrix<double> degrees) const {
    const std::size_t width = row.columns();
    const Scratch<double> values(2 * width);
    const Scratch<const char*> texts(2 * width);
    for (std::size_t i = 0; i < 2 * width; ++i) {
      values[i] = row(0, i % width);
      texts[i] = row.text(0, i % width);
    }
    const moot_rows pair{sizeof pair, 2, width, degrees.columns(), values.data(), texts.data()};
    const Scratch<double> both(2 * degrees.columns(), 0.0);
    predict(Input(&pair), {both.data(), 2, degrees.columns()});
    std::copy_n(both.data(), degrees.columns(), degrees.data());
  }

  /// Run is not const, but may be called from several threads at once.
  mutable Ort::Session session_;
  GraphInputs inputs_;
  GraphOutputs outputs_;
  bool batch_;
};

}  // namespace moot::onnx

MOOT_PLUGIN(moot::classifier<moot::onnx::Graph>())
