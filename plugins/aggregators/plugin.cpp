#include "aggregators/boosted_logistic.hpp"
#include "aggregators/decision_templates.hpp"
#include "aggregators/drift_votes.hpp"
#include "aggregators/dynamic_logistic.hpp"
#include "aggregators/fixed_rules.hpp"
#include "aggregators/fuzzy_integrals.hpp"
#include "aggregators/hedge.hpp"
#include "aggregators/logistic.hpp"
#include "aggregators/stacking.hpp"
#include "aggregators/weighted.hpp"

MOOT_PLUGIN(moot::aggregator<moot::DecisionTemplates>(), moot::aggregator<moot::DynamicLogistic>(),
            moot::aggregator<moot::Mean>(), moot::aggregator<moot::Vote>(),
            moot::aggregator<moot::Minimum>(), moot::aggregator<moot::Maximum>(),
            moot::aggregator<moot::Median>(), moot::aggregator<moot::Product>(),
            moot::aggregator<moot::Choquet>(), moot::aggregator<moot::Sugeno>(),
            moot::aggregator<moot::WeightedMajority>(), moot::aggregator<moot::TimeAdjusted>(),
            moot::aggregator<moot::Hedge>(), moot::aggregator<moot::FixedShare>(),
            moot::aggregator<moot::ConstantLogistic>(), moot::aggregator<moot::BoostedLogistic>(),
            moot::aggregator<moot::Stacking>(), moot::aggregator<moot::StaticWeighted>(),
            moot::aggregator<moot::DynamicWeighted>())
