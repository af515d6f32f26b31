// The operands of `evaluate` and `importance`: models, and last a file that each reads in its way.
#pragma once

#include <deque>

#include "fronts/cli/command.hpp"
#include "moot/host/binding.hpp"
#include "moot/host/evaluate.hpp"

namespace moot::cli {

class LabelledRows {
 public:
  explicit LabelledRows(const Arguments& arguments);

  [[nodiscard]] const Dataset& truth() const { return data_.front(); }

  std::vector<ModelOnRows> models;

 private:
  std::deque<Model> loaded_;
  std::deque<Dataset> data_;
  std::deque<BoundRows> rows_;
};

}  // namespace moot::cli
