// Writing a table in the format that its file's name asks for: Parquet (.parquet), JSON Lines
// (.jsonl, .ndjson), text with tabs (.tsv), or else CSV.
#pragma once

#include "core/base/files.hpp"
#include "data/parquet/module/interface.hpp"
#include "data/text/csv_writer.hpp"

namespace moot {

class TableOutput {
 public:
  enum class Format : std::uint8_t { csv, json_lines, parquet };

  /// Turns rows into bytes for write(). Several threads may each have one.
  class RowWriter {
   public:
    RowWriter(const TableOutput& table, std::string& bytes)
        : table_(table), bytes_(bytes), csv_(bytes, table.verbatim_, table.separator_) {}

    /// An empty text, or NaN, is a missing cell.
    RowWriter& text(std::string_view cell);
    RowWriter& number(double cell);
    void end_row();

   private:
    const TableOutput& table_;
    std::string& bytes_;
    CsvWriter csv_;
    std::size_t column_ = 0;
  };

  /// `verbatim` is as for CsvWriter, and `kept` as for OutputFile.
  TableOutput(const std::string& path, OutputFile::Mode mode, bool verbatim = false,
              std::uint64_t kept = 0);

  /// A live table may go on from an earlier run, so its header is left for the caller to write.
  void start(std::vector<OutputColumn> columns);
  /// Empty if the format has none.
  [[nodiscard]] const std::string& header() const { return header_; }
  [[nodiscard]] char separator() const { return separator_; }
  void write(std::string_view bytes);
  void flush() { file_.flush(); }
  void commit();
  [[nodiscard]] OutputFile& file() { return file_; }

 private:
  Format format_;
  char separator_;
  bool verbatim_;
  bool is_live_;
  std::string header_;
  std::string path_;
  OutputFile file_;
  std::vector<OutputColumn> columns_;
  /// The text that comes before each value in JSON Lines.
  std::vector<std::string> keys_;
  std::unique_ptr<ParquetWriter> parquet_;
};

}  // namespace moot
