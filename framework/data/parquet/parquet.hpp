// Parquet and Feather files, which Apache Arrow's library reads: in the optional module, or in the
// program that has called set_arrow_file_reader().
#pragma once

#include "data/parquet/module/interface.hpp"
#include "data/typed_table.hpp"

namespace moot {

/// Opens the module on first use. If it is absent, the message names the file that needs it.
const ParquetModule& parquet_module(const std::string& path);

/// `path` is one file, or a folder of parts as Spark and Dask write them. The names of the folders
/// within it, such as year=2021, give further columns.
std::unique_ptr<TypedTable> open_parquet(const std::string& path, const std::string& format);

}  // namespace moot
