#include "core/base/file_kind.hpp"

#include <algorithm>

namespace moot {

std::string_view kind_of_file(std::string_view start) {
  if (start.starts_with(model_magic.substr(0, 5))) return "a model";
  if (start.starts_with("moot journal")) return "the journal of a comparison";
  if (start.starts_with("\x1f\x8b")) return "a compressed data file";
  if (start.starts_with("PK\x03\x04")) return "a workbook or an archive";
  if (start.starts_with("PAR1")) return "a Parquet data file";
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  start.remove_prefix(std::min(start.size(), start.find_first_not_of(" \t\r\n")));
  if (start.empty()) return "empty";
  if (start[0] == '@' || start[0] == '%') return "an ARFF or KEEL data file";
  const std::size_t line_end = start.find('\n');
  if (std::string_view("{[/").find(start[0]) != start.npos)
    return start.find("\"team\"") != start.npos && start.find("\"aggregator\"") != start.npos
               ? "the description of a system"
               : "";
  return line_end != start.npos && start.find_first_of(",;\t") < line_end ? "a table of data" : "";
}

}  // namespace moot
