// Components with one fault each, named after it.
#include "faulty_classifiers.hpp"
#include "faulty_combiners.hpp"

using namespace faulty;
using moot::aggregator, moot::classifier, moot::confidence, moot::updater;

MOOT_PLUGIN(classifier<Sound>(), classifier<Crashing>(), classifier<Exiting>(),
            classifier<Hanging>(), classifier<Throwing>(), classifier<NotANumber>(),
            classifier<Negative>(), classifier<Unseeded>(), classifier<BlockBound>(),
            classifier<Racy>(), classifier<LossySave>(), classifier<Trusting>(),
            classifier<Unsavable>(), classifier<NeedsEveryClass>(), classifier<NeedsTwoRows>(),
            classifier<NeedsSpread>(), classifier<NeedsWholeWeights>(), classifier<WrongTable>(),
            classifier<ForgetsNewClass>(), classifier<BadDefault>(), classifier<Demanding>(),
            classifier<NeverStarts>(), confidence<NanConfidence>(), confidence<OutOfRange>(),
            confidence<FalselyStatic>(), confidence<ReadsLabels>(), aggregator<NanAggregator>(),
            aggregator<NeedsEveryAnswer>(), aggregator<TwoFaced>(), updater<Unnormalised>(),
            updater<IgnoresConstraint>(), classifier<Guessing>(), confidence<Backwards>(),
            aggregator<Stubborn>(), moot::neighbourhood<Collapsed>(), moot::resampler<Starving>())
