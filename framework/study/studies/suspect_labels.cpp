#include "study/studies/suspect_labels.hpp"

#include <cmath>

#include "data/dates.hpp"
#include "data/numbers.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {
namespace {

/// A long text is cut short, between two UTF-8 characters.
std::string cell_in_short(const Column& column, std::size_t row) {
  constexpr std::size_t most_bytes = 120;
  const double cell = column.values[row];
  if (std::isnan(cell)) return "";
  if (column.type == ColumnType::number)
    return column.is_date ? spell_date(cell) : spell_number(cell);
  const std::string& text = column.levels[static_cast<std::size_t>(cell)];
  if (text.size() <= most_bytes) return text;
  std::size_t end = most_bytes;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "…";
}

}  // namespace

Json suspect_labels(const Dataset& data, const std::vector<std::string>& classes,
                    const HeldOutAnswers& answers, const std::vector<std::string>& columns) {
  constexpr std::size_t most_listed = 20;
  // Every row of a rare class has a low probability for its label. So a label is suspect only if
  // the row's cells have made it this many times less likely than its class is overall.
  constexpr double least_surprise = 10;
  const std::vector<double> shares = class_shares(answers);
  const auto lift_of = [&](std::uint32_t r) {
    return answers.row(r)[answers.labels[r]] / shares[answers.labels[r]];
  };
  RowNumbers suspects = first_rows(answers.rows());
  std::erase_if(suspects, [&](std::uint32_t r) { return answers.weight(r) == 0; });
  const std::size_t checked = suspects.size();
  std::erase_if(suspects, [&](std::uint32_t r) {
    return lift_of(r) * least_surprise >= 1 || std::ranges::max(answers.row(r)) <= 0.5;
  });
  std::ranges::stable_sort(suspects, {}, lift_of);

  Json json = {{"checked", checked},
               {"found", suspects.size()},
               {"columns", columns},
               {"rows", Json::array()}};
  for (const std::uint32_t r : std::span(suspects).first(std::min(suspects.size(), most_listed))) {
    const std::size_t likeliest = argmax(answers.row(r));
    Json row = {
        {"row", number_in_file(data, answers.numbers[r])},    {"label", classes[answers.labels[r]]},
        {"probability", answers.row(r)[answers.labels[r]]},   {"likeliest", classes[likeliest]},
        {"likeliest_probability", answers.row(r)[likeliest]}, {"cells", Json::array()}};
    for (const std::string& name : columns) {
      const Column& column = *std::ranges::find(data.columns, name, &Column::name);
      row["cells"].push_back(cell_in_short(column, answers.numbers[r]));
    }
    json["rows"].push_back(std::move(row));
  }
  return json;
}

}  // namespace moot
