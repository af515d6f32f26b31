// A neural network for tables: layers of rectified units over the inputs that encoder.hpp makes of
// typed columns. It stops once rows that it does not train on have ceased to gain.
#pragma once

#include "classifiers/network/trainer.hpp"

namespace moot::network {

class Network {
 public:
  static constexpr const char* name = "network";
  static constexpr const char* help = "a neural network for tables, which stops early";
  static constexpr InputKind input = InputKind::typed;
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {
        Parameter::integer("layers", 2, "hidden layers; with 0 it is an additive model")
            .between(0, 8),
        Parameter::integer("units", 128, "of each hidden layer").between(1, 2048),
        Parameter::integer("bins", 8, "quantile bins of a number, each with a ramp").between(0, 64),
        Parameter::number("dropout", 0.15, "the share of units left out of a step").between(0, 0.9),
        Parameter::number("rate", 0.003, "the length of a step").above(0).at_most(0.1),
        Parameter::number("decay", 0.01, "of the weights in a step, times the rate").between(0, 5),
        Parameter::integer("batch", 128, "rows of a step").between(1, 4096),
        Parameter::integer("epochs", 100, "at most; an epoch is one pass, within 32 to 256 steps")
            .at_least(1),
        Parameter::integer("patience", 5,
                           "epochs without gain before it stops; 0 never stops early")
            .at_least(0),
        Parameter::number("stopping_share", 0.15, "of the rows, set aside to stop on")
            .above(0)
            .at_most(0.5)};
  }

  explicit Network(const Setup& setup)
      : host_(setup.host()),
        seed_(setup.seed()),
        hidden_layers_(setup.integer("layers")),
        units_(setup.integer("units")),
        bins_(setup.integer("bins")),
        settings_{setup.number("rate"), setup.number("dropout"), setup.number("decay"),
                  static_cast<std::size_t>(setup.integer("batch"))},
        epochs_(setup.integer("epochs")),
        patience_(setup.integer("patience")),
        stopping_share_(setup.number("stopping_share")),
        classes_(setup.classes()),
        encoder_(setup) {}

  [[nodiscard]] double stopping_share() const { return patience_ > 0 ? stopping_share_ : 0; }

  void fit(const Training& training) {
    constexpr std::size_t enough_stopping_rows = 10'000;
    Random random(seed_);
    const std::vector<double> biases = present_.list(training, classes_);
    if (present_.classes.empty()) return;
    const std::vector<std::uint32_t> rows = present_.usable_rows(training, SIZE_MAX, random);
    encoder_.fit(training.features(), rows, bins_);
    layers_ = Layers(encoder_.width(), hidden_layers_, units_, present_.classes.size());
    const std::optional<Training> stopping = training.stopping_rows();
    train(examples_of(training, rows),
          stopping ? examples_of(*stopping,
                                 present_.usable_rows(*stopping, enough_stopping_rows, random))
                   : Examples(),
          biases, training, random);
  }

  [[nodiscard]] std::span<const double> stopping_curve() const { return stopping_curve_; }

  void cut(std::size_t epochs) {
    if (!history_.empty()) weights_ = long_weights(history_.at(epochs));
    history_ = {};
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (present_.classes.empty()) return;
    const Scratch<SparseRows> encoded(1);
    for (std::size_t first = 0; first < rows.rows(); first += block) {
      encoded[0].entries.clear();
      encoded[0].starts.resize(1);
      for (std::size_t r = first; r < std::min(first + block, rows.rows()); ++r)
        encoder_.append(rows.row(r), encoded[0]);
      answer(weights_, encoded[0], 0, [&](std::size_t r, std::span<const double> p) {
        for (std::size_t k = 0; k < p.size(); ++k) degrees(first + r, present_.classes[k]) = p[k];
      });
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    if (present_.classes.empty()) return source.abstention();
    const Layer& first = layers_.all[0];
    graph::Tensor x = encoder_.to_onnx(source);
    x = x.with(
        "MatMul",
        x.constant(graph::matrix(weights_.data(), first.inputs, first.outputs, first.width)).as());
    for (const Layer& layer : std::span(layers_.all).subspan(1))
      x = affine(x.apply("Relu"), &weights_[layer.start], layer.inputs, layer.outputs, layer.width);
    return for_all_classes(x.apply("Softmax"), present_.classes, classes_);
  }

  /// A class that comes later has no output.
  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    ShortWeights stored = short_weights(weights_);
    archive(present_.classes, encoder_, stored);
    if (!archive.loading() || present_.classes.empty()) return;
    layers_ = Layers(encoder_.width(), hidden_layers_, units_, present_.classes.size());
    archive.require(std::ranges::max(present_.classes) < classes_ &&
                    stored.size() == layers_.weights);
    weights_ = long_weights(stored);
    archive.require(are_sound(weights_));
  }

 private:
  static constexpr std::size_t block = 48;

  [[nodiscard]] Examples examples_of(const Training& training,
                                     std::span<const std::uint32_t> rows) const {
    Examples made{{}, Targets(training, rows, present_)};
    for (const std::uint32_t r : rows) encoder_.append(training.features().row(r), made.rows);
    return made;
  }

  /// Calls use(row, probabilities) for a block of rows from `first` on.
  template <class Use>
  void answer(const FloatArray& weights, const SparseRows& rows, std::size_t first,
              const Use& use) const {
    const std::size_t count = std::min(block, rows.size() - first);
    const Scratch<Activations> values(1);
    values[0].forward(
        layers_, weights.data(), count, [&](std::size_t r) { return rows[first + r]; },
        []() -> const float* { return nullptr; });
    const Scratch<double> memory(count * present_.classes.size());
    const Matrix<double> p(memory.data(), count, present_.classes.size());
    to_probabilities(values[0].last(), layers_.all.back(), p);
    for (std::size_t r = 0; r < count; ++r) use(first + r, p.row(r));
  }

  [[nodiscard]] double loss_on(const Examples& examples, const FloatArray& weights) const {
    double loss = 0;
    for (std::size_t first = 0; first < examples.rows.size(); first += block) {
      answer(weights, examples.rows, first, [&](std::size_t r, std::span<const double> p) {
        loss -= examples.targets.weights[r] * std::log(p[examples.targets.labels[r]] + 1e-6);
      });
    }
    return loss;
  }

  void train(const Examples& examples, const Examples& stopping, std::span<const double> biases,
             const Training& training, Random& random) {
    // Checks come neither so often that noise stops it, nor so seldom that it overfits between two.
    constexpr std::size_t least_steps = 32;
    constexpr std::size_t most_steps = 256;
    constexpr double least_gain = 3e-4;
    Trainer trainer(layers_, settings_, biases, Random(random.next()));
    std::vector<std::uint32_t> order(examples.rows.size());
    std::iota(order.begin(), order.end(), 0);
    const std::size_t batch = std::min(settings_.batch, order.size());
    const std::size_t steps = std::clamp(order.size() / batch, least_steps, most_steps);
    const auto record = [&](const FloatArray& weights) {
      if (training.is_cut_later()) history_.push_back(short_weights(weights));
      return stopping_curve_.emplace_back(loss_on(stopping, weights));
    };
    weights_ = trainer.averaged_weights();
    double least_loss = record(weights_);
    const std::size_t epochs = training.steps().value_or(epochs_);
    for (std::size_t epoch = 0, next = 0, idle = 0; epoch < epochs && !host_.should_stop();
         ++epoch) {
      for (std::size_t step = 0; step < steps; ++step, next += batch) {
        if (next + batch > order.size()) {
          random.shuffle(order);
          next = 0;
        }
        trainer.step(examples, std::span(order).subspan(next, batch));
      }
      FloatArray weights = trainer.averaged_weights();
      const double loss = record(weights);
      idle = stopping.targets.labels.empty() ||
                     loss < least_loss - least_gain * stopping.targets.labels.size()
                 ? 0
                 : idle + 1;
      if (loss <= least_loss) {
        least_loss = loss;
        weights_ = std::move(weights);
      }
      if (idle > 0 && idle >= patience_) break;
    }
    weights_ = long_weights(short_weights(weights_));
  }

  Host host_;
  std::uint64_t seed_;
  std::size_t hidden_layers_;
  std::size_t units_;
  std::size_t bins_;
  StepSettings settings_;
  std::size_t epochs_;
  std::size_t patience_;
  double stopping_share_;
  std::size_t classes_;

  PresentClasses present_;
  Encoder encoder_;
  Layers layers_{0, 0, 0, 0};
  FloatArray weights_;
  /// After each epoch: the loss on the stopping rows, and until cut() the weights too.
  std::vector<double> stopping_curve_;
  std::vector<ShortWeights> history_;
};

}  // namespace moot::network
