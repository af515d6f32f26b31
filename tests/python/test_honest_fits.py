"""Times, groups and names from Python, and what the host does for components written there."""

import numpy as np
import pytest
from optional import need

import moot

pd = need("pandas")

NEAREST = {"team": [{"classifier": {"type": "knn", "k": 1}}], "aggregator": "mean"}


class Memory(moot.plugin.Confidence):
    """Trusts a member just where it was right on the nearest validation row."""

    def fit(self, block):
        self.rows, self.hits = block.features, block.votes == block.labels[:, None]

    def score(self, block):
        distances = ((block.features[:, None] - self.rows[None]) ** 2).sum(axis=2)
        return self.hits[distances.argmin(axis=1)].astype(float)


class Counter(moot.plugin.Aggregator):
    """Answers with the classes' shares of the validation rows, and knows nothing of weights."""

    def fit(self, block):
        self.shares = np.bincount(block.labels)

    def combine(self, block):
        return np.tile(self.shares, (block.rows, 1))


class RandomColumn(moot.plugin.Transform):
    def prepare(self, setup):
        self.seed = setup.seed

    def outputs(self):
        return ["chosen"]

    def apply(self, X):
        return X[:, [self.seed % X.shape[1]]]


def noisy(rows):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 5))
    return X, (X.sum(axis=1) + 2 * random.normal(size=rows) > 0).astype(int)


@pytest.mark.parametrize("validation", ["training", {"folds": 4}], ids=str)
def test_an_aggregator_is_not_misled_by_a_measure_that_knows_its_rows(validation):
    X, y = noisy(2500)
    plain = {"team": [{"classifier": "lda", "count": 8, "features": 2}], "validation": validation}
    confident = {"confidence": Memory, "aggregator": {"type": "logistic", "use_confidence": True}}
    without, with_measure = (
        -np.log(
            moot.Classifier(plain | parts)
            .fit(X[:500], y[:500])
            .predict_proba(X[500:])[np.arange(2000), y[500:]]
        ).mean()
        for parts in ({"aggregator": "logistic"}, confident)
    )
    assert with_measure < without + 0.01


def test_an_aggregator_that_takes_no_weights_gets_repeated_rows():
    X, y = noisy(200)
    weights = np.where(y == 1, 3, 1)
    model = moot.Classifier(NEAREST | {"aggregator": Counter}).fit(X, y, sample_weight=weights)
    assert model.predict_proba(X[:1])[0, 1] == pytest.approx(np.average(y, weights=weights))


def test_each_member_has_a_random_transform_of_its_own():
    X, y = noisy(300)
    entry = {"classifier": "lda", "transforms": [RandomColumn]}
    for team in [entry | {"count": 12}], [entry] * 12:
        found = moot.Classifier({"team": team, "aggregator": "mean"}).fit(X, y).explain(X[:1])
        assert found.filter(regex=r"member_\d+_1").iloc[0].round(9).nunique() > 2


def test_a_time_may_be_a_column_or_values():
    random = np.random.default_rng(0)
    day = random.permutation(600)
    frame = pd.DataFrame(
        {"day": day, "when": pd.Timestamp("2021-01-01") + pd.to_timedelta(day, "D")}
    )
    frame["y"] = random.integers(0, 2, 30)[day // 20]

    def error(**options):
        return moot.compare(NEAREST, frame, folds=3, ignore=["when"], **options)["error"][0]

    assert error() < 0.1 < 0.3 < error(time="day") == error(time="when") == error(time=frame.when)
    system = NEAREST | {"validation": {"folds": 3}, "aggregator": "logistic"}
    sure = [
        moot.Classifier(system)
        .fit(frame[["day"]], frame.y, time=time)
        .predict_proba(frame[["day"]])
        .max()
        for time in (None, "day", frame.when)
    ]
    assert sure[0] > 0.9 > 0.75 > sure[1] == sure[2]
    with pytest.raises(ValueError, match="has 3 values, for 600 rows"):
        error(time=[1, 2, 3])


def test_found_groups_can_be_turned_off():
    X, y = noisy(100)
    copied = np.tile(X, (3, 1)), np.tile(y, 3)
    assert moot.compare(NEAREST, copied, group="none")["error"][0] < 0.05
    assert moot.compare(NEAREST, copied)["error"][0] > 0.2


def test_parameters_name_the_entries():
    model = moot.Classifier("auto").set_params(team__crossed_boosting__classifier__leaves=7)
    assert model.get_params()["team__crossed_boosting__classifier__leaves"] == 7
    from sklearn.tree import DecisionTreeClassifier

    system = {
        "team": [{"name": "own", "classifier": DecisionTreeClassifier()}],
        "aggregator": "mean",
    }
    model = moot.Classifier(system).set_params(team__own__classifier__max_depth=1)
    X, y = noisy(200)
    assert len(np.unique(model.fit(X, y).predict_proba(X)[:, 0])) == 2
    assert model.get_params()["team__own__classifier__max_depth"] == 1


def test_the_warm_up_of_a_stream_heeds_weights():
    X, y = noisy(201)
    stream = moot.Stream({"team": [{"classifier": "lda"}], "aggregator": "mean"})
    for row, label in zip(X[:200], y[:200].tolist(), strict=True):
        stream.learn_one(dict(enumerate(row)), label, sample_weight=1 + 4 * label)
    batch = moot.Classifier({"team": [{"classifier": "lda"}], "aggregator": "mean"})
    expected = batch.fit(X[:200], y[:200], sample_weight=1 + 4 * y[:200]).predict_proba(X[200:])
    assert stream.predict_proba_one(dict(enumerate(X[200])))[1] == pytest.approx(expected[0, 1])
