"""The key `monotone`: as a constrained column moves, the probability never goes the wrong way."""

import numpy as np
import pytest
from program import Table, settings

HEADER = ["income", "debt", "age", "branch", "class"]
MONOTONE = settings(monotone={"income": 1, "debt": -1})


def rows_of(count, seed):
    """The truth mostly rises with income and falls with debt, but has waves and an interaction."""
    draw = np.random.default_rng(seed)
    X = np.c_[draw.normal(size=(count, 3)).round(1), draw.integers(0, 8, count)]
    score = X[:, 0] + 2 * np.sin(4 * X[:, 0]) - X[:, 1] * (1 + 2 * X[:, 2]) + X[:, 3] % 2 - 1.5
    return X, np.where(draw.logistic(size=count) < score, "paid", "late")


def steps(moot, column, model="model.moot"):
    """For rows with other gaps too, the change in p(paid) at each step along one column."""
    grid = [-np.inf, -1e9, *np.linspace(-3.5, 3.5, 57), 1e9, np.inf]
    rows = rows_of(60, 1)[0]
    rows[:15, 1 - column] = rows[10:25, 2] = np.nan
    rows = np.repeat(rows, len(grid), axis=0)
    rows[:, column] = np.tile(grid, 60)
    query = moot.write_csv("query.csv", rows, ["paid"] * len(rows), HEADER)
    paid = Table(moot("predict", model, query)).numbers("p_paid")
    return np.diff(paid.reshape(60, -1), axis=1)


def require_monotone(moot, model="model.moot", sign=1):
    for column, direction in enumerate([sign, -sign]):
        moves = direction * steps(moot, column, model)
        assert moves.min() > -1e-12
        assert sign < 0 or moves.sum(axis=1).mean() > 0.05


@pytest.fixture
def data(moot):
    X, y = rows_of(1200, 0)
    X[::17, 0] = np.nan
    return moot.write_csv("data.csv", X, y, HEADER)


def test_without_the_key_the_probability_goes_both_ways(moot, data):
    moot("fit", "gbdt", data, "-o", "model.moot")
    assert steps(moot, 0).min() < -0.05
    assert steps(moot, 1).max() > 0.05


@pytest.mark.parametrize("system", ["gbdt", "small", "auto"])
def test_shipped_systems_keep_it(moot, data, system):
    moot("fit", system, data, "-o", "model.moot", "--positive", "paid", *MONOTONE)
    require_monotone(moot)


@pytest.mark.parametrize("aggregator", ["vote", "median", "product", "static_weighted", "logistic"])
def test_aggregators_keep_it(moot, data, aggregator):
    booster = {"type": "gbdt", "trees": 30, "rate": 0.5, "thresholds": "random", "patience": 0}
    team = [{"classifier": booster, "count": 5, "rows": 300}]
    system = moot.write("system.json", {"team": team, "confidence": "ga", "aggregator": aggregator})
    moot("fit", system, data, "-o", "model.moot", "--positive", "paid", *MONOTONE)
    require_monotone(moot)


def test_the_signs_are_those_of_the_positive_class(moot, data):
    moot("fit", "gbdt", data, "-o", "model.moot", "--positive", "late", *MONOTONE)
    require_monotone(moot, sign=-1)


def test_a_rarer_first_class_is_named_in_a_warning(moot):
    X, y = rows_of(600, 0)
    data = moot.write_csv("data.csv", X, np.where(y == "paid", "0", "1"), HEADER)
    warning = moot.run("fit", "gbdt", data, "-o", "model.moot", *MONOTONE).stderr
    assert "the signs are for '0'" in warning


def test_a_distilled_model_keeps_it(moot, data):
    moot("fit", "gbdt", data, "-o", "big.moot", "--positive", "paid", *MONOTONE)
    moot("distil", "big.moot", data, "-o", "model.moot", "--rows", 3000)
    require_monotone(moot)


def test_it_outlasts_a_stream_whose_rarer_class_changes(moot, data):
    entry = {"classifier": {"type": "gbdt", "trees": 40}, "renew": {"every": 200, "window": 400}}
    system = moot.write("system.json", {"team": [entry], "aggregator": "mean"})
    moot("fit", system, data, "-o", "first.moot", *MONOTONE)
    X, y = rows_of(3000, 2)
    kept = (y == "paid") | (np.arange(len(y)) % 4 == 0)
    later = moot.write_csv("later.csv", X[kept], y[kept], HEADER)
    moot("stream", "first.moot", later, "--checkpoint", "model.moot")
    require_monotone(moot)


def test_every_column_may_be_constrained(moot):
    X, y = rows_of(300, 0)
    data = moot.write_csv("data.csv", X[:, :2], y, [*HEADER[:2], "class"])
    moot("fit", "auto", data, "-o", "model.moot", *MONOTONE, "--report", "report.html")
    moot("inspect", "model.moot")
    require_monotone(moot)


@pytest.mark.parametrize(
    ("system", "flags", "message"),
    [
        ("qda-mean", MONOTONE, "no member of the team can keep it"),
        ("gbdt", [*MONOTONE, "--set", "aggregator=stacking"], "'stacking' cannot keep it"),
        ("gbdt", settings(monotone={"incme": 1}), "did you mean 'income'"),
        ("gbdt", settings(monotone={"income": 2}), "monotone.income"),
        ("gbdt", [*settings(monotone={"branch": 1}), "--text", "branch"], "holds no numbers"),
        ("gbdt", [*MONOTONE, "--classes", "lost"], "is for two classes"),
    ],
)
def test_what_cannot_be_kept_is_refused(moot, data, system, flags, message):
    assert message in moot.fails("fit", system, data, "-o", "model.moot", *flags)


def test_a_nested_system_cannot_have_constraints_of_its_own(moot, data):
    inner = {"team": [{"classifier": "gbdt"}], "aggregator": "mean", "monotone": {"income": 1}}
    system = moot.write("system.json", {"team": [{"system": inner}], "aggregator": "mean"})
    assert "the outermost system" in moot.fails("fit", system, data, "-o", "model.moot")
