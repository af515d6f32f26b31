// The user's own ways to write a missing cell, such as -999.
#pragma once

#include <algorithm>

#include "data/cell_form.hpp"

namespace moot {

class MissingMarkers {
 public:
  explicit MissingMarkers(std::vector<std::string> texts = {})
      : texts_(std::move(texts)), values_(plain_numbers(texts_)) {}

  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  [[nodiscard]] bool empty() const { return texts_.empty(); }
  [[nodiscard]] bool spell(std::string_view text) const {
    return std::ranges::find(texts_, text) != texts_.end();
  }
  /// Also true for another spelling of a marker's number: -999 stands for -999.0 too.
  [[nodiscard]] bool match(const Cell& cell, Decimal decimal) const {
    if (texts_.empty()) return false;
    if (!cell.text.empty() && spell(cell.text)) return true;
    double value = cell.value;
    if (cell.type == Cell::Type::date) return spell(spell_date(value));
    const bool is_number =
        cell.has_value() || (!values_.empty() && !is_padded_code(cell.text) &&
                             read_number(cell.text, decimal, value) == Reading::number);
    return is_number && std::ranges::count(values_, value) > 0;
  }

 private:
  std::vector<std::string> texts_;
  std::vector<double> values_;
};

}  // namespace moot
