// Renders the JSON of a command in each format.
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "moot/host/output.hpp"
#include "moot/host/report.hpp"
#include "study/reports/escape.hpp"
#include "study/reports/results.hpp"
#include "study/reports/text_table.hpp"

namespace moot {
namespace reports {
namespace {

std::string aligned_text(const Table& table) {
  std::string alignment(table.name_columns, 'l');
  alignment.resize(table.header.size(), 'r');
  TextTable aligned(table.header, alignment);
  for (const std::vector<std::string>& row : table.rows) aligned.add(row);
  return aligned.text();
}

std::string stream_text(const Json& json) {
  std::string heading = fmt::format("{}: {} after a warm-up of {}", printable(text(json, "data")),
                                    counted(json.at("rows"), "row"), json.at("warmup").dump());
  for (const auto& [key, noun, rest] : {std::tuple("delay", "row", " of delay"),
                                        {"skipped_rows", "row", " skipped"},
                                        {"pending", "label", " pending"},
                                        {"expired", "row", " expired"},
                                        {"unmatched_labels", "label", " matched no row"},
                                        {"repeated_ids", "repeated id", ""}}) {
    if (json.value(key, 0.0) > 0) heading += ", " + counted(json[key], noun) + rest;
  }
  return heading + '\n' + aligned_text(stream_table(json));
}

struct Renderers {
  const char* command;
  Page (*page)(const Json&);
  /// Null for a stream, which has a table of its own, and for a fit, which has only its page.
  Summary (*summary)(const Json&, ReportFormat);
};

constexpr Renderers renderers[] = {{"compare", comparison_page, comparison_summary},
                                   {"evaluate", comparison_page, comparison_summary},
                                   {"importance", importance_page, importance_summary},
                                   {"drift", drift_page, drift_summary},
                                   {"fit", model_page, nullptr},
                                   {"assess", assessment_page, assessment_summary},
                                   {"simulate", simulation_page, simulation_summary},
                                   {"stream", stream_page, nullptr},
                                   {"streams", streams_page, streams_summary}};

const Renderers& renderers_of(const Json& json) {
  const bool has_streams = json.at("command") == "stream" && json.at("data").is_array();
  const std::string command = has_streams ? "streams" : text(json, "command");
  const Renderers* found = std::ranges::find(renderers, command, &Renderers::command);
  if (found == std::end(renderers)) fail("there is no report for the results of '{}'", command);
  return *found;
}

/// Its place on the page, and its title in characters that any file system and LaTeX take.
std::string figure_name(std::size_t number, const std::string& title) {
  constexpr std::size_t longest = 60;
  std::string name = fmt::format("{:02}-", number);
  for (const unsigned char letter : title) {
    const bool is_plain = letter < 0x80 && std::isalnum(letter) != 0;
    if (name.size() < longest && (is_plain || name.back() != '-'))
      name += is_plain ? static_cast<char>(std::tolower(letter)) : '-';
  }
  if (name.back() == '-') name.pop_back();
  return name + ".svg";
}

std::string render(Json json, ReportFormat format) {
  const Renderers* found = &renderers_of(json);
  json.erase("predictions");
  if (format == ReportFormat::json) return dump_json(json, 2) + '\n';
  if (format == ReportFormat::html) return found->page(json).html();
  if (found->page == model_page) fail<WrongCall>("the report on a model is JSON or a page");
  if (found->summary == nullptr) {
    if (format != ReportFormat::text)
      fail<WrongCall>("the results of a stream are JSON, text or a page");
    return stream_text(json);
  }
  if (format == ReportFormat::csv) return results_csv(json);
  const Summary summary = found->summary(json, format);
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

std::string summary_text(const Summary& summary) {
  std::string text;
  for (const Table& table : summary.tables)
    text += fmt::format("{}\n{}\n", printable(table.title), aligned_text(table));
  return fmt::format("{}{}\n{}\n", text, printable(summary.verdict.sentence),
                     printable(summary.verdict.detail));
}

Page page_of(const Json& json) { return renderers_of(json).page(json); }

Summary summary_of(const Json& json, ReportFormat format) {
  return renderers_of(json).summary(json, format);
}

std::vector<std::filesystem::path> write_charts(std::span<const Chart> charts,
                                                const std::string& directory) {
  make_folder(directory);
  std::vector<std::filesystem::path> files;
  for (const Chart& chart : charts) {
    files.push_back(std::filesystem::path(directory) / figure_name(files.size() + 1, chart.title));
    write_file(files.back(), chart.svg + '\n');
  }
  return files;
}

}  // namespace reports

std::string render_report(const std::string& results, ReportFormat format) try {
  return reports::render(Json::parse(results), format);
} catch (const Json::exception& problem) {
  fail("the results are incomplete: {}", problem.what());
}

void write_figures(const std::string& results, const std::string& directory) try {
  reports::write_charts(reports::page_of(Json::parse(results)).charts(), directory);
} catch (const Json::exception& problem) {
  fail("the results are incomplete: {}", problem.what());
}

}  // namespace moot
