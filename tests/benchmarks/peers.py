"""The same jobs as a competent user would write them in scikit-learn and NumPy."""

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

THREADS = 2


def forest():
    return RandomForestClassifier(100, n_jobs=THREADS, random_state=0)


class WeightedTeam:
    """The `qda-*` or `forest-*` systems, on labels numbered from 0."""

    def __init__(self, family, x, y):
        self.scaler = StandardScaler().fit(x)
        z = self.scaler.transform(x)
        if family == "forest":
            self.members = [(tree, slice(None)) for tree in forest().fit(z, y).estimators_]
        else:
            rng, d = np.random.default_rng(0), x.shape[1]
            subsets = [rng.choice(d, round(d**0.5), replace=False) for _ in range(20)]
            self.members = [(QuadraticDiscriminantAnalysis().fit(z[:, s], y), s) for s in subsets]
        self.labels = y
        self.hits = self.outputs(z).argmax(axis=2) == y
        self.index = NearestNeighbors(n_neighbors=20, n_jobs=THREADS).fit(z)

    def outputs(self, z):
        """members x rows x classes."""
        return np.stack([member.predict_proba(z[:, subset]) for member, subset in self.members])

    def predict(self, x, measures):
        """Probabilities, up to scale, for each measure; they share the outputs and the search."""
        z = self.scaler.transform(x)
        outputs = self.outputs(z)
        near = self.index.kneighbors(z, return_distance=False)

        def elm():
            shares = np.eye(outputs.shape[2])[self.labels[near]].mean(axis=1)
            return shares[np.arange(len(z)), outputs.argmax(axis=2)]

        weights = {
            "mean": lambda: np.ones(outputs.shape[:2]),
            "ga": lambda: np.broadcast_to(self.hits.mean(axis=1)[:, None], outputs.shape[:2]),
            "ela": lambda: self.hits[:, near].mean(axis=2),
            "elm": elm,
        }
        return [np.einsum("mr,mrk->rk", weights[name](), outputs) for name in measures]


def compare_qda_systems(x, y):
    errors = []
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(x, y):
        team = WeightedTeam("qda", x[train], y[train])
        answers = team.predict(x[test], ["mean", "ga", "ela", "elm"])
        errors.append([np.mean(p.argmax(axis=1) != y[test]) for p in answers])
    return np.mean(errors, axis=0)


def generated_rows(rows, seed):
    """Twenty numbers, of which nine set the odds of two classes, alone and in pairs."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 20))
    odds = x[:, :3].sum(axis=1) + x[:, 3] * x[:, 4] + 2 * np.sin(2 * x[:, 5]) + x[:, 6] ** 2 - 1
    odds += 2 * ((x[:, 7] > 0) ^ (x[:, 8] > 0.5)) - 1
    return x, (odds + rng.logistic(size=rows) > 0).astype(int)


def lightgbm_trees(x, y):
    """Fits 200 trees of 31 leaves, and returns the function that predicts with them."""
    import lightgbm

    settings = {"objective": "binary", "lambda_l2": 1, "num_threads": THREADS, "verbose": -1}
    return lightgbm.train(settings, lightgbm.Dataset(x, y), 200).predict


def xgboost_trees(x, y):
    """The same trees, grown best leaf first from histograms."""
    import xgboost

    settings = {"objective": "binary:logistic", "eta": 0.1, "nthread": THREADS}
    settings |= {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0}
    rows = xgboost.QuantileDMatrix(x, y, enable_categorical=True, nthread=THREADS)
    return xgboost.train(settings, rows, 200).inplace_predict


def particle_filter(eta, y, particles=500, v=0.005, seed=0):
    """p(class 2) before each label, with the thesis's Student-t proposal."""
    rng, m = np.random.default_rng(seed), eta.shape[1]
    b = rng.normal(0, 0.2**0.5, (particles, m))
    weights = np.full(particles, 1 / particles)
    issued = np.empty(len(y))
    for t, (terms, label) in enumerate(zip(eta, y, strict=True)):
        walked = b + v**0.5 * rng.standard_normal(b.shape)
        issued[t] = weights @ (1 / (1 + np.exp(-walked @ terms)))
        steps = rng.standard_normal(b.shape) * np.sqrt(3 / rng.chisquare(3, particles))[:, None]
        b = b + v**0.5 * steps
        squares = np.einsum("ij,ij->i", steps, steps)
        log_weights = np.log(weights + 1e-300) + (3 + m) / 2 * np.log1p(squares / 3) - squares / 2
        log_weights -= np.logaddexp(0, (1 - 2 * label) * (b @ terms))
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()
        if 1 / (weights @ weights) < 0.6 * particles:
            points = (rng.random() + np.arange(particles)) / particles
            b = b[np.minimum(np.searchsorted(np.cumsum(weights), points), particles - 1)]
            weights = np.full(particles, 1 / particles)
    return issued
