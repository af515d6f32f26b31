// The binder: it reads the cells of one column for one input of a model. Files, frames, dicts and
// requests all come through here, so a cell means the same in each.
//
// Some cells have several readings: 45 in a column of percentages, "2,375", the year 38, or 44927
// among dates. The input's profile settles those. A cell that it cannot settle is an error.
#pragma once

#include <cmath>
#include <span>

#include "data/likeliest_form.hpp"
#include "data/missing_markers.hpp"

namespace moot {

/// A cell as in Rows.
struct BoundCell {
  double value = NAN;
  const char* text = nullptr;

  [[nodiscard]] bool is_missing() const { return std::isnan(value) && text == nullptr; }
};

/// What a file and its options say of one column.
struct StatedForm {
  CellForm form;
  /// False if the decimal mark is a guess, which the profile may correct.
  bool is_decimal_given = false;
  /// False if "NA" and its like are declared categories.
  bool has_usual_markers = true;
};

class InputReader {
 public:
  /// For cells from memory. Each is settled by itself, unless settle() is called.
  InputReader(const Schema::Input& input, MissingMarkers markers);
  /// For the cells of a file.
  InputReader(const Schema::Input& input, MissingMarkers markers, const StatedForm& stated,
              CellSource source);

  /// Chooses one reading for the whole column, from some of its cells. If those leave it open, each
  /// later cell is settled by itself.
  void settle(std::span<const Cell> sample);

  /// The text lasts until the next call. Throws BadInput with the cause alone.
  BoundCell read(const Cell& cell) {
    double value = 0;
    if (is_plain_ && is_sure_of(cell) && read_cell(cell, form_, value) == Reading::number &&
        !std::isinf(value))
      return {value};
    return input_.type == ColumnType::text ? read_text(cell) : read_number_or_date(cell);
  }

  [[nodiscard]] const Schema::Input& input() const { return input_; }
  /// The words that it has read as missing only because training did so.
  [[nodiscard]] std::size_t stray_words() const { return stray_words_; }

 private:
  [[nodiscard]] bool is_sure_of(const Cell& cell) const {
    return is_settled_ || (!form_.is_date && !has_doubtful_mark(cell, form_, input_));
  }
  BoundCell read_text(const Cell& cell);
  BoundCell read_number_or_date(const Cell& cell);
  [[nodiscard]] CellForm form_for(std::span<const Cell> sample) const;

  Schema::Input input_;
  MissingMarkers markers_;
  StatedForm stated_;
  CellSource source_;
  CellForm form_;
  bool is_settled_ = false;
  /// True if a cell that reads as a number needs no further look.
  bool is_plain_ = false;
  std::size_t stray_words_ = 0;
  std::string text_;
};

/// Returns a column of a table in memory as the input's, with the type and the form of training.
Column read_as_input(const Column& column, const Schema::Input& input,
                     const std::vector<std::string>& missing_markers);

}  // namespace moot
