// Rows whose cells have names: keeping them, typing their columns, and binding them to a model.
#pragma once

#include "data/input_reader.hpp"
#include "moot/host/stream.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

class Team;

/// A copy of a NamedRow.
struct KeptRow {
  struct Cell {
    std::string name;
    double value = 0;
    bool has_text = false;
    std::string text;
    void state(Archive& archive) { archive(name, value, has_text, text); }
  };

  KeptRow() = default;
  explicit KeptRow(const NamedRow& row);
  /// Calls `use` with it as a NamedRow.
  void lend(const std::function<void(const NamedRow&)>& use) const;
  void state(Archive& archive) { archive(cells); }

  std::vector<Cell> cells;
};

/// A column for each name, in order of first appearance. One that holds any text holds categories.
std::vector<Column> columns_of(std::span<const KeptRow> rows);

/// Lays named rows out as a model reads them. It matches the names anew only when they change.
class RowBinder {
 public:
  /// The result points into this object.
  Rows bind(const NamedRow& row, const Team& team);
  /// Those of that row whose names the model has never had, in the order of the names.
  [[nodiscard]] const std::vector<std::size_t>& new_cells() const { return new_cells_; }

 private:
  void match(const NamedRow& row, const Team& team);

  std::vector<std::string> names_;
  /// The place of each input's cell; empty until the first row.
  std::vector<std::optional<std::size_t>> places_;
  std::vector<std::size_t> new_cells_;
  std::vector<double> values_;
  std::vector<const char*> texts_;
  std::vector<InputReader> readers_;
};

}  // namespace moot
