#include "study/plans/study_folder.hpp"

#include "core/base/digest.hpp"
#include "core/base/fail.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "moot/host/output.hpp"
#include "study/options/common_flags.hpp"
#include "study/plans/study_record.hpp"
#include "study/reports/results.hpp"

namespace moot {
namespace {

constexpr const char* files_of_a_part[] = {"report.html",     "table.tex",      "table.md",
                                           "table.csv",       "figures",        "more/results.json",
                                           "more/tables.tex", "more/tables.md", "more/figures"};

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            const char* extension) {
  std::vector<std::filesystem::path> found;
  std::error_code failure;
  for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
    if (entry.path().extension() == extension) found.push_back(entry.path());
  }
  return found;
}

std::vector<std::string> inputs_of(const StudyFile& file) {
  std::vector<std::string> inputs = {file.source};
  for (const StudyPart& part : file.parts) {
    for (const char* flag : {"data", "test", "loss", "scenario"})
      std::ranges::copy(part.arguments.list(flag), std::back_inserter(inputs));
    for (const SystemSource& system : part.systems)
      inputs.push_back(std::filesystem::path(system.folder) / system.source);
  }
  return inputs;
}

}  // namespace

StudyFolder::StudyFolder(const StudyFile& file, const std::deque<LoadedPart>& parts,
                         const std::string& components_version)
    : file_(file),
      parts_(parts),
      written_(file.output),
      journal_suffix_(
          (components_version.empty() ? "" : '.' + hash_of(components_version).substr(0, 12)) +
          ".journal") {
  const std::vector<std::string> inputs = inputs_of(file);
  const std::vector<std::filesystem::path> all = targets();
  std::error_code failure;
  for (const std::filesystem::path& target : all) {
    if (std::ranges::count(all, target) > 1)
      fail("{}: would write {} twice; give that output another name", file.source, target.string());
    if (!exists(target, failure)) continue;
    const auto is_target = [&](const std::string& input) {
      return std::filesystem::equivalent(target, input, failure);
    };
    if (std::ranges::any_of(inputs, is_target))
      fail("{}: is an input, and the study would overwrite it; name another output",
           target.string());
    if (!written_.has(target))
      fail("{}: was not written by a study, which would overwrite it; name another output",
           target.string());
  }
  make_folder(file.output / "more");
  require_writable(file.output / "record.json");
  for (const StudyPart& part : file.parts) {
    make_folder(file.output / part.name / "more");
    check_study_outputs(further_outputs(part), inputs);
  }
  // The folds of a component that has since been edited are of no more use.
  for (const std::filesystem::path& journal : files_in(file.output / "more", ".journal")) {
    if (written_.has(journal) && journal.stem().has_extension() &&
        !journal.string().ends_with(journal_suffix_))
      std::filesystem::remove(journal);
  }
  written_.add(all);
  for (const StudyPart& part : file.parts) {
    if (!part.outputs.has("resume")) written_.add({journal_of(part)});
  }
}

std::vector<std::filesystem::path> StudyFolder::targets() const {
  std::vector<std::filesystem::path> all = {file_.output / "record.json"};
  if (!file_.parts[0].name.empty()) all.push_back(file_.output / "report.html");
  for (const StudyPart& part : file_.parts) {
    for (const char* name : files_of_a_part) all.push_back(file_.output / part.name / name);
    const Arguments further = further_outputs(part);
    for (const auto& [flag, values] : further.flags) {
      if (flag != "resume") all.emplace_back(values.at(0));
    }
  }
  for (std::filesystem::path& target : all) target = target.lexically_normal();
  return all;
}

/// Charts are numbered, so those of an earlier run would otherwise stay beside the new ones.
void StudyFolder::replace_charts(std::span<const reports::Chart> charts,
                                 const std::filesystem::path& folder) {
  for (const std::filesystem::path& old : files_in(folder, ".svg")) {
    if (written_.has(old)) std::filesystem::remove(old);
  }
  written_.add(reports::write_charts(charts, folder));
}

Arguments StudyFolder::further_outputs(const StudyPart& part) const {
  Arguments outputs = part.outputs;
  for (auto& [flag, values] : outputs.flags) values.at(0) = file_.output / part.name / values[0];
  return outputs;
}

std::string StudyFolder::journal_of(const StudyPart& part) const {
  const std::string name = (part.name.empty() ? "folds" : part.name) + journal_suffix_;
  return further_outputs(part).text("resume", file_.output / "more" / name);
}

std::string StudyFolder::write_part(const StudyPart& part, const std::string& results) {
  using enum ReportFormat;
  const std::filesystem::path folder = file_.output / part.name;
  const Json parsed = Json::parse(results);
  reports::Page page = reports::page_of(parsed);
  const reports::Summary summary = reports::summary_of(parsed, latex);
  const reports::Table main = summary.main.value_or(summary.tables.at(0));
  write_file(folder / "report.html", page.html());
  write_file(folder / "table.tex", reports::latex_of(main));
  write_file(folder / "table.md", reports::markdown_of(main));
  write_file(folder / "table.csv", render_report(results, csv));
  replace_charts(page.main_charts(), folder / "figures");
  write_file(folder / "more/results.json", render_report(results, json));
  write_file(folder / "more/tables.tex", render_report(results, latex));
  write_file(folder / "more/tables.md", render_report(results, markdown));
  replace_charts(std::span(page.charts()).subspan(page.main_charts().size()),
                 folder / "more/figures");
  write_results(further_outputs(part), results);
  verdicts_.push_back(summary.verdict.sentence);
  return fmt::format("{}{}{}\n", part.name, part.name.empty() ? "" : "\n\n",
                     reports::summary_text({summary.verdict, {main}}));
}

void StudyFolder::finish() {
  write_file(file_.output / "record.json", dump_json(study_record(file_, parts_), 2) + '\n');
  if (file_.parts[0].name.empty()) return;
  reports::Page page(
      "Study", {std::filesystem::path(file_.source).stem(), "Each part has a report of its own."});
  for (std::size_t p = 0; p < verdicts_.size(); ++p)
    page.link(file_.parts[p].name + "/report.html", file_.parts[p].name, verdicts_[p]);
  write_file(file_.output / "report.html", page.html());
}

}  // namespace moot
