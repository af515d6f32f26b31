#include "study/reports/table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "study/reports/escape.hpp"

namespace moot::reports {
namespace {

/// Joins what `write` makes of each cell and whether it is a name.
template <class Write>
std::string joined_row(const Table& table, const std::vector<std::string>& row,
                       const char* separator, const Write& write) {
  std::string line;
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    if (c > 0) line += separator;
    line += write(c < row.size() ? row[c] : "", c < table.name_columns);
  }
  return line;
}

}  // namespace

std::string html_of(const Table& table) {
  const auto row = [&](const std::vector<std::string>& cells, const char* tag) {
    const auto write = [&](const std::string& cell, bool name) {
      return fmt::format("<{0}{1}>{2}</{0}>", tag, name ? " class=name" : "", as_html(cell));
    };
    return "<tr>" + joined_row(table, cells, "", write) + "</tr>\n";
  };
  std::string html = fmt::format("<div class=table tabindex=0><table><thead>{}</thead><tbody>",
                                 row(table.header, "th"));
  for (const auto& cells : table.rows) html += row(cells, "td");
  return html + "</tbody></table></div>\n";
}

std::string markdown_of(const Table& table) {
  const auto row = [&](const std::vector<std::string>& cells, std::size_t number) {
    std::size_t column = 0;
    const auto write = [&](const std::string& cell, bool) {
      return table.bold.contains({number, column++}) ? "**" + as_markdown(cell) + "**"
                                                     : as_markdown(cell);
    };
    return "| " + joined_row(table, cells, " | ", write) + " |\n";
  };
  const auto rule = [](const std::string&, bool name) {
    return std::string(name ? "---" : "---:");
  };
  std::string text =
      fmt::format("### {}\n\n{}|{}|\n", as_markdown(table.title),
                  row(table.header, table.rows.size()), joined_row(table, {}, "|", rule));
  for (std::size_t r = 0; r < table.rows.size(); ++r) text += row(table.rows[r], r);
  return text + '\n';
}

std::string latex_of(const Table& table) {
  const auto row = [&](const std::vector<std::string>& cells, std::size_t number) {
    std::size_t column = 0;
    const auto write = [&](const std::string& cell, bool) {
      return table.bold.contains({number, column++}) ? "\\textbf{" + as_latex(cell) + '}'
                                                     : as_latex(cell);
    };
    return joined_row(table, cells, " & ", write) + " \\\\\n";
  };
  const auto column = [](const std::string&, bool name) { return std::string(name ? "l" : "r"); };
  std::string text = fmt::format(
      "\\begin{{table}}\n\\centering\\small\n\\caption{{{}}}\n{}\\begin{{tabular}}{{{}}}\n"
      "\\hline\n{}\\hline\n",
      as_latex(table.title), table.label.empty() ? "" : "\\label{" + table.label + "}\n",
      joined_row(table, {}, "", column), row(table.header, table.rows.size()));
  for (std::size_t r = 0; r < table.rows.size(); ++r) text += row(table.rows[r], r);
  return text + "\\hline\n\\end{tabular}\n\\end{table}\n\n";
}

std::string fixed(double value, int decimals) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

std::string percent(double rate, int decimals) { return fixed(100 * rate, decimals); }

std::string p_value(double p) { return p < 0.001 ? "<0.001" : fixed(p, 3); }

std::string counted(std::size_t count, const std::string& noun, const std::string& plural) {
  return fmt::format("{} {}", count, count == 1 ? noun : plural.empty() ? noun + 's' : plural);
}

}  // namespace moot::reports
