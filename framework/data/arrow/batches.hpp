// A stream of Arrow record batches, and the cells of their columns, read where they lie.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "data/arrow/interface.hpp"

namespace moot {

/// Releases one of Arrow's structs.
template <class Struct>
struct ArrowOwner : Struct {
  ArrowOwner() : Struct{} {}
  explicit ArrowOwner(Struct& taken) : Struct(std::exchange(taken, {})) {}
  ArrowOwner(ArrowOwner&& other) noexcept : ArrowOwner(static_cast<Struct&>(other)) {}
  ~ArrowOwner() {
    if (this->release != nullptr) this->release(this);
  }
};

enum class ArrowKind : std::uint8_t { integer, real, date, truth, text, category, unreadable };

ArrowKind kind_of(const ArrowSchema& column);

/// One column of one batch. It must not be of the kind `unreadable`.
class ArrowCells {
 public:
  /// `offset` is that of the batch.
  ArrowCells(const ArrowSchema& schema, const ArrowArray& array, std::size_t offset);

  /// Reads an integer, a real, or a date as seconds since 1970. NaN for a missing cell.
  [[nodiscard]] double number(std::size_t row) const;
  /// For every kind, as a file would have it; empty for a missing cell. It may point into `store`.
  std::string_view text(std::size_t row, std::string& store) const;

 private:
  template <class Value>
  [[nodiscard]] Value stored(std::size_t at, std::size_t buffer = 1) const;
  [[nodiscard]] bool bit(std::size_t at, std::size_t buffer) const;
  [[nodiscard]] bool is_missing(std::size_t at) const;
  [[nodiscard]] std::int64_t integer(std::size_t at) const;
  [[nodiscard]] double seconds(std::size_t at) const;
  [[nodiscard]] double decimal(std::size_t at) const;
  [[nodiscard]] std::string_view bytes(std::size_t at) const;

  const ArrowSchema& schema_;
  const ArrowArray& array_;
  std::string_view format_;
  ArrowKind kind_;
  std::size_t offset_;
};

class ArrowBatches {
 public:
  using Batch = ArrowOwner<ArrowArray>;

  /// Takes the stream over. `source` names it in messages.
  ArrowBatches(ArrowArrayStream& stream, std::string source);

  [[nodiscard]] std::size_t columns() const { return schema_.n_children; }
  [[nodiscard]] const ArrowSchema& schema(std::size_t column) const {
    return *schema_.children[column];
  }
  [[nodiscard]] std::string name(std::size_t column) const {
    return schema(column).name != nullptr ? schema(column).name : "";
  }
  /// Empty at the end.
  std::optional<Batch> next();
  [[nodiscard]] ArrowCells cells(const Batch& batch, std::size_t column) const {
    return {schema(column), *batch.children[column], static_cast<std::size_t>(batch.offset)};
  }

 private:
  void check(int status);

  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  std::string source_;
};

}  // namespace moot
