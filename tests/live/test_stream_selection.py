"""Dynamic selection along a stream, and several systems over several streams."""

import json

import numpy as np
import pytest
from program import Table, provided
from scipy import stats
from synthetic import Outputs, blobs


def explained(moot, system, data, *flags):
    moot.write("s.json", system)
    return Table(moot("stream", "s.json", data, "-o", "-", "--explain", *flags))


@pytest.mark.parametrize("measure", ["ga", "ela", "a_priori", "knop", "rrc", "meta_des"])
def test_under_a_window_the_measure_turns_to_the_member_that_is_now_right(moot, measure):
    random = np.random.default_rng(0)
    y = random.integers(2, size=1200)
    first = np.where(np.arange(1200) < 500, y, 1 - y)
    sure = random.uniform(0.7, 0.95, size=(1200, 2, 1))
    p = np.where(np.eye(2, dtype=bool)[np.c_[first, 1 - first]], sure, 1 - sure)
    rows = Outputs(moot, "data.csv", 1200, 0, p=p, y=y, classes=2)
    system = rows.system({"type": "dynamic_weighted", "select": "best"}, measure)
    for keys, accuracy in ({}, 0), ({"window": 200}, 1):
        answers = explained(moot, system | keys, rows.path)["prediction"]
        assert np.mean(np.array(answers[-300:], int) == y[-300:]) == accuracy


def test_a_renewed_member_earns_its_confidence_at_once_and_on_rows_that_it_has_not_seen(moot):
    """A single neighbour is always right on its own rows, and here on 75% of others."""
    x, y = blobs(900, classes=2, gap=12)
    noisy = y ^ (np.random.default_rng(0).random(900) < 0.15)
    moot.write_csv("data.csv", x, noisy)
    team = [{"classifier": {"type": "knn", "k": 1}, "renew": {"every": 200, "window": 300}}]
    measure = {"type": "ga", "window": 300}
    system = {"team": team, "confidence": measure, "aggregator": "static_weighted"}
    table = explained(moot, system, "data.csv", "--events", "e.jsonl")
    events = map(json.loads, (moot.folder / "e.jsonl").read_text().splitlines())
    renewals = [event["row"] for event in events if event["event"] == "renewed"]
    assert len(renewals) == 3
    for row in renewals:
        assert 0.62 < table.numbers("confidence_")[row - 200, 0] < 0.87


def test_a_measures_own_window_does_not_refit_the_aggregator(moot):
    moot.write_csv("data.csv", *blobs(900))
    team = [{"classifier": name, "renew": {"every": 100}} for name in ("lda", "naive_bayes")]
    system = {"team": team, "confidence": {"type": "ga", "window": 30}, "aggregator": "logistic"}
    assert len(np.unique(explained(moot, system, "data.csv").numbers("weight_"), axis=0)) == 1


def test_a_late_label_does_not_credit_a_member_with_the_answer_of_the_one_before(moot):
    """The labels flip, so the first member is always wrong, and its successor always right."""
    x, y = blobs(700, classes=2, gap=20)
    moot.write_csv("data.csv", x, y ^ (np.arange(700) >= 200))
    team = [{"classifier": "lda", "renew": {"every": 200, "window": 100}}]
    system = {"team": team, "confidence": "ga", "window": 100, "aggregator": "static_weighted"}
    confidences = explained(moot, system, "data.csv", "--delay", 50).numbers("confidence_")
    assert confidences[240, 0] == 0 and (confidences[252:, 0] == 1).all()


@pytest.mark.parametrize("neighbourhood", provided("neighbourhood"))
def test_a_checkpoint_goes_on_as_an_unbroken_run(moot, neighbourhood):
    x, y = blobs(700)
    for name, rows in {"all": slice(700), "first": slice(455), "rest": slice(455, 700)}.items():
        moot.write_csv(f"{name}.csv", x[rows], y[rows])
    system = ["stream-select", "--set", f"neighbourhood={neighbourhood}", "--delay", 3]
    unbroken = Table(moot("stream", system[0], "all.csv", *system[1:], "-o", "-"))
    moot("stream", system[0], "first.csv", *system[1:], "--checkpoint", "c.moot")
    assert Table(moot("stream", "c.moot", "rest.csv", "-o", "-")).rows == unbroken.rows[255:]


def test_several_streams_are_ranked_and_tested_as_data_sets_are(moot):
    files = [moot.write_csv(f"{s}.csv", *blobs(600, seed=s, gap=1 + s / 3)).name for s in range(6)]
    systems = ["qda-mean", "dwm", "learn-nse"]
    whole = moot.json("stream", *systems, "--report", "r.html", "--data", *files)
    errors = np.array(
        [[r["error"] for r in moot.json("stream", *systems, file)["results"]] for file in files]
    )
    assert [result["error"] for result in whole["results"]] == errors.ravel().tolist()
    ranks = stats.rankdata(errors, axis=1).mean(axis=0)
    np.testing.assert_allclose([average["rank"] for average in whole["averages"]], ranks)
    significance = whole["significance"]
    assert significance["friedman"]["p"] == pytest.approx(stats.friedmanchisquare(*errors.T).pvalue)
    q = stats.studentized_range.ppf(0.95, 3, np.inf) / np.sqrt(2)
    difference = q * np.sqrt(3 * 4 / (6 * 6))
    assert significance["critical_difference"] == pytest.approx(difference, rel=1e-3)
    assert f"(Nemenyi): {difference:.2f}</text>" in (moot.folder / "r.html").read_text()
    assert "one stream" in moot.fails("stream", "dwm", "-o", "p.csv", "--data", *files, status=2)
