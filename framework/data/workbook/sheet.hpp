// One sheet of an .xlsx workbook as a table.
#pragma once

#include <memory>

#include "data/converted_table.hpp"

namespace moot {

/// `wanted` is as ReadOptions::sheet. Line n of the table is row n of the sheet.
std::unique_ptr<ConvertedTable> open_sheet(std::string_view workbook, const std::string& source,
                                           const std::string& wanted);

}  // namespace moot
