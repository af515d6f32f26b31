"""A small Python component of each kind. Most have a bundled twin to be compared with."""

from dataclasses import dataclass

import numpy as np

from moot import plugin


@dataclass
class LocalMatch(plugin.Confidence):
    """elm"""

    k: int = 20
    takes_weights = True

    def prepare(self, setup):
        self.neighbourhood = setup.neighbourhood(self.k)

    def score(self, block):
        near = block.neighbours(self.neighbourhood)
        in_class = near.labels[:, :, None] == np.arange(block.classes)
        shares = np.einsum("rk,rkc->rc", near.row_weights, in_class)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        return np.take_along_axis(shares, block.votes, axis=1) * (block.votes >= 0)


class WeightedMean(plugin.Aggregator):
    """dynamic_weighted"""

    needs_confidence = True

    def combine(self, block):
        weights = block.confidences * (block.votes >= 0)
        weights[weights.sum(axis=1) == 0] = 1
        weights /= weights.sum(axis=1, keepdims=True)
        return np.einsum("rm,rmc->rc", weights, block.degrees), weights


@dataclass
class NearestMean(plugin.Classifier):
    """Closeness to each class's mean, which it keeps up to date."""

    sharpness: float = 1.0

    def prepare(self, setup):
        self.sums = np.zeros((len(setup.classes), len(setup.inputs)))
        self.counts = np.zeros(len(setup.classes))

    def fit(self, X, y, weights):
        np.add.at(self.sums, y, X * weights[:, None])
        np.add.at(self.counts, y, weights)

    def learn(self, x, y, weight):
        self.fit(x[None], [y], np.array([weight]))

    def add_class(self, label):
        self.sums = np.vstack([self.sums, np.zeros(self.sums.shape[1])])
        self.counts = np.append(self.counts, 0)

    def predict(self, X):
        means = self.sums / np.maximum(self.counts, 1e-300)[:, None]
        distances = ((X[:, None] - means) ** 2).sum(axis=2)
        return (self.counts > 0) / (1 + distances) ** self.sharpness


class Standardise(plugin.Transform):
    """standardise"""

    def fit(self, X):
        self.mean, self.spread = (X.mean(axis=0), X.std(axis=0)) if len(X) else (0, 1)

    def apply(self, X):
        return (X - self.mean) / np.where(self.spread > 1e-12, self.spread, 1)


@dataclass
class Run(plugin.Detector):
    """Signals after so many losses in a row."""

    length: int = 10
    count = 0

    def add(self, loss):
        self.count = self.count + 1 if loss > 0.5 else 0
        return self.count == self.length


class Tally(plugin.Aggregator):
    """Weighs members by their hits so far."""

    def prepare(self, setup):
        self.hits = np.ones(setup.members)

    def learn(self, block):
        self.hits = self.hits + (block.votes[0] == block.labels[0])

    def combine(self, block):
        return np.einsum("m,rmc->rc", self.hits, block.degrees)

    def figures(self):
        return {f"hits {m + 1}": hits for m, hits in enumerate(self.hits)}
