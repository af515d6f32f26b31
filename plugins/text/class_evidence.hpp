// What tells the class may lie in features too rare to shape the main directions of a sparse
// column. So this gives a number for each class: the sum, over the features that a row has, of the
// log of how much commoner they are in that class than overall. It is naive Bayes, as an input to
// others.
//
// The numbers of a training row come from the other parts of the rows, so it never sees its own
// label.
#pragma once

#include "common/probability.hpp"
#include "moot/sdk/random.hpp"
#include "text/commonest.hpp"

namespace moot::text {

class ClassEvidence {
 public:
  static constexpr const char* name = "class_evidence";
  static constexpr const char* help = "how much the features of a sparse cell speak for each class";
  static constexpr InputType takes[] = {InputType::sparse};
  static constexpr bool uses_labels = true;
  static Parameters parameters() {
    return {
        Parameter::integer("cells", 60'000, "features x classes, at most; the commonest are read")
            .between(1000, 100'000'000)};
  }

  explicit ClassEvidence(const Setup& setup)
      : seed_(setup.seed()),
        most_cells_(setup.integer("cells")),
        inputs_(setup.input_columns()),
        labels_(setup.labels()),
        classes_(labels_.size()),
        features_(inputs_.size()),
        logs_(inputs_.size()) {}

  void fit(const Training& training) {
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      features_[c] = Commonest(training.features(), c, most_cells_ / classes_);
      logs_[c] = logs_from(training, c, [](std::size_t /*row*/) { return true; });
    }
  }

  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (std::size_t k = 0; k < classes_; ++k)
        columns.push_back({inputs_[c].name + ":evidence=" + labels_[k], c});
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t c = 0; c < inputs_.size(); ++c)
        add_up(rows.sparse(r, c), c, logs_[c], &cells(r, c * classes_));
    }
  }

  void apply_training(const Training& training, Matrix<double> cells) const {
    constexpr std::size_t parts = 5;
    const std::span<const std::int32_t> groups = training.groups();
    std::vector<std::size_t> part_of(training.rows());
    for (std::size_t r = 0; r < part_of.size(); ++r)
      part_of[r] = Random(seed_, groups.empty() ? r : groups[r]).below(parts);
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (std::size_t part = 0; part < parts; ++part) {
        const auto logs = logs_from(training, c, [&](std::size_t r) { return part_of[r] != part; });
        for (std::size_t r = 0; r < part_of.size(); ++r) {
          if (part_of[r] == part)
            add_up(training.features().sparse(r, c), c, logs, &cells(r, c * classes_));
        }
      }
    }
  }

  /// A class that a stream has added since the fit has no evidence.
  void state(Archive& archive) {
    archive(classes_);
    archive.require(classes_ >= 1 && classes_ <= labels_.size());
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      features_[c].state(archive, inputs_[c]);
      archive(logs_[c]);
      archive.require(logs_[c].size() == features_[c].size() * classes_);
    }
  }

 private:
  /// Features x classes. Each feature gets a few imagined rows with the overall shares.
  template <class Test>
  [[nodiscard]] std::vector<float> logs_from(const Training& training, std::size_t column,
                                             const Test& counts_row) const {
    const double imagined_rows = classes_;
    std::vector<double> counts(features_[column].size() * classes_);
    std::vector<double> shares(classes_, 1e-9);
    for (std::size_t r = 0; r < training.rows(); ++r) {
      if (!counts_row(r)) continue;
      const std::size_t label = training.labels()[r];
      features_[column].each_in(training.features().sparse(r, column), [&](std::size_t j, float) {
        counts[j * classes_ + label] += training.weights()[r];
        shares[label] += training.weights()[r];
      });
    }
    normalise(shares);
    for (std::size_t first = 0; first < counts.size(); first += classes_) {
      const std::span<double> own(&counts[first], classes_);
      const double total = sum(own) + imagined_rows;
      for (std::size_t k = 0; k < classes_; ++k)
        own[k] = (own[k] / shares[k] + imagined_rows) / total;
    }
    simd::log(counts);
    return {counts.begin(), counts.end()};
  }

  /// The sums are centred, and shrunk so that long rows spread no wider than short ones.
  void add_up(SparseCell cell, std::size_t column, const std::vector<float>& logs,
              double* out) const {
    features_[column].each_in(cell, [&](std::size_t j, float /*value*/) {
      for (std::size_t k = 0; k < classes_; ++k) out[k] += logs[j * classes_ + k];
    });
    const double mean = sum({out, classes_}) / classes_;
    for (std::size_t k = 0; k < classes_; ++k)
      out[k] = (out[k] - mean) / std::sqrt(1 + cell.size());
  }

  std::uint64_t seed_;
  std::size_t most_cells_;
  std::vector<InputColumn> inputs_;
  std::vector<std::string> labels_;

  std::size_t classes_;
  std::vector<Commonest> features_;
  std::vector<std::vector<float>> logs_;
};

}  // namespace moot::text
