#include "confidence/ela.hpp"
#include "confidence/elm.hpp"
#include "confidence/ga.hpp"

MOOT_PLUGIN(moot::confidence<moot::LocalAccuracy>(), moot::confidence<moot::LocalMatch>(),
            moot::confidence<moot::GlobalAccuracy>())
