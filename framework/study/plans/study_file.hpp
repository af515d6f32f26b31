// Reading a study file. Besides its systems and its folders, its keys are the flags of its command.
#pragma once

#include <filesystem>

#include "core/base/json.hpp"
#include "core/config/system_source.hpp"
#include "moot/host/study_run.hpp"
#include "study/options/flags.hpp"

namespace moot {

/// One command of a study.
struct StudyPart {
  /// Empty in a study without parts.
  std::string name;
  /// "compare", "assess" or "simulate".
  std::string command;
  std::vector<SystemSource> systems;
  /// Its keys as flags. The names of inputs lead from the working directory.
  Arguments arguments;
  /// The flags that name further outputs, apart from those. Their names lead from its folder.
  Arguments outputs;
  bool finds_importances = false;
  /// The versions and hashes of an earlier run; null unless the file is that run's record.
  Json record;
};

struct StudyFile {
  std::string source;
  /// These lead from the working directory.
  std::filesystem::path data_dir;
  std::filesystem::path output;
  /// What the record is to say of the components of the program's own.
  std::string components;
  std::vector<StudyPart> parts;
};

StudyFile read_study(const std::string& path, const StudyOptions& options);

/// The flags that a part with this command may have as keys.
Flags study_keys(const std::string& command);

/// True for a flag whose value names an input beside the study file.
bool names_input_file(const std::string& flag, const std::string& value);

inline constexpr const char* study_commands[] = {"compare", "assess", "simulate"};

}  // namespace moot
