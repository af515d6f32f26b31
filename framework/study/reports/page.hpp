// One self-contained HTML page. Everything given to it is text, never markup.
#pragma once

#include <span>

#include "study/reports/charts.hpp"
#include "study/reports/table.hpp"

namespace moot::reports {

/// The answer in one plain sentence, and what else a reader should know.
struct Verdict {
  std::string sentence;
  std::string detail;
};

class Page {
 public:
  /// `kind` is the line above the verdict, such as "Comparison of 4 systems".
  Page(std::string kind, const Verdict& verdict);

  void heading(const std::string& text);
  void subheading(const std::string& text);
  void note(const std::string& text);
  /// Under its title, unless a heading has said it.
  void table(const Table& table, bool titled = true);
  /// Charts that follow one another stand side by side where there is room.
  void chart(const Chart& chart, const std::string& note = "");
  /// A paragraph that starts with a link to a file beside this page.
  void link(const std::string& path, const std::string& name, const std::string& text);
  void code(const std::string& text);
  /// What is added until end_fold() is shown when the reader opens it.
  void begin_fold(const std::string& summary, bool open = false);
  void end_fold();

  [[nodiscard]] std::string html();
  [[nodiscard]] const std::vector<Chart>& charts() const { return charts_; }
  /// The few that a paper would show: those above the first heading, or else the first ones.
  [[nodiscard]] std::span<const Chart> main_charts() const;

 private:
  void add(const std::string& markup);

  std::string kind_;
  std::string body_;
  std::vector<Chart> charts_;
  std::optional<std::size_t> charts_above_heading_;
  bool in_charts_ = false;
};

}  // namespace moot::reports
