"""The independently computed answers in tests/reference, through the command line."""

import numpy as np
import pytest
from program import REFERENCE, Table, column_team, reference, settings

TEAM_FILES = REFERENCE / "team-train.csv", REFERENCE / "team-query.csv"
TEAM_SETUP = settings(team=column_team(8), scale="none", validation="training")


@pytest.mark.parametrize("system", ["mean", "ga", "ela", "elm"])
def test_team(moot, system):
    expected = reference("team")
    table = moot.fit_predict(f"qda-{system}", *TEAM_FILES, *TEAM_SETUP)
    assert np.abs(table.numbers("p_") - expected["probabilities"][system]).max() < 1e-9
    if system != "mean":
        confidences = np.array(expected["confidence"][system])
        assert np.abs(table.numbers("confidence_") - confidences).max() < 1e-9
        shares = confidences / confidences.sum(axis=1, keepdims=True)
        assert np.abs(table.numbers("weight_") - shares).max() < 1e-9


@pytest.mark.parametrize("classifier", ["lda", "qda"])
def test_plain(moot, classifier):
    system = {"team": [{"classifier": classifier}], "aggregator": "mean"}
    table = moot.fit_predict(system, REFERENCE / "plain-train.csv", REFERENCE / "plain-query.csv")
    assert np.abs(table.numbers("p_") - reference("plain")[classifier]).max() < 1e-5


@pytest.mark.parametrize("system", sorted(reference("selection")))
def test_selection(moot, system):
    probabilistic = system in ("rrc", "exponential", "logarithmic", "minimum-difference")
    bandwidth = settings(confidence__bandwidth=1) if probabilistic else []
    table = moot.fit_predict(system, *TEAM_FILES, *TEAM_SETUP, *bandwidth)
    assert "".join(table["prediction"]) == reference("selection")[system]


@pytest.mark.parametrize("case", reference("stream"), ids=lambda c: f"{c['link']}-{c['updater']}")
def test_stream(moot, case):
    tolerance = {"gaussian": 1e-8, "dglm": 1e-6, "moment_matching": 1e-4}[case["updater"]]
    aggregator = {
        "type": "dynamic_logistic",
        "link": case["link"],
        "smoothing": 0.01,
        "intercept": False,
        "prior": {"mean": "zero", "variance": 0.2},
        "updater": {"type": case["updater"], "variance": 0.005},
    }
    system = moot.write("system.json", {"team": column_team(3), "aggregator": aggregator})
    output = moot("stream", system, REFERENCE / "stream.csv", "-o", "-", "--checkpoint", "end.moot")
    assert np.abs(Table(output).numbers("p_b")[:, 0] - case["p_b"]).max() < tolerance
    weights = [figure["value"] for figure in moot.json("inspect", "end.moot")["figures"]]
    assert weights == pytest.approx(case["final_mean"], abs=tolerance)
