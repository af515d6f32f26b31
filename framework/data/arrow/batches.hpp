// A stream of Arrow record batches, through Arrow's C interface.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/arrow/columns.hpp"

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

class ArrowBatches {
 public:
  /// Takes the stream over. `source` names it in messages.
  ArrowBatches(ArrowArrayStream& stream, std::string source);

  [[nodiscard]] std::size_t columns() const { return schema_.n_children; }
  [[nodiscard]] const ArrowSchema& schema(std::size_t column) const {
    return *schema_.children[column];
  }
  [[nodiscard]] std::string name(std::size_t column) const {
    return schema(column).name != nullptr ? schema(column).name : "";
  }
  /// The stream's own metadata under that key; empty if it has none.
  [[nodiscard]] std::string_view metadata(std::string_view key) const {
    return arrow_metadata(schema_, key);
  }
  /// True for a column in which pandas or Dask has stored the labels of a frame's rows.
  [[nodiscard]] bool is_index(std::size_t column) const;
  /// True for such a column that had no name in the frame.
  [[nodiscard]] bool is_unnamed_index(std::size_t column) const;

  /// The columns of the next batch, and its number of rows. Empty at the end.
  std::optional<std::pair<std::vector<Column>, std::size_t>> next();

 private:
  void check(int status);

  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  std::string source_;
  std::vector<std::string> index_names_;
};

}  // namespace moot
