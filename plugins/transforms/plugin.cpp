#include "transforms/class_shares.hpp"
#include "transforms/codes.hpp"
#include "transforms/date_parts.hpp"
#include "transforms/first_number.hpp"
#include "transforms/gap_flags.hpp"
#include "transforms/one_hot.hpp"
#include "transforms/pca.hpp"
#include "transforms/quantile.hpp"
#include "transforms/running_scale.hpp"
#include "transforms/running_shares.hpp"
#include "transforms/standardise.hpp"
#include "transforms/words.hpp"

MOOT_PLUGIN(moot::transform<moot::RunningScale>(), moot::transform<moot::RunningShares>(),
            moot::transform<moot::ClassShares>(), moot::transform<moot::Codes>(),
            moot::transform<moot::DateParts>(), moot::transform<moot::FirstNumber>(),
            moot::transform<moot::GapFlags>(), moot::transform<moot::Impute>(),
            moot::transform<moot::OneHot>(), moot::transform<moot::Pca>(),
            moot::transform<moot::Quantile>(), moot::transform<moot::Standardise>(),
            moot::transform<moot::Words>())
