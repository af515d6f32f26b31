#include "system/export/columns_graph.hpp"

#include "data/cells.hpp"
#include "data/derived_columns.hpp"
#include "data/numbers.hpp"
#include "data/profile.hpp"
#include "data/spellings.hpp"
#include "data/units.hpp"
#include "system/export/dates_graph.hpp"
#include "system/export/string_parts.hpp"
#include "system/export/words_graph.hpp"

namespace moot {
namespace {

using graph::Array;
using graph::Tensor;

/// The code of a missing cell, while codes are whole numbers.
constexpr std::int64_t missing_code = -2;

/// Each cell's code among the levels as a double, or MOOT_UNSEEN, or `missing_code`.
Tensor codes_of(Tensor cells, const Levels& levels, const Schema& schema) {
  // Among more levels than this, other spellings would make the file large.
  constexpr std::size_t most_respelled = 10'000;
  std::vector<std::string> asked = levels.names();
  for (const std::string& level : levels.names()) {
    asked.emplace_back(trimmed(level));
    if (levels.names().size() <= most_respelled)
      std::ranges::move(other_spellings(level), std::back_inserter(asked));
  }
  asked.insert(asked.end(), usual_missing_markers().begin(), usual_missing_markers().end());
  std::map<std::string, std::int64_t> known;
  for (const std::string& text : asked) {
    const double code = levels.code_of(text);
    known[text] = std::isnan(code) ? missing_code : static_cast<std::int64_t>(code);
  }
  for (const std::string& marker : schema.missing_markers) {
    known[marker] = missing_code;
    if (!plain_number(marker)) continue;
    for (const std::string& spelling : other_spellings(marker)) {
      if (plain_number(spelling) && !(levels.code_of(spelling) >= 0))
        known[spelling] = missing_code;
    }
  }
  std::erase_if(known, [](const auto& item) { return item.second == MOOT_UNSEEN; });
  return looked_up(cells, known, MOOT_UNSEEN);
}

std::string description_of(const Schema::Input& input) {
  if (input.is_date) return "a date or a time; the empty string if missing";
  if (input.form.has_words) return "a number as in training; the empty string if missing";
  if (is_read_from_string(input)) return "a category or a text; the empty string if missing";
  if (const std::string_view unit = unit_of(input.form.notation); !unit.empty())
    return "a number of " + std::string(unit) + "; NaN if missing";
  switch (input.form.notation) {
    case Notation::percentage:
      return "a share, such as 0.45 for 45%; NaN if missing";
    case Notation::duration:
      return "a length of time in seconds; NaN if missing";
    case Notation::first_of_pair:
      return "the first of the cell's two numbers; NaN if missing";
    case Notation::second_of_pair:
      return "the second of the cell's two numbers; NaN if missing";
    default:
      return "a number; NaN if missing";
  }
}

/// The numbers that mark a missing cell become NaN, and infinite ones are bounded.
Tensor cleaned(Tensor values, const Encoder& encoder) {
  const std::vector<Schema::Input>& inputs = encoder.schema.inputs;
  for (const double marker : plain_numbers(encoder.schema.missing_markers)) {
    std::vector<double> of_column;
    of_column.reserve(inputs.size());
    for (const Schema::Input& input : inputs)
      of_column.push_back(input.type == ColumnType::text ? std::nan("") : marker);
    values = where(values.with("Equal", of_column), std::nan(""), values);
  }
  for (const double end : {-HUGE_VAL, HUGE_VAL}) {
    std::vector<double> bounds;
    bounds.reserve(inputs.size());
    for (const Schema::Input& input : inputs) bounds.push_back(bounded(end, input.profile.get()));
    values = where(values.with("Equal", end), bounds, values);
  }
  return values;
}

}  // namespace

FrameGraph columns_graph(GraphBuilder& builder, const Encoder& encoder) {
  const Schema& schema = encoder.schema;
  FrameGraph frame{builder.abi(), {}, std::vector<moot_tensor>(schema.inputs.size())};
  std::vector<Tensor> columns;
  for (const Schema::Input& input : schema.inputs) {
    const ColumnInfo& column = encoder.columns.all()[columns.size()];
    if (!is_read_from_string(input)) {
      columns.push_back(builder.input(input.name, MOOT_ONNX_DOUBLE, description_of(input)));
      continue;
    }
    const Tensor cells =
        trimmed(builder.input(origin_of(input), MOOT_ONNX_STRING, description_of(input)));
    const bool is_rank = input.form.notation == Notation::rank;
    const Levels others(is_rank ? input.form.order : input.like_missing);
    const Tensor codes = codes_of(cells, column.levels ? *column.levels : others, schema);
    const Tensor is_missing = codes.with("Equal", double{missing_code});
    const Tensor text = where(is_missing, Array::text(""), cells);
    if (column.holds_text()) frame.texts[columns.size()] = text.id();
    columns.push_back(input.is_date          ? seconds_of_dates(builder, text, input)
                      : input.form.has_words ? numbers_of_words(builder, text, input)
                      : column.levels        ? where(is_missing, std::nan(""), codes)
                      : is_rank              ? where(codes < 0.0, std::nan(""), codes)
                                             : codes * std::nan(""));
  }
  frame.values = cleaned(side_by_side(columns), encoder);
  return frame;
}

}  // namespace moot
