#include "data/arrow/batches.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace moot {

ArrowBatches::ArrowBatches(ArrowArrayStream& stream, std::string source)
    : stream_(stream), source_(std::move(source)) {
  if (stream_.release == nullptr)
    fail<WrongCall>("{}: the Arrow stream is already released", source_);
  check(stream_.get_schema(&stream_, &schema_));
  if (std::string_view(schema_.format) != "+s") fail("{}: is one column, not a table", source_);
  const Json pandas = Json::parse(metadata("pandas"), nullptr, /*allow_exceptions=*/false);
  if (!pandas.is_object()) return;
  // An index that merely counts is described by an object, and has no column.
  for (const Json& index : pandas.value("index_columns", Json::array())) {
    if (index.is_string()) index_names_.push_back(index);
  }
}

bool ArrowBatches::is_unnamed_index(std::size_t column) const {
  return name(column).starts_with("__index_level_") || name(column) == "__null_dask_index__";
}

bool ArrowBatches::is_index(std::size_t column) const {
  return is_unnamed_index(column) || std::ranges::count(index_names_, name(column)) > 0;
}

void ArrowBatches::check(int status) {
  if (status == 0) return;
  const char* cause = stream_.get_last_error(&stream_);
  fail("{}: {}", source_, printable(cause != nullptr ? cause : std::strerror(status)));
}

std::optional<std::pair<std::vector<Column>, std::size_t>> ArrowBatches::next() {
  check_interrupt();
  ArrowOwner<ArrowArray> batch;
  check(stream_.get_next(&stream_, &batch));
  if (batch.release == nullptr) return std::nullopt;
  std::vector<Column> read(columns());
  constexpr std::size_t cells_per_task = 1 << 15;
  parallel_chunks(read.size(), 1 + cells_per_task / (1 + batch.length),
                  [&](std::size_t first, std::size_t count) {
                    for (std::size_t c = first; c < first + count; ++c) {
                      read[c] = read_arrow_column(schema(c), *batch.children[c], batch.offset,
                                                  batch.length);
                      read[c].name = name(c);
                    }
                  });
  return std::pair(std::move(read), static_cast<std::size_t>(batch.length));
}

}  // namespace moot
