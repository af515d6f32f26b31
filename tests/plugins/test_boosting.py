"""The boosters and networks, against scikit-learn and on rules that the data was made by."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from synthetic import blobs

TYPED = ["gbdt", "xgboost", "network", "realmlp"]


def answers(moot, classifier, x, y, query, *flags):
    system = {"team": [{"classifier": classifier}], "aggregator": "mean"}
    files = moot.write_csv("a.csv", x, y), moot.write_csv("b.csv", query, [0] * len(query))
    return moot.fit_predict(system, *files, *flags).numbers("p_")


@pytest.mark.parametrize("sign", [1, -1])
def test_gbdt_tells_a_few_values_from_a_very_common_one_beside_them(moot, sign):
    amounts = np.concatenate([-np.arange(1, 31), np.zeros(12_000), np.arange(1, 8001)])
    query = sign * np.array([[-7.5], [0], [7.5]])
    found = answers(moot, "gbdt", sign * amounts[:, None], (amounts < 0).astype(int), query)
    assert list(found.argmax(axis=1)) == [1, 0, 0]


def test_gbdt_grows_the_trees_of_scikit_learn(moot):
    """With few values a column has the same bins on both sides, and then the steps are the same."""
    x, y = blobs(2000, classes=2)
    x = np.round(x)
    peer = HistGradientBoostingClassifier(
        max_iter=5, learning_rate=0.3, max_leaf_nodes=6, min_samples_leaf=1, l2_regularization=2
    )
    ours = {"trees": 5, "rate": 0.3, "leaves": 6, "min_leaf": 1, "l2": 2, "patience": 0}
    found = answers(moot, {"type": "gbdt", **ours}, x, y, x)
    assert np.abs(found - peer.fit(x, y).predict_proba(x)).max() < 1e-4


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize(
    "classifier",
    [
        {"type": "gbdt"},
        {"type": "gbdt", "thresholds": "random", "row_share": 0.7, "column_share": 0.7},
        {"type": "xgboost", "rate": 0.1, "depth": 4, "patience": 10},
        {"type": "network"},
        {"type": "network", "layers": 0},
        {"type": "realmlp", "units": 32, "steps": 1000},
    ],
)
def test_early_stopping_does_as_well_as_a_peer(moot, classifier, classes):
    """These classes are Gaussian with one covariance, so a logistic regression is the truth, and
    a network should come near it. Trees cannot, and are held to those of scikit-learn."""
    (x, y), (query, truth) = blobs(3000, classes=classes), blobs(3000, classes=classes, seed=1)
    peer = HistGradientBoostingClassifier(early_stopping=True, random_state=0)
    peer = LogisticRegression() if classifier["type"] in ("network", "realmlp") else peer
    expected = log_loss(truth, peer.fit(x, y).predict_proba(query))
    assert log_loss(truth, answers(moot, classifier, x, y, query)) < expected + 0.025


@pytest.mark.parametrize("classifier", TYPED)
def test_categories_and_gaps_are_read_as_they_are(moot, classifier):
    random = np.random.default_rng(0)
    codes, has_gap = random.integers(0, 40, 4000), random.random(4000) < 0.4
    rows = [
        [f"c{c}", "" if gap else random.normal()] for c, gap in zip(codes, has_gap, strict=True)
    ]
    y = ((codes % 3 == 0) ^ has_gap).astype(int)
    p = answers(moot, classifier, rows[:3000], y[:3000], [*rows[3000:], ["unseen", 0.5]])
    assert np.mean(p[:-1].argmax(axis=1) == y[3000:]) > 0.99
    assert p[-1].sum() == pytest.approx(1)


def test_gbdt_finds_a_few_columns_among_many(moot):
    x = np.random.default_rng(0).normal(size=(900, 600))
    y = (x[:, 17] + x[:, 555] > 0).astype(int)
    p = answers(moot, {"type": "gbdt", "max_columns": 8}, x[:600], y[:600], x[600:])
    assert np.mean(p.argmax(axis=1) == y[600:]) > 0.9


@pytest.mark.parametrize("classifier", ["gbdt", "network"])
def test_the_stopping_rows_keep_groups_whole(moot, classifier):
    """The labels are noise that a group shares. Stopping on rows of seen groups would learn it."""
    random = np.random.default_rng(0)
    x, y = np.repeat(random.normal(size=(800, 8)), 6, 0), np.repeat(random.integers(0, 2, 800), 6)
    rows, query = np.c_[x, np.arange(4800) // 6], random.normal(size=(500, 9))
    grouped = answers(moot, classifier, rows, y, query, "--group", "x9")
    ungrouped = answers(moot, classifier, rows, y, query, "--ignore", "x9", "--group", "none")
    assert grouped[:, 0].std() < 0.2 < ungrouped[:, 0].std()


@pytest.mark.parametrize("classifier", TYPED)
def test_threads_and_batches_change_no_digit(moot, classifier):
    x, y = blobs(20_000 if classifier == "gbdt" else 1000)
    sampled = {"type": classifier} | (
        {"row_share": 0.8} if classifier in ("gbdt", "xgboost") else {}
    )
    together = answers(moot, sampled, x, y, x[:300], "--threads", 2)
    assert (answers(moot, sampled, x, y, x[:3], "--threads", 1) == together[:3]).all()
