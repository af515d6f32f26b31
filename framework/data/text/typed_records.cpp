#include "data/text/typed_records.hpp"

namespace moot {

TypedRecords::TypedRecords(std::string source, std::unique_ptr<TypedTable> table)
    : Records(std::move(source), "row"), table_(std::move(table)), batch_(table_->next()) {}

bool TypedRecords::has_row() {
  while (batch_ && row_ == batch_->rows) {
    batch_ = table_->next();
    row_ = 0;
  }
  return batch_ != nullptr;
}

bool TypedRecords::next(Record& record) {
  if (!has_row()) return false;
  record = {.line = batch_->line(row_), .batch = batch_, .row = row_};
  ++row_;
  line_ = record.line + 1;
  return true;
}

std::vector<Record> TypedRecords::next(std::size_t count, std::size_t /*bytes*/) {
  if (!has_row()) return {};
  std::vector<Record> records = ahead(count);
  row_ += records.size();
  if (!records.empty()) line_ = records.back().line + 1;
  return records;
}

void TypedRecords::rewind(const Record& record) {
  row_ = record.row;
  line_ = record.line;
}

std::vector<Record> TypedRecords::ahead(std::size_t count) const {
  std::vector<Record> records;
  for (std::size_t r = row_; batch_ && r < batch_->rows && records.size() < count; ++r)
    records.push_back({.line = batch_->line(r), .batch = batch_, .row = r});
  return records;
}

std::shared_ptr<const TypedBatch> TypedRecords::next_batch() {
  if (has_row()) row_ = batch_->rows;
  return batch_;
}

std::string_view TypedRecords::text_of(const Record& record, std::string& store) const {
  if (!record.batch) return record.text;
  store.clear();
  std::string spelling;
  for (std::size_t c = 0; c < record.batch->columns.size(); ++c) {
    const Cell cell = record.batch->cell(record.row, c);
    if (c > 0) store += ',';
    // Checkpoints hold checksums of these lines, in which a sheet's empty cells have no quotes.
    if (cell.empty() && table_->columns.empty()) continue;
    store += '"';
    for (const char letter : cell.has_value() ? spelled(cell, spelling) : cell.untrimmed())
      store.append(letter == '"' ? 2 : 1, letter);
    store += '"';
  }
  return store;
}

}  // namespace moot
