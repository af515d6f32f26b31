"""`moot simulate` and `moot generate`, against an independent implementation's figures."""

import numpy as np
import pytest
from program import Table, settings
from scipy.stats import norm

SCENARIOS = [("stationary", 200), ("slow", 200), ("slow", 1000), ("abrupt", 1000)]
BAYES = [0.139, 0.073, 0.074, 0.139]
ERRORS = {
    ("gaussian", 0.005): [0.173, 0.098, 0.093, 0.175],
    ("gaussian", 0.5): [0.243, 0.151, 0.123, 0.229],
    ("dglm", 0.05): [0.181, 0.102, 0.094, 0.182],
    ("particle", 0.005): [0.168, 0.095, 0.086, 0.170],
    ("adaptive", None): [0.156, 0.094, 0.082, 0.157],
}


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize(("updater", "v"), ERRORS)
def test_expected_errors(moot, updater, v, column):
    scenario, steps = SCENARIOS[column]
    flags = settings(aggregator__updater__variance=v) if v else []
    flags += ["--scenario", scenario, "--steps", steps, "--runs", 40_000 // steps]
    result = moot.json("simulate", f"thesis-{updater}", *flags)
    assert result["bayes_error"] == pytest.approx(BAYES[column], abs=0.001)
    assert result["results"][0]["error"] == pytest.approx(ERRORS[updater, v][column], abs=0.01)


def test_only_negative_weights_or_twins_follow_classes_that_cross(moot):
    mean = moot.write(
        "mean.json", {"team": [{"classifier": "lda", "count": 3, "rows": 10}], "aggregator": "mean"}
    )
    systems = [mean, "thesis-nonnegative", "thesis-swapped", "thesis-unconstrained"]
    result = moot.json("simulate", *systems, "--scenario", "crossing", "--runs", 30)
    late = np.array(result["trace"]["steps"]) > 800
    plain, nonnegative, swapped, free = (
        np.array(r["trace"]["error"])[late].mean() for r in result["results"]
    )
    assert plain > nonnegative > 0.4 and max(swapped, free) < 0.17


def test_optimal_weights_rebuild_the_true_log_odds_and_estimates_inflate(moot):
    members = np.array(
        [[-2.602, 0, 1.7347], [-3.4746, 1.6154, -1.0538], [-3.4746, -1.6154, -1.0538]]
    )
    ratios = []
    for v in (0, 0.05):
        flags = [
            "--scenario",
            "stationary",
            "--runs",
            40,
            *settings(aggregator__updater__variance=v),
        ]
        figures = moot.json("simulate", "thesis-dglm", *flags)["results"][0]["trace"]["figures"]
        optimal, estimated = (
            np.array([f[key][-1] for f in figures]) for key in ("optimal", "value")
        )
        assert optimal @ members == pytest.approx([np.log(3 / 7), 2, 0], abs=1e-3)
        ratios.append(estimated @ optimal / (optimal @ optimal))
    assert ratios[0] == pytest.approx(1, abs=0.3) and ratios[1] > ratios[0] + 0.3


def test_a_scenario_from_a_file_with_any_threads(moot):
    classes = [{"label": name, "mean": [4 * i]} for i, name in enumerate("cab")]
    moot.write("three.json", {"classes": classes, "deviation": 2})
    words = ["simulate", "stream-auto", "--scenario", "three.json", "--steps", 100, "--runs", 20]
    result = moot.json(*words, "--threads", 1)
    assert result == moot.json(*words, "--threads", 2)
    assert result["bayes_error"] == pytest.approx(4 / 3 * norm.cdf(-1), abs=0.005)
    assert result["results"][0]["error"] == pytest.approx(result["bayes_error"], abs=0.08)
    moot.write("three.json", {"classes": [*classes, {"mean": [1, 2]}]})
    assert "three.json: classes.3.mean" in moot.fails(*words)


def test_the_thesis_configs_refuse_other_data(moot):
    data = moot.write("clouds.csv", moot("generate", "clouds", "--rows", 100))
    assert "has the classes 1, 2" in moot.fails("fit", "thesis-gaussian", data, "-o", "m.moot")


def generated(moot, name):
    table = Table(moot("generate", name, "--rows", 20_000))
    x, y = table.numbers("x"), table.numbers("class")[:, 0]
    return [x[y == k] for k in np.unique(y)]


def test_generators(moot):
    broad, mixture = generated(moot, "clouds")
    assert np.cov(broad.T) == pytest.approx(np.eye(2), abs=0.05)
    assert mixture.mean(axis=0) == pytest.approx([1, 1], abs=0.04)
    assert mixture.var(axis=0) == pytest.approx([1.04, 1.02], abs=0.05)

    inner, outer = (np.hypot(*(x - 0.5).T) for x in generated(moot, "concentric"))
    assert inner.max() < 0.3 <= outer.min() and outer.max() <= 0.5
    assert len(inner) / 20_000 == pytest.approx(0.36, abs=0.015)

    assert [x.var() for x in generated(moot, "gauss3d")] == pytest.approx([1, 4], rel=0.04)

    h1, h2, h3 = (np.maximum(6 - np.abs(np.arange(1, 22) - peak), 0) for peak in (11, 15, 7))
    for x, (a, b) in zip(generated(moot, "waveform"), [(h1, h2), (h1, h3), (h2, h3)], strict=True):
        assert x.mean(axis=0) == pytest.approx((a + b) / 2, abs=0.1)
        assert x.var(axis=0) == pytest.approx(1 + (a - b) ** 2 / 12, rel=0.08)
