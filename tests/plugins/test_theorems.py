"""Results of Tomas (2008), chapters 2 and 3, for fixed weights, no intercept, no smoothing."""

import numpy as np
import pytest
from synthetic import blobs

QUERIES = np.random.default_rng(0).uniform(-4, 4, (600, 2))
pytestmark = pytest.mark.parametrize("seed", range(4))


def combined(moot, seed, weights, link="log_ratio", classes=2, swap=False, queries=QUERIES):
    count = len(weights) // 2 if swap else len(weights)
    aggregator = {
        "type": "dynamic_logistic",
        "link": link,
        "smoothing": 0,
        "intercept": False,
        "prior": {"mean": list(weights), "variance": 0},
        "updater": {"type": "gaussian", "variance": 0},
    }
    # Twins shift the members' numbers, and with them the samples, so each entry has its own file.
    team = [{"classifier": "lda", "data": f"{i}.csv", "swap_labels": swap} for i in range(count)]
    for i in range(count):
        moot.write_csv(f"{i}.csv", *blobs(10 * classes, 2, classes, seed=10 * seed + i, gap=3))
    files = "0.csv", moot.write_csv("q.csv", queries, [0] * len(queries))
    return moot.fit_predict({"team": team, "aggregator": aggregator}, *files)


def test_2_6_1_lda_members_give_a_piecewise_linear_boundary(moot, seed):
    weights = np.random.default_rng(seed).normal(size=3)
    p = combined(moot, seed, weights, classes=3).numbers("p_")
    odds, plane = np.log(p[:, 1:] / p[:, :1]), np.c_[QUERIES, np.ones(600)]
    assert plane @ np.linalg.lstsq(plane, odds, rcond=None)[0] == pytest.approx(odds, abs=1e-8)


@pytest.mark.parametrize("link", ["log_ratio", "difference"])
def test_3_2_1_non_negative_weights_never_overrule_a_unanimous_team(moot, seed, link):
    table = combined(moot, seed, np.random.default_rng(seed).exponential(size=3), link, classes=3)
    votes = table.numbers("vote_")
    unanimous = (votes == votes[:, :1]).all(axis=1)
    assert 0 < unanimous.sum() < 600
    assert (table.numbers("prediction")[unanimous] == votes[unanimous, :1]).all()


@pytest.mark.parametrize("link", ["log_ratio", "difference"])
def test_3_4_1_a_swapped_pair_acts_as_its_heavier_member(moot, seed, link):
    weights = np.random.default_rng(seed).exponential(size=2)
    table = combined(moot, seed, weights, link, swap=True)
    assert table["prediction"] == table[f"vote_{weights.argmax() + 1}"]


@pytest.mark.parametrize("link", ["log_ratio", "difference"])
def test_3_4_2_swapped_pairs_equal_the_differences_of_their_weights(moot, seed, link):
    weights = np.random.default_rng(seed).exponential(size=6)
    paired = combined(moot, seed, weights, link, swap=True).numbers("p_")
    assert paired == pytest.approx(
        combined(moot, seed, weights[::2] - weights[1::2], link).numbers("p_")
    )


def test_note_2_4_2_scaling_the_weights_keeps_the_labels_but_not_the_probabilities(moot, seed):
    weights = np.random.default_rng(seed).normal(size=3)
    small, large = (combined(moot, seed, alpha * weights, classes=3) for alpha in (0.2, 5))
    assert small["prediction"] == large["prediction"]
    assert np.abs(small.numbers("p_") - large.numbers("p_")).max() > 0.1
