"""The independently computed answers in tests/reference, through the command line."""

import numpy as np
import pytest
from program import REFERENCE, column_team, reference, settings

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
