// The layout of a sheet or of delimited text: its separator, where the table starts, its header and
// its width.
#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "core/base/fail.hpp"
#include "data/limits.hpp"
#include "data/text/format.hpp"
#include "data/text/layout/sample.hpp"
#include "data/text/layout/table_top.hpp"

namespace moot {
namespace {

constexpr std::size_t sample_rows = 1000;

class Delimited : public Format {
 public:
  explicit Delimited(char separator) : separator_(separator) {}

  bool split(const Record& row, Cells& cells) const override {
    const std::string_view record = row.text;
    if (row.batch) row.batch->cells_of(row.row, cells);
    const bool sound = row.batch || split_cells(record, separator_, cells);
    std::vector<Cell>& views = cells.all;
    if (sound && std::ranges::all_of(views, &Cell::empty)) return false;
    if (sound && is_header_again(views)) return false;
    if (sound && views.size() >= fields.size() &&
        std::all_of(views.begin() + fields.size(), views.end(), std::mem_fn(&Cell::empty))) {
      views.resize(fields.size());
      return true;
    }
    if (record.starts_with("# ") || (record.starts_with('#') && views.size() <= 1)) return false;
    if (!sound) fail("a quote is never closed, or has text after it; write \"\" for one in a cell");
    fail("{} cell{}, but the table has {} columns{}", views.size(), views.size() == 1 ? "" : "s",
         fields.size(),
         views.size() > fields.size() ? "; a cell that holds the separator needs quotes" : "");
  }

  /// The rows above the data. They come again where files have been joined.
  std::vector<std::vector<std::string>> header_rows;

 private:
  [[nodiscard]] bool is_header_again(std::span<const Cell> cells) const {
    return std::ranges::any_of(header_rows, [&](const std::vector<std::string>& names) {
      if (names.size() != cells.size() || names.back() != cells.back().text) return false;
      // A joined file may bring its byte-order mark, which hides any quotes from the splitting.
      return std::ranges::equal(names.begin() + 1, names.end(), cells.begin() + 1, cells.end(), {},
                                {}, &Cell::text) &&
             (names[0] == cells[0].text || cells[0].text.starts_with("\xef\xbb\xbf"));
    });
  }

  char separator_;
};

std::string separator_name(char separator) {
  switch (separator) {
    case ',':
      return "commas";
    case ';':
      return "semicolons";
    case '\t':
      return "tabs";
    case blank_runs:
      return "blanks";
    default:
      return shown({&separator, 1});
  }
}

/// The separator that Excel's "sep=;" names on the first line, or 0.
char announced_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  const bool announced = lower_case(text.substr(0, 4)) == "sep=" && text.size() > 5 &&
                         text[4] != '\n' && static_cast<unsigned char>(text[4]) < 0x80;
  return announced ? text[4] : '\0';
}

/// Row names and numbers are text or whole.
bool could_be_index(SampleRows body) {
  return std::ranges::none_of(body, [](const SampleRow& row) {
    double value = 0;
    return read_number(row.cells[0], Decimal::likely_point, value) == Reading::number &&
           value != std::floor(value);
  });
}

/// R writes no header cell above its row names.
bool lacks_index_name(const Sample& sample, const TableTop& top) {
  std::set<std::string_view> names;
  for (const SampleRow& row : top.body) names.insert(row.cells[0]);
  return top.first->cells.size() + 1 == sample.width && top.body.size() > 2 &&
         names.size() == top.body.size() && could_be_index(top.body);
}

/// The last column that any row of the usual width fills.
std::size_t widest_extent(const Sample& sample, SampleRows body) {
  std::size_t extent = 0;
  for (const SampleRow& row : body) {
    if (sample.fits(row)) extent = std::max(extent, row.extent);
  }
  return extent;
}

void name_fields(Format& format, std::vector<std::string> names, const Sample& sample,
                 SampleRows body) {
  std::size_t named = names.size();
  while (names[named - 1].empty()) --named;
  names.resize(std::clamp(widest_extent(sample, body), named, names.size()));
  format.target = std::clamp(sample.extent, named, names.size()) - 1;
  for (std::string& name : names) format.fields.push_back({.name = std::move(name)});
  for (std::size_t i = format.target + 1; i < names.size(); ++i) {
    format.fields[i] = {.used = false, .reason = "notes beside the table, with no name"};
  }
  Field& first = format.fields[0];
  if ((first.name.empty() || first.name == "Unnamed: 0") && could_be_index(body)) {
    first.used = false;
    first.reason = "an index column with no name";
  }
}

std::size_t headerless_width(const Sample& sample, SampleRows body, const Schema* trained,
                             bool provisional) {
  const std::size_t filled = std::max(widest_extent(sample, body), sample.extent);
  // Empty cells at the end of a few rows may be missing values rather than spare columns.
  if (trained) return std::clamp(trained->header.size(), filled, sample.width);
  return provisional ? sample.width : filled;
}

/// True if the header has a cell for each column, or for each but an index.
bool header_fits(const Sample& sample, const TableTop& top) {
  return !top.has_header() || lacks_index_name(sample, top) || sample.fits(*top.first);
}

/// Names the columns, and moves the records past all that lies above the rows. The sample's lines
/// count from the first unread one.
std::unique_ptr<Format> lay_out(Records& records, const Sample& sample, const TableTop& top,
                                const Schema* trained, bool provisional) {
  if (!top.first) fail("{}: there are no rows", records.source());
  const std::size_t top_line = records.line() + top.first->line;
  if (sample.width > limits::columns || top.first->cells.size() > limits::columns) {
    fail("{}: more than the limit of {} columns", records.place(top_line), limits::columns);
  }
  if (top.vote == HeaderVote::unsure) {
    fail("{}: cannot tell whether this line names the columns; pass {} or {}",
         records.place(top_line), option("header", "yes"), option("header", "no"));
  }
  if (top.first->broken) {
    fail("{}: a quote is never closed, or has text after it", records.place(top_line));
  }
  if (!header_fits(sample, top)) {
    const SampleRow& row =
        *std::ranges::find_if(sample.rows, [&](auto& r) { return sample.fits(r); });
    fail(
        "{}: {} cells, but the header on line {} has {}; a cell that holds {} needs quotes, "
        "{} names another separator, and {} passes over a title",
        records.place(records.line() + row.line), row.cells.size(), top_line,
        top.first->cells.size(), separator_name(sample.separator), option("separator"),
        option("skip", std::to_string(top_line)));
  }

  auto format = std::make_unique<Delimited>(sample.separator);
  format->named = top.has_header();
  format->description = fmt::format("{} {}", format->named ? "header on" : "no header, from",
                                    records.place(top_line).substr(records.source().size() + 2));
  if (format->named) {
    std::vector<std::string> names = top.first->cells;
    if (lacks_index_name(sample, top)) names.emplace(names.begin());
    name_fields(*format, std::move(names), sample, top.body);
  } else {
    format->fields.resize(headerless_width(sample, top.body, trained, provisional));
    format->target = format->fields.size() - 1;
  }
  for (const SampleRow& row : top.lower_headers) {
    if (&row == top.first) continue;
    const auto example = std::ranges::find_if_not(row.cells, is_placeholder);
    warn(fmt::format("{}: holds units or further names, such as {}, and is passed over",
                     records.place(records.line() + row.line),
                     shown(example != row.cells.end() ? *example : row.cells.front())));
  }
  const SampleRow* last_above =
      top.body.data() > sample.rows.data() ? top.body.data() - 1 : nullptr;
  for (const SampleRow* row = sample.rows.data(); format->named && row != top.body.data(); ++row) {
    // A row of numbers, or one cell, might well come again as data.
    if (row->numbers < row->filled && row->cells.size() > 1)
      format->header_rows.push_back(row->cells);
  }

  // A header in a comment is one line, whatever quotes it holds.
  const bool is_comment = top.first == &sample.comment && top.lower_headers.empty();
  const SampleRow& last = format->named && !is_comment ? *last_above : *top.first;
  records.skip_lines(last.line + (is_comment ? 1 : 0));
  if (auto* text = dynamic_cast<TextRecords*>(&records)) text->set_separator(sample.separator);
  if (Record header; format->named && !is_comment) records.next(header);
  return format;
}

}  // namespace

std::unique_ptr<Format> open_delimited(TextRecords& records, const ReadOptions& options,
                                       const Schema* trained) {
  std::string_view text = records.text_ahead();
  const char announced = announced_separator(text);
  if (announced) text.remove_prefix(text.find('\n') + 1);
  char separator = options.separator ? options.separator : announced;
  if (!separator) separator = choose_separator(text, trained);

  const Sample sample(text, separator, sample_rows);
  const TableTop top = find_top(sample, options, trained);
  const bool provisional = !records.sample_full() && sample.rows.size() < 20;
  const auto fits = [&](const SampleRow& row) { return sample.fits(row); };
  const std::size_t least_width = trained && trained->inputs.size() == 1 ? 1 : 2;
  if (provisional && (std::ranges::none_of(top.body, fits) || !header_fits(sample, top) ||
                      sample.width < least_width)) {
    return nullptr;
  }
  if (Record announcement; announced) records.next(announcement);
  std::unique_ptr<Format> format = lay_out(records, sample, top, trained, provisional);
  format->description.insert(0, "text separated by " + separator_name(separator) + ", ");
  // Semicolons come from places that write decimal commas, and commas from those that don't.
  format->usual_decimal = separator == ','   ? Decimal::point
                          : separator == ';' ? Decimal::unknown
                                             : Decimal::likely_point;
  return format;
}

std::unique_ptr<Format> open_sheet(TypedRecords& records, const ReadOptions& options,
                                   const Schema* trained) {
  const std::vector<Record> first = records.ahead(1);
  const std::size_t width = first.empty() ? 1 : first[0].batch->columns.size();
  const Sample sample(records.ahead(std::min(sample_rows, 5 + 500'000 / width)), records.line());
  std::unique_ptr<Format> format =
      lay_out(records, sample, find_top(sample, options, trained), trained, false);
  format->description.insert(0, records.table().description + ", ");
  format->keeps_padded_codes = true;
  const std::vector<Record> rows = records.ahead(sample.rows.size());
  for (std::size_t c = 0; c < format->fields.size(); ++c) {
    format->fields[c].holds_strings = std::ranges::all_of(rows, [&](const Record& record) {
      const Cell cell = record.batch->cell(record.row, c);
      return cell.empty() || cell.type == Cell::Type::string;
    });
  }
  return format;
}

}  // namespace moot
