#include "data/parquet/parquet.hpp"

#include <dlfcn.h>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "core/loading/library.hpp"
#include "data/arrow/batches.hpp"

namespace moot {
namespace {

class ParquetTable : public ConvertedTable {
 public:
  ParquetTable(ArrowArrayStream& stream, const std::string& path) : batches_(stream, path) {
    using enum DeclaredColumn::Holds;
    description = "Parquet";
    if (batches_.columns() == 0) fail("{}: there are no columns", path);
    for (std::size_t c = 0; c < batches_.columns(); ++c) {
      // pandas stores the labels of its rows as a column, unless they just count.
      if (batches_.name(c).starts_with("__index_level_")) continue;
      const ArrowKind kind = kind_of(batches_.schema(c));
      columns.push_back({batches_.name(c), kind == ArrowKind::category     ? categories
                                           : kind == ArrowKind::text       ? strings
                                           : kind == ArrowKind::unreadable ? nothing_readable
                                                                           : cells});
      places_.push_back(c);
    }
  }

  std::string_view read() override {
    lines_.clear();
    while (lines_.empty()) {
      const auto batch = batches_.next();
      if (!batch) break;
      append(*batch);
    }
    return lines_;
  }

 private:
  void append(const ArrowBatches::Batch& batch) {
    std::vector<ArrowCells> cells;
    cells.reserve(places_.size());
    for (const std::size_t place : places_) cells.push_back(batches_.cells(batch, place));
    std::string store;
    for (std::int64_t row = 0; row < batch.length; ++row) {
      for (std::size_t c = 0; c < cells.size(); ++c) {
        const bool is_readable = columns[c].holds != DeclaredColumn::Holds::nothing_readable;
        append_quoted(lines_, is_readable ? cells[c].text(row, store) : "");
        lines_ += c + 1 < cells.size() ? ',' : '\n';
      }
    }
  }

  ArrowBatches batches_;
  /// The place in the file of each of `columns`.
  std::vector<std::size_t> places_;
  std::string lines_;
};

}  // namespace

const ParquetModule& parquet_module(const std::string& path) {
  const auto file = bundled_plugins_directory().parent_path() / "moot-parquet.so";
  if (!std::filesystem::exists(file)) {
    fail(
        "{}: Parquet needs the optional module moot-parquet, which this build lacks; "
        "`./run optional` builds it from Moot's source, or use CSV",
        path);
  }
  // It stays loaded for good, as plugins do.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* found = library != nullptr ? dlsym(library, "moot_parquet_module") : nullptr;
  if (found == nullptr) fail<Failure>("{}: cannot load the Parquet module: {}", path, dlerror());
  return *static_cast<const ParquetModule*>(found);
}

std::unique_ptr<ConvertedTable> open_parquet(const std::string& path) {
  const ParquetModule& module = parquet_module(path);
  ArrowArrayStream stream{};
  try {
    module.read(path, &stream);
  } catch (const std::exception& problem) {
    fail("{}: cannot read it as Parquet: {}", path, printable(problem.what()));
  }
  return std::make_unique<ParquetTable>(stream, path);
}

}  // namespace moot
