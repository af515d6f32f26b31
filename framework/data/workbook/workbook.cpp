#include "data/workbook/workbook.hpp"

#include <algorithm>
#include <utility>

#include "core/base/fail.hpp"
#include "data/derived_columns.hpp"
#include "data/workbook/sheet.hpp"

namespace moot {
namespace {

class SheetTable : public TypedTable {
 public:
  SheetTable(const std::string& name, TypedBatch cells)
      : cells_(std::make_shared<TypedBatch>(std::move(cells))) {
    description = "workbook, sheet " + shown(name);
    expected_rows = cells_->rows;
  }

  std::shared_ptr<const TypedBatch> next() override { return std::exchange(cells_, nullptr); }

 private:
  std::shared_ptr<const TypedBatch> cells_;
};

/// True if one of the sheet's first rows has the names of all the model's inputs.
bool names_inputs(const TypedBatch& sheet, const Schema& trained) {
  constexpr std::size_t top_rows = 50;
  for (std::size_t r = 0; r < std::min(top_rows, sheet.rows); ++r) {
    std::vector<std::string> cells;
    for (std::size_t c = 0; c < sheet.columns.size(); ++c)
      cells.push_back(loosely(sheet.cell(r, c).text));
    std::ranges::sort(cells);
    const auto is_named = [&](const Schema::Input& input) {
      return input.is_late || std::ranges::binary_search(cells, loosely(origin_of(input)));
    };
    if (std::ranges::all_of(trained.inputs, is_named)) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<TypedTable> open_workbook(std::string_view bytes, const std::string& source,
                                          const std::string& sheet, const Schema* trained) {
  XmlArchive archive(bytes, source);
  const WorkbookContents contents(archive, source);
  const std::vector<WorkbookContents::Sheet>& all = contents.sheets;
  std::vector<const WorkbookContents::Sheet*> visible;
  std::vector<std::string> names;
  for (const auto& one : all) {
    if (one.hidden && std::ranges::count(all, false, &WorkbookContents::Sheet::hidden) > 0)
      continue;
    visible.push_back(&one);
    names.push_back(shown(one.name));
  }
  if (!sheet.empty()) {
    auto named = std::ranges::find(all, sheet, &WorkbookContents::Sheet::name);
    const std::size_t number = std::ranges::all_of(sheet, is_digit) ? index_in(sheet) : 0;
    if (named == all.end() && number >= 1 && number <= all.size())
      named = all.begin() + (number - 1);
    if (named == all.end())
      fail("{}: there is no sheet {}; it has {}", source, shown(sheet), listed(names));
    return std::make_unique<SheetTable>(named->name,
                                        read_sheet(archive, contents, named->part, source));
  }

  // Notes and a list of the columns are short. So the table is on the first sheet that is long, or
  // else on one that is far longer than those before it.
  constexpr std::size_t long_sheet = 100;
  const auto length_of = [](const TypedBatch& cells) {
    return cells.columns.size() > 1 ? cells.rows : 0;
  };
  std::size_t chosen = 0;
  TypedBatch table;
  for (std::size_t s = 0; s < visible.size(); ++s) {
    if (trained == nullptr && length_of(table) >= long_sheet) break;
    TypedBatch cells = read_sheet(archive, contents, visible[s]->part, source);
    const bool is_for_model = trained != nullptr && names_inputs(cells, *trained);
    if (s == 0 || is_for_model ||
        (length_of(table) < long_sheet && length_of(cells) > 2 * length_of(table))) {
      table = std::move(cells);
      chosen = s;
    }
    if (is_for_model) break;
  }
  if (visible.size() > 1) {
    warn(fmt::format("{}: has the sheets {}; {} is read, and {} names another", source,
                     listed(names), names[chosen], option("sheet")));
  }
  return std::make_unique<SheetTable>(visible[chosen]->name, std::move(table));
}

}  // namespace moot
