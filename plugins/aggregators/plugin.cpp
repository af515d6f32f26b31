#include "aggregators/fixed_rules.hpp"
#include "aggregators/weighted.hpp"

MOOT_PLUGIN(moot::aggregator<moot::Mean>(), moot::aggregator<moot::Vote>(),
            moot::aggregator<moot::Minimum>(), moot::aggregator<moot::Maximum>(),
            moot::aggregator<moot::Median>(), moot::aggregator<moot::Product>(),
            moot::aggregator<moot::StaticWeighted>(), moot::aggregator<moot::DynamicWeighted>())
