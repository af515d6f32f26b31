// Parquet files, read and written by Apache Arrow's own library.
#include <arrow/api.h>
#include <arrow/c/bridge.h>
#include <arrow/io/api.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include <charconv>
#include <numeric>
#include <stdexcept>

#include "interface.hpp"

namespace moot {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

/// Keeps the file open for as long as its batches are read.
class FileBatches : public arrow::RecordBatchReader {
 public:
  explicit FileBatches(const std::string& path) {
    constexpr std::int64_t batch_rows = 8192;
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_batch_size(batch_rows);
    properties.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.OpenFile(path));
    file_ = checked(builder.properties(properties)->Build());
    std::vector<int> row_groups(file_->num_row_groups());
    std::iota(row_groups.begin(), row_groups.end(), 0);
#if ARROW_VERSION_MAJOR >= 19
    batches_ = checked(file_->GetRecordBatchReader(row_groups));
#else
    check(file_->GetRecordBatchReader(row_groups, &batches_));
#endif
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override {
    return batches_->schema();
  }
  /// The library reads the buffers as they are, so a damaged file must be caught here.
  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override try {
    ARROW_RETURN_NOT_OK(batches_->ReadNext(batch));
    return *batch ? (*batch)->ValidateFull() : arrow::Status::OK();
  } catch (const std::exception& problem) {
    return arrow::Status::IOError(problem.what());
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

class Sink : public arrow::io::OutputStream {
 public:
  explicit Sink(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  [[nodiscard]] bool closed() const override { return closed_; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Write(const void* data, std::int64_t count) override try {
    write_({static_cast<const char*>(data), static_cast<std::size_t>(count)});
    position_ += count;
    return arrow::Status::OK();
  } catch (const std::exception& problem) {
    return arrow::Status::IOError(problem.what());
  }

 private:
  std::function<void(std::string_view)> write_;
  std::int64_t position_ = 0;
  bool closed_ = false;
};

class Writer : public ParquetWriter {
 public:
  Writer(const std::vector<OutputColumn>& columns, std::function<void(std::string_view)> sink) {
    constexpr std::int64_t group_rows = 1 << 17;
    // These types are in the order of OutputColumn::Type.
    const arrow::DataTypeVector types = {arrow::utf8(), arrow::float64(), arrow::int64(),
                                         arrow::boolean()};
    arrow::FieldVector fields;
    for (const OutputColumn& column : columns)
      fields.push_back(arrow::field(column.name, types[static_cast<std::size_t>(column.type)]));
    const auto schema = arrow::schema(fields);
    rows_ = checked(arrow::RecordBatchBuilder::Make(schema, arrow::default_memory_pool()));
    file_ = checked(parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(),
                                                     std::make_shared<Sink>(std::move(sink)),
                                                     parquet::WriterProperties::Builder()
                                                         .compression(arrow::Compression::SNAPPY)
                                                         ->max_row_group_length(group_rows)
                                                         ->build()));
  }

  void add(std::string_view cells) override {
    for (int c = 0; !cells.empty(); c = (c + 1) % rows_->num_fields()) {
      const std::string_view cell = cells.substr(0, cells.find('\0'));
      check(append(c, cell));
      cells.remove_prefix(cell.size() + 1);
    }
    constexpr std::int64_t batch_rows = 4096;
    if (rows_->GetField(0)->length() >= batch_rows) write_batch();
  }

  void finish() override {
    write_batch();
    check(file_->Close());
  }

 private:
  template <class Number>
  static Number parsed(std::string_view cell) {
    Number number = 0;
    std::from_chars(cell.data(), cell.data() + cell.size(), number);
    return number;
  }

  arrow::Status append(int column, std::string_view cell) {
    if (cell.empty()) return rows_->GetField(column)->AppendNull();
    switch (rows_->schema()->field(column)->type()->id()) {
      case arrow::Type::DOUBLE:
        return rows_->GetFieldAs<arrow::DoubleBuilder>(column)->Append(parsed<double>(cell));
      case arrow::Type::INT64:
        return rows_->GetFieldAs<arrow::Int64Builder>(column)->Append(parsed<std::int64_t>(cell));
      case arrow::Type::BOOL:
        return rows_->GetFieldAs<arrow::BooleanBuilder>(column)->Append(cell == "true");
      default:
        return rows_->GetFieldAs<arrow::StringBuilder>(column)->Append(cell);
    }
  }

  void write_batch() { check(file_->WriteRecordBatch(*checked(rows_->Flush()))); }

  std::unique_ptr<arrow::RecordBatchBuilder> rows_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
};

}  // namespace
}  // namespace moot

const moot::ParquetModule moot_parquet_module{
    [](const std::string& path, ArrowArrayStream* out) {
      moot::check(arrow::ExportRecordBatchReader(std::make_shared<moot::FileBatches>(path), out));
    },
    [](const std::vector<moot::OutputColumn>& columns,
       std::function<void(std::string_view)> sink) -> std::unique_ptr<moot::ParquetWriter> {
      return std::make_unique<moot::Writer>(columns, std::move(sink));
    }};
