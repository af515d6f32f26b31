"""The measures without a reference case, from their definitions, with members that abstain."""

import numpy as np
import pytest
from synthetic import Outputs


@pytest.fixture
def rows(moot):
    return Outputs(moot, "a.csv", 90, 1, abstain=0.2), Outputs(moot, "b.csv", 40, 2)


def confidences(moot, rows, measure):
    training, queries = rows
    system = training.system("dynamic_weighted", measure)
    return moot.fit_predict(system, training.path, queries.path).numbers("confidence_")


def distances(rows):
    return np.linalg.norm(rows[1].x[:, None] - rows[0].x, axis=2)


def nearest(rows, k=7):
    return np.argsort(distances(rows), axis=1, kind="stable")[:, :k]


def mean_over(near, values, weights):
    """Both are validation rows x members."""
    total = weights[near].sum(axis=1)
    return (values * weights)[near].sum(axis=1) / np.where(total > 0, total, 1)


def shared_faults(training):
    """Per row and member: the share of the other answering members that are wrong with it."""
    wrong = training.answered & ~training.hits
    others = np.maximum(training.answered.sum(axis=1, keepdims=True) - 1, 1)
    return wrong * (wrong.sum(axis=1, keepdims=True) - 1) / others


def test_only_answered_pairs_count(moot, rows):
    hits, answered = rows[0].hits, rows[0].answered
    assert confidences(moot, rows, "ga")[0] == pytest.approx(hits.sum(0) / answered.sum(0))
    expected = mean_over(nearest(rows, 20), hits, answered)
    assert confidences(moot, rows, "ela") == pytest.approx(expected)


def test_more_hits_than_a_byte_counts(moot):
    rows = Outputs(moot, "a.csv", 900, 1, abstain=0.1), Outputs(moot, "b.csv", 10, 2)
    expected = mean_over(nearest(rows, 700), rows[0].hits, rows[0].answered)
    assert confidences(moot, rows, {"type": "ela", "k": 700}) == pytest.approx(expected)


def test_balanced_neighbours_come_from_every_class(moot, rows):
    by_class = [
        np.where(rows[0].y == k, distances(rows), np.inf).argsort()[:, :2] for k in range(3)
    ]
    expected = mean_over(np.hstack(by_class), rows[0].hits, rows[0].answered)
    ours = confidences(moot, rows, {"type": "ela", "k": 6, "balanced": True})
    assert ours == pytest.approx(expected)


@pytest.mark.parametrize("classes", [4, 40])
def test_knop_finds_the_nearest_profiles_whether_dense_or_mostly_zeros(moot, classes):
    def outputs(name, count, seed):
        """Each member shares its degree between two classes, or now and then abstains."""
        rng = np.random.default_rng(seed)
        first, second = np.eye(classes)[rng.integers(classes, size=(2, count, 6))]
        share = rng.random((count, 6, 1))
        p = share * first + (1 - share) * second
        p[rng.random((count, 6)) < 0.02] = np.nan
        return Outputs(moot, name, count, seed, p=p, y=np.arange(count) % classes)

    rows = outputs("a.csv", 400, 1), outputs("b.csv", 60, 2)
    known, asked = (np.nan_to_num(r.p, nan=1 / classes).reshape(len(r.p), -1) for r in rows)
    near = np.linalg.norm(asked[:, None] - known, axis=2).argsort(axis=1)[:, :7]
    expected = mean_over(near, rows[0].hits, rows[0].answered)
    assert confidences(moot, rows, "knop") == pytest.approx(expected)


def test_rarity_weighted(moot):
    labels = [0] * 70 + [1] * 15 + [2] * 5
    rows = Outputs(moot, "a.csv", 90, 1, y=labels), Outputs(moot, "b.csv", 40, 2)
    rarity = 1 / (1 + np.exp(5 * np.bincount(labels)[labels] / 90))
    expected = mean_over(nearest(rows), rows[0].hits, rarity[:, None] * rows[0].answered)
    ours = confidences(moot, rows, {"type": "rarity_weighted", "alpha": 5})
    assert ours == pytest.approx(expected)


def test_double_fault(moot, rows):
    expected = mean_over(nearest(rows), 1 - shared_faults(rows[0]), rows[0].answered)
    assert confidences(moot, rows, "double_fault") == pytest.approx(expected)


def test_frienemy(moot, rows):
    training = rows[0]
    expected = [
        [len(set(training.y[near][training.hits[near, m]])) > 1 for m in range(6)]
        for near in nearest(rows)
    ]
    assert (confidences(moot, rows, "frienemy") == expected).all()


def test_cluster_measures_use_the_rows_cluster(moot):
    training = Outputs(moot, "a.csv", 90, 1, abstain=0.2)
    cluster = np.arange(90) % 3
    lines = training.path.read_text().splitlines()
    moved = [
        f"{1000 * c},{line.split(',', 1)[1]}" for c, line in zip(cluster, lines[1:], strict=True)
    ]
    training.path.write_text("\n".join([lines[0], *moved]))
    regions = np.array([np.flatnonzero(cluster == c) for c in cluster])
    values = {
        "cluster_accuracy": training.hits,
        "cluster_double_fault": 1 - shared_faults(training),
    }
    for name, value in values.items():
        ours = confidences(moot, (training, training), {"type": name, "clusters": 3})
        assert ours == pytest.approx(mean_over(regions, value, training.answered))


def test_des_kl(moot, rows):
    training = rows[0]
    divergence = np.nan_to_num((training.p * np.log(3 * training.p)).sum(axis=2)) / np.log(3)
    source = np.where(training.hits, divergence, -divergence)
    kernel = np.exp(-(distances(rows) ** 2) / 0.7**2)
    expected = kernel @ source / (kernel @ training.answered)
    assert confidences(moot, rows, {"type": "des_kl", "bandwidth": 0.7}) == pytest.approx(expected)


def test_the_default_bandwidth_follows_the_scale(moot, rows):
    expected = confidences(moot, rows, "logarithmic")
    for part in rows:
        header = part.path.read_text().split("\n")[0].split(",")
        cells = np.hstack([1e4 * part.x, part.p.reshape(len(part.y), -1)])
        moot.write_csv(part.path.name, cells, part.y, header)
    assert confidences(moot, rows, "logarithmic") == pytest.approx(expected)


def test_meta_des_with_a_team_that_is_always_right(moot):
    labels = np.arange(30) % 3
    perfect = Outputs(moot, "a.csv", 30, 1, p=np.eye(3)[labels][:, None].repeat(4, 1), y=labels)
    assert (confidences(moot, (perfect, perfect), "meta_des") == 1).all()


def test_an_entry_overrides_the_systems_measure(moot, rows):
    expected = confidences(moot, rows, "elm")
    expected[:, 2] = confidences(moot, rows, "ga")[:, 2]
    rows[0].team[2]["confidence"] = "ga"
    assert (confidences(moot, rows, "elm") == expected).all()


def test_nearness(moot, rows):
    apart = np.linalg.norm(rows[0].x[:, None] - rows[0].x, axis=2) + np.diag([np.inf] * 90)
    typical = np.sort(apart.min(axis=1))[45]
    expected = typical / (typical + distances(rows).min(axis=1))
    assert confidences(moot, rows, "nearness") == pytest.approx(np.tile(expected[:, None], 6))


def test_nearness_ignores_twins_in_a_rows_own_fold(moot):
    """Each row has a twin in its group. New rows have none, and must not seem far for that."""
    x = np.random.default_rng(0).normal(size=(600, 3))
    twins = np.c_[np.r_[x[:300], x[:300] + 1e-6], np.tile(np.arange(300), 2)]
    training = moot.write_csv("a.csv", twins, twins[:, 3] % 2)
    queries = moot.write_csv("b.csv", x[300:], [0] * 300)
    system = {"team": [{"classifier": "lda"}], "validation": {"folds": 5}, "confidence": "nearness"}
    table = moot.fit_predict(system | {"aggregator": "mean"}, training, queries, "--group", "x4")
    assert np.median(table.numbers("confidence_")) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("validation", ["training", {"folds": 4}])
def test_nearness_passes_over_rows_without_weight(moot, validation):
    x = np.random.default_rng(0).normal(size=(200, 2))
    data = moot.write_csv("a.csv", np.c_[x, np.arange(200) >= 50], np.arange(200) % 2)
    system = {"team": [{"classifier": "lda"}], "validation": validation, "confidence": "nearness"}
    table = moot.fit_predict(system | {"aggregator": "mean"}, data, data, "--row-weight", "x3")
    assert (table.numbers("confidence_")[:, 0] == 1).tolist() == [False] * 50 + [True] * 150
