#include "confidence/a_priori.hpp"
#include "confidence/cluster.hpp"
#include "confidence/double_fault.hpp"
#include "confidence/ela.hpp"
#include "confidence/elm.hpp"
#include "confidence/frienemy.hpp"
#include "confidence/ga.hpp"
#include "confidence/knop.hpp"
#include "confidence/lca.hpp"
#include "confidence/mcb.hpp"
#include "confidence/meta_des.hpp"
#include "confidence/nearness.hpp"
#include "confidence/probabilistic.hpp"
#include "confidence/pruning.hpp"
#include "confidence/rank.hpp"
#include "confidence/rarity_weighted.hpp"

MOOT_PLUGIN(moot::confidence<moot::APriori>(), moot::confidence<moot::APosteriori>(),
            moot::confidence<moot::ClusterAccuracy>(), moot::confidence<moot::ClusterDoubleFault>(),
            moot::confidence<moot::DoubleFault>(), moot::confidence<moot::LocalAccuracy>(),
            moot::confidence<moot::LocalMatch>(), moot::confidence<moot::Frienemy>(),
            moot::confidence<moot::GlobalAccuracy>(), moot::confidence<moot::ProfileAccuracy>(),
            moot::confidence<moot::LocalClassAccuracy>(),
            moot::confidence<moot::ModifiedLocalAccuracy>(),
            moot::confidence<moot::BehaviourAccuracy>(), moot::confidence<moot::MetaDes>(),
            moot::confidence<moot::Nearness>(), moot::confidence<moot::Logarithmic>(),
            moot::confidence<moot::Exponential>(), moot::confidence<moot::MinimumDifference>(),
            moot::confidence<moot::Divergence>(), moot::confidence<moot::ReferenceClassifier>(),
            moot::confidence<moot::PoolPruning>(), moot::confidence<moot::Rank>(),
            moot::confidence<moot::RarityWeightedAccuracy>())
