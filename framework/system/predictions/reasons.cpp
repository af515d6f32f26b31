// Reasons by occlusion (Robnik-Šikonja and Kononenko, 2008): one column at a time is hidden behind
// typical cells, and the model is asked again.
#include "moot/host/reasons.hpp"

#include "core/base/parallel.hpp"
#include "system/model/model_parts.hpp"
#include "system/predictions/row_copy.hpp"
#include "system/predictions/telling_words.hpp"

namespace moot {
namespace {

/// Adds one column's effects on some rows. `explained` is the class of each.
void add_effects(const Model& model, const Rows& rows, std::size_t column,
                 std::span<const std::size_t> explained, std::span<const double> probabilities,
                 Matrix<Reason> effects) {
  // A model of format 1 knows no typical cells, and fills a missing one in its own way.
  // No text is typical, so one is held against none.
  static const std::vector<TypicalCells::Cell> missing = {{std::nan(""), "", 1}};
  const auto& known = typical_cells_of(model).of_input;
  const bool is_text = model.schema().inputs[column].type == ColumnType::text;
  const std::size_t classes = model.classes().size();
  RowCopy changed(model.schema());
  std::vector<std::pair<std::size_t, double>> row_and_share;
  for (const TypicalCells::Cell& typical :
       known.empty() || has_words(model, column) ? missing : known[column]) {
    for (std::size_t r = 0; r < rows.count; ++r) {
      const RowCopy::Cell own = changed.cell_of(rows, r, column);
      if (is_text ? typical.text == (own.text ? own.text : "") : typical.value == own.value)
        continue;
      changed.add(rows, r, column,
                  {typical.value, typical.text.empty() ? nullptr : typical.text.c_str()});
      row_and_share.emplace_back(r, typical.share);
    }
  }
  const std::vector<double> without = model.predict(changed.rows());
  for (std::size_t i = 0; i < row_and_share.size(); ++i) {
    const auto [r, share] = row_and_share[i];
    effects(r, column).effect +=
        share * (probabilities[r * classes + explained[r]] - without[i * classes + explained[r]]);
  }
}

}  // namespace

std::vector<Reason> find_reasons(const Model& model, const Rows& rows, std::size_t count,
                                 const DecisionRule& rule) {
  constexpr std::size_t cells_at_once = std::size_t{1} << 17;
  const std::size_t width = model.schema().inputs.size();
  const std::size_t classes = model.classes().size();
  const std::size_t words = has_words_as_reasons(model) ? count : 0;
  count = std::min(count, width);
  std::vector<Reason> reasons;
  const std::size_t step = 1 + cells_at_once / (width + classes);
  for (std::size_t first = 0; first < rows.count && count > 0; first += step) {
    const Rows part = slice(rows, width, first, std::min(step, rows.count - first));
    const std::vector<double> probabilities = model.predict(part);
    std::vector<std::size_t> explained;
    std::vector<Reason> memory(part.count * width);
    const Matrix<Reason> effects(memory.data(), part.count, width);
    for (std::size_t r = 0; r < part.count; ++r) {
      const std::span<const double> own(&probabilities[r * classes], classes);
      explained.push_back(rule.decide(own).value_or(argmax(own)));
      for (std::size_t c = 0; c < width; ++c) effects(r, c).input = c;
    }
    parallel_for(width, [&](std::size_t column) {
      add_effects(model, part, column, explained, probabilities, effects);
    });
    for (std::size_t r = 0; r < part.count; ++r) {
      const std::span<Reason> own = effects.row(r);
      std::ranges::partial_sort(own, own.begin() + count, {}, [](const Reason& reason) {
        return std::pair(-std::abs(reason.effect), reason.input);
      });
      reasons.insert(reasons.end(), own.begin(), own.begin() + count);
    }
    parallel_for(words > 0 ? part.count * count : 0, [&](std::size_t i) {
      const std::size_t r = i / count;
      Reason& reason = reasons[first * count + i];
      reason.words = telling_words(model, slice(part, width, r, 1), reason, explained[r],
                                   probabilities[r * classes + explained[r]], words);
    });
  }
  return reasons;
}

}  // namespace moot
