"""The Hoeffding tree, the rivals' votes and the wider walks, against their definitions."""

import numpy as np
import pytest
from program import Table
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from synthetic import Outputs, blobs, softmax
from test_updaters import log_ratios, logistic, stream
from texts import reviews


def tree(**parameters):
    return {
        "team": [{"classifier": {"type": "hoeffding_tree", **parameters}}],
        "aggregator": "mean",
    }


def test_a_tree_of_one_leaf_is_naive_bayes(moot):
    x, y = blobs(3000)
    rng = np.random.default_rng(0)
    code = np.where(rng.random(3000) < 0.5, y, rng.integers(3, size=3000))
    cells = [[*row, "uvw"[c]] for row, c in zip(x.tolist(), code, strict=True)]
    data = moot.write_csv("a.csv", cells, y)
    ours = moot.fit_predict(tree(leaves=1, answer="naive_bayes"), data, data).numbers("p_")[:, :3]
    scores = GaussianNB().fit(x, y).predict_log_proba(x)
    scores += CategoricalNB(fit_prior=False).fit(code[:, None], y).predict_log_proba(code[:, None])
    assert ours == pytest.approx(softmax(scores), abs=1e-3)


def test_a_leaf_splits_once_the_bound_allows(moot):
    """One column gains a whole bit and the other nothing, so it takes ln(1 / delta) / 2 rows."""
    y = np.arange(200) % 2
    moot.write_csv("a.csv", np.c_[y, np.zeros(200)], y)
    system = moot.write("s.json", tree(grace=2, delta=np.exp(-99), tie=0, answer="majority"))
    table = Table(moot("stream", system, "a.csv", "--warmup", 2, "-o", "-"))
    is_sure = table.numbers("p_").max(axis=1) == 1
    assert is_sure.argmax() + 2 == 50 and is_sure[48:].all()


def test_a_tree_learns_thresholds_categories_and_gaps(moot):
    rng = np.random.default_rng(0)
    x, shop = rng.random(20_000), rng.integers(4, size=20_000)
    y = np.where(shop == 2, x > 0.3, x > 0.7).astype(int)
    noise = np.where(rng.random(20_000) < 0.3, np.nan, rng.normal(size=20_000))
    moot.write_csv("a.csv", list(zip(x, np.array(list("uvwx"))[shop], noise, strict=True)), y)
    table = Table(moot("stream", moot.write("s.json", tree(answer="majority")), "a.csv", "-o", "-"))
    assert np.mean(np.array(table["prediction"][-2000:], int) == y[-2000:]) > 0.97


def values(figures):
    return np.array([value for name, (value, _) in figures.items() if name.startswith("member")])


def test_weighted_majority_cuts_wrong_members_each_period(moot):
    rows = Outputs(moot, "a.csv", 60, 0)
    _, figures = stream(moot, rows, {"type": "weighted_majority", "period": 5, "threshold": 0})
    weights = 0.5 ** (~rows.hits[4::5]).sum(axis=0)
    assert values(figures) == pytest.approx(weights / weights.max())


def test_time_adjusted_weights_are_those_of_learn_nse(moot):
    rows = Outputs(moot, "a.csv", 300, 0, classes=2)
    rows.p[:, 0] = softmax(2.5 * np.eye(2)[rows.y] + np.random.default_rng(1).normal(size=(300, 2)))
    rows = Outputs(moot, "a.csv", 300, 0, p=rows.p[:, :3], y=rows.y, classes=2)
    issued, figures = stream(moot, rows, {"type": "time_adjusted", "chunk": 100, "crossing": 1})
    odds = []
    for chunk in np.split(np.arange(300), 3):
        wrong = issued[chunk].argmax(axis=1) != rows.y[chunk]
        weights = np.where(wrong, 1, wrong.mean())
        error = np.clip(weights @ ~rows.hits[chunk] / weights.sum(), 1e-3, 0.5)
        odds.append(error / (1 - error))
    expected = -np.log(np.average(odds, axis=0, weights=expit(0.5 * (np.arange(3) - 1))))
    assert values(figures) == pytest.approx(expected, abs=1e-9) and expected.max() > 0


@pytest.mark.parametrize(
    ("walk", "variance", "discount"),
    [
        ({"variance": [0.1, 0, 0.01]}, [0.1, 0, 0.01, 0.01], [1] * 4),
        ({"variance": 0, "discount": 0.95}, [0] * 4, [0.95] * 4),
        ({"variance": 0.01, "discount": [0.9, 1]}, [0.01] * 4, [0.9, 1, 1, 1]),
    ],
)
def test_each_weight_walks_by_its_own_variance_and_discount(moot, walk, variance, discount):
    rows = Outputs(moot, "a.csv", 80, 0, members=4, classes=2)
    issued, figures = stream(moot, rows, logistic({"type": "gaussian", **walk}))
    m, c = np.zeros(4), 0.2 * np.eye(4)
    for eta, y, p in zip(log_ratios(rows)[:, 1], rows.y, issued[:, 1], strict=True):
        c = c / np.sqrt(np.outer(discount, discount)) + np.diag(variance)
        assert p == pytest.approx(expit(m @ eta / np.sqrt(1 + 0.368 * eta @ c @ eta)))
        plain = expit(m @ eta)
        c = np.linalg.inv(np.linalg.inv(c) + plain * (1 - plain) * np.outer(eta, eta))
        m = m + c @ eta * (y - plain)
    assert values(figures) == pytest.approx(m)


def laplace_step(m, c, eta, y, power=1):
    precision = np.linalg.inv(c)

    def loss(b):
        return power * (logsumexp(eta @ b) - eta[y] @ b) + (b - m) @ precision @ (b - m) / 2

    mode = minimize(loss, m, tol=1e-10).x
    curvature = np.cov(eta.T, aweights=softmax(eta @ mode), ddof=0)
    return mode, np.linalg.inv(precision + power * curvature)


def test_laplace_with_more_classes_than_weights_finds_the_mode_and_its_curvature(moot):
    rows = Outputs(moot, "a.csv", 24, 0, members=3, classes=12)
    issued, figures = stream(moot, rows, logistic({"type": "laplace", "variance": 0.01}))
    m, c = np.zeros(3), 0.2 * np.eye(3)
    for eta, y, p in zip(log_ratios(rows), rows.y, issued, strict=True):
        c = c + 0.01 * np.eye(3)
        gaps = eta - eta[(eta @ m).argmax()]
        spread = np.einsum("ki,ij,kj->k", gaps, c, gaps)
        assert p == pytest.approx(softmax(gaps @ m / np.sqrt(1 + np.pi * spread / 8)), abs=1e-5)
        m, c = laplace_step(m, c, eta, y)
    assert values(figures) == pytest.approx(m, abs=1e-4)


def test_a_cautious_bank_tempers_late_labels_and_sets_fast_walks_aside(moot):
    rows = Outputs(moot, "a.csv", 60, 0, members=3)

    def run(cautious, delay):
        updater = {"type": "cautious" if cautious else "adaptive", "variances": [0, 0.1]}
        return stream(moot, rows, logistic(updater), "--delay", delay)

    assert (run(True, 0)[0] == run(False, 0)[0]).all()
    # A label that is 26 rows late counts as a third of one.
    m, c = np.zeros(3), 0.2 * np.eye(3)
    for eta, y in zip(log_ratios(rows)[:-26], rows.y[:-26], strict=True):
        m, c = laplace_step(m, c, eta, y, 1 / 3)
    assert values(run(True, 26)[1]) == pytest.approx(m, abs=1e-4)


@pytest.mark.parametrize("system", ["arf", "srp"])
def test_the_forests_of_streams_read_free_text(moot, system):
    texts, labels = reviews(1500)
    data = moot.write_csv("a.csv", [[text] for text in texts], labels)
    assert moot.json("stream", system, data)["results"][0]["accuracy"] > 0.8
