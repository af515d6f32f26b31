// Finding the table in an .xlsx workbook.
#pragma once

#include "data/typed_table.hpp"

namespace moot {

/// `sheet` is as ReadOptions::sheet. `trained` is the schema of the model that the rows are for, if
/// there is one.
std::unique_ptr<TypedTable> open_workbook(std::string_view bytes, const std::string& source,
                                          const std::string& sheet, const Schema* trained);

}  // namespace moot
