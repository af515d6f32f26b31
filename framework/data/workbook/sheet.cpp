#include "data/workbook/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/cells.hpp"
#include "data/dates.hpp"
#include "data/numbers.hpp"
#include "data/workbook/contents.hpp"

namespace moot {
namespace {

/// A sheet's size in the standard.
constexpr std::size_t most_sheet_rows = 1 << 20;
constexpr std::size_t most_sheet_columns = 1 << 14;

/// A row that has a value, with a comma before each of its cells.
struct SheetRow {
  std::size_t number = 0;
  std::size_t cells = 0;
  std::string line;
};

class SheetReader {
 public:
  SheetReader(XmlArchive& archive, const WorkbookContents& contents, const std::string& source)
      : archive_(archive), contents_(contents), source_(source) {}

  /// The rows that have a value.
  std::vector<SheetRow> read(const std::string& part) && {
    const bool found = archive_.read(
        part, {[this](const XmlElement& element) { start(element); },
               [this](std::string_view name, std::string_view text) { end(name, text); }});
    if (!found) fail("{}: the workbook is damaged: it lacks {}", source_, printable(part));
    return std::move(rows_);
  }

 private:
  void require(bool holds) const {
    if (!holds) fail("{}, row {}: the workbook is damaged", source_, row_);
  }

  void start(const XmlElement& element) {
    rich_.start(element.name);
    if (element.name == "row") {
      const std::size_t before =
          std::exchange(row_, element["r"].empty() ? row_ + 1 : index_in(element["r"]));
      require(row_ > before && row_ <= most_sheet_rows);
      column_ = 0;
    } else if (element.name == "c") {
      // The letters of "AB12" count in base 26, from A as 1.
      std::size_t named = 0;
      for (const char letter : element["r"].substr(0, 4)) {
        if (letter >= 'A' && letter <= 'Z') named = 26 * named + (letter - 'A' + 1);
      }
      const std::size_t before = std::exchange(column_, named > 0 ? named : column_ + 1);
      require(row_ > 0 && column_ > before && column_ <= most_sheet_columns);
      type_ = element["t"];
      style_ = index_in(element["s"]);
    }
    has_formula_ = element.name == "f" || (has_formula_ && element.name != "c");
  }

  void end(std::string_view name, std::string_view text) {
    rich_.end(name, text);
    if (name == "is") add_cell(rich_.take());
    if (name == "v" && !text.empty()) add_cell(cell_text(text));
    has_formula_ = has_formula_ && !(name == "v" && (!text.empty() || type_ == "str"));
    if (name == "c" && has_formula_) {
      fail(
          "{}, row {}: column {} has a formula with no stored value; open the workbook in a "
          "spreadsheet and save it",
          source_, row_, column_);
    }
  }

  [[nodiscard]] std::string cell_text(std::string_view value) const {
    if (type_ == "b") return value == "0" ? "FALSE" : "TRUE";
    if (type_ == "s") {
      require(index_in(value) < contents_.shared_texts.size());
      return contents_.shared_texts[index_in(value)];
    }
    const auto stored = type_.empty() || type_ == "n" ? plain_number(value) : std::nullopt;
    if (!stored) return std::string(value);
    using enum WorkbookContents::Shows;
    const auto shows = style_ < contents_.styles.size() ? contents_.styles[style_] : number;
    if (shows == date) return date_text(*stored);
    // Excel writes 17 digits, which would make the category 4.1 into 4.0999999999999996.
    return fmt::format("{}", shows == duration ? seconds_in(*stored) : *stored);
  }

  /// Rounds to the millisecond, as a spreadsheet shows times.
  static double seconds_in(double days) { return std::round(days * 86'400'000) / 1000; }

  [[nodiscard]] std::string date_text(double days) const {
    // The count from 1900 has a 29 February in that year, as its day 60. Below 1 is a time of day.
    const double start_of_1970 = days >= 0 && days < 1        ? 0
                                 : contents_.counts_from_1904 ? 24107
                                 : days >= 1 && days < 60     ? 25568
                                                              : 25569;
    return spell_date(seconds_in(days - start_of_1970));
  }

  void add_cell(const std::string& text) {
    if (text.empty()) return;
    if (rows_.empty() || rows_.back().number != row_) rows_.push_back({row_});
    SheetRow& row = rows_.back();
    require(column_ > row.cells);
    archive_.count_unpacked(column_ - row.cells + text.size());
    row.line.append(column_ - std::exchange(row.cells, column_), ',');
    append_quoted(row.line, text);
  }

  XmlArchive& archive_;
  const WorkbookContents& contents_;
  const std::string& source_;
  std::vector<SheetRow> rows_;

  // The cell being read. Rows and columns count from 1.
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::string type_;
  std::size_t style_ = 0;
  bool has_formula_ = false;
  RichText rich_;
};

/// As a spreadsheet would save it: every row as wide as the widest. Empty columns at the left go.
class SheetTable : public ConvertedTable {
 public:
  SheetTable(const std::vector<SheetRow>& rows, XmlArchive& archive) {
    std::size_t width = 0;
    std::size_t first_column = most_sheet_columns;
    for (const SheetRow& row : rows) {
      width = std::max(width, row.cells);
      first_column = std::min(first_column, row.line.find('"'));
    }
    std::size_t written = 0;
    for (const SheetRow& row : rows) {
      archive.count_unpacked(width - row.cells);
      text_.append(row.number - 1 - std::exchange(written, row.number), '\n');
      text_.append(row.line, first_column).append(width - row.cells, ',') += '\n';
    }
  }

  std::string_view read() override {
    return std::exchange(is_read_, true) ? std::string_view() : text_;
  }

 private:
  std::string text_;
  bool is_read_ = false;
};

const WorkbookContents::Sheet& choose_sheet(const std::vector<WorkbookContents::Sheet>& sheets,
                                            const std::string& source, const std::string& wanted) {
  std::vector<std::string> visible;
  for (const auto& sheet : sheets) {
    if (sheet.name == wanted) return sheet;
    if (!sheet.hidden) visible.push_back(shown(sheet.name));
  }
  if (!wanted.empty()) {
    const std::size_t number = std::ranges::all_of(wanted, is_digit) ? index_in(wanted) : 0;
    if (number >= 1 && number <= sheets.size()) return sheets[number - 1];
    fail("{}: there is no sheet {}; it has {}", source, shown(wanted), listed(visible));
  }
  if (visible.size() > 1) {
    warn(fmt::format("{}: has the sheets {}; the first is read, and {} names another", source,
                     listed(visible), option("sheet")));
  }
  return visible.empty() ? sheets[0]
                         : *std::ranges::find(sheets, false, &WorkbookContents::Sheet::hidden);
}

}  // namespace

std::unique_ptr<ConvertedTable> open_sheet(std::string_view workbook, const std::string& source,
                                           const std::string& wanted) {
  XmlArchive archive(workbook, source);
  const WorkbookContents contents(archive, source);
  const WorkbookContents::Sheet& sheet = choose_sheet(contents.sheets, source, wanted);
  auto table = std::make_unique<SheetTable>(SheetReader(archive, contents, source).read(sheet.part),
                                            archive);
  table->description = "workbook, sheet " + shown(sheet.name);
  return table;
}

}  // namespace moot
