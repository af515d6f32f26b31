#include "features/arithmetic.hpp"
#include "features/crosses.hpp"

MOOT_PLUGIN(moot::transform<moot::features::Arithmetic>(),
            moot::transform<moot::features::Crosses>())
