// Parquet and Feather files, read and written by Apache Arrow's own library.
#include <arrow/api.h>
#include <arrow/c/bridge.h>
#include <arrow/io/api.h>
#include <arrow/ipc/reader.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <charconv>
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

/// The library reads the buffers as they are, so a damaged file must be caught here.
class CheckedBatches : public arrow::RecordBatchReader {
 public:
  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }
  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override try {
    *batch = read();
    return *batch ? (*batch)->ValidateFull() : arrow::Status::OK();
  } catch (const std::exception& problem) {
    return arrow::Status::IOError(problem.what());
  }

 protected:
  /// Null at the end.
  virtual std::shared_ptr<arrow::RecordBatch> read() = 0;

  std::shared_ptr<arrow::Schema> schema_;
};

class FeatherBatches : public CheckedBatches {
 public:
  explicit FeatherBatches(const std::shared_ptr<arrow::io::ReadableFile>& file) {
    arrow::ipc::IpcReadOptions options;
    options.use_threads = false;
    file_ = checked(arrow::ipc::RecordBatchFileReader::Open(file, options));
    schema_ = file_->schema();
  }

 private:
  std::shared_ptr<arrow::RecordBatch> read() override {
    return next_ < file_->num_record_batches() ? checked(file_->ReadRecordBatch(next_++)) : nullptr;
  }

  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  int next_ = 0;
};

/// Decodes the columns of each batch side by side, on the library's threads.
class ParquetBatches : public CheckedBatches {
 public:
  ParquetBatches(const std::shared_ptr<arrow::io::ReadableFile>& file,
                 ParquetModule::ParallelFor parallel_for)
      : parallel_for_(parallel_for) {
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_pre_buffer(false);
    // In nanoseconds, Spark's 9999-12-31 would overflow.
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    const std::shared_ptr<parquet::FileMetaData> metadata = parquet::ReadMetaData(file);
    // Without this, all of a row group's bytes would be held at once.
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    const auto open = [&] {
      parquet::arrow::FileReaderBuilder builder;
      check(builder.Open(file, pages, metadata));
      file_ = checked(builder.properties(properties)->Build());
      check(file_->GetSchema(&schema_));
    };
    open();
    const std::shared_ptr<arrow::Schema> declared = schema_;
    for (int c = 0; c < metadata->num_columns(); ++c) {
      // Categories are a dictionary already, and to ask for one would lose their order.
      const auto field = declared->GetFieldByName(metadata->schema()->Column(c)->name());
      if (!field || field->type()->id() != arrow::Type::DICTIONARY)
        properties.set_read_dictionary(c, has_few_strings(*metadata, c));
    }
    open();
    arrow::FieldVector fields = schema_->fields();
    for (int f = 0; f < schema_->num_fields(); ++f) {
      if (fields[f]->type()->id() != declared->field(f)->type()->id())
        fields[f] = fields[f]->WithMetadata(arrow::key_value_metadata({"moot:strings"}, {"1"}));
      check(file_->GetColumn(f, &columns_.emplace_back()));
    }
    const auto notes =
        schema_->metadata() ? schema_->metadata()->Copy() : arrow::key_value_metadata({}, {});
    notes->Append("moot:rows", std::to_string(rows_left_ = metadata->num_rows()));
    schema_ = arrow::schema(fields, notes);
  }

 private:
  /// True for strings that the file stores as codes into a dictionary. Handing those on as they are
  /// saves making each string, only to look it up again.
  static bool has_few_strings(const parquet::FileMetaData& metadata, int column) {
    if (!metadata.schema()->Column(column)->logical_type()->is_string() ||
        metadata.num_row_groups() == 0)
      return false;
    const auto chunk = metadata.RowGroup(0)->ColumnChunk(column);
    const auto is_plain = [](const parquet::PageEncodingStats& pages) {
      return pages.page_type != parquet::PageType::DICTIONARY_PAGE &&
             pages.encoding != parquet::Encoding::RLE_DICTIONARY &&
             pages.encoding != parquet::Encoding::PLAIN_DICTIONARY;
    };
    return chunk->has_dictionary_page() && std::ranges::none_of(chunk->encoding_stats(), is_plain);
  }

  void read_table() {
    // A batch stays in the processor's cache until the library has taken it.
    const std::int64_t batch_rows =
        std::clamp<std::int64_t>((1 << 18) / columns_.size(), 16, 1 << 13);
    const std::int64_t rows = std::min(batch_rows, rows_left_);
    arrow::ChunkedArrayVector chunks(columns_.size());
    parallel_for_(columns_.size(),
                  [&](std::size_t c) { check(columns_[c]->NextBatch(rows, &chunks[c])); });
    const auto table = arrow::Table::Make(schema_, chunks, rows);
    check(table->Validate());
    rows_left_ -= rows;
    slices_ = std::make_unique<arrow::TableBatchReader>(table);
  }

  std::shared_ptr<arrow::RecordBatch> read() override {
    std::shared_ptr<arrow::RecordBatch> batch = slices_ ? checked(slices_->Next()) : nullptr;
    if (batch || rows_left_ <= 0 || columns_.empty()) return batch;
    read_table();
    return checked(slices_->Next());
  }

  ParquetModule::ParallelFor parallel_for_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::vector<std::unique_ptr<parquet::arrow::ColumnReader>> columns_;
  std::int64_t rows_left_ = 0;
  /// Cuts the rows that have been read wherever a column changes its dictionary.
  std::unique_ptr<arrow::TableBatchReader> slices_;
};

void read_batches(const std::string& path, ArrowArrayStream* out,
                  ParquetModule::ParallelFor parallel_for) {
  const auto file = checked(arrow::io::ReadableFile::Open(path));
  std::shared_ptr<arrow::RecordBatchReader> batches;
  if (checked(file->ReadAt(0, 6))->ToString() == "ARROW1") {
    batches = std::make_shared<FeatherBatches>(file);
  } else {
    batches = std::make_shared<ParquetBatches>(file, parallel_for);
  }
  check(arrow::ExportRecordBatchReader(batches, out));
}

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
    moot::read_batches,
    [](const std::vector<moot::OutputColumn>& columns,
       std::function<void(std::string_view)> sink) -> std::unique_ptr<moot::ParquetWriter> {
      return std::make_unique<moot::Writer>(columns, std::move(sink));
    }};
