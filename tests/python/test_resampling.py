"""What a member is given to train on, against imbalanced-learn; and what is judged."""

import numpy as np
import pytest
from optional import need
from scipy import stats
from sklearn.neighbors import NearestNeighbors

import moot
from moot import plugin

SEEN = {}


class Witness(plugin.Classifier):
    """Notes the rows that it is trained on, and those that it is asked about."""

    typed = True

    def prepare(self, setup):
        self.classes = len(setup.classes)

    def fit(self, X, y):
        SEEN["trained"].append((X, y))

    def predict(self, X):
        SEEN["asked"].append(X)
        return np.ones((len(X), self.classes))


class Halve(plugin.Resampler):
    def resample(self, X, y):
        return np.flatnonzero((y == 1) | (np.arange(len(y)) % 2 == 0))


@pytest.fixture(autouse=True)
def forget():
    SEEN.update(trained=[], asked=[])


def rare(rows=3000):
    """Columns of one spread, so that it does not matter whether distances are scaled."""
    random = np.random.default_rng(0)
    y = 1 * (random.random(rows) < 0.1)
    X = np.c_[random.normal(size=rows) + y, random.exponential(size=rows), random.random(rows)]
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def system(resampler, **keys):
    entry = {"classifier": Witness, "resample": resampler}
    return {"team": [entry], "aggregator": "mean", **keys}


def trained_on(resampler, X, y):
    """The rows of the final fit, which follows a trial."""
    moot.Classifier(system(resampler), n_jobs=1).fit(X, y)
    return SEEN["trained"][-1]


def as_set(X):
    return set(map(tuple, X))


def test_smotes_rows_are_distributed_as_imbalanced_learns():
    X, y = rare()
    theirs, their_labels = need("imblearn.over_sampling").SMOTE(random_state=0).fit_resample(X, y)
    ours, labels = trained_on("smote", X, y)
    assert np.bincount(labels).tolist() == np.bincount(their_labels).tolist()
    assert np.array_equal(ours[: len(X)], X)
    real = NearestNeighbors(n_neighbors=1).fit(X[y == 1])

    def traits(new):
        return np.c_[new, new.sum(axis=1), new[:, 0] * new[:, 1], real.kneighbors(new)[0]].T

    for one, other in zip(traits(ours[len(X) :]), traits(theirs[len(X) :]), strict=True):
        assert stats.ks_2samp(one, other).pvalue > 0.005


def test_smotes_categories_are_distributed_as_imbalanced_learns():
    X, y = rare()
    codes = np.digitize(X[:, 2] + np.random.default_rng(1).normal(size=len(X)), [-1, 1])
    frame = need("pandas").DataFrame({"a": X[:, 0], "b": X[:, 1], "c": np.array([*"uvw"])[codes]})
    sampler = need("imblearn.over_sampling").SMOTENC([2], random_state=0)
    theirs = sampler.fit_resample(np.c_[X[:, :2], codes], y)[0][len(X) :]
    ours = trained_on("smote", frame, y)[0]
    code_of = dict(zip(ours[: len(X), 2], codes, strict=True))
    made = [code_of[code] for code in ours[len(X) :, 2]]
    counts = [np.bincount(made), np.bincount(theirs[:, 2].astype(int))]
    assert stats.chi2_contingency(counts)[1] > 0.005
    assert stats.ks_2samp(ours[len(X) :, 0], theirs[:, 0]).pvalue > 0.005


@pytest.mark.parametrize("agree, kind", [("all", "all"), ("most", "mode")])
def test_edited_neighbours_keeps_the_rows_that_imbalanced_learn_keeps(agree, kind):
    X, y = rare()
    sampler = need("imblearn.under_sampling").EditedNearestNeighbours(kind_sel=kind)
    ours = trained_on({"type": "edited_neighbours", "agree": agree}, X, y)[0]
    assert as_set(ours) == as_set(sampler.fit_resample(X, y)[0]) != as_set(X)


def test_undersampling_keeps_real_rows_in_that_ratio():
    X, y = rare()
    ours, labels = trained_on({"type": "undersample", "ratio": 0.5}, X, y)
    assert np.bincount(labels).tolist() == [2 * y.sum(), y.sum()]
    assert as_set(ours) < as_set(X) and len(as_set(ours)) == len(ours)


@pytest.mark.parametrize("validation", ["training", {"holdout": 0.3}, {"folds": 3, "keep": True}])
@pytest.mark.filterwarnings("ignore:.*no value changes the score")
def test_no_synthetic_row_is_ever_judged(validation):
    need("pandas")
    X, y = rare(600)
    keys = {"validation": validation, "confidence": "elm", "aggregator": "dynamic_weighted"}
    keys |= {"tune": {"team.0.resample.k": [3, 9]}, "decision": {"maximise": "f1"}}
    moot.compare(system("smote", **keys), (X, y), folds=3)
    moot.Classifier(system("smote", **keys)).fit(X, y)
    assert all(as_set(rows) - as_set(X) for rows, _ in SEEN["trained"])
    assert as_set(np.vstack(SEEN["asked"])) == as_set(X)


def test_a_resampler_in_python_and_one_of_imbalanced_learn():
    need("pandas")
    X, y = rare(400)
    assert "rare-class" in str(moot.check(Halve))
    assert np.array_equal(trained_on(Halve, X, y)[0], X[Halve().resample(X, y)])
    sampler = need("imblearn.over_sampling").ADASYN(random_state=3)
    assert np.array_equal(trained_on(sampler, X, y)[0], sampler.fit_resample(X, y)[0])
