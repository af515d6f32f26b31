#include "data/parquet/parquet.hpp"

#include <algorithm>
#include <atomic>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/loading/library.hpp"
#include "data/arrow/batches.hpp"
#include "data/parquet/parts.hpp"
#include "moot/host/read.hpp"

namespace moot {
namespace {

std::atomic<ArrowFileReader> programs_reader{nullptr};

class ParquetTable : public TypedTable {
 public:
  ParquetTable(const std::string& path, std::string format)
      : format_(std::move(format)), parts_(parts_of_table(path)) {
    using enum DeclaredColumn::Holds;
    description =
        parts_.size() > 1 ? fmt::format("{}, in {} parts", format_, parts_.size()) : format_;
    open_part();
    columns.reserve(names_.size());
    for (std::size_t c = 0; c < names_.size(); ++c) {
      if (places_[c] >= part_->columns()) {
        columns.push_back({names_[c]});
        continue;
      }
      const ArrowKind kind = kind_of(part_->schema(places_[c]));
      columns.push_back({names_[c], kind == ArrowKind::unreadable ? nothing_readable
                                    : part_->is_index(places_[c]) ? row_labels
                                    : kind == ArrowKind::category ? categories
                                    : kind == ArrowKind::text     ? strings
                                                                  : cells});
    }
    if (columns.empty()) fail("{}: there are no columns", path);
    expected_rows = parts_.size() * plain_number(part_->metadata("moot:rows")).value_or(0);
    // Only a batch has the dictionaries, which tell the order of categories.
    first_ = read_batch();
    for (std::size_t c = 0; first_ && c < columns.size(); ++c)
      columns[c].order = first_->columns[c].form.order;
  }

  std::shared_ptr<const TypedBatch> next() override {
    return first_ ? std::exchange(first_, nullptr) : read_batch();
  }

 private:
  void open_part() {
    const TablePart& part = parts_[next_part_++];
    ArrowArrayStream stream{};
    const ArrowFileReader own = programs_reader;
    const ParquetModule* module = own == nullptr ? &parquet_module(part.path) : nullptr;
    try {
      if (module != nullptr) module->read(part.path, &stream, parallel_for);
      if (const char* cause = own != nullptr ? own(part.path.c_str(), &stream) : nullptr)
        throw std::runtime_error(cause);
    } catch (const std::exception& problem) {
      fail("{}: cannot read it as {}: {}", part.path, format_, printable(problem.what()));
    }
    part_.emplace(stream, part.path);
    match_part_columns(part);
  }

  /// The columns of the folders come first, so that the last of the file's own stays the last.
  void match_part_columns(const TablePart& part) {
    std::vector<std::string> names;
    places_.clear();
    for (std::size_t c = 0; c < part_->columns(); ++c) {
      if (part_->is_unnamed_index(c)) continue;
      names.push_back(part_->name(c));
      places_.push_back(c);
    }
    for (std::size_t i = part.partition.size(); i-- > 0;) {
      if (std::ranges::count(names, part.partition[i].first) > 0) continue;
      names.insert(names.begin(), part.partition[i].first);
      places_.insert(places_.begin(), part_->columns() + i);
    }
    if (next_part_ == 1) names_ = names;
    if (names == names_) return;
    if (!std::ranges::is_permutation(names, names_)) {
      fail("{}: has the columns {}, but {} has {}", part.path, printable(listed(names)),
           parts_[0].path, printable(listed(names_)));
    }
    const std::vector<std::size_t> places = places_;
    for (std::size_t c = 0; c < names_.size(); ++c) {
      const auto own = std::ranges::find(names, names_[c]);
      places_[c] = places[own - names.begin()];
      // A name that comes twice must find another column the second time.
      own->assign(1, '\0');
    }
  }

  std::shared_ptr<const TypedBatch> read_batch() {
    auto read = part_->next();
    while (!read || read->second == 0) {
      if (!read && next_part_ == parts_.size()) return nullptr;
      if (!read) open_part();
      read = part_->next();
    }
    auto& [own, rows] = *read;
    for (const auto& [name, cell] : parts_[next_part_ - 1].partition)
      own.push_back({name, ColumnType::text, std::vector<double>(rows, 0), {cell}});
    auto batch = std::make_shared<TypedBatch>(TypedBatch{.rows = rows, .first_line = 1 + rows_});
    for (const std::size_t place : places_) batch->columns.push_back(std::move(own[place]));
    rows_ += rows;
    return batch;
  }

  std::string format_;
  std::vector<TablePart> parts_;
  std::size_t next_part_ = 0;
  std::optional<ArrowBatches> part_;
  std::vector<std::string> names_;
  /// For each of those, its column in the open part, or past those the folder that names it.
  std::vector<std::size_t> places_;
  std::shared_ptr<const TypedBatch> first_;
  std::size_t rows_ = 0;
};

}  // namespace

void set_arrow_file_reader(ArrowFileReader reader) { programs_reader = reader; }

const ParquetModule& parquet_module(const std::string& path) {
  return *static_cast<const ParquetModule*>(module_symbol(
      "moot-parquet", "moot_parquet_module",
      path + ": Parquet and Feather need the optional module moot-parquet, which this build lacks; "
             "`./run optional` builds it from Moot's source, or use CSV"));
}

std::unique_ptr<TypedTable> open_parquet(const std::string& path, const std::string& format) {
  return std::make_unique<ParquetTable>(path, format);
}

}  // namespace moot
