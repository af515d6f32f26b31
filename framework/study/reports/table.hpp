// A table of results, and the formats that it is written in.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace moot::reports {

struct Table {
  std::string title;
  std::vector<std::string> header;
  /// This many columns, the first, hold names; the rest hold numbers.
  std::size_t name_columns = 1;
  /// Each as long as the header, or shorter.
  std::vector<std::vector<std::string>> rows;
  // For a paper: the label that LaTeX refers to, and the (row, column) of cells to stress.
  std::string label;
  std::set<std::pair<std::size_t, std::size_t>> bold;
};

std::string html_of(const Table& table);
std::string markdown_of(const Table& table);
/// A `table` environment that needs no package.
std::string latex_of(const Table& table);

// Cells. NaN is a dash.
std::string fixed(double value, int decimals);
std::string percent(double rate, int decimals = 2);
std::string p_value(double p);

/// "1 row", "2 rows". `plural` is needed unless it adds an s.
std::string counted(std::size_t count, const std::string& noun, const std::string& plural = "");

}  // namespace moot::reports
