#include "transforms/class_shares.hpp"
#include "transforms/one_hot.hpp"
#include "transforms/standardise.hpp"

MOOT_PLUGIN(moot::transform<moot::ClassShares>(), moot::transform<moot::Impute>(),
            moot::transform<moot::OneHot>(), moot::transform<moot::Standardise>())
