#include "data/workbook/sheet.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/fail.hpp"

namespace moot {
namespace {

/// A sheet's size in the standard.
constexpr std::size_t most_sheet_rows = 1 << 20;
constexpr std::size_t most_sheet_columns = 1 << 14;

/// The letters of "AB12" count in base 26, from A as 1.
std::size_t column_number(std::string_view reference) {
  std::size_t number = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter >= 'A' && letter <= 'Z') number = 26 * number + (letter - 'A' + 1);
  }
  return number;
}

std::size_t row_number(std::string_view reference) {
  return index_in(
      reference.substr(std::min(reference.find_first_of("123456789"), reference.size())));
}

class SheetReader {
 public:
  SheetReader(XmlArchive& archive, const WorkbookContents& contents, const std::string& source)
      : archive_(archive), contents_(contents), source_(source) {}

  TypedBatch read(const std::string& part) && {
    const bool found = archive_.read(
        part, {[this](const XmlElement& element) { start(element); },
               [this](std::string_view name, std::string_view text) { end(name, text); }});
    if (!found) fail("{}: the workbook is damaged: it lacks {}", source_, printable(part));
    // A writer that cannot compute a formula stores 0 for it.
    for (const auto& [column, formulas] : formulas_) {
      if (contents_.wants_computing && formulas.are_zero)
        refuse_formula(formulas.first_row, column);
    }
    const auto first =
        std::ranges::find_if(sheet_.columns, [](auto& c) { return !c.values.empty(); });
    const std::size_t unused = first - sheet_.columns.begin();
    for (std::size_t c = unused; c < sheet_.columns.size(); ++c) fill_to(c, sheet_.rows);
    sheet_.columns.erase(sheet_.columns.begin(), first);
    sheet_.types.erase(sheet_.types.begin(), sheet_.types.begin() + unused);
    return std::move(sheet_);
  }

 private:
  struct Formulas {
    std::size_t first_row = 0;
    bool are_zero = true;
  };

  void require(bool holds) const {
    if (!holds) fail("{}, row {}: the workbook is damaged", source_, row_);
  }

  [[noreturn]] void refuse_formula(std::size_t row, std::size_t column) const {
    fail(
        "{}, row {}: column {} has a formula with no stored value; open the workbook in a "
        "spreadsheet and save it",
        source_, row, column);
  }

  void start(const XmlElement& element) {
    rich_.start(element.name);
    if (element.name == "row") {
      const std::size_t before =
          std::exchange(row_, element["r"].empty() ? row_ + 1 : index_in(element["r"]));
      require(row_ > before && row_ <= most_sheet_rows);
      column_ = 0;
    } else if (element.name == "c") {
      const std::size_t named = column_number(element["r"]);
      const std::size_t before = std::exchange(column_, named > 0 ? named : column_ + 1);
      require(row_ > 0 && column_ > before && column_ <= most_sheet_columns);
      type_ = element["t"];
      style_ = index_in(element["s"]);
    } else if (element.name == "mergeCell") {
      spread_merged_cell(element["ref"]);
    }
    has_formula_ = element.name == "f" || (has_formula_ && element.name != "c");
  }

  void end(std::string_view name, std::string_view text) {
    rich_.end(name, text);
    if (name == "is") add_text(Cell::Type::string, rich_.take());
    if (name == "v" && !text.empty()) add_value(text);
    if (name == "v" && has_formula_ && (!text.empty() || type_ == "str")) {
      Formulas& formulas = formulas_.try_emplace(column_, Formulas{row_}).first->second;
      formulas.are_zero = formulas.are_zero && text == "0";
      has_formula_ = false;
    }
    if (name == "c" && has_formula_) refuse_formula(row_, column_);
  }

  void add_value(std::string_view value) {
    using Type = Cell::Type;
    if (type_ == "b") return add_text(Type::written, is_set(value) ? "TRUE" : "FALSE");
    if (type_ == "s") {
      require(index_in(value) < contents_.shared_texts.size());
      return add_text(Type::string, contents_.shared_texts[index_in(value)]);
    }
    if (type_ == "str") return add_text(Type::string, unescaped(value));
    // Whatever the language of an error, it is a missing cell.
    if (type_ == "e") return add_text(Type::written, "#N/A");
    const auto stored = type_.empty() || type_ == "n" ? plain_number(value) : std::nullopt;
    if (!stored) return add_text(Type::written, std::string(value));
    using enum WorkbookContents::Shows;
    const auto shows = style_ < contents_.styles.size() ? contents_.styles[style_] : number;
    if (shows == date) return add(Type::date, seconds_in(*stored - start_of_1970(*stored)));
    if (shows == duration) return add(Type::duration, seconds_in(*stored));
    add(shows == percentage ? Type::percentage : Type::number, *stored);
  }

  /// Rounds to the millisecond, as a spreadsheet shows times.
  static double seconds_in(double days) { return std::round(days * 86'400'000) / 1000; }

  /// The count from 1900 has a 29 February in that year, as its day 60. Below 1 is a time of day.
  [[nodiscard]] double start_of_1970(double days) const {
    return days >= 0 && days < 1        ? 0
           : contents_.counts_from_1904 ? 24107
           : days >= 1 && days < 60     ? 25568
                                        : 25569;
  }

  void add_text(Cell::Type type, std::string text) {
    if (trimmed(text).empty()) return;
    archive_.count_unpacked(text.size());
    add(type, 0);
    Column& column = sheet_.columns[column_ - 1];
    column.values.back() = static_cast<double>(column.levels.size());
    column.levels.push_back(std::move(text));
  }

  void add(Cell::Type type, double value) {
    require(column_ > 0);
    if (sheet_.lines.empty() || sheet_.lines.back() != row_) sheet_.lines.push_back(row_);
    sheet_.rows = sheet_.lines.size();
    sheet_.columns.resize(std::max(sheet_.columns.size(), column_));
    sheet_.types.resize(sheet_.columns.size());
    require(sheet_.types[column_ - 1].size() < sheet_.rows);
    fill_to(column_ - 1, sheet_.rows);
    sheet_.columns[column_ - 1].values.back() = value;
    sheet_.types[column_ - 1].back() = type;
  }

  /// Lengthens a column by missing cells.
  void fill_to(std::size_t column, std::size_t rows) {
    archive_.count_unpacked((rows - sheet_.types[column].size()) * sizeof(double));
    sheet_.columns[column].values.resize(rows, NAN);
    sheet_.types[column].resize(rows);
  }

  /// `range` is such as "A2:A6". Its value stays in its first column, so that a title across the
  /// table is still one cell.
  void spread_merged_cell(std::string_view range) {
    const std::string_view corner = range.substr(0, range.find(':'));
    const std::size_t column = column_number(corner) - 1;
    const std::vector<std::size_t>& lines = sheet_.lines;
    const auto top = std::ranges::lower_bound(lines, row_number(corner));
    const auto end =
        std::upper_bound(top, lines.end(), row_number(range.substr(range.find(':') + 1)));
    if (column >= sheet_.columns.size() || top == end || *top != row_number(corner)) return;
    archive_.count_unpacked(end - top);
    fill_to(column, sheet_.rows);
    const auto spread = [&](auto& cells) {
      const auto first = cells.begin() + (top - lines.begin());
      std::fill(first + 1, first + (end - top), *first);
    };
    spread(sheet_.columns[column].values);
    spread(sheet_.types[column]);
  }

  XmlArchive& archive_;
  const WorkbookContents& contents_;
  const std::string& source_;
  TypedBatch sheet_;
  /// By the number of their column.
  std::map<std::size_t, Formulas> formulas_;

  // The cell being read. Rows and columns count from 1.
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::string type_;
  std::size_t style_ = 0;
  bool has_formula_ = false;
  RichText rich_;
};

}  // namespace

TypedBatch read_sheet(XmlArchive& archive, const WorkbookContents& contents,
                      const std::string& part, const std::string& source) {
  return SheetReader(archive, contents, source).read(part);
}

}  // namespace moot
