// A whole study from one JSON file, into one folder. docs/studies.md describes both.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "moot/host/registry.hpp"

namespace moot {

struct StudyOptions {
  /// These two take the place of the file's keys, unless they are empty.
  std::string output{};
  std::string data_dir{};
  /// The study itself, in place of the file's content. The path then only says where its relative
  /// file names start.
  std::string json{};
  /// Moot cannot tell whether a component of the program's own has changed. Finished folds are
  /// taken up only while this text stays the same. Its first line goes into the record.
  std::string components_version{};
};

struct StudyOutcome {
  std::string folder;
  /// For each part, its name and the JSON that its command's --json writes. A study without parts
  /// has one, with an empty name.
  std::vector<std::string> names;
  std::vector<std::string> results;
  /// Each part's main table and verdict, for a terminal.
  std::string text;
};

class StudyRun {
 public:
  /// Reads and checks the file, its systems and its data. It writes nothing yet.
  StudyRun(const std::string& path, const Registry& registry, const StudyOptions& options = {});
  ~StudyRun();

  /// Does all the work that the folder's journals lack, and writes the folder.
  StudyOutcome finish();

  // The work falls into tasks, such as the folds of a comparison. Before finish(), other processes
  // can do them, each with a StudyRun of its own.

  /// The numbers of the tasks that the journals lack.
  std::vector<std::size_t> pending();
  [[nodiscard]] std::string run_task(std::size_t task) const;
  /// Puts what run_task() has returned in its journal.
  void keep(std::size_t task, const std::string& result);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace moot
