"""The drift detectors, on streams whose errors are drawn with known chances."""

import json

import numpy as np
import pytest
from program import provided
from synthetic import blobs

DETECTORS = provided("detector")


def drifts(moot, detector, chances, seed):
    """The rows of the drift events, for a system that is wrong with these chances."""
    wrong = np.random.default_rng(seed).random(len(chances)) < chances
    rows = "".join(f"0.9,0.1,{'ab'[int(miss)]}\n" for miss in wrong)
    member = {"classifier": {"type": "columns", "prefix": "m_"}}
    moot.write("system.json", {"team": [member], "aggregator": "mean", "drift": detector})
    events = moot("stream", "system.json", "-", "--events", "-", input="m_a,m_b,class\n" + rows)
    return [e["row"] for e in map(json.loads, events.splitlines()) if e["event"] == "drift"]


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_rise_is_found_within_300_rows(moot, detector):
    runs = [drifts(moot, detector, np.repeat([0.1, 0.4], [2000, 300]), seed) for seed in range(100)]
    assert sum(any(row > 2000 for row in rows) for rows in runs) >= 95
    assert sum(any(row <= 2000 for row in rows) for rows in runs) <= 10


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_fall_is_no_drift_and_a_rise_is_one(moot, detector):
    assert all(row <= 3000 for row in drifts(moot, detector, np.repeat([0.5, 0.05], 3000), 0))
    (row,) = drifts(moot, detector, np.repeat([0.05, 0.6], 1500), 0)
    assert 1500 < row < 1600


def test_stream_auto_is_quiet_on_a_stationary_stream(moot):
    data = moot.write_csv("data.csv", *blobs(100_200, classes=2))
    assert moot.json("stream", "stream-auto", data)["results"][0]["drifts"] <= 1
