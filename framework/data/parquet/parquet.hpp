// Parquet files, through the optional module.
#pragma once

#include "data/converted_table.hpp"
#include "data/parquet/module/interface.hpp"

namespace moot {

/// Opens the module on first use. If it is absent, the message names the file that needs it.
const ParquetModule& parquet_module(const std::string& path);

std::unique_ptr<ConvertedTable> open_parquet(const std::string& path);

}  // namespace moot
