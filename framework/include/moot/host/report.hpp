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
  /// These three are not for streams.
  csv,
  markdown,
  latex
};

/// `results` is the JSON of a comparison, an assessment, a simulation or stream_file().
std::string render_report(const std::string& results, ReportFormat format);

}  // namespace moot
