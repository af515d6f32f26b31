// A neural network for tables after RealMLP (Holzmüller, Grinsztajn and Steinwart, 2024). Unlike
// the paper's, its units have no learnt shape and its labels are not smoothed, since it is judged
// by its probabilities. It also stops once a whole cycle of training has gained nothing.
#pragma once

#include "classifiers/network/realmlp_trainer.hpp"

namespace moot::network {

class RealMlp {
 public:
  static constexpr const char* name = "realmlp";
  static constexpr const char* help =
      "a neural network with learnt embeddings of numbers and categories";
  static constexpr InputKind input = InputKind::typed;
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {
        Parameter::integer("layers", 3, "hidden layers").between(1, 8),
        Parameter::integer("units", 256, "of each hidden layer").between(1, 2048),
        Parameter::integer("epochs", 256, "passes over the rows, at most").at_least(1),
        Parameter::integer("steps", 10'000, "batches, at most").at_least(1),
        Parameter::integer("batch", 256, "rows of a step").between(1, 4096),
        Parameter::number("rate", 0.04, "the length of a step at its peak").above(0).at_most(0.5),
        Parameter::number("dropout", 0.15, "the share of units left out of a step").between(0, 0.9),
        Parameter::number("decay", 0.02, "of the weights in a step, times the rate")
            .between(0, 0.3),
        Parameter::number("frequency", 0.1,
                          "the spread of the first frequencies of a number's waves")
            .between(0, 100),
        Parameter::number("stopping_share", 0.15, "of the rows, set aside to stop on")
            .between(0, 0.5)};
  }

  explicit RealMlp(const Setup& setup)
      : host_(setup.host()),
        seed_(setup.seed()),
        hidden_layers_(setup.integer("layers")),
        units_(setup.integer("units")),
        most_epochs_(setup.integer("epochs")),
        most_steps_(setup.integer("steps")),
        settings_{setup.number("rate"), setup.number("dropout"), setup.number("decay"),
                  setup.number("frequency"), static_cast<std::size_t>(setup.integer("batch"))},
        stopping_share_(setup.number("stopping_share")),
        classes_(setup.classes()),
        embedding_(setup) {}

  [[nodiscard]] double stopping_share() const { return stopping_share_; }

  void fit(const Training& training) {
    constexpr std::size_t enough_stopping_rows = 5000;
    Random random(seed_);
    const std::vector<double> biases = present_.list(training, classes_);
    if (present_.classes.empty()) return;
    const std::vector<std::uint32_t> rows =
        present_.usable_rows(training, most_steps_ * settings_.batch, random);
    embedding_.fit(training.features(), rows);
    layout_ = {embedding_, hidden_layers_, units_, present_.classes.size()};
    const Examples examples = examples_of(training, rows);
    const std::optional<Training> stopping = training.stopping_rows();
    RealMlpTrainer trainer(embedding_, layout_, examples.rows, examples.targets, settings_, biases,
                           Random(random.next()));
    train(trainer, rows.size(),
          stopping ? examples_of(*stopping,
                                 present_.usable_rows(*stopping, enough_stopping_rows, random))
                   : Examples(),
          training, random);
  }

  [[nodiscard]] std::span<const double> stopping_curve() const { return stopping_curve_; }

  void cut(std::size_t checks) {
    if (!history_.empty()) weights_ = long_weights(history_.at(checks));
    history_ = {};
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    if (present_.classes.empty()) return;
    const Scratch<CodedRows> coded(1);
    for (std::size_t first = 0; first < rows.rows(); first += block) {
      coded[0].count = 0;
      coded[0].plain.clear();
      coded[0].entries.clear();
      for (std::size_t r = first; r < std::min(first + block, rows.rows()); ++r)
        embedding_.append(rows.row(r), coded[0]);
      answer(weights_, coded[0], 0, [&](std::size_t r, std::span<const double> p) {
        for (std::size_t k = 0; k < p.size(); ++k) degrees(first + r, present_.classes[k]) = p[k];
      });
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    if (present_.classes.empty()) return source.abstention();
    // A table of constant columns gives it no input, so its first layer has only biases.
    const std::size_t width = embedding_.width();
    graph::Tensor x = source.on_each_row({});
    if (width > 0) {
      x = embedding_.to_onnx(source.values(), weights_.data());
      x = x * x.constant(graph::matrix(&weights_[layout_.scales], 1, width, 0)).as();
    }
    for (const Layer& layer : layout_.layers) {
      if (&layer != layout_.layers.data()) x = activate(x);
      x = affine(x, &weights_[layer.start], layer.inputs, layer.outputs, layer.width);
    }
    return for_all_classes(x.apply("Softmax"), present_.classes, classes_);
  }

  /// A class that comes later has no output.
  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    ShortWeights stored = short_weights(weights_);
    archive(present_.classes, embedding_, stored);
    if (!archive.loading() || present_.classes.empty()) return;
    layout_ = {embedding_, hidden_layers_, units_, present_.classes.size()};
    weights_ = long_weights(stored);
    archive.require(std::ranges::max(present_.classes) < classes_ &&
                    stored.size() == layout_.size && are_sound(weights_));
  }

 private:
  static constexpr std::size_t block = 48;

  struct Examples {
    CodedRows rows;
    Targets targets;
  };

  [[nodiscard]] Examples examples_of(const Training& training,
                                     std::span<const std::uint32_t> rows) const {
    Examples made{{}, Targets(training, rows, present_)};
    for (const std::uint32_t r : rows) embedding_.append(training.features().row(r), made.rows);
    return made;
  }

  /// Calls use(row, probabilities) for a block of rows from `first` on.
  template <class Use>
  void answer(const FloatArray& weights, const CodedRows& rows, std::size_t first,
              const Use& use) const {
    std::uint32_t batch[block];
    const std::size_t count = std::min(block, rows.count - first);
    std::iota(batch, batch + count, first);
    const Scratch<RealMlpPass> pass(1);
    pass[0].forward(embedding_, layout_, weights.data(), rows, {batch, count},
                    [] { return Dropout(); });
    const Scratch<double> memory(count * present_.classes.size());
    const Matrix<double> p(memory.data(), count, present_.classes.size());
    to_probabilities(pass[0].values.back(), layout_.layers.back(), p);
    for (std::size_t r = 0; r < count; ++r) use(first + r, p.row(r));
  }

  [[nodiscard]] double loss_on(const Examples& examples, const FloatArray& weights) const {
    double loss = 0;
    for (std::size_t first = 0; first < examples.rows.count; first += block) {
      answer(weights, examples.rows, first, [&](std::size_t r, std::span<const double> p) {
        loss -= examples.targets.weights[r] * std::log(p[examples.targets.labels[r]] + 1e-6);
      });
    }
    return loss;
  }

  /// It checks the stopping rows several times in each cycle, and last at the cycle's end.
  void train(RealMlpTrainer& trainer, std::size_t rows, const Examples& stopping,
             const Training& training, Random& random) {
    constexpr std::size_t checks_per_cycle = 6;
    constexpr std::size_t cycles = 4;
    constexpr std::size_t least_batches = 4;
    constexpr double clearly_worse = 1.01;
    std::vector<std::uint32_t> order(rows);
    std::iota(order.begin(), order.end(), 0);
    const std::size_t batch = std::min(settings_.batch, (rows + least_batches - 1) / least_batches);
    const std::size_t steps = std::min(most_steps_, most_epochs_ * (rows / batch));
    const auto record = [&] {
      if (training.is_cut_later()) history_.push_back(short_weights(trainer.weights()));
      return stopping_curve_.emplace_back(loss_on(stopping, trainer.weights()));
    };
    weights_ = trainer.weights();
    double least_loss = record();
    const std::size_t checks =
        std::min(training.steps().value_or(SIZE_MAX), cycles * checks_per_cycle);
    for (std::size_t check = 1, best = 0, step = 0, next = 0; check <= checks; ++check) {
      const double share = (std::exp2(1.0 * check / checks_per_cycle) - 1) / 15;
      for (; step < share * steps && !host_.should_stop(); ++step, next += batch) {
        if (next + batch > rows) {
          random.shuffle(order);
          next = 0;
        }
        trainer.step(std::span(order).subspan(next, batch), (step + 0.5) / steps);
      }
      if (host_.should_stop() || !are_sound(trainer.weights())) break;
      const double loss = record();
      if (loss <= least_loss) {
        least_loss = loss;
        best = check;
        weights_ = trainer.weights();
      }
      const bool ends_idle_cycle =
          check % checks_per_cycle == 0 && best > 0 && best + checks_per_cycle <= check;
      if (ends_idle_cycle && loss > clearly_worse * least_loss) break;
    }
    weights_ = long_weights(short_weights(weights_));
  }

  Host host_;
  std::uint64_t seed_;
  std::size_t hidden_layers_;
  std::size_t units_;
  std::size_t most_epochs_;
  std::size_t most_steps_;
  RealMlpSettings settings_;
  double stopping_share_;
  std::size_t classes_;

  PresentClasses present_;
  Embedding embedding_;
  RealMlpLayout layout_;
  FloatArray weights_;
  /// At each check: the loss on the stopping rows, and until cut() the weights too.
  std::vector<double> stopping_curve_;
  std::vector<ShortWeights> history_;
};

}  // namespace moot::network
