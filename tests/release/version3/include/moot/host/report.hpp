// The results of a study or a stream, for people to read.
#pragma once

#include <cstdint>
#include <string>

namespace moot {

enum class ReportFormat : std::uint8_t {
  /// The results themselves, indented.
  json,
  /// The tables and the verdict, for a terminal.
  text,
  /// One self-contained page with the verdict and charts.
  html,
  /// These three are not for stream_file() or model_report(), and the latter has no text either.
  csv,
  markdown,
  latex
};

/// `results` is the JSON of a function of study.hpp, evaluate.hpp or drift.hpp, or of
/// stream_file().
std::string render_report(const std::string& results, ReportFormat format);

/// Writes each chart of the page as an SVG file of its own, and makes the folder if need be.
void write_figures(const std::string& results, const std::string& directory);

/// Writes the answers that Judging::predictions has kept, in the format that the name asks for.
void write_predictions(const std::string& results, const std::string& path);

}  // namespace moot
