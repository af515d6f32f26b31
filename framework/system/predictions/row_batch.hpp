// Rows copied from a reader, to be predicted together.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "moot/host/row_reader.hpp"

namespace moot {

class RowBatch {
 public:
  /// `carried` are columns of the reader whose cells go to the output.
  RowBatch(const Schema& schema, std::vector<std::size_t> carried)
      : width_(schema.inputs.size()), carried_columns_(std::move(carried)) {}

  void add(const RowReader& reader) {
    const Rows row = reader.row();
    values_.insert(values_.end(), row.values, row.values + width_);
    for (std::size_t c = 0; c < width_ && row.texts != nullptr; ++c) {
      texts_.push_back(row.texts[c] != nullptr ? owned_.emplace_back(row.texts[c]).c_str()
                                               : nullptr);
    }
    for (const std::size_t column : carried_columns_) carried_.emplace_back(reader.cell(column));
    ++count_;
  }

  void clear() {
    count_ = 0;
    values_.clear();
    texts_.clear();
    owned_.clear();
    carried_.clear();
  }

  [[nodiscard]] Rows rows() const {
    return {count_, values_.data(), texts_.empty() ? nullptr : texts_.data()};
  }
  [[nodiscard]] std::span<const std::string> carried(std::size_t row) const {
    return std::span(carried_).subspan(row * carried_columns_.size(), carried_columns_.size());
  }

 private:
  std::size_t width_;
  std::vector<std::size_t> carried_columns_;
  std::size_t count_ = 0;
  std::vector<double> values_;
  std::vector<const char*> texts_;
  std::deque<std::string> owned_;
  std::vector<std::string> carried_;
};

}  // namespace moot
