// LIBSVM: a label, then index:value for each feature that is not zero. A wide file becomes one
// sparse column, and any other a column for each index.
#include <algorithm>
#include <atomic>
#include <charconv>

#include "core/base/fail.hpp"
#include "data/drift.hpp"
#include "data/limits.hpp"
#include "data/sparse_text.hpp"
#include "data/text/format.hpp"
#include "moot/sdk/matrix.hpp"

namespace moot {
namespace {

std::string_view before_comment(std::string_view line) { return line.substr(0, line.find('#')); }

/// The index of "index:value". One too large for the type comes out past every limit.
std::optional<std::size_t> pair_index(std::string_view pair) {
  std::size_t index = SIZE_MAX;
  const char* end = pair.data() + pair.size();
  const char* colon = std::from_chars(pair.data(), end, index).ptr;
  if (colon == pair.data() || end - colon < 2 || *colon != ':') return std::nullopt;
  return index;
}

/// Takes the label off a line. Rows to predict may have none.
std::string_view take_label(std::string_view& line) {
  std::string_view rest = line;
  const std::string_view label = take_word(rest);
  if (pair_index(label)) return {};
  line = rest;
  // The query id of ranking data is no feature.
  if (take_word(rest).starts_with("qid:")) line = rest;
  return label;
}

std::string_view take_only_label(std::string_view& line) {
  const std::string_view label = take_label(line);
  if (label.find(',') != label.npos) fail("the row has several labels");
  return label;
}

struct IndexRange {
  bool has_zero = false;
  /// Of those within the limit on columns, and of all.
  std::size_t largest = 0;
  std::size_t largest_of_all = 0;
  std::size_t values = 0;
};

IndexRange range_of_indices(std::span<const Record> records) {
  IndexRange range;
  for (const Record& record : records) {
    for (std::string_view line = before_comment(record.text); !line.empty();) {
      const std::optional<std::size_t> index = pair_index(take_word(line));
      range.has_zero = range.has_zero || index == 0U;
      if (!index) continue;
      ++range.values;
      range.largest_of_all = std::max(range.largest_of_all, *index);
      if (*index <= limits::columns) range.largest = std::max(range.largest, *index);
    }
  }
  return range;
}

class Libsvm : public Format {
 public:
  Libsvm() {
    description = "LIBSVM";
    declares_target = true;
    fields.push_back({.name = "class"});
  }

  /// Reads into the columns of a model. A model from a LIBSVM file has an index in each name. For
  /// any other, the `sample` must tell whether the indices count from 0 or from 1.
  Libsvm(const Schema& trained, std::span<const Record> sample, const std::string& source)
      : fixed_(true) {
    description = "LIBSVM";
    declares_target = true;
    fields.push_back({.name = trained.target});
    std::vector<std::string> names = trained.header;
    std::erase(names, trained.target);
    const auto zero = std::ranges::find(names, "x0");
    bool from_zero = zero != names.end();
    if (from_zero) std::rotate(names.begin(), zero, zero + 1);
    const bool names_indices =
        from_zero || (!names.empty() && trained.header[0] == trained.target && names[0] == "x1");
    const IndexRange seen = range_of_indices(sample);
    if (!names_indices && !seen.has_zero && seen.largest < names.size()) {
      warn(
          fmt::format("{}: its indices are taken to count from 1, though none reaches the model's "
                      "last column; if they count from 0, add 0:0 to its first row",
                      source));
    }
    from_zero = from_zero || (!names_indices && seen.has_zero);
    for (std::size_t i = 0; i < names.size(); ++i) add(from_zero ? i : i + 1, names[i]);
  }

  void widen(std::span<const Record> records) override {
    if (fixed_) return;
    const IndexRange seen = range_of_indices(records);
    if (seen.has_zero && field_of_[0] == 0) {
      first_feature = fields.size();
      add(0, "x0");
    }
    for (std::size_t i = field_of_.size(); i <= seen.largest; ++i) add(i, fmt::format("x{}", i));
  }

  bool split(const Record& record, Cells& cells) const override {
    static constexpr std::string_view absent = "0";
    std::string_view line = trimmed(before_comment(record.text));
    if (line.empty()) return false;
    cells.all.assign(fields.size(), absent);
    cells.all[0] = take_only_label(line);
    while (!line.empty()) {
      const std::string_view pair = take_word(line);
      const std::optional<std::size_t> index = pair_index(pair);
      if (!index) fail("expected index:value, found {}", shown(pair));
      if (*index > limits::columns) {
        fail("the index in {} is past the limit of {}", shown(pair), limits::columns);
      }
      if (*index == 0 && field_of_[0] == 0 && fixed_) {
        fail("found the index 0, but the model's features, or the first rows here, count from 1");
      }
      // A feature that was zero in every training row means nothing to the model.
      if (*index >= field_of_.size() || field_of_[*index] == 0) continue;
      std::string_view& cell = cells.all[field_of_[*index]].text;
      if (cell.data() != absent.data()) fail("the index {} comes twice", *index);
      cell = pair.substr(pair.find(':') + 1);
    }
    return true;
  }

 private:
  void add(std::size_t index, std::string name) {
    if (index >= field_of_.size()) field_of_.resize(index + 1);
    field_of_[index] = fields.size();
    fields.push_back({.name = std::move(name), .kind = Field::Kind::number, .reason = "LIBSVM"});
  }

  /// The field of each LIBSVM index; 0 where there is none.
  std::vector<std::size_t> field_of_ = {0};
  bool fixed_ = false;
};

class SparseLibsvm : public Format {
 public:
  /// Unless it `is_fixed` by a model, the column's name follows the indices that come.
  SparseLibsvm(const std::string& label, std::string_view column, bool is_fixed)
      : refuses_zero_(is_fixed && column == sparse_from_one), is_fixed_(is_fixed) {
    description = "LIBSVM";
    declares_target = true;
    fields = {{.name = label}, {.name = std::string(column), .kind = Field::Kind::category}};
  }

  void widen(std::span<const Record> /*records*/) override {
    if (has_zero_ && !is_fixed_) fields[1].name = sparse_from_zero;
  }

  bool split(const Record& record, Cells& cells) const override {
    std::string_view line = trimmed(before_comment(record.text));
    if (line.empty()) return false;
    const std::string_view label = take_only_label(line);
    const Scratch<std::vector<SparsePair>> pairs(1);
    read_pairs(line, pairs[0]);
    if (!pairs[0].empty() && pairs[0][0].index == 0) {
      if (refuses_zero_) fail("found the index 0, but the model's features count from 1");
      has_zero_ = true;
    }
    write_pairs(pairs[0], cells.unquoted);
    cells.all = {label, std::string_view(cells.unquoted)};
    return true;
  }

 private:
  bool refuses_zero_;
  bool is_fixed_;
  mutable std::atomic<bool> has_zero_ = false;
};

/// Whether the rows would be like those of training if their indices were moved by that much.
bool fit_profile(const Schema::Input& input, std::span<const Record> sample, std::int32_t move) {
  ColumnTally tally;
  std::vector<SparsePair> pairs;
  std::string text;
  for (const Record& record : sample) try {
      std::string_view line = trimmed(before_comment(record.text));
      if (line.empty()) continue;
      take_label(line);
      read_pairs(line, pairs);
      for (SparsePair& pair : pairs) pair.index += move;
      write_pairs(pairs, text);
      input.profile->count(NAN, text.c_str(), tally);
    } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): reported in its turn
    }
  return !shift_of(input, tally).is_shifted;
}

/// A file with no index 0 may count from 0 or from 1. The model's profile can often tell.
void require_same_start(const Schema::Input& input, std::span<const Record> sample,
                        const std::string& source) {
  if (!input.profile || range_of_indices(sample).has_zero) return;
  const int start = input.name == sparse_from_zero ? 0 : 1;
  const bool fits = fit_profile(input, sample, 0);
  const bool fits_moved = fit_profile(input, sample, start == 0 ? -1 : 1);
  // No file has shown where the indices of a matrix start, so there it takes evidence to go on.
  if (input.form.matrix_width > 0 ? fits && !fits_moved : fits || !fits_moved) return;
  fail("{}: the model's indices count from {}, and these may count from {}{}", source, start,
       1 - start, start == 0 ? "; if they count from 0, add 0:0 to the first row" : "");
}

std::unique_ptr<Format> libsvm_for_model(const Schema& trained, std::span<const Record> sample,
                                         const std::string& source) {
  const auto input = std::ranges::find_if(trained.inputs, is_sparse_name, &Schema::Input::name);
  if (input == trained.inputs.end()) return std::make_unique<Libsvm>(trained, sample, source);
  require_same_start(*input, sample, source);
  return std::make_unique<SparseLibsvm>(trained.target, input->name, true);
}

/// True if a member, a marker or a flag needs single columns.
bool wants_columns(const ReadOptions& options) {
  std::vector<std::string> named = {options.target, options.group, options.time,
                                    options.row_weight};
  for (const auto* columns :
       {&options.ignore, &options.numbers, &options.text, &options.dates, &options.by})
    named.insert(named.end(), columns->begin(), columns->end());
  const auto is_feature = [](const std::string& name) {
    return !name.empty() && name != "class" && name != "1" && name != "none";
  };
  return options.spellings || !options.missing.empty() || std::ranges::any_of(named, is_feature);
}

/// The first line with more than a label decides.
bool starts_like_libsvm(std::span<const Record> lines) {
  for (const Record& record : lines) {
    std::string_view line = before_comment(record.text);
    const std::string_view label = take_label(line);
    const std::string_view pair = take_word(line);
    if (pair.empty() && (label.empty() || plain_number(label))) continue;
    if (label.find_first_of(";|") != label.npos || label.ends_with(',')) return false;
    return pair_index(pair) && pair.find_first_of(",;|:", pair.find(':') + 1) == pair.npos;
  }
  return false;
}

}  // namespace

std::unique_ptr<Format> open_libsvm(TextRecords& records, const ReadOptions& options,
                                    const Schema* trained) {
  const std::vector<Record> lines = records.ahead(SIZE_MAX);
  if (!starts_like_libsvm(lines)) return nullptr;
  if (trained != nullptr) return libsvm_for_model(*trained, lines, records.source());
  const IndexRange seen = range_of_indices(lines);
  if (stays_sparse(seen.largest_of_all, lines.size(), seen.values) && !wants_columns(options))
    return std::make_unique<SparseLibsvm>(
        "class", seen.has_zero ? sparse_from_zero : sparse_from_one, false);
  auto libsvm = std::make_unique<Libsvm>();
  libsvm->widen(lines);
  return libsvm;
}

}  // namespace moot
