// Reading a command's JSON, which is all that a report is made from.
#pragma once

#include <cmath>
#include <filesystem>
#include <span>

#include "core/base/json.hpp"
#include "moot/host/report.hpp"
#include "study/reports/page.hpp"

namespace moot::reports {

/// NaN for null.
inline double number(const Json& value) {
  return value.is_null() ? std::nan("") : value.get<double>();
}
inline double number(const Json& object, const std::string& key) { return number(object.at(key)); }
inline std::string text(const Json& object, const std::string& key) { return object.at(key); }

/// A date as a place on an axis of years.
inline double year_of(double seconds_since_1970) {
  return 1970 + seconds_since_1970 / (365.2425 * 86'400);
}

/// The results of compare or assess: one for each data set and system.
class Study {
 public:
  explicit Study(const Json& results);

  [[nodiscard]] const Json& data(std::size_t d) const { return json.at("data").at(d); }
  [[nodiscard]] const Json& result(std::size_t d, std::size_t s) const {
    return json.at("results").at(d * systems.size() + s);
  }
  [[nodiscard]] const Json& average(std::size_t s) const { return json.at("averages").at(s); }
  /// "iris.csv: 150 rows, 4 features, 3 classes".
  [[nodiscard]] std::string data_title(std::size_t d) const;
  /// "10-fold stratified cross-validation".
  [[nodiscard]] std::string splitting(std::size_t d) const;
  /// A sentence for each data set whose folds kept groups together unasked. Each starts with a
  /// space.
  [[nodiscard]] std::string found_groups_in_words() const;
  /// "4 systems on iris.csv".
  [[nodiscard]] std::string subject() const;

  const Json& json;
  std::vector<std::string> systems;
  /// The names of the data sets, without their folder if all are in one.
  std::vector<std::string> data_sets;
};

/// "a, b and c", or "7 others" if there are many.
std::string names_in_words(const std::vector<std::string>& names, const char* conjunction = "and");

/// The closing section: the version, the seed, `facts` and each config.
void add_record(Page& page, const Json& json, const std::string& facts);

/// One row for each of `results`, `importances` or `columns`, with every figure that is a single
/// number, exactly.
std::string results_csv(const Json& json);

/// What a command shows in the terminal, and writes as Markdown and LaTeX.
struct Summary {
  Verdict verdict;
  std::vector<Table> tables;
  /// The one table for a paper, if that is not the first.
  std::optional<Table> main{};
};

Summary comparison_summary(const Json& json, ReportFormat format);
Summary assessment_summary(const Json& json, ReportFormat format);
Summary simulation_summary(const Json& json, ReportFormat format);
Summary importance_summary(const Json& json, ReportFormat format);
Summary streams_summary(const Json& json, ReportFormat format);
Summary drift_summary(const Json& json, ReportFormat format);

Table stream_table(const Json& json);

Page comparison_page(const Json& json);
Page assessment_page(const Json& json);
Page stream_page(const Json& json);
Page streams_page(const Json& json);
Page simulation_page(const Json& json);
Page importance_page(const Json& json);
Page drift_page(const Json& json);
Page model_page(const Json& json);

/// Any command's page, and its summary unless it is of one stream.
Page page_of(const Json& json);
Summary summary_of(const Json& json, ReportFormat format);
/// For a terminal.
std::string summary_text(const Summary& summary);
/// Writes each as an SVG file, and makes the folder if need be.
std::vector<std::filesystem::path> write_charts(std::span<const Chart> charts,
                                                const std::string& directory);

}  // namespace moot::reports
