// What a model has learnt, in each format of the model file. docs/models.md describes them.
#pragma once

#include "model/model_state.hpp"
#include "model/sections.hpp"

namespace moot {

inline constexpr std::uint32_t model_format = 2;

/// The sections from COLS on. A nested system has a sequence of its own.
void save_sections(Model::State& model, SectionWriter& sections);
Model load_sections(const System& system, SectionReader& sections);

/// All of a format 1 body that follows its description.
Model load_format_1(const System& system, Archive& archive);

}  // namespace moot
