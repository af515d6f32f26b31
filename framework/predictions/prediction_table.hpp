// The table that `predict` and `stream` write.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/text/table_output.hpp"
#include "moot/host/decision.hpp"
#include "moot/host/model.hpp"

namespace moot {

/// Columns: those carried from the input, `prediction`, `p_<label>`..., and if it explains, each
/// member's `vote_<i>`, `confidence_<i>` and `weight_<i>`.
class PredictionTable {
 public:
  /// A class that the model gains later can be the prediction, but gets no column. It starts the
  /// output.
  PredictionTable(const Model& model, const std::vector<std::string>& carried, bool explains,
                  TableOutput& output, DecisionRule rule = {});

  /// Appends the bytes of row `row` of `outputs`, whose probabilities are for the model's present
  /// classes.
  void row(std::string& out, std::span<const std::string> carried, const Outputs& outputs,
           std::size_t row) const;

 private:
  const Model& model_;
  const TableOutput& output_;
  std::size_t shown_classes_;
  bool explains_;
  DecisionRule rule_;
};

}  // namespace moot
