#include "core/base/file_kind.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/fail.hpp"
#include "moot/host/output.hpp"

namespace moot {

std::string_view kind_of_file(std::string_view start) {
  if (start.starts_with(model_magic.substr(0, 5))) return "a model";
  if (start.starts_with("moot journal")) return "the journal of a comparison";
  if (start.starts_with("\x1f\x8b")) return "a compressed data file";
  if (start.starts_with("PK\x03\x04")) return "a workbook or an archive";
  if (start.starts_with("PAR1")) return "a Parquet data file";
  // A graph's first field is the version of its format, a small number.
  if (start.starts_with('\x08')) return "an ONNX graph";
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

std::string format_of_name(const std::string& path) {
  static constexpr std::pair<std::string_view, const char*> synonyms[] = {
      {"htm", "html"}, {"ndjson", "jsonl"}, {"pq", "parquet"}, {"tab", "tsv"}};
  constexpr std::string_view known =
      " 7z arff arrow avro bz2 csv db doc docx dta feather gz h5 hdf5 html joblib jpg json jsonl "
      "mat md moot npy npz ods onnx orc parquet pdf pickle pkl pmml png pt rds sav sqlite svg tar "
      "tex tsv xls xlsb xlsm xlsx xml xz yaml yml zip zst ";
  std::string extension = std::filesystem::path(path).extension().string().erase(0, 1);
  for (char& letter : extension) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  for (const auto& [synonym, usual] : synonyms) {
    if (extension == synonym) return usual;
  }
  return known.find(fmt::format(" {} ", extension)) != known.npos ? extension : "";
}

void require_format(const std::string& path, std::string_view extension) {
  if (const std::string named = format_of_name(path); !named.empty() && named != extension)
    fail<WrongCall>("{}: this output is not written as .{}; name a .{} file", path, named,
                    extension);
}

}  // namespace moot
