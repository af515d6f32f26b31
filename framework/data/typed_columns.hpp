// The columns that a model reads, with the dictionaries that training gave them. This is the one
// place where a text becomes a category's code or a sparse cell, whatever the source of the rows.
#pragma once

#include <map>

#include "data/column_info.hpp"
#include "data/frame.hpp"
#include "data/sparse_codes.hpp"
#include "moot/host/binding.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

class TypedColumns {
 public:
  TypedColumns() = default;
  /// The first `feature_columns` are for anyone; the rest are claimed by members, and reach them
  /// as they were read.
  TypedColumns(std::vector<ColumnInfo> columns, std::size_t feature_columns);
  /// Takes each column's levels from the training rows.
  TypedColumns(const Schema& schema, std::size_t feature_columns, const BoundRows& training);

  [[nodiscard]] const std::vector<ColumnInfo>& all() const { return columns_; }
  [[nodiscard]] std::size_t feature_columns() const { return feature_columns_; }
  /// Returns the share of the column's cells that were missing in training.
  [[nodiscard]] double missing_share(std::size_t column) const { return missing_shares_[column]; }

  /// Sets `frame` to the rows with codes for their texts. It points into `rows`, and into `memory`
  /// if there are texts, missing markers or infinite features, which the schema's profiles bound.
  /// Sparse cells point into `store`. Adds the cells with an unseen category to `unseen`.
  void encode(const Rows& rows, const Schema& schema, Frame& frame, std::vector<double>& memory,
              SparseStore& store, std::size_t& unseen) const;
  /// Encodes the rows of a Dataset in place, and looks up each of its levels only once.
  Frame encode(BoundRows& rows, SparseStore& store) const;
  /// Copies the values of an encoded row so that they can outlive it. A sparse cell becomes NaN,
  /// since its text says all.
  void copy_to_keep(const double* row, std::vector<double>& kept) const;

  void set_monotone(std::size_t column, std::int32_t sign) { columns_[column].monotone = sign; }
  /// Appends a column of texts that no transform so far reads.
  void add_late(const std::string& name);

  void state(Archive& archive, const Schema& schema);

 private:
  void make_sparse(std::size_t column, std::shared_ptr<const SparseCodes> codes);
  double sparse_cell(std::size_t column, const char* text, SparseStore& store) const;
  void bound_infinities(const Schema& schema, std::size_t rows, Frame& frame,
                        std::vector<double>& memory) const;

  std::vector<ColumnInfo> columns_;
  std::size_t feature_columns_ = 0;
  bool has_text_ = false;
  /// By the place of each sparse column.
  std::map<std::size_t, std::shared_ptr<const SparseCodes>> sparse_codes_;
  std::vector<double> missing_shares_;
  /// Numbers such as -999 that the training file used for a missing cell.
  std::vector<double> marker_values_;
};

}  // namespace moot
