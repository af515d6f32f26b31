#include "study/reports/page.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/text.hpp"
#include "study/reports/escape.hpp"
#include "study/reports/page_assets.hpp"

namespace moot::reports {

Page::Page(std::string kind, const Verdict& verdict) : kind_(std::move(kind)) {
  add(fmt::format("<header><p class=kind>{}</p><h1>{}</h1><p>{}</p></header>\n", as_html(kind_),
                  as_html(verdict.sentence), as_html(verdict.detail)));
}

void Page::add(const std::string& markup) {
  if (std::exchange(in_charts_, false)) body_ += "</div>\n";
  body_ += markup;
}

void Page::heading(const std::string& text) {
  if (!charts_above_heading_) charts_above_heading_ = charts_.size();
  add("<h2>" + as_html(text) + "</h2>\n");
}

std::span<const Chart> Page::main_charts() const {
  constexpr std::size_t most = 5;
  const std::size_t above = charts_above_heading_.value_or(0);
  return std::span(charts_).first(std::min(above > 0 ? above : charts_.size(), most));
}

void Page::link(const std::string& path, const std::string& name, const std::string& text) {
  add(fmt::format("<p><a href=\"./{}\">{}</a>: {}</p>\n", as_html(path), as_html(name),
                  as_html(text)));
}

void Page::subheading(const std::string& text) { add("<h3>" + as_html(text) + "</h3>\n"); }

void Page::note(const std::string& text) { add("<p class=note>" + as_html(text) + "</p>\n"); }

void Page::table(const Table& table, bool titled) {
  if (titled) subheading(table.title);
  add(html_of(table));
}

void Page::chart(const Chart& chart, const std::string& note) {
  charts_.push_back(chart);
  if (!std::exchange(in_charts_, true)) body_ += "<div class=charts>\n";
  body_ += fmt::format(
      "<figure><figcaption><b>{}</b><button>Save SVG</button></figcaption>{}{}</figure>\n",
      as_html(chart.title), chart.svg, note.empty() ? "" : "<p>" + as_html(note) + "</p>");
}

void Page::code(const std::string& text) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) lines += as_html(line) + '\n';
  add("<pre>" + lines + "</pre>\n");
}

void Page::begin_fold(const std::string& summary, bool open) {
  add(fmt::format("<details{}><summary>{}</summary>\n", open ? " open" : "", as_html(summary)));
}

void Page::end_fold() { add("</details>\n"); }

std::string Page::html() {
  add("");
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>Moot: {}</title>
<style>{}</style>
</head>
<body>
<main>
{}</main>
<div id="tip" hidden></div>
<script>{}</script>
</body>
</html>
)",
                     as_html(kind_), page_style, body_, page_script);
}

}  // namespace moot::reports
