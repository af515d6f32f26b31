// Loaders that read the model files of earlier releases into today's shape.
#pragma once

#include "system/model/model_format.hpp"

namespace moot {

/// Formats 1 and 2 did not save the default transforms. These are the ones that they took for
/// granted, as in SystemSpec::default_transforms.
std::string default_transforms_of_format_2();

/// All of a format 1 body that follows its description.
Model load_format_1(const System& system, Archive& archive);
/// The sections of format 2 from COLS on.
Model load_format_2(const System& system, SectionReader& sections);

}  // namespace moot
