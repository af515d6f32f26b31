// The folder that a study writes. A part has its report, its main table and its main figures at the
// top, and the rest in more/. A study with parts has a folder for each.
#pragma once

#include <deque>

#include "study/plans/loaded_part.hpp"
#include "study/plans/written_files.hpp"
#include "study/reports/page.hpp"

namespace moot {

class StudyFolder {
 public:
  /// Makes the folder. Refuses to overwrite an input, or a file that no study has written. Both
  /// must outlive it.
  StudyFolder(const StudyFile& file, const std::deque<LoadedPart>& parts,
              const std::string& components_version);

  [[nodiscard]] std::string journal_of(const StudyPart& part) const;
  /// Returns the part's main table and verdict as text.
  std::string write_part(const StudyPart& part, const std::string& results);
  /// Writes the record, and a page that leads to the parts.
  void finish();

 private:
  [[nodiscard]] Arguments further_outputs(const StudyPart& part) const;
  /// All that it will write, but for its journals and the single figures.
  [[nodiscard]] std::vector<std::filesystem::path> targets() const;
  void replace_charts(std::span<const reports::Chart> charts, const std::filesystem::path& folder);

  const StudyFile& file_;
  const std::deque<LoadedPart>& parts_;
  WrittenFiles written_;
  std::string journal_suffix_;
  std::vector<std::string> verdicts_;
};

}  // namespace moot
