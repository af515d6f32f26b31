// CSV output that spreadsheets read as it was meant.
#pragma once

#include <string>
#include <string_view>

namespace moot {

/// Appends rows to a string that the caller drains.
class CsvWriter {
 public:
  /// `verbatim` is for a reader that is no spreadsheet: no text gets an apostrophe.
  explicit CsvWriter(std::string& out, bool verbatim = false, char separator = ',')
      : out_(out), verbatim_(verbatim), separator_(separator) {}

  /// Quoted where needed. Text that a spreadsheet would run as a formula gets a leading apostrophe;
  /// plain numbers such as -1, and a lone + or -, stay as they are.
  CsvWriter& text(std::string_view cell);
  /// The shortest form that reads back exactly. NaN is an empty cell.
  CsvWriter& number(double cell);
  void end_row();

 private:
  std::string& out_;
  bool verbatim_;
  char separator_;
  bool first_ = true;
};

}  // namespace moot
