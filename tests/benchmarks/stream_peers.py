"""CapyMOA's classifiers on a stream, judged as `moot stream` judges a system."""

import numpy as np
from capymoa import classifier
from capymoa.core import LabeledInstance
from capymoa.stream import Schema

PEERS = {
    "ARF": classifier.AdaptiveRandomForestClassifier,
    "SRP": classifier.StreamingRandomPatches,
    "SAM-kNN": classifier.SAMkNN,
    "SGBT": classifier.StreamingGradientBoostedTrees,
}


def instances_of(frame):
    """Returns the schema and the rows. Texts and the class, which comes last, are categories."""
    names = [*frame.select_dtypes(exclude="number").columns.union(frame.columns[-1:])]
    frame = frame.astype(dict.fromkeys(names, "category"))
    levels = {name: [f"v{k}" for k in range(frame[name].cat.categories.size)] for name in names}
    schema = Schema.from_custom(list(frame.columns), frame.columns[-1], levels)
    cells = frame.assign(**{name: frame[name].cat.codes for name in names}).to_numpy(float)
    return schema, [LabeledInstance.from_array(schema, row[:-1], int(row[-1])) for row in cells]


def accuracies(learner, rows, warm_up, delays):
    """One pass gives the accuracy at every delay, since predicting changes nothing."""
    hits = {delay: [] for delay in delays}
    for known, newest in enumerate(rows):
        for delay in delays if known >= warm_up else ():
            first = known if known == warm_up else known + delay
            due = rows[first : known + delay + 1]
            hits[delay] += [learner.predict(row) == row.y_index for row in due]
        learner.train(newest)
    return [np.mean(hits[delay]) for delay in delays]
