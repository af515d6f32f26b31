// One part of a study with its systems and its data, as tasks that can be done in any process.
#pragma once

#include "study/options/study_flags.hpp"
#include "study/plans/study_file.hpp"

namespace moot {

class LoadedPart {
 public:
  /// Both must outlive it. Throws for whatever can be found wrong before the work starts.
  LoadedPart(const StudyFile& file, const StudyPart& part, const Registry& registry);

  [[nodiscard]] const StudyPart& plan() const { return part_; }
  [[nodiscard]] const SweptSystems& systems() const { return systems_; }
  /// The name that results have for the control of a comparison.
  [[nodiscard]] const std::string& control() const {
    return experiments_.value().all.at(0).protocol.judging.control;
  }
  /// Its versions and hashes.
  [[nodiscard]] Json record() const;

  /// A comparison has a task for each split. Any other part is one task.
  struct Task {
    std::size_t experiment = 0;
    std::size_t split = 0;
  };
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
  /// With the task's split, it is the key of its result in a journal.
  [[nodiscard]] const std::string& fingerprint_of(const Task& task) const {
    return fingerprints_[task.experiment];
  }
  [[nodiscard]] std::string run(const Task& task) const;
  /// Does the tasks that the journal lacks, and returns the results.
  [[nodiscard]] std::string finish(const std::string& journal) const;

 private:
  void read_data(const StudyFile& file);
  void warn_of_changes(const std::string& source) const;
  [[nodiscard]] std::size_t threads() const {
    return part_.arguments.integer("threads", 0, 0, 4096);
  }

  const StudyPart& part_;
  std::string components_;
  SweptSystems systems_;
  std::optional<Experiments> experiments_;
  SimulationPlan simulation_;
  std::vector<Task> tasks_;
  std::vector<std::string> fingerprints_;
};

}  // namespace moot
