#include "updaters/adaptive.hpp"
#include "updaters/dglm.hpp"
#include "updaters/gaussian.hpp"
#include "updaters/laplace.hpp"
#include "updaters/moment_matching.hpp"
#include "updaters/particle.hpp"

MOOT_PLUGIN(moot::updater<moot::Adaptive>(), moot::updater<moot::Cautious>(),
            moot::updater<moot::Dglm>(), moot::updater<moot::Gaussian>(),
            moot::updater<moot::Laplace>(), moot::updater<moot::MomentMatching>(),
            moot::updater<moot::Particle>())
