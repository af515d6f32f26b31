// What a file format supplies: the columns that a file declares, and the cells of each record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/cell_form.hpp"
#include "data/cells.hpp"
#include "data/text/text_records.hpp"
#include "data/text/typed_records.hpp"
#include "moot/host/read.hpp"

namespace moot {

/// A column as the file and the flags describe it, before any row is read.
struct Field {
  enum class Kind : std::uint8_t {
    /// The cells decide between numbers, dates and text.
    open,
    /// Numbers, or dates in a declared pattern.
    number,
    /// Dates, whose cells have yet to tell the order of day and month.
    date,
    /// Text that may yet turn out to be dates, or an identifier.
    text,
    /// Text that is a feature whatever it looks like.
    category
  };

  std::string name;
  Kind kind = Kind::open;
  CellForm form = CellForm();
  /// Whether "NA" and its like mean a missing cell. They don't among declared values.
  bool markers = true;
  /// True if the format stores its cells as strings, so that labels stay as they are written.
  bool holds_strings = false;
  bool used = true;
  /// Whether the user, rather than the file, left it out.
  bool ignored = false;
  /// Why it has this kind, or is not used.
  std::string reason;
  /// As ColumnForm::order.
  std::vector<std::string> order;
};

class Format {
 public:
  virtual ~Format() = default;

  /// Gives one cell per field, empty if missing. False for a record that is no row, such as a
  /// comment. Throws an Error with the cause alone. Called from several threads at once.
  virtual bool split(const Record& record, Cells& cells) const = 0;
  /// Adds the fields that these records need, in a format that doesn't declare them.
  virtual void widen(std::span<const Record> /*records*/) {}

  std::string description;
  std::vector<Field> fields;
  /// The target unless the user or a model names another.
  std::size_t target = 0;
  /// True if the file says that it is, and false if it is just the last column.
  bool declares_target = false;
  /// The decimal mark of a column whose cells leave it open.
  Decimal usual_decimal = Decimal::point;
  /// False if the fields are known only by position, and have no names yet.
  bool named = true;
  /// True if a cell such as 007 can only have been stored as a text.
  bool keeps_padded_codes = false;
  /// True if split() sets Cells::has_unlisted, so that widen() can wait until it does.
  bool reports_unlisted = false;
  /// What a row holds in a column that widen() adds after it.
  double unlisted_cell = 0;
  /// A field that was added late, but belongs before all other features.
  std::optional<std::size_t> first_feature;
};

/// The same format with one more column, which is its target and always empty.
std::unique_ptr<Format> with_empty_target(std::unique_ptr<Format> format, const std::string& name);

// Each of these leaves `records` at the first row. The first three give null for other formats.

/// Weka's ARFF, and KEEL's dialect of it.
std::unique_ptr<Format> open_arff(TextRecords& records);
std::unique_ptr<Format> open_libsvm(TextRecords& records, const ReadOptions& options,
                                    const Schema* trained);
std::unique_ptr<Format> open_json_lines(TextRecords& records, const ReadOptions& options,
                                        const Schema* trained);
/// Also null, with nothing consumed, if too little of a pipe has arrived to tell its layout.
std::unique_ptr<Format> open_delimited(TextRecords& records, const ReadOptions& options,
                                       const Schema* trained);
/// Opens a typed table that declares its columns.
std::unique_ptr<Format> open_declared(const TypedRecords& records);
/// Opens one that does not, whose layout is found as that of delimited text is.
std::unique_ptr<Format> open_sheet(TypedRecords& records, const ReadOptions& options,
                                   const Schema* trained);

/// True for the usual names of a column of classes.
inline bool is_target_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower == "class" || lower == "label" || lower == "target";
}

}  // namespace moot
