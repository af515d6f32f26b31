// Using another component, named by a Parameter::child. The host saves and loads it, and tells it
// of new classes; the parent fits it.
//
// Every child has reset(), which makes it as new, and sibling(n), which gives the n-th further
// child from the same parameter, with a seed of its own. Siblings count from 0 with no gaps, and
// asking for the next one creates it, at any time. The host saves them too: a parent saves how many
// it has, and asks for them again in its state(). Neither call may come from a const method.
#pragma once

#include <memory>

#include "moot/sdk/component.hpp"
#include "moot/sdk/random.hpp"
#include "moot/updater.hpp"

namespace moot {
namespace detail {

class Child {
 public:
  void report(const Figures& figures) const {
    const auto* diagnostics = table<moot_diagnostics>(MOOT_DIAGNOSTICS_TABLE);
    if (diagnostics != nullptr) call(diagnostics->report, self(), figures.abi());
  }
  void reset() { call(control().reset, child_.context, &child_); }

 protected:
  Child(const Setup& setup, const char* parameter, std::size_t inputs) {
    call(setup.abi().child, &setup.abi(), parameter, inputs, &child_);
  }
  explicit Child(const moot_child& child) : child_(child) {}

  [[nodiscard]] void* self() const { return child_.self; }
  template <class Table>
  const Table* table(const char* id) const {
    return static_cast<const Table*>(child_.table(child_.context, id));
  }
  /// False in Moot 1.0, which can neither reset a child nor make one later.
  [[nodiscard]] bool has_control() const { return table<void>(MOOT_CHILD_TABLE) != nullptr; }
  moot_child sibling_handle(std::size_t number) {
    moot_child sibling{};
    call(control().sibling, child_.context, number, &sibling);
    return sibling;
  }

 private:
  [[nodiscard]] const moot_child_control& control() const {
    if (!has_control()) throw std::runtime_error("needs Moot 1.1 or later, to renew a child");
    return *table<moot_child_control>(MOOT_CHILD_TABLE);
  }

  moot_child child_{};
};

}  // namespace detail

class ChildClassifier : public detail::Child {
 public:
  ChildClassifier(const Setup& setup, const char* parameter, std::size_t inputs)
      : Child(setup, parameter, inputs) {}

  ChildClassifier sibling(std::size_t number) { return ChildClassifier(sibling_handle(number)); }

  /// Starts afresh, with these features and labels below `classes`, whatever classes the system
  /// has. `weights` is empty, or says how many times each row counts.
  void fit(Matrix<const double> features, std::span<const std::int32_t> labels, std::size_t classes,
           std::span<const double> weights = {}) {
    if (main_->fit == nullptr) return;
    if (labels.size() != features.rows() || (!weights.empty() && weights.size() != labels.size())) {
      throw std::logic_error("a child's fit needs one label, and one weight or none, for each row");
    }
    struct Made {
      std::vector<std::unique_ptr<void, void (*)(void*)>> works;
    } made;
    const moot_rows rows = view(features, classes);
    const std::vector<double> ones(weights.empty() ? labels.size() : 0, 1.0);
    const moot_training training{
        sizeof training,
        &rows,
        labels.data(),
        weights.empty() ? ones.data() : weights.data(),
        &made,
        [](const moot_training* from, const moot_shared_work* work) noexcept -> const void* {
          auto& works = static_cast<Made*>(from->context)->works;
          return works.emplace_back(work->make(work->context), work->destroy).get();
        },
        nullptr,
        nullptr};
    detail::call(main_->fit, self(), &training);
  }

  /// `degrees` must hold zeros. They come back as the child wrote them, not normalised. They stay
  /// zero until the child has been fitted or taught.
  void predict(Matrix<const double> features, Matrix<double> degrees) const {
    const moot_rows rows = view(features, degrees.columns());
    detail::call(main_->predict, self(), &rows, degrees.data());
  }

  /// The graph of predict(), from rows x inputs features. It throws if the child has none.
  template <class Tensor, class Source>
  [[nodiscard]] Tensor to_onnx(const Source& parent, Tensor features) const {
    const auto* part = table<moot_graph_part>(MOOT_GRAPH_TABLE);
    if (part == nullptr) throw std::runtime_error("its classifier has no ONNX graph");
    const moot_graph_input input{
        sizeof input, parent.abi().graph, parent.classes(), features.id(), nullptr, 0, nullptr};
    moot_tensor result = 0;
    detail::call(part->write, self(), &input, &result);
    return {input.graph, result};
  }

  /// False if learn() would change nothing.
  [[nodiscard]] bool learns() const { return online_ != nullptr && online_->learns(self()) != 0; }
  /// Teaches it one more row, with or without a fit before.
  void learn(std::span<const double> features, std::int32_t label, std::size_t classes, Time time,
             double row_weight = 1) {
    if (!learns()) return;
    moot_rows row = view({features.data(), 1, features.size()}, classes);
    if (row_weight != 1) row.row_weights = &row_weight;
    detail::call(online_->learn, self(), &row, label, time);
  }

 private:
  explicit ChildClassifier(const moot_child& child) : Child(child) {}

  static moot_rows view(Matrix<const double> features, std::size_t classes) {
    return {
        sizeof(moot_rows), features.rows(), features.columns(), classes, features.data(), {}, {}};
  }

  const moot_classifier* main_ = table<moot_classifier>(MOOT_CLASSIFIER_TABLE);
  const moot_online_classifier* online_ =
      table<moot_online_classifier>(MOOT_ONLINE_CLASSIFIER_TABLE);
};

/// The host passes each label of a stream to a child measure.
class ChildConfidence : public detail::Child {
 public:
  ChildConfidence(const Setup& setup, const char* parameter)
      : Child(setup, parameter, setup.inputs()) {}

  ChildConfidence sibling(std::size_t number) { return ChildConfidence(sibling_handle(number)); }

  /// Starts afresh.
  void fit(const Block& validation) {
    if (main_->fit == nullptr) return;
    if (has_control()) reset();
    detail::call(main_->fit, self(), validation.abi());
  }
  /// `confidences` must hold rows x members zeros.
  void score(const Block& block, std::span<double> confidences) const {
    detail::call(main_->score, self(), block.abi(), confidences.data());
  }

 private:
  explicit ChildConfidence(const moot_child& child) : Child(child) {}

  const moot_confidence* main_ = table<moot_confidence>(MOOT_CONFIDENCE_TABLE);
};

class ChildUpdater : public detail::Child {
 public:
  ChildUpdater(const Setup& setup, const char* parameter) : Child(setup, parameter, 0) {}

  ChildUpdater sibling(std::size_t number) { return ChildUpdater(sibling_handle(number)); }

  void add_weights(const Prior& prior) {
    const moot_prior given = view(prior);
    detail::call(main_->add_weights, self(), &given);
  }
  /// Starts afresh with the weights from `first` on. False if the updater cannot.
  bool reset_weights(std::size_t first, const Prior& prior) {
    if (!MOOT_HAS(moot_updater, main_, reset_weights) || !main_->reset_weights) return false;
    const moot_prior given = view(prior);
    detail::call(main_->reset_weights, self(), first, &given);
    return true;
  }
  void predict(Terms eta, std::span<double> probabilities) const {
    const moot_terms terms = view(eta);
    detail::call(main_->predict, self(), &terms, probabilities.data());
  }
  /// The child's payload must be the last thing in the parent's.
  void observe(Terms eta, std::span<double> probabilities, Archive& payload) {
    const moot_terms terms = view(eta);
    detail::call(main_->observe, self(), &terms, probabilities.data(), payload.writer());
  }
  /// An updater that takes no weights learns the row as many times instead.
  void learn(Terms eta, std::int32_t label, Time time, Archive& payload, double row_weight = 1) {
    const bool takes_weights =
        MOOT_HAS(moot_updater, main_, flags) && (main_->flags & MOOT_USES_ROW_WEIGHTS) != 0;
    const moot_terms terms = view(eta, takes_weights ? row_weight : 1);
    std::size_t repeats = row_weight > 0 ? 1 : 0;
    if (!takes_weights && row_weight != 1) repeats = Random(time.step).repeats_for(row_weight);
    for (; repeats > 0; --repeats)
      detail::call(main_->learn, self(), &terms, label, time, payload.rest());
  }
  void belief(std::span<double> mean, std::span<double> deviation) const {
    detail::call(main_->belief, self(), mean.size(), mean.data(), deviation.data());
  }

 private:
  explicit ChildUpdater(const moot_child& child) : Child(child) {}

  static moot_terms view(Terms eta, double row_weight = 0) {
    return {sizeof(moot_terms), eta.rows(), eta.columns(), eta.data(), row_weight};
  }
  static moot_prior view(const Prior& prior) {
    return {sizeof(moot_prior), prior.mean.size(), prior.mean.data(), prior.variance,
            prior.nonnegative};
  }

  const moot_updater* main_ = table<moot_updater>(MOOT_UPDATER_TABLE);
};

}  // namespace moot
