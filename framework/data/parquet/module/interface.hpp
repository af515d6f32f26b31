// What the optional Parquet module offers the library. The two are always built together.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct ArrowArrayStream;

namespace moot {

struct OutputColumn {
  enum class Type : std::uint8_t { text, real, integer, boolean };
  std::string name;
  Type type = Type::text;
};

class ParquetWriter {
 public:
  virtual ~ParquetWriter() = default;
  /// Whole rows, each cell as a text that a zero byte ends. An empty one is missing.
  virtual void add(std::string_view cells) = 0;
  virtual void finish() = 0;
};

/// The functions of the module throw std::runtime_error.
struct ParquetModule {
  /// Runs body(0) to body(count - 1) on the library's threads.
  using ParallelFor = void (*)(std::size_t count, const std::function<void(std::size_t)>& body);

  /// Opens a Parquet or Feather file. The stream's metadata may have its rows under "moot:rows".
  void (*read)(const std::string& path, ArrowArrayStream* out, ParallelFor parallel_for);
  std::unique_ptr<ParquetWriter> (*write)(const std::vector<OutputColumn>& columns,
                                          std::function<void(std::string_view)> sink);
};

}  // namespace moot

extern "C" [[gnu::visibility("default")]] const moot::ParquetModule moot_parquet_module;
