#include "data/text/table_output.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/file_kind.hpp"
#include "core/base/json.hpp"
#include "data/cells.hpp"
#include "data/numbers.hpp"
#include "data/parquet/parquet.hpp"
#include "data/spellings.hpp"

namespace moot {
namespace {

/// It refuses before the file is touched.
TableOutput::Format format_for(const std::string& path, OutputFile::Mode mode) {
  const std::string named = format_of_name(path);
  if (named.empty() || named == "csv" || named == "tsv") return TableOutput::Format::csv;
  if (named == "jsonl") return TableOutput::Format::json_lines;
  if (named != "parquet") {
    fail<WrongCall>("{}: tables are not written as .{}; name a .csv, .tsv, .jsonl or .parquet file",
                    path, named);
  }
  if (mode == OutputFile::Mode::live)
    fail<WrongCall>("{}: Parquet cannot be read as it grows; name a .csv or .jsonl file", path);
  parquet_module(path);
  return TableOutput::Format::parquet;
}

template <class Step>
void writing_parquet(const std::string& path, const Step& step) try {
  step();
} catch (const std::exception& problem) {
  fail<Failure>("{}: cannot write it as Parquet: {}", path, problem.what());
}

}  // namespace

TableOutput::RowWriter& TableOutput::RowWriter::text(std::string_view cell) {
  using enum OutputColumn::Type;
  if (table_.format_ == Format::csv) {
    csv_.text(cell);
    return *this;
  }
  const OutputColumn::Type type = table_.columns_[column_].type;
  const auto truth = type == boolean ? truth_word(cell) : std::nullopt;
  if (truth) cell = *truth ? "true" : "false";
  if (table_.format_ == Format::parquet) {
    bytes_.append(cell.substr(0, cell.find('\0'))) += '\0';
  } else if (bytes_ += table_.keys_[column_]; cell.empty() || truth) {
    bytes_ += truth ? cell : "null";
  } else {
    // A class that a stream has added may be of another type than the first ones.
    const bool is_number = (type == real || type == integer) && plain_number(cell);
    bytes_ += is_number ? plain_spelling(cell) : dump_json(cell);
  }
  ++column_;
  return *this;
}

TableOutput::RowWriter& TableOutput::RowWriter::number(double cell) {
  if (table_.format_ != Format::csv) return text(std::isnan(cell) ? "" : fmt::format("{}", cell));
  csv_.number(cell);
  return *this;
}

void TableOutput::RowWriter::end_row() {
  if (table_.format_ == Format::csv) csv_.end_row();
  if (table_.format_ == Format::json_lines) bytes_ += "}\n";
  column_ = 0;
}

TableOutput::TableOutput(const std::string& path, OutputFile::Mode mode, bool verbatim,
                         std::uint64_t kept)
    : format_(format_for(path, mode)),
      separator_(format_of_name(path) == "tsv" ? '\t' : ','),
      verbatim_(verbatim),
      is_live_(mode == OutputFile::Mode::live),
      path_(path),
      file_(path, mode, kept) {}

void TableOutput::start(std::vector<OutputColumn> columns) {
  columns_ = std::move(columns);
  keys_.clear();
  std::string header;
  CsvWriter csv(header, verbatim_, separator_);
  for (const OutputColumn& column : columns_) {
    csv.text(column.name);
    keys_.push_back((keys_.empty() ? "{" : ",") + dump_json(column.name) + ':');
  }
  csv.end_row();
  if (format_ == Format::csv) header_ = std::move(header);
  if (!is_live_) file_.append(header_);
  if (format_ != Format::parquet) return;
  writing_parquet(path_, [&] {
    parquet_ = parquet_module(path_).write(columns_, [this](auto bytes) { file_.write(bytes); });
  });
}

void TableOutput::write(std::string_view bytes) {
  if (!parquet_) return file_.write(bytes);
  writing_parquet(path_, [&] { parquet_->add(bytes); });
}

void TableOutput::commit() {
  if (parquet_) writing_parquet(path_, [&] { parquet_->finish(); });
  file_.commit();
}

}  // namespace moot
