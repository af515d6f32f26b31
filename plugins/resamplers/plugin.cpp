#include "resamplers/edited_neighbours.hpp"
#include "resamplers/smote.hpp"
#include "resamplers/undersample.hpp"

MOOT_PLUGIN(moot::resampler<moot::Smote>(), moot::resampler<moot::Undersample>(),
            moot::resampler<moot::EditedNeighbours>())
