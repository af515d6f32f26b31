#include "study/plans/written_files.hpp"

#include <fmt/ranges.h>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "moot/host/output.hpp"

namespace moot {
namespace {

constexpr const char* list_of_written = "more/written.txt";

}  // namespace

WrittenFiles::WrittenFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code failure;
  if (!exists(folder_ / list_of_written, failure)) return;
  for (std::string& name : split(read_file(folder_ / list_of_written), '\n')) {
    if (!name.empty()) names_.insert(std::move(name));
  }
}

void WrittenFiles::add(const std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& file : files) names_.insert(name_of(file));
  write_file(folder_ / list_of_written, fmt::format("{}\n", fmt::join(names_, "\n")));
}

}  // namespace moot
