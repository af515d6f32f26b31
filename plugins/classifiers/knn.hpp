// k nearest neighbours (Cover and Hart, 1967), over the training rows or a sliding window.
#pragma once

#include "moot/classifier.hpp"
#include "moot/sdk/index.hpp"

namespace moot {

class Knn {
 public:
  static constexpr const char* name = "knn";
  static constexpr const char* help = "the labels of the k nearest training rows";
  static constexpr bool relative_degrees = true;
  static constexpr bool takes_weights = true;
  static constexpr bool repeats_drawn_rows = true;
  static constexpr std::uint32_t state_version = 2;
  static Parameters parameters() {
    return {
        Parameter::integer("k", 5, "neighbours that vote").at_least(1),
        Parameter::choice("weights", {"uniform", "distance"}, "equal votes, or by 1 / distance"),
        metric_parameter(),
        Parameter::integer("window", 0, "learn online, keeping this many latest rows")
            .at_least(1)
            .optional()};
  }

  explicit Knn(const Setup& setup)
      : k_(setup.integer("k")),
        window_(setup.integer("window")),
        metric_(metric_of(setup)),
        by_distance_(setup.is("weights", "distance")),
        features_(setup.inputs()),
        classes_(setup.classes()),
        host_(setup.host()),
        index_(host_) {}

  void fit(const Training& training) {
    const std::size_t kept = learns() ? std::min(window_, training.rows()) : training.rows();
    index_.build(training.features().slice(training.rows() - kept, kept), metric_, window_);
    labels_.assign(training.labels().end() - kept, training.labels().end());
    if (std::ranges::count(training.weights(), 1.0) < std::ssize(training.weights()))
      row_weights_.assign(training.weights().end() - kept, training.weights().end());
    if (kept < k_ && !learns()) {
      host_.warn("knn has fewer than k = " + std::to_string(k_) + " rows; all of them vote");
    }
  }

  void predict(const Input& rows, Matrix<double> degrees) const {
    const std::size_t k = index_.available(k_);
    const Scratch<std::uint32_t> slots(rows.rows() * k);
    const Scratch<double> distances(rows.rows() * k);
    index_.search(rows, k, slots.data(), distances.data());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const double nearest = k > 0 ? distances[r * k] : 0;
      for (std::size_t i = r * k; i < (r + 1) * k; ++i) {
        // Relative to the nearest, so that rows at distance 0 share the vote among themselves.
        degrees(r, labels_[slots[i]]) +=
            (row_weights_.empty() ? 1 : row_weights_[slots[i]]) *
            (by_distance_ && distances[i] > nearest ? nearest / distances[i] : 1);
      }
    }
  }

  [[nodiscard]] bool learns() const { return window_ > 0; }
  void learn(const Input& row, std::int32_t label, Time /*time*/) {
    const std::uint32_t slot = index_.add(row.row(0));
    labels_.resize(index_.size());
    labels_[slot] = label;
    if (row_weights_.empty() && row.row_weight(0) == 1) return;
    row_weights_.resize(labels_.size(), 1);
    row_weights_[slot] = row.row_weight(0);
  }
  void add_class(const std::string& /*label*/) { ++classes_; }

  void state(Archive& archive) {
    archive(index_, labels_);
    if (archive.version() > 1) archive(row_weights_);
    archive.require(row_weights_.empty() || row_weights_.size() == labels_.size());
    archive.require(labels_.size() == index_.size() && index_.shape().columns == features_ &&
                    index_.shape().window == window_);
    for (const std::size_t label : labels_) archive.require(label < classes_);
  }

 private:
  std::size_t k_;
  std::size_t window_;
  std::uint32_t metric_;
  bool by_distance_;
  std::size_t features_;
  std::size_t classes_;
  Host host_;
  Index index_;
  std::vector<std::int32_t> labels_;
  /// Empty if every row counts once.
  std::vector<double> row_weights_;
};

}  // namespace moot
