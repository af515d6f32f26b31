// The flags that say how data files are read.
#pragma once

#include "moot/host/read.hpp"
#include "study/options/flags.hpp"

namespace moot {

Flags read_flags();
/// The flags of the commands that train or score.
Flags training_flags();
/// The flags that say which rows may judge a fit.
Flags split_rule_flags();
/// The training flags that scores depend on too.
Flags scoring_flags();
ReadOptions read_options(const Arguments& arguments);

}  // namespace moot
