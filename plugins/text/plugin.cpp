#include "text/class_evidence.hpp"
#include "text/ngrams.hpp"
#include "text/running_ngrams.hpp"
#include "text/svd.hpp"

MOOT_PLUGIN(moot::transform<moot::text::Ngrams>(), moot::transform<moot::text::RunningNgrams>(),
            moot::transform<moot::text::Svd>(), moot::transform<moot::text::ClassEvidence>())
