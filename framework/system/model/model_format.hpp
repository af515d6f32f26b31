// What a model has learnt, as the sections of its file. docs/models.md describes them.
#pragma once

#include "system/model/model_state.hpp"
#include "system/model/sections.hpp"
#include "system/team/learner_file.hpp"

namespace moot {

/// The sections from COLS on. A nested system has a sequence of its own.
void save_sections(ModelState& model, SectionWriter& sections);
Model load_sections(const System& system, SectionReader& sections);

// Steps of loading, which the loaders of earlier formats use too.

/// Makes a team of loaded parts, once it has checked that they fit its system.
std::shared_ptr<Team> assemble_team(const Archive& archive, Team team, Learners learners);
void check_classes(const Archive& archive, const std::vector<std::string>& classes);
/// Reads the sections from COMB on.
Model load_model_around(const std::shared_ptr<Team>& team, SectionReader& sections);
/// Reads only these, which takes no plugin.
std::pair<std::vector<std::string>, Schema> load_classes_and_schema(SectionReader& sections);

}  // namespace moot
