// The rows of a typed table as records.
#pragma once

#include "data/text/records.hpp"

namespace moot {

class TypedRecords : public Records {
 public:
  TypedRecords(std::string source, std::unique_ptr<TypedTable> table);

  bool next(Record& record) override;
  std::vector<Record> next(std::size_t count, std::size_t bytes) override;
  void rewind(const Record& record) override;
  [[nodiscard]] std::vector<Record> ahead(std::size_t count) const override;
  [[nodiscard]] std::size_t expected_count() const override { return table_->expected_rows; }
  /// The text is a line of CSV, with every cell in quotes.
  [[nodiscard]] std::string_view text_of(const Record& record, std::string& store) const override;

  /// Takes a whole batch, for a reader that has taken no single record. Null at the end.
  std::shared_ptr<const TypedBatch> next_batch();
  [[nodiscard]] const TypedTable& table() const { return *table_; }

 private:
  /// Makes sure that the batch has an unread row; false at the end.
  bool has_row();

  std::unique_ptr<TypedTable> table_;
  std::shared_ptr<const TypedBatch> batch_;
  std::size_t row_ = 0;
};

}  // namespace moot
