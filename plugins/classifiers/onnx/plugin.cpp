// A model trained elsewhere, as an ONNX graph.
#include <algorithm>

#include "classifiers/onnx/embed.hpp"
#include "classifiers/onnx/inputs.hpp"
#include "classifiers/onnx/outputs.hpp"

namespace moot::onnx {

class Graph {
 public:
  static constexpr const char* name = "onnx";
  static constexpr const char* help = "a model trained elsewhere, run by ONNX Runtime";
  static constexpr InputKind input = InputKind::raw;
  static constexpr bool needs_spellings = true;
  static Parameters parameters() {
    return {
        Parameter::file("file", "the .onnx file, which a saved model embeds"),
        Parameter::texts("classes", "the label of each of the graph's classes, in its order")
            .or_types(MOOT_NUMBER_LIST)
            .optional(),
        Parameter::text("output", "the output with the probabilities, if several might be")
            .optional(),
        Parameter::boolean("logits", false, "the output still needs a softmax"),
        Parameter::boolean("verify", true, "require that its own labels follow its probabilities"),
        Parameter::boolean("batch", false, "faster, but a row's last digits depend on its batch")};
  }

  explicit Graph(const Setup& setup)
      : session_(open_session(setup.text("file"))),
        inputs_(session_, setup),
        outputs_(session_, setup),
        verifies_(setup.boolean("verify")),
        batch_(setup.boolean("batch") && !inputs_.one_row_at_a_time()) {}

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (rows.rows() == 1 && !inputs_.one_row_at_a_time()) return predict_as_pair(rows, degrees);
    // The runtime picks its kernels by the number of rows, and they round differently.
    const std::size_t count = batch_ ? rows.rows() : 1;
    for (std::size_t first = 0; first < rows.rows(); first += count) {
      outputs_.read(run(rows, first, count), degrees.slice(first, count));
    }
  }

  /// A graph that also gives a label shows by it whether its probabilities are read in the right
  /// order. The two may differ on rows near a boundary, as a calibrated SVM's do, but not on many.
  void verify(const Input& rows) const {
    std::size_t decided = 0;
    std::size_t differing = 0;
    std::string example;
    std::vector<double> degrees(outputs_.labels().size());
    for (std::size_t r = 0; verifies_ && r < rows.rows(); ++r) {
      const std::vector<Ort::Value> outputs = run(rows, r, 1);
      std::ranges::fill(degrees, 0.0);
      outputs_.read(outputs, {degrees.data(), 1, degrees.size()});
      const std::optional<std::size_t> own = outputs_.own_class(outputs);
      if (!own) continue;
      ++decided;
      if (degrees[*own] < std::ranges::max(degrees) && differing++ == 0) {
        example = "'" + outputs_.labels()[*own] +
                  "' where its largest probability is read as that of '" +
                  outputs_.labels()[argmax(degrees)] + "'";
      }
    }
    if (4 * differing <= decided) return;
    throw std::runtime_error("the graph's own label disagrees with its probabilities on " +
                             std::to_string(differing) + " of " + std::to_string(decided) +
                             " rows: it says " + example +
                             ". Export it with probabilities, or list its columns' classes in "
                             "'classes' and set 'verify' to false");
  }

  [[nodiscard]] bool can_add_class() const { return outputs_.can_add_class(); }
  void add_class(const std::string& label) { outputs_.add_class(label); }

 private:
  std::vector<Ort::Value> run(const Input& rows, std::size_t first, std::size_t count) const {
    const std::vector<const char*> from = inputs_.names();
    const std::vector<const char*> to = outputs_.names();
    const std::vector<Ort::Value> tensors = inputs_.tensors(rows, first, count);
    return session_.Run(Ort::RunOptions(nullptr), from.data(), tensors.data(), from.size(),
                        to.data(), to.size());
  }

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
  bool verifies_;
  bool batch_;
};

}  // namespace moot::onnx

MOOT_PLUGIN(moot::classifier<moot::onnx::Graph>(), moot::transform<moot::onnx::Embed>())
