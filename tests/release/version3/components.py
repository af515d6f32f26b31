"""Components and estimators written against release 1.2, which between them use what it added to
`moot.plugin`. Never adapt them to a later release."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

import moot


@dataclass
class Stretched(moot.plugin.Neighbourhood):
    """Stretches each feature by how far it parts the classes."""

    least: float = 0.1
    takes_weights = True

    def fit(self, block):
        sides = (2 * block.labels - 1) * block.row_weights
        self.scales = self.least + np.abs(sides @ block.features) / block.rows

    def place(self, block):
        return block.features * self.scales


class Scan(moot.plugin.Neighbourhood):
    """Searches by the largest difference in any feature."""

    def fit(self, block):
        self.points = block.features

    def put(self, block, slot):
        self.points = np.vstack([self.points[:slot], block.features, self.points[slot + 1 :]])

    def search(self, block, k):
        distances = np.abs(block.features[:, None] - self.points).max(axis=2)
        slots = np.argsort(distances, axis=1, kind="stable")[:, :k]
        return slots, np.take_along_axis(distances, slots, axis=1)


@dataclass
class Thinned(moot.plugin.Resampler):
    """Leaves out some rows of class 0."""

    step: int = 3

    def prepare(self, setup):
        assert all(column.category == 0 for column in setup.inputs)

    def resample(self, X, y):
        return np.flatnonzero((y > 0) | (np.arange(len(y)) % self.step > 0))


class Shifted(BaseEstimator):
    """A sampler in the manner of imbalanced-learn, which adds a shifted copy of each row."""

    def fit(self, X, y):
        return self

    def fit_resample(self, X, y):
        return np.vstack([X, X + 0.25]), np.concatenate([y, y])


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
COMPONENTS = [Stretched, Scan, Thinned, Shifted(), Slope()]
SYSTEM = {
    "team": [
        {"classifier": "lda", "resample": Thinned(step=4)},
        {"classifier": "qda"},
    ],
    "validation": {"folds": 3},
    "neighbourhood": Scan,
    "confidence": {"type": "a_priori", "k": 5},
    "aggregator": "dynamic_weighted",
}
#: Changes that make it use a sampler, place its rows, and follow a stream.
SAMPLED = {"team": [{"classifier": "qda", "resample": Shifted()}]}
PLACED = {"neighbourhood": Stretched(least=0.2)}
MOVING = {"confidence": {"type": "ela", "k": 5, "window": 40}}
