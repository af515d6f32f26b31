"""`arithmetic`, `crosses` and `boosted_logistic`, on rules that the data was made by."""

import numpy as np
import pytest
from sklearn.metrics import log_loss
from synthetic import blobs


def loss(moot, system, rows, y, train):
    files = (
        moot.write_csv("a.csv", rows[:train], y[:train]),
        moot.write_csv("b.csv", rows[train:], y[train:]),
    )
    return log_loss(y[train:], moot.fit_predict(system, *files).numbers("p_"))


def boosting(*transforms):
    return {"team": [{"classifier": "gbdt", "transforms": list(transforms)}], "aggregator": "mean"}


@pytest.mark.parametrize("rule", [np.subtract, np.multiply, np.divide])
def test_arithmetic_finds_a_rule_on_two_columns_among_twenty(moot, rule):
    x = np.random.default_rng(0).lognormal(size=(2500, 20))
    hidden = rule(x[:, 3], x[:, 11])
    y = (hidden > np.median(hidden)).astype(int)
    assert loss(moot, boosting("arithmetic"), x, y, 1000) < 0.5 * loss(moot, boosting(), x, y, 1000)


def test_arithmetic_finds_a_difference_from_the_mean_of_a_group(moot):
    random = np.random.default_rng(0)
    shop, excess = random.integers(0, 60, 3000), random.normal(size=3000)
    rows = [[f"s{s}", 3 * s + e] for s, e in zip(shop, excess, strict=True)]
    y = (excess > 0).astype(int)
    assert loss(moot, boosting("arithmetic"), rows, y, 1500) < 0.7 * loss(
        moot, boosting(), rows, y, 1500
    )


def test_crosses_find_a_class_that_only_a_pair_of_columns_tells(moot):
    random = np.random.default_rng(0)
    codes = random.integers(0, 20, (6000, 5))
    y = random.integers(0, 2, (20, 20))[codes[:, 1], codes[:, 3]]
    assert loss(moot, boosting("crosses"), codes * 1.5, y, 4000) < 0.1


@pytest.mark.parametrize("transform", ["arithmetic", "crosses"])
def test_no_label_leaks_into_the_features_on_noise(moot, transform):
    """Every candidate is kept. A model that had seen its labels would be sure of itself."""
    random = np.random.default_rng(1)
    x, y = random.integers(0, 30, (3000, 6)), random.integers(0, 2, 3000)
    system = boosting({"type": transform, "least_gain": -100})
    system["team"][0]["classifier"] = {"type": "gbdt", "trees": 15, "patience": 0}
    assert loss(moot, system, x, y, 1500) < np.log(2) + 0.02


def team_under(aggregator):
    team = [{"classifier": "lda", "features": [name]} for name in ("x1", "x2")]
    return {"team": team, "validation": {"folds": 5}, "aggregator": aggregator}


def test_the_corrected_aggregator_learns_where_each_member_is_right(moot):
    x = np.random.default_rng(0).normal(size=(5000, 3))
    y = (np.where(x[:, 2] > 0, x[:, 0], x[:, 1]) > 0).astype(int)
    static, dynamic = (
        loss(moot, team_under(name), x, y, 3000) for name in ("logistic", "boosted_logistic")
    )
    assert dynamic < 0.5 * static


@pytest.mark.parametrize("classes", [2, 4])
def test_the_corrected_aggregator_is_the_static_one_where_that_is_the_truth(moot, classes):
    x, y = blobs(1500, classes=classes)
    system = {"team": [{"classifier": "lda"}], "validation": {"folds": 5}}
    static, dynamic = (
        loss(moot, system | {"aggregator": name}, x, y, 1000)
        for name in ("logistic", "boosted_logistic")
    )
    assert dynamic == static
