// Multinomial naive Bayes (McCallum and Nigam, 1998): each class draws its features from a
// distribution of its own. It reads the sparse columns, and of their values only those above 0.
#pragma once

#include "classifiers/sparse/class_table.hpp"

namespace moot::sparse {

class MultinomialBayes {
 public:
  static constexpr const char* name = "multinomial_bayes";
  static constexpr const char* help = "naive Bayes on counts, such as those of words";
  static constexpr bool takes_sparse = true;
  static constexpr bool takes_weights = true;
  static constexpr bool relative_degrees = true;
  static Parameters parameters() {
    return {Parameter::number("smoothing", 0.1, "added to each feature's total in each class")
                .between(1e-6, 1e6),
            Parameter::boolean("online", false, "go on counting in a stream")};
  }

  explicit MultinomialBayes(const Setup& setup)
      : smoothing_(setup.number("smoothing")),
        is_online_(setup.boolean("online")),
        parts_(setup),
        rows_of_class_(setup.classes()),
        totals_(setup.classes()),
        logs_(parts_.sparse_count_or_one(), ClassTable(setup.classes())) {}

  void fit(const Training& training) {
    parts_.fit(training);
    const Parts::Rows rows(parts_, training.features());
    for (const Example& row : examples_of(training, rows))
      count(row, [](float& cell, double amount) { cell += static_cast<float>(amount); });
    for (ClassTable& table : logs_) {
      for (std::size_t j = 0; j < table.features(); ++j) {
        for (float& cell : table[j]) cell = cell > 0 ? std::log1p(cell) : 0;
      }
    }
  }

  [[nodiscard]] bool learns() const { return is_online_; }
  void learn(const Input& row, std::int32_t label, Time /*time*/) {
    const Parts::Rows rows(parts_, row);
    count({rows[0], static_cast<std::size_t>(label), row.row_weight(0)},
          [](float& cell, double amount) { cell = std::log(std::exp(double{cell}) + amount); });
  }

  void predict(const Input& given, Matrix<double> degrees) const {
    if (!(sum(rows_of_class_) > 0)) return;
    const Parts::Rows rows(parts_, given);
    for (std::size_t r = 0; r < given.rows(); ++r) {
      const std::span<double> scores = degrees.row(r);
      double length = 0;
      each_count(rows[r], [&](std::size_t p, std::size_t j, double value) {
        // A feature that no class has had would only favour the classes with few rows.
        if (j >= logs_[p].features() || std::ranges::max(logs_[p][j]) == 0) return;
        length += value;
        for (std::size_t k = 0; k < scores.size(); ++k) scores[k] += value * logs_[p][j][k];
      });
      for (std::size_t k = 0; k < scores.size(); ++k) {
        const double mass = std::max(1.0, totals_[k] + features_);
        scores[k] = rows_of_class_[k] > 0
                        ? scores[k] + std::log(rows_of_class_[k]) - length * std::log(mass)
                        : impossible;
      }
    }
    exponentiate_rows(degrees);
  }

  void add_class(const std::string& /*label*/) {
    rows_of_class_.push_back(0);
    totals_.push_back(0);
    for (ClassTable& table : logs_) table.make_room_for(totals_.size());
  }

  void state(Archive& archive) {
    archive(parts_, features_);
    archive.fixed(rows_of_class_);
    archive.fixed(totals_);
    archive.require(all_finite(rows_of_class_) && all_finite(totals_));
    for (ClassTable& table : logs_) archive(table);
  }

 private:
  template <class Use>
  void each_count(std::span<const SparseCell> row, const Use& use) const {
    for (std::size_t p = 0; p < logs_.size(); ++p) {
      for (std::size_t i = 0; i < row[p].size(); ++i) {
        if (row[p].values[i] > 0) use(p, row[p].indices[i], row[p].values[i]);
      }
    }
  }

  /// Calls add(cell, amount) for the row's features. Amounts are in units of the smoothing.
  template <class Add>
  void count(const Example& row, const Add& add) {
    rows_of_class_[row.label] += row.weight;
    for (std::size_t p = 0; p < logs_.size(); ++p) logs_[p].admit(row.parts[p]);
    each_count(row.parts, [&](std::size_t p, std::size_t j, double value) {
      const std::span<float> cells = logs_[p][j];
      if (cells[row.label] == 0 && std::ranges::max(cells) == 0) ++features_;
      add(cells[row.label], row.weight * value / smoothing_);
      totals_[row.label] += row.weight * value / smoothing_;
    });
  }

  double smoothing_;
  bool is_online_;
  Parts parts_;
  std::vector<double> rows_of_class_;
  /// Of each class's amounts, and how many features have had any.
  std::vector<double> totals_;
  std::uint64_t features_ = 0;
  /// For each part, log(1 + the amount) of each feature in each class.
  std::vector<ClassTable> logs_;
};

}  // namespace moot::sparse
