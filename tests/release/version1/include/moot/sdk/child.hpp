// Using another component, named by a Parameter::child. The host saves and loads it, and tells it
// of new classes; the parent fits it.
#pragma once

#include <memory>

#include "moot/sdk/component.hpp"
#include "moot/updater.hpp"

namespace moot {
namespace detail {

class Child {
 public:
  void report(const Figures& figures) const {
    const auto* diagnostics = table<moot_diagnostics>(MOOT_DIAGNOSTICS_TABLE);
    if (diagnostics != nullptr) call(diagnostics->report, self(), figures.abi());
  }

 protected:
  Child(const Setup& setup, const char* parameter, std::size_t inputs) {
    call(setup.abi().child, &setup.abi(), parameter, inputs, &child_);
  }
  [[nodiscard]] void* self() const { return child_.self; }
  template <class Table>
  const Table* table(const char* id) const {
    return static_cast<const Table*>(child_.table(child_.context, id));
  }

 private:
  moot_child child_{};
};

}  // namespace detail

class ChildClassifier : public detail::Child {
 public:
  ChildClassifier(const Setup& setup, const char* parameter, std::size_t inputs)
      : Child(setup, parameter, inputs), main_(table<moot_classifier>(MOOT_CLASSIFIER_TABLE)) {}

  void fit(Matrix<const double> features, std::span<const std::int32_t> labels,
           std::size_t classes) {
    if (main_->fit == nullptr) return;
    struct Made {
      std::vector<std::unique_ptr<void, void (*)(void*)>> works;
    } made;
    const moot_rows rows = view(features, classes);
    const std::vector<double> weights(labels.size(), 1.0);
    const moot_training training{
        sizeof training,
        &rows,
        labels.data(),
        weights.data(),
        &made,
        [](const moot_training* from, const moot_shared_work* work) noexcept -> const void* {
          auto& works = static_cast<Made*>(from->context)->works;
          return works.emplace_back(work->make(work->context), work->destroy).get();
        }};
    detail::call(main_->fit, self(), &training);
  }

  /// `degrees` must hold zeros. They come back as the child wrote them, not normalised.
  void predict(Matrix<const double> features, Matrix<double> degrees) const {
    const moot_rows rows = view(features, degrees.columns());
    detail::call(main_->predict, self(), &rows, degrees.data());
  }

 private:
  static moot_rows view(Matrix<const double> features, std::size_t classes) {
    return {sizeof(moot_rows), features.rows(), features.columns(), classes, features.data(), {}};
  }

  const moot_classifier* main_;
};

class ChildConfidence : public detail::Child {
 public:
  ChildConfidence(const Setup& setup, const char* parameter)
      : Child(setup, parameter, setup.inputs()),
        main_(table<moot_confidence>(MOOT_CONFIDENCE_TABLE)) {}

  void fit(const Block& validation) {
    if (main_->fit != nullptr) detail::call(main_->fit, self(), validation.abi());
  }
  /// `confidences` must hold rows x members zeros.
  void score(const Block& block, std::span<double> confidences) const {
    detail::call(main_->score, self(), block.abi(), confidences.data());
  }

 private:
  const moot_confidence* main_;
};

class ChildUpdater : public detail::Child {
 public:
  ChildUpdater(const Setup& setup, const char* parameter)
      : Child(setup, parameter, 0), main_(table<moot_updater>(MOOT_UPDATER_TABLE)) {}

  void add_weights(const Prior& prior) {
    const moot_prior given{sizeof given, prior.mean.size(), prior.mean.data(), prior.variance,
                           prior.nonnegative};
    detail::call(main_->add_weights, self(), &given);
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
  void learn(Terms eta, std::int32_t label, Time time, Archive& payload) {
    const moot_terms terms = view(eta);
    detail::call(main_->learn, self(), &terms, label, time, payload.rest());
  }
  void belief(std::span<double> mean, std::span<double> deviation) const {
    detail::call(main_->belief, self(), mean.size(), mean.data(), deviation.data());
  }

 private:
  static moot_terms view(Terms eta) {
    return {sizeof(moot_terms), eta.rows(), eta.columns(), eta.data()};
  }

  const moot_updater* main_;
};

}  // namespace moot
