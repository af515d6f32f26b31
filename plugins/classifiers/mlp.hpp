// A neural network with one hidden layer of rectified units. It trains for a limited number of
// steps, so its cost does not grow with the rows.
#pragma once

#include <numeric>

#include "classifiers/dense_layer.hpp"
#include "common/probability.hpp"
#include "common/standardiser.hpp"

namespace moot {

class Mlp {
 public:
  static constexpr const char* name = "mlp";
  static constexpr const char* help = "a neural network with one hidden layer";
  static constexpr bool relative_degrees = true;
  static constexpr bool takes_weights = true;
  static constexpr bool repeats_drawn_rows = true;
  static Parameters parameters() {
    return {
        Parameter::integer("units", 64, "hidden units").between(1, 4096),
        Parameter::number("penalty", 1, "on half the squared weights of standardised features")
            .between(0, 1e12),
        Parameter::integer("steps", 2000, "most steps of training, on 64 rows each").at_least(1)};
  }

  explicit Mlp(const Setup& setup)
      : penalty_(setup.number("penalty")),
        steps_(setup.integer("steps")),
        seed_(setup.seed()),
        classes_(setup.classes()),
        scale_(setup.inputs()),
        present_(setup.classes()),
        hidden_(setup.inputs(), setup.integer("units")),
        output_(hidden_.outputs, setup.classes()) {}

  void fit(const Training& training) {
    constexpr std::size_t batch = 64;
    constexpr std::size_t most_passes = 200;
    scale_.fit(training);
    for (const std::int32_t label : training.labels()) present_[label] = 1;
    Random random(seed_);
    LayerTrainer first(hidden_, random);
    LayerTrainer second(output_, random);
    std::vector<std::uint32_t> order(training.rows());
    std::iota(order.begin(), order.end(), 0);
    const std::size_t count = std::min(batch, order.size());
    const std::size_t steps = std::min(steps_, most_passes * (1 + order.size() / batch));
    const Pass pass(*this, count);
    std::vector<double> back(count * hidden_.width);
    const Matrix<double> slopes(back.data(), count, hidden_.width);
    std::vector<std::uint32_t> chosen(count);
    for (std::size_t step = 0, next = 0; step < steps; ++step) {
      for (std::size_t r = 0; r < count; ++r, next = (next + 1) % order.size()) {
        if (next == 0) random.shuffle(order);
        scale_.apply(training.features().row(order[next]), pass.inputs.row(r).data());
        chosen[r] = order[next];
      }
      forward(pass);
      for (std::size_t r = 0; r < count; ++r) {
        normalise(pass.outputs.row(r));
        pass.outputs(r, training.labels()[chosen[r]]) -= 1;
        for (double& slope : pass.outputs.row(r)) slope *= training.weights()[chosen[r]];
      }
      second.propagate(pass.outputs, slopes);
      for (std::size_t i = 0; i < back.size(); ++i)
        back[i] = pass.units.data()[i] > 0 ? back[i] : 0;
      const double rate = 0.02 * std::min(1.0, 2.0 * (steps - step) / steps);
      const double decay = penalty_ * count / order.size();
      second.step(pass.units, pass.outputs, rate, decay);
      first.step(pass.inputs, slopes, rate, decay);
    }
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    const Pass pass(*this, rows.rows());
    scale_.apply(rows, pass.inputs.data());
    forward(pass);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      std::copy_n(pass.outputs.row(r).begin(), output_.outputs, degrees.row(r).begin());
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    std::vector<double> penalties;
    penalties.reserve(present_.size());
    for (const std::uint8_t has_rows : present_)
      penalties.push_back(has_rows != 0 ? 0 : impossible);
    const graph::Tensor units = hidden_.apply(scale_.apply(source.values())).apply("Relu");
    return for_first_classes((output_.apply(units) + penalties).apply("Softmax"), present_.size(),
                             classes_);
  }

  /// The network keeps its size, and gives a later class no degree.
  void add_class(const std::string& /*label*/) { ++classes_; }
  void state(Archive& archive) {
    archive(scale_, present_);
    archive.require(!present_.empty() && present_.size() <= classes_);
    if (archive.loading()) output_ = DenseLayer(hidden_.outputs, present_.size());
    archive.fixed(hidden_.weights);
    archive.fixed(output_.weights);
  }

 private:
  /// Some rows' values at each layer.
  struct Pass {
    Pass(const Mlp& net, std::size_t rows)
        : memory(rows * (net.hidden_.inputs + net.hidden_.width + net.output_.width)),
          inputs(memory.data(), rows, net.hidden_.inputs),
          units(inputs.data() + rows * inputs.columns(), rows, net.hidden_.width),
          outputs(units.data() + rows * units.columns(), rows, net.output_.width) {}

    Scratch<double> memory;
    Matrix<double> inputs;
    Matrix<double> units;
    Matrix<double> outputs;
  };

  /// Leaves degrees in the outputs, 0 for the padding and for a class that had no rows.
  void forward(const Pass& pass) const {
    hidden_.apply(pass.inputs, pass.units);
    for (double& unit : std::span(pass.units.data(), pass.outputs.data()))
      unit = unit > 0 ? unit : 0;
    output_.apply(pass.units, pass.outputs);
    for (std::size_t k = 0; k < output_.width; ++k) {
      if (k < present_.size() && present_[k] != 0) continue;
      for (std::size_t r = 0; r < pass.outputs.rows(); ++r) pass.outputs(r, k) = impossible;
    }
    exponentiate_rows(pass.outputs);
  }

  double penalty_;
  std::size_t steps_;
  std::uint64_t seed_;
  std::size_t classes_;
  Standardiser scale_;
  /// 1 for each class that had rows.
  std::vector<std::uint8_t> present_;
  DenseLayer hidden_;
  DenseLayer output_;
};

}  // namespace moot
