// The layout of delimited text: its separator, where the table starts, its header and its width.
#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/fail.hpp"
#include "data/limits.hpp"
#include "data/text/format.hpp"
#include "data/text/layout/decimal_marks.hpp"
#include "data/text/layout/sample.hpp"
#include "data/text/layout/table_top.hpp"

namespace moot {
namespace {

class Delimited : public Format {
 public:
  explicit Delimited(char separator) : separator_(separator) {}

  bool split(std::string_view record, Cells& cells) const override {
    const bool sound = split_cells(record, separator_, cells);
    auto& views = cells.views;
    const auto is_empty = [](std::string_view cell) { return cell.empty(); };
    if (sound && std::ranges::all_of(views, is_empty)) return false;
    if (sound && views.size() >= fields.size() &&
        std::all_of(views.begin() + fields.size(), views.end(), is_empty)) {
      views.resize(fields.size());
      return true;
    }
    if (record.starts_with("# ") || (record.starts_with('#') && views.size() <= 1)) return false;
    if (!sound) fail("a quote is never closed, or has text after it; write \"\" for one in a cell");
    fail("{} cell{}, but the table has {} columns{}", views.size(), views.size() == 1 ? "" : "s",
         fields.size(),
         views.size() > fields.size() ? "; a cell that holds the separator needs quotes" : "");
  }

 private:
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

}  // namespace

std::unique_ptr<Format> open_delimited(Records& records, const ReadOptions& options,
                                       const Schema* trained) {
  std::string_view text = records.ahead();
  const char announced = announced_separator(text);
  if (announced) text.remove_prefix(text.find('\n') + 1);
  const std::size_t above = announced ? 1 : 0;
  char separator = options.separator ? options.separator : announced;
  if (!separator) separator = choose_separator(text, trained);

  const Sample sample(text, separator, 1000);
  const TableTop top = find_top(sample, options, trained);
  const bool provisional = !records.sample_full() && sample.rows.size() < 20;
  const bool shifted = top.has_header() && lacks_index_name(sample, top);
  const auto fits = [&](const SampleRow& row) { return sample.fits(row); };
  const bool header_fits = !top.has_header() || shifted || fits(*top.first);
  const std::size_t least_width = trained && trained->inputs.size() == 1 ? 1 : 2;
  if (provisional &&
      (std::ranges::none_of(top.body, fits) || !header_fits || sample.width < least_width)) {
    return nullptr;
  }

  if (!top.first) fail("{}: there are no rows", records.source());
  const std::size_t top_line = records.line() + above + top.first->line;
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

  auto format = std::make_unique<Delimited>(separator);
  format->named = top.has_header();
  if (format->named) {
    std::vector<std::string> names = top.first->cells;
    if (shifted) names.emplace(names.begin());
    name_fields(*format, std::move(names), sample, top.body);
  } else {
    format->fields.resize(headerless_width(sample, top.body, trained, provisional));
    format->target = format->fields.size() - 1;
  }
  if (!header_fits) {
    const SampleRow& row = *std::ranges::find_if(sample.rows, fits);
    fail(
        "{}: {} cells, but the header on line {} has {}; a cell that holds {} needs quotes, "
        "{} names another separator, and {} passes over a title",
        records.place(records.line() + above + row.line), row.cells.size(), top_line,
        top.first->cells.size(), separator_name(separator), option("separator"),
        option("skip", std::to_string(top_line)));
  }

  const std::vector<Decimal> marks = decimal_marks(top.body, format->fields.size(), separator);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const Decimal given = options.decimal == ',' ? Decimal::comma : Decimal::point;
    format->fields[i].form.decimal = options.decimal ? given : marks[i];
  }
  const ConvertedTable* converted = records.converted();
  format->description = fmt::format(
      "{}, {} {} {}",
      converted ? converted->description : "text separated by " + separator_name(separator),
      format->named ? "header on" : "no header, from", converted ? "row" : "line", top_line);

  // A header in a comment is one line, whatever quotes it holds.
  const bool commented = top.first == &sample.comment;
  records.skip_lines(above + top.first->line + (commented ? 1 : 0));
  records.set_separator(separator);
  if (Record header; format->named && !commented) records.next(header);
  return format;
}

}  // namespace moot
