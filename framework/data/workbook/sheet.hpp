// The cells of one sheet of an .xlsx workbook.
#pragma once

#include "data/typed_table.hpp"
#include "data/workbook/contents.hpp"

namespace moot {

/// Returns the rows that have a value, from the first column that has one. A cell that is merged
/// with those below it holds for each of their rows.
TypedBatch read_sheet(XmlArchive& archive, const WorkbookContents& contents,
                      const std::string& part, const std::string& source);

}  // namespace moot
