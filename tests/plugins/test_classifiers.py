"""Each classifier against scikit-learn."""

import numpy as np
import pytest
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler
from synthetic import blobs

X, Y = blobs(300)
QUERY_X, QUERY_Y = blobs(1500, seed=1)


def probabilities(moot, classifier, x=X, y=Y, query=QUERY_X, **entry):
    system = {"team": [{"classifier": classifier, **entry}], "scale": "none", "aggregator": "mean"}
    files = moot.write_csv("a.csv", x, y), moot.write_csv("b.csv", query, [0] * len(query))
    return moot.fit_predict(system, *files).numbers("p_")


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "mahalanobis"])
def test_knn(moot, metric, weights):
    options = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "mahalanobis" else None
    peer = neighbors.KNeighborsClassifier(
        7, weights=weights, algorithm="brute", metric=metric, metric_params=options
    )
    ours = probabilities(moot, {"type": "knn", "k": 7, "metric": metric, "weights": weights})
    assert np.abs(ours - peer.fit(X, Y).predict_proba(QUERY_X)).max() < 1e-7


def test_naive_bayes(moot):
    peer = naive_bayes.GaussianNB().fit(X, Y)
    peer.var_ = np.array([X[k == Y].var(axis=0, ddof=1) for k in range(3)])
    assert np.abs(probabilities(moot, "naive_bayes") - peer.predict_proba(QUERY_X)).max() < 1e-9


def test_logistic(moot):
    scaler = StandardScaler().fit(X)
    peer = linear_model.LogisticRegression(C=0.5, tol=1e-10).fit(scaler.transform(X), Y)
    ours = probabilities(moot, {"type": "logistic", "penalty": 2})
    assert np.abs(ours - peer.predict_proba(scaler.transform(QUERY_X))).max() < 1e-3


@pytest.mark.parametrize("few_values", [False, True])
def test_tree_makes_the_same_splits(moot, few_values):
    """The limits keep clear of ties between features, which the two break differently."""
    x, y = blobs(3000)
    x, query = (np.round(x), np.round(QUERY_X)) if few_values else (x, QUERY_X)
    leaf = 1 if few_values else 30
    peer = tree.DecisionTreeClassifier(max_depth=3, min_samples_leaf=leaf).fit(x, y)
    ours = probabilities(moot, {"type": "tree", "max_depth": 3, "min_leaf": leaf}, x, y, query)
    assert np.abs(ours - peer.predict_proba(query)).max() < 1e-12


@pytest.mark.parametrize("classes", [2, 7])
@pytest.mark.parametrize("gap", [0, 1.5])
def test_a_tree_on_many_rows_makes_the_same_splits(moot, classes, gap):
    """Large nodes take short cuts, which must hold in pure noise too. The peer reads float32."""
    x, y = blobs(50_000, 3, classes, gap=gap)
    x = np.round(x * 2**16) / 2**16
    peer = tree.DecisionTreeClassifier(max_depth=5).fit(x, y)
    ours = probabilities(moot, {"type": "tree", "max_depth": 5}, x, y, x[:5000])
    # In nodes of a few rows, features tie.
    assert np.mean(np.abs(ours - peer.predict_proba(x[:5000])).max(axis=1) < 1e-12) > 0.998


@pytest.mark.parametrize("thresholds", ["best", "random"])
def test_a_full_tree_on_many_rows_knows_them_all(moot, thresholds):
    x, y = blobs(40_000, 3)
    ours = probabilities(moot, {"type": "tree", "thresholds": thresholds}, x, y, x)
    assert (ours == np.eye(3)[y]).all()


@pytest.mark.parametrize("rows", [2, 3, 8, 9, 11, 17])
def test_a_lopsided_tree_answers_a_few_rows(moot, rows):
    """Alternating labels are split off one at a time, so the walks end at very different depths."""
    x, y = np.arange(200.0)[:, None], np.arange(200) % 2
    chosen = np.linspace(60, 140, rows, dtype=int)
    assert (probabilities(moot, "tree", x, y, x[chosen]) == np.eye(2)[y[chosen]]).all()


@pytest.mark.parametrize("thresholds", ["best", "random"])
def test_a_full_tree_separates_even_neighbouring_doubles(moot, thresholds):
    x = 1 + np.arange(40)[:, None] * np.finfo(float).eps
    y = np.arange(40) % 2
    ours = probabilities(moot, {"type": "tree", "thresholds": thresholds}, x, y, x)
    assert (ours == np.eye(2)[y]).all()


@pytest.mark.parametrize(
    ("name", "peer"),
    [("forest", ensemble.RandomForestClassifier), ("extra_trees", ensemble.ExtraTreesClassifier)],
)
def test_forests(moot, name, peer):
    expected = peer(500, random_state=0).fit(X, Y).predict_proba(QUERY_X)
    assert np.abs(probabilities(moot, {"type": name, "trees": 500}) - expected).mean() < 0.02


@pytest.mark.parametrize("mostly_one_value", [False, True])
def test_svm_has_libsvms_decision_values(moot, mostly_one_value):
    x, y = blobs(200, classes=2)
    if mostly_one_value:
        x = np.where(np.random.default_rng(1).random(x.shape) < 0.12, x, 0.7)
    peer = svm.SVC(C=10, gamma=1 / x.var(axis=0).sum()).fit(x, y)
    ours = probabilities(moot, {"type": "svm", "c": 10, "calibration": 0}, x, y)
    decisions = np.log(ours[:, 1] / ours[:, 0]) / 2.5
    assert np.abs(decisions - peer.decision_function(QUERY_X)).max() < 0.05


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("svm", svm.SVC(probability=True, random_state=0)),
        ("perceptron", linear_model.LogisticRegression()),
    ],
)
def test_calibrated_probabilities_are_about_as_good(moot, name, peer):
    expected = log_loss(QUERY_Y, peer.fit(X, Y).predict_proba(QUERY_X))
    assert log_loss(QUERY_Y, probabilities(moot, name)) < expected + 0.05


def test_mlp_minimises_the_same_loss_as_scikit_learn(moot):
    """On a parity of three signs, where a linear model can only guess."""
    x, query = np.random.default_rng(0).uniform(-1, 1, (2, 600, 3))
    y, truth = ((rows.prod(axis=1) > 0).astype(int) for rows in (x, query))
    scaler = StandardScaler().fit(x)
    peer = neural_network.MLPClassifier(
        (50,), alpha=0.25, solver="lbfgs", tol=1e-3, max_iter=3000, random_state=0
    )
    expected = peer.fit(scaler.transform(x), y).predict_proba(scaler.transform(query))
    # It has one output where we have two, which halves the square of the output weights.
    ours = probabilities(moot, {"type": "mlp", "units": 50, "penalty": 0.25 * 2**0.5}, x, y, query)
    assert np.mean(ours.argmax(axis=1) == truth) > 0.9
    assert np.abs(ours - expected).mean() < 0.04


def test_boosting_is_samme(moot):
    """Replays SAMME over scikit-learn's weighted stumps."""
    weights, totals = np.ones(len(Y)), np.zeros((len(QUERY_X), 3))
    for _ in range(8):
        stump = tree.DecisionTreeClassifier(max_depth=1).fit(X, Y, sample_weight=weights)
        wrong = stump.predict(X) != Y
        alpha = np.log(weights[~wrong].sum() / weights[wrong].sum() * 2)
        weights = weights * np.exp(alpha * wrong)
        totals += alpha * stump.predict_proba(QUERY_X)
    ours = probabilities(moot, {"type": "tree", "max_depth": 1}, count=8, boost=True)
    assert np.abs(ours - totals / totals.sum(axis=1, keepdims=True)).max() < 1e-9


def test_boosting_resamples_for_a_classifier_without_weights(moot):
    x = np.random.default_rng(0).uniform(-1, 1, (1000, 2))
    y = (np.hypot(*x.T) < 0.6).astype(int)
    accuracy = [
        np.mean(probabilities(moot, "perceptron", x, y, x, **entry).argmax(axis=1) == y)
        for entry in ({}, {"count": 150, "boost": True})
    ]
    assert accuracy[1] >= accuracy[0]
    system = {
        "team": [{"classifier": "perceptron", "count": 5, "boost": True}],
        "aggregator": "vote",
    }
    weights = moot.fit_predict(system, "a.csv", "b.csv").numbers("weight_")[0]
    assert weights.max() > 1.5 * weights.min()


def test_columns_reads_scores_labels_and_abstentions(moot):
    data = moot.write("a.csv", "s,l,m_no,m_yes,class\n0.8,no,1,3,yes\n,yes,,1,no\n0.1,,0,0,no\n")
    forms = [{"score": "s"}, {"score": "s", "positive": "no"}, {"label": "l"}, {"prefix": "m_"}]
    team = [{"classifier": {"type": "columns", **form}} for form in forms]
    table = moot.fit_predict({"team": team, "aggregator": "mean"}, data, data)
    assert table.numbers("p_yes")[:, 0] == pytest.approx([1.75 / 4, 1, 0.5])
    assert [table[f"vote_{i}"][1] for i in range(1, 5)] == ["", "", "yes", ""]


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ({"prefix": "z_"}, "none of its columns"),
        ({"prefix": "m"}, "_no"),
        ({"score": "m_yes"}, "no probability"),
    ],
)
def test_columns_refuses_what_it_cannot_read(moot, member, cause):
    data = moot.write("a.csv", "m_no,m_yes,class\n1,3,yes\n2,1,no\n")
    team = [{"classifier": {"type": "columns", **member}}]
    system = moot.write("s.json", {"team": team, "aggregator": "logistic"})
    assert cause in moot.fails("fit", system, data, "-o", "m.moot")
