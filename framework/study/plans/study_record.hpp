// The record of a study is itself a study file. It leaves nothing to a default of a system, a
// shipped config, a sweep or a pattern of file names, and has the versions and hashes of what was
// used.
#pragma once

#include <deque>

#include "study/plans/loaded_part.hpp"

namespace moot {

/// Its file names lead from the study's output.
Json study_record(const StudyFile& file, const std::deque<LoadedPart>& parts);

}  // namespace moot
