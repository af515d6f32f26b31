"""Components and estimators written against release 1.1, which between them use the classes of
`moot.plugin`. Never adapt them to a later release."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

import moot


@dataclass
class Centres(moot.plugin.Classifier):
    """Degrees that fall with the distance from each class's mean."""

    width: float = 1.0
    typed = True

    def prepare(self, setup):
        first = setup.inputs[0]
        assert (first.type, first.levels) == ("number", []) and first.name and setup.seed >= 0
        self.sums = np.zeros((len(setup.classes), len(setup.inputs)))
        self.counts = np.full(len(setup.classes), 1e-3)

    def fit(self, X, y, weights):
        for row in zip(X, y, weights, strict=True):
            self.learn(*row)

    def learn(self, x, y, weight):
        self.sums[y] += weight * x
        self.counts[y] += weight

    def predict(self, X):
        gaps = X[:, None] - self.sums / self.counts[:, None]
        return 1 / (self.width + (gaps**2).sum(axis=2))


class Centred(moot.plugin.Transform):
    """Takes away the mean of class 0, and halves the rows of the fit."""

    takes = ("number",)
    takes_gaps = True

    def fit(self, X, y, weights):
        self.mean = np.average(X[y == 0], axis=0, weights=weights[y == 0])

    def learn(self, x, y):
        self.mean = self.mean + 0.1 * (y == 0) * (x - self.mean)

    def outputs(self):
        return [f"centred {j}" for j in range(len(self.mean))]

    def apply(self, X):
        return X - self.mean

    def apply_training(self, X, y):
        return self.apply(X) / 2


@dataclass
class Nearby(moot.plugin.Confidence):
    """Hits among the neighbours, plus each member's record."""

    k: int = 5
    low = 0.0
    high = 2.0
    static = False
    takes_weights = True

    def prepare(self, setup):
        self.near = setup.neighbourhood(self.k, metric="manhattan", balanced=False, window=0)
        self.record = np.zeros(setup.members)

    def fit(self, block):
        assert len(block.folds) == block.rows == len(block.features)
        hits = block.votes == block.labels[:, None]
        self.record = np.average(hits, axis=0, weights=block.row_weights)

    def learn(self, block):
        self.record = 0.9 * self.record + 0.1 * (block.votes[0] == block.labels[0])

    def reset_member(self, member):
        self.record[member] = 0.5

    def score(self, block):
        near = block.neighbours(self.near)
        assert near.rows.shape == near.distances.shape
        assert (near.hits == (near.votes == near.labels[:, :, None])).all()
        weights = near.row_weights[:, :, None]
        return (near.hits * weights).sum(axis=1) / weights.sum(axis=1) + self.record


class Blend(moot.plugin.Aggregator):
    """The mean by confidence."""

    needs_confidence = True
    takes_weights = True

    def combine(self, block):
        assert block.degrees.shape == (block.rows, block.members, block.classes)
        weights = block.confidences * block.member_weights
        return (block.degrees * weights[:, :, None]).sum(axis=1), weights

    def figures(self):
        return {"one": 1.0}


@dataclass
class Mistakes(moot.plugin.Detector):
    """Signals whenever the losses have summed to a limit."""

    limit: int = 3

    def prepare(self, setup):
        self.total = 0.0

    def add(self, loss):
        self.total = self.total % self.limit + loss
        return self.total >= self.limit


class Slope(ClassifierMixin, BaseEstimator):
    """An estimator whose pickle depends on no release of scikit-learn."""

    def fit(self, X, y):
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.slope_ = X[codes == 1].mean(axis=0) - X[codes == 0].mean(axis=0)
        return self

    def predict_proba(self, X):
        second = 1 / (1 + np.exp(-np.asarray(X) @ self.slope_))
        return np.column_stack([1 - second, second])


#: For `load`.
COMPONENTS = [Centres, Centred, Nearby, Blend, Mistakes, Slope()]
SYSTEM = {
    "team": [
        {"classifier": Centres(width=0.5), "transforms": [Centred]},
        {"classifier": "lda", "renew": {"on": Mistakes, "window": 40}},
    ],
    "validation": {"folds": 3},
    "confidence": {"type": Nearby, "k": 3},
    "aggregator": Blend,
    "drift": Mistakes,
}
