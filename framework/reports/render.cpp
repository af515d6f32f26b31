// From the JSON of a command to each format.
#include "base/fail.hpp"
#include "moot/host/report.hpp"
#include "reports/escape.hpp"
#include "reports/results.hpp"
#include "reports/text_table.hpp"

namespace moot {
namespace reports {
namespace {

std::string summary_text(const Summary& summary) {
  std::string text;
  for (const Table& table : summary.tables) {
    std::string alignment(table.name_columns, 'l');
    alignment.resize(table.header.size(), 'r');
    TextTable aligned(table.header, alignment);
    for (const std::vector<std::string>& row : table.rows) aligned.add(row);
    text += fmt::format("{}\n{}\n", printable(table.title), aligned.text());
  }
  return fmt::format("{}{}\n{}\n", text, printable(summary.verdict.sentence),
                     printable(summary.verdict.detail));
}

std::string stream_text(const Json& json) {
  const auto shown = [](double value, int digits) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, digits);
  };
  std::string heading =
      fmt::format("{}: {} rows after a warm-up of {}", printable(text(json, "data")),
                  json.at("rows").dump(), json.at("warmup").dump());
  for (const auto& [key, what] : {std::pair("delay", "rows of delay"),
                                  {"skipped_rows", "rows skipped"},
                                  {"pending", "labels pending"},
                                  {"expired", "expired"},
                                  {"unmatched_labels", "labels matched no row"}}) {
    if (json.at(key) > 0) heading += fmt::format(", {} {}", json[key].dump(), what);
  }
  TextTable table({"system", "accuracy %", "log loss", "kappa-temporal"}, "lrrr");
  for (const Json& result : json.at("results")) {
    table.add({text(result, "system"), shown(100 * number(result, "accuracy"), 2),
               shown(number(result, "log_loss"), 4), shown(number(result, "kappa_temporal"), 3)});
  }
  table.add({"no change", shown(100 * number(json, "no_change_accuracy"), 2)});
  return heading + '\n' + table.text();
}

struct Renderers {
  const char* command;
  std::string (*page)(const Json&);
  /// Null for a stream, which has a table of its own.
  Summary (*summary)(const Json&);
};

constexpr Renderers renderers[] = {{"compare", comparison_page, comparison_summary},
                                   {"assess", assessment_page, assessment_summary},
                                   {"simulate", simulation_page, simulation_summary},
                                   {"stream", stream_page, nullptr}};

std::string render(const Json& json, ReportFormat format) {
  const std::string command = json.at("command");
  const Renderers* found = std::ranges::find(renderers, command, &Renderers::command);
  if (found == std::end(renderers)) fail("there is no report for the results of '{}'", command);
  if (format == ReportFormat::json) return dump_json(json, 2) + '\n';
  if (format == ReportFormat::html) return found->page(json);
  if (found->summary == nullptr) {
    if (format != ReportFormat::text)
      fail<WrongCall>("the results of a stream are JSON, text or a page");
    return stream_text(json);
  }
  if (format == ReportFormat::csv) return results_csv(json);
  const Summary summary = found->summary(json);
  if (format == ReportFormat::text) return summary_text(summary);
  const bool is_markdown = format == ReportFormat::markdown;
  std::string tables;
  if (is_markdown) {
    tables = fmt::format("**{}** {}\n\n", as_markdown(summary.verdict.sentence),
                         as_markdown(summary.verdict.detail));
  }
  for (const Table& table : summary.tables)
    tables += is_markdown ? markdown_of(table) : latex_of(table);
  return tables;
}

}  // namespace
}  // namespace reports

std::string render_report(const std::string& results, ReportFormat format) try {
  return reports::render(Json::parse(results), format);
} catch (const Json::exception& problem) {
  fail("the results are incomplete: {}", problem.what());
}

}  // namespace moot
