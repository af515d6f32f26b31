"""The aggregators and selection rules, from their definitions."""

import numpy as np
import pytest
from program import settings
from scipy.optimize import brentq, minimize
from sklearn.neighbors import KNeighborsClassifier
from synthetic import Outputs, softmax


@pytest.fixture
def training(moot):
    return Outputs(moot, "a.csv", 120, 1, members=10)


@pytest.fixture
def queries(moot):
    return Outputs(moot, "b.csv", 50, 2, members=10, abstain=0.15)


@pytest.fixture
def explain(moot, training, queries):
    def run(aggregator, confidence=None):
        return moot.fit_predict(
            training.system(aggregator, confidence), training.path, queries.path
        )

    return run


def shares(values):
    return values / values.sum(axis=-1, keepdims=True)


def vote_totals(queries, weights):
    return np.einsum("rm,rmk->rk", weights, queries.votes[:, :, None] == np.arange(3))


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("mean", np.nanmean),
        ("product", np.nanprod),
        ("min", np.nanmin),
        ("max", np.nanmax),
        ("median", np.nanmedian),
    ],
)
def test_fixed_rules(explain, queries, name, rule):
    assert explain(name).numbers("p_") == pytest.approx(shares(rule(queries.p, axis=1)))


def test_vote(explain, queries):
    expected = shares(vote_totals(queries, 1.0 * queries.answered))
    assert explain("vote").numbers("p_") == pytest.approx(expected)


def test_decision_templates(explain, training, queries):
    templates = np.array([training.p[training.y == k].mean(axis=0) for k in range(3)])
    likeness = 1 - np.nanmean((queries.p[:, None] - templates) ** 2, axis=(2, 3))
    assert explain("decision_templates").numbers("p_") == pytest.approx(shares(likeness))


@pytest.mark.parametrize("measure", ["ela", "minimum_difference"])
@pytest.mark.parametrize("name", ["choquet", "sugeno"])
def test_fuzzy_integrals(explain, queries, name, measure):
    table = explain(name, measure)
    low = -1 if measure == "minimum_difference" else 0
    densities = (table.numbers("confidence_") - low) / (1 - low) * queries.answered
    expected = np.zeros((50, 3))
    for r, g in enumerate(densities):
        root = brentq(lambda x, g=g: np.prod(1 + x * g) - 1 - x, -1, -1e-6)
        for k in range(3):
            degrees = np.nan_to_num(queries.p[r, :, k])
            order = np.argsort(-degrees)
            measures = (np.cumprod(1 + root * g[order]) - 1) / root
            choquet = degrees[order] @ np.diff(measures, prepend=0)
            expected[r, k] = (
                choquet if name == "choquet" else np.minimum(degrees[order], measures).max()
            )
    assert table.numbers("p_") == pytest.approx(shares(expected))


@pytest.mark.parametrize("constraint", ["none", "nonnegative"])
def test_logistic_finds_the_penalised_optimum(moot, training, queries, constraint):
    """With both links, an intercept, and ELA terms that leave a row out of its own neighbours."""
    misleading = training.p.copy()
    misleading[:, 9] = softmax(-np.log(training.p[:, 9]))
    training = Outputs(moot, "a.csv", 120, 1, p=misleading)
    gaps = np.linalg.norm(training.x[:, None] - training.x, axis=2)
    own_confidences = training.hits[np.argsort(gaps, axis=1)[:, 1:21]].mean(axis=1)

    def terms(rows, confidences):
        p = np.nan_to_num(rows.p).transpose(0, 2, 1)
        links = [np.log((p + 0.01) / (p[:, :1] + 0.01)), p - p[:, :1]]
        centred = confidences - np.average(confidences, 1, rows.answered)[:, None]
        extra = [(link * centred[:, None]).sum(axis=2, keepdims=True) for link in links]
        return np.concatenate([*links, *extra, np.tile(np.eye(3)[:, 1:], (len(p), 1, 1))], axis=2)

    eta, prior = terms(training, own_confidences), np.r_[[0.1] * 10, [0] * 14]

    def loss(b):
        fit = np.log(softmax(eta @ b)[np.arange(120), training.y]).sum()
        return 5 * ((b - prior) ** 2).sum() / 2 - fit

    bounds = [(0 if constraint == "nonnegative" and i < 20 else None, None) for i in range(24)]
    best = minimize(loss, prior, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-15}).x
    assert (best[:20].min() < 0) == (constraint == "none")
    aggregator = {
        "type": "logistic",
        "link": "both",
        "use_confidence": True,
        "constraint": constraint,
    }
    table = moot.fit_predict(training.system(aggregator, "ela"), training.path, queries.path)
    expected = softmax(terms(queries, table.numbers("confidence_")) @ best)
    assert np.abs(table.numbers("p_") - expected).max() < 1e-3


def test_stacking_trains_its_classifier_on_profiles(explain, training, queries):
    peer = KNeighborsClassifier(5).fit(training.p.reshape(120, -1), training.y)
    expected = peer.predict_proba(np.nan_to_num(queries.p, nan=1 / 3).reshape(50, -1))
    assert explain({"type": "stacking", "classifier": "knn"}).numbers("p_") == pytest.approx(
        expected
    )


def top(scores, among, counts):
    """The best of `among` in each row; the lowest index wins a tie."""
    order = np.argsort(-np.where(among, scores.round(10), -np.inf), axis=1, kind="stable")
    return among & (order.argsort(axis=1) < np.maximum(counts, 1)[:, None])


@pytest.mark.parametrize(
    ("config", "share", "diversity"),
    [
        ("des-mi", 0.4, None),
        ("static-selection", 0.5, None),
        ("des-knn", 0.5, "double_fault"),
        ("des-clustering", 0.5, "cluster_double_fault"),
    ],
)
def test_top_shares_and_refinement(moot, explain, training, queries, config, share, diversity):
    setup = settings(team=training.team, validation="training", scale="none")
    table = moot.fit_predict(config, training.path, queries.path, *setup)
    team = queries.answered.sum(axis=1)
    chosen = top(table.numbers("confidence_"), queries.answered, np.floor(share * team + 1e-9))
    if diversity:
        scores = explain("mean", diversity).numbers("confidence_")
        chosen = top(scores, chosen, np.ceil(0.3 * team - 1e-9))
    assert table.numbers("weight_") == pytest.approx(shares(1.0 * chosen))
    assert table.numbers("p_") == pytest.approx(shares(vote_totals(queries, 1.0 * chosen)))


def test_pruning_keeps_members_right_on_two_classes_if_any_is(explain, queries):
    kept = (explain("mean", "frienemy").numbers("confidence_") == 1) & queries.answered
    assert 0 < kept.any(axis=1).sum() < 50
    kept = np.where(kept.any(axis=1, keepdims=True), kept, queries.answered)
    table = explain({"type": "dynamic_weighted", "prune": "frienemy", "weighted": False}, "ela")
    assert table.numbers("weight_") == pytest.approx(shares(1.0 * kept))


def test_the_hardness_shortcut_answers_easy_rows_by_knn(explain, training, queries):
    knn = KNeighborsClassifier(7).fit(training.x, training.y).predict_proba(queries.x)
    easy = 1 - knn.max(axis=1, keepdims=True) < 0.3
    assert 0 < easy.sum() < 50
    expected = np.where(easy, knn, explain("dynamic_weighted", "ela").numbers("p_"))
    ours = explain({"type": "dynamic_weighted", "hardness": 0.3}, "ela").numbers("p_")
    assert ours == pytest.approx(expected)


@pytest.mark.parametrize("rule", [{}, {"select": "above"}, {"select": "all_best"}])
def test_weights_that_are_all_zero_give_the_mean(moot, rule):
    wrong = Outputs(moot, "a.csv", 4, 0, p=[[[0.9, 0.1], [0.7, 0.3]]] * 4, y=[1] * 4, classes=2)
    system = wrong.system({"type": "dynamic_weighted", **rule}, "ela")
    moot.write("a.csv", wrong.path.read_text() + "0,0,0.1,0.9,0.3,0.7,0\n")
    assert moot.fit_predict(system, wrong.path, wrong.path).numbers("p_")[0] == pytest.approx(
        [0.8, 0.2]
    )


def test_logistic_with_a_slope_for_each_member(moot, training, queries):
    gaps = np.linalg.norm(training.x[:, None] - training.x, axis=2)
    own_confidences = training.hits[np.argsort(gaps, axis=1)[:, 1:21]].mean(axis=1)

    def terms(rows, confidences):
        p = np.nan_to_num(rows.p).transpose(0, 2, 1)
        link, share = np.log((p + 0.01) / (p[:, :1] + 0.01)), confidences[:, None]
        intercepts = np.tile(np.eye(3)[:, 1:], (len(p), 1, 1))
        return np.concatenate([link * (1 - share), link * share, intercepts], axis=2)

    eta, prior = terms(training, own_confidences), np.r_[[0.1] * 20, 0, 0]

    def loss(b):
        fit = np.log(softmax(eta @ b)[np.arange(120), training.y]).sum()
        return 5 * ((b - prior) ** 2).sum() / 2 - fit

    bounds = [(0, None)] * 20 + [(None, None)] * 2
    best = minimize(loss, prior, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-15}).x
    aggregator = {"type": "logistic", "use_confidence": True, "slopes": "each"}
    system = training.system(aggregator | {"constraint": "nonnegative"}, "ela")
    table = moot.fit_predict(system, training.path, queries.path)
    confidences = table.numbers("confidence_")
    assert np.abs(table.numbers("p_") - softmax(terms(queries, confidences) @ best)).max() < 1e-3
    weights = queries.answered * (best[:10] * (1 - confidences) + best[10:20] * confidences)
    assert np.abs(table.numbers("weight_") - weights).max() < 1e-3


def test_logistic_finds_the_optimum_among_many_classes(moot):
    rows = Outputs(moot, "a.csv", 600, 1, members=2, classes=100)
    link = np.log(rows.p + 0.01).transpose(0, 2, 1)
    truth, prior = np.eye(100)[rows.y], np.r_[0.5, 0.5, [0] * 99]

    def answers(b):
        return softmax(link @ b[:2] + np.r_[0, b[2:]])

    def loss(b):
        errors = answers(b) - truth
        slopes = np.r_[np.einsum("rk,rkm->m", errors, link), errors.sum(axis=0)[1:]]
        fit = np.log(answers(b)[np.arange(600), rows.y]).sum()
        return 5 * ((b - prior) ** 2).sum() / 2 - fit, slopes + 5 * (b - prior)

    best = minimize(loss, prior, jac=True, method="L-BFGS-B", options={"ftol": 1e-15}).x
    table = moot.fit_predict(rows.system("logistic"), rows.path, rows.path)
    assert np.abs(table.numbers("p_") - answers(best)).max() < 1e-4


def test_logistic_prunes_noise_and_repeats(moot):
    p = Outputs(moot, "a.csv", 3000, 1, members=4).p
    p[:, 2], p[:, 3] = p[:, 0], np.random.default_rng(0).permutation(p[:, 3])
    rows = Outputs(moot, "a.csv", 3000, 1, p=p)
    table = moot.fit_predict(
        rows.system({"type": "logistic", "prune": 0.002}), rows.path, rows.path
    )
    first, second, repeat, noise = table.numbers("weight_")[0] != 0
    assert second and first != repeat and not noise
