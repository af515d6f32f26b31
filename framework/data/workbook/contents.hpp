// What the sheets of an .xlsx workbook (ECMA-376) share: their list, their texts, and the formats
// that tell a date from a number.
#pragma once

#include <cstdint>
#include <vector>

#include "data/workbook/archive.hpp"

namespace moot {

struct WorkbookContents {
  struct Sheet {
    std::string name;
    /// The sheet's path in the archive.
    std::string part;
    bool hidden = false;
  };

  WorkbookContents(XmlArchive& archive, const std::string& source);

  std::vector<Sheet> sheets;
  std::vector<std::string> shared_texts;
  /// What a style of cell shows a number as. Dates, times and durations are all stored as days.
  enum class Shows : std::uint8_t { number, percentage, date, duration };
  std::vector<Shows> styles;
  /// Dates are counts of days, from 1904 in old workbooks from a Mac and otherwise from 1900.
  bool counts_from_1904 = false;
  /// True if its writer asks for the formulas to be computed on loading, since it cannot do that.
  bool wants_computing = false;
};

/// Joins the runs of a text with several fonts, without the reading aids that Japanese text has.
class RichText {
 public:
  void start(std::string_view element) { in_reading_aid_ = in_reading_aid_ || element == "rPh"; }
  void end(std::string_view element, std::string_view text) {
    if (element == "t" && !in_reading_aid_) text_ += text;
    in_reading_aid_ = in_reading_aid_ && element != "rPh";
  }
  std::string take();

 private:
  std::string text_;
  bool in_reading_aid_ = false;
};

/// Decodes the letters that XML cannot hold, which are written as in _x000D_.
std::string unescaped(std::string_view text);

/// XML Schema writes a flag as 1 or as true.
inline bool is_set(std::string_view flag) { return flag == "1" || flag == "true"; }

/// The whole number that an attribute or a value holds; past every count if it holds none.
std::size_t index_in(std::string_view text);

}  // namespace moot
