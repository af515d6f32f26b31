#include "moot/host/study_run.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "study/plans/study_folder.hpp"
#include "study/studies/journal.hpp"

namespace moot {

struct StudyRun::State {
  StudyFile file;
  std::string components_version;
  std::deque<LoadedPart> parts{};
  /// For each task of the study, its part and what it is there.
  std::vector<std::pair<const LoadedPart*, LoadedPart::Task>> tasks{};
  // These are made on first use, so a process that only runs tasks writes nothing.
  std::optional<StudyFolder> made_folder{};
  std::map<const LoadedPart*, FoldJournal> journals{};

  StudyFolder& folder() {
    return made_folder ? *made_folder : made_folder.emplace(file, parts, components_version);
  }
  FoldJournal& journal_of(const LoadedPart* part) {
    return journals.try_emplace(part, folder().journal_of(part->plan())).first->second;
  }
  [[nodiscard]] const auto& task(std::size_t number) const {
    if (number >= tasks.size())
      fail<WrongCall>("{}: has {} tasks, so none is number {}", file.source, tasks.size(), number);
    return tasks[number];
  }
};

StudyRun::StudyRun(const std::string& path, const Registry& registry, const StudyOptions& options)
    : state_(new State{read_study(path, options), options.components_version}) {
  for (const StudyPart& plan : state_->file.parts) {
    const LoadedPart& part = state_->parts.emplace_back(state_->file, plan, registry);
    for (const LoadedPart::Task& task : part.tasks()) state_->tasks.emplace_back(&part, task);
  }
}

StudyRun::~StudyRun() = default;

std::vector<std::size_t> StudyRun::pending() {
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < state_->tasks.size(); ++number) {
    const auto& [part, task] = state_->tasks[number];
    if (!state_->journal_of(part).has(part->fingerprint_of(task), task.split))
      numbers.push_back(number);
  }
  return numbers;
}

/// The result starts with its fingerprint, since another process may have found other files or
/// plugins under the same names.
std::string StudyRun::run_task(std::size_t task) const {
  const auto& [part, own] = state_->task(task);
  return part->fingerprint_of(own) + part->run(own);
}

void StudyRun::keep(std::size_t task, const std::string& result) {
  const auto& [part, own] = state_->task(task);
  const std::string& expected = part->fingerprint_of(own);
  if (!result.starts_with(expected) || result.find_first_of("\t\n") != std::string::npos)
    fail("{}: a worker has other data, systems, plugins or another release of Moot",
         state_->file.source);
  state_->journal_of(part).add(expected, own.split, result.substr(expected.size()));
}

StudyOutcome StudyRun::finish() {
  state_->journals.clear();
  state_->made_folder.reset();
  StudyFolder& folder = state_->folder();
  StudyOutcome outcome{state_->file.output};
  for (const LoadedPart& part : state_->parts) {
    outcome.names.push_back(part.plan().name);
    outcome.results.push_back(part.finish(folder.journal_of(part.plan())));
    outcome.text += folder.write_part(part.plan(), outcome.results.back());
  }
  folder.finish();
  outcome.text +=
      printable("The report is " + (state_->file.output / "report.html").string()) + '\n';
  return outcome;
}

}  // namespace moot
