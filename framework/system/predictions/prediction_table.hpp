// The table that `predict` and `stream` write.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/text/table_output.hpp"
#include "moot/host/reasons.hpp"

namespace moot {

/// Room for what a model says of some rows.
class OutputBuffers {
 public:
  OutputBuffers(const Model& model, std::size_t rows, bool explains);
  [[nodiscard]] Outputs outputs();

 private:
  std::vector<double> probabilities_;
  std::vector<std::int32_t> votes_;
  std::vector<double> confidences_;
  std::vector<double> weights_;
  std::vector<double> degrees_;
};

/// The labels of a row's prediction set, joined by |. A | within a label becomes \|.
std::string set_text(const DecisionRule& rule, std::span<const double> probabilities,
                     const std::vector<std::string>& classes);

/// Columns: those carried from the input, `prediction`, `p_<label>`..., any `set`, any
/// `reason_<i>`, `effect_<i>` and `words_<i>`, and if it explains, each member's `vote_<i>`,
/// `confidence_<i>` and `weight_<i>`, and then its `member_<i>_<label>`...
class PredictionTable {
 public:
  /// A class past the `shown_classes`, or one that the model gains later, can be the prediction,
  /// but gets no column. It starts the output.
  PredictionTable(const Model& model, const std::vector<std::string>& carried, bool explains,
                  TableOutput& output, DecisionRule rule, std::size_t reasons = 0,
                  std::size_t shown_classes = SIZE_MAX);

  [[nodiscard]] bool explains() const { return explains_; }
  /// Finds the reasons of all the rows, to hand to row().
  [[nodiscard]] std::vector<Reason> reasons(const Rows& rows) const {
    return find_reasons(model_, rows, reasons_wanted_, rule_);
  }

  /// Appends the bytes of row `row` of `outputs`, which are for the model's present classes.
  void row(std::string& out, std::span<const std::string> carried, const Outputs& outputs,
           std::size_t row, std::span<const Reason> reasons = {}) const;

 private:
  const Model& model_;
  const TableOutput& output_;
  std::size_t shown_classes_;
  bool explains_;
  DecisionRule rule_;
  /// A row has fewer reasons than are wanted if the model has fewer columns, but not fewer words.
  std::size_t reasons_wanted_;
  std::size_t reasons_;
  bool shows_words_;
};

}  // namespace moot
