"""Teams that change along a stream: `renew`, online bagging, and children that learn."""

import json

import numpy as np
import pytest
from program import Table, settings
from sklearn.neighbors import KNeighborsClassifier
from synthetic import blobs


def flipping(moot, rows, at):
    x, y = blobs(rows, classes=2, gap=6)
    y = y ^ (np.arange(rows) >= at)
    moot.write_csv("data.csv", x, y)
    return x, y


def run(moot, system, *flags):
    """The predictions, and the events of renewals."""
    if isinstance(system, dict):
        system = moot.write("s.json", {"aggregator": "mean"} | system)
    table = Table(moot("stream", system, "data.csv", "-o", "-", "--events", "e.jsonl", *flags))
    events = map(json.loads, (moot.folder / "e.jsonl").read_text().splitlines())
    return table, [event for event in events if event["event"] == "renewed"]


def accuracy(table, y, last):
    return np.mean(np.array(table["prediction"][-last:], int) == y[-last:])


@pytest.mark.parametrize("delay", [0, 7])
def test_a_renewed_member_is_the_one_that_the_latest_labelled_rows_give(moot, delay):
    x, y = blobs(700)
    moot.write_csv("data.csv", x, y)
    team = [{"classifier": {"type": "knn", "k": 5}, "renew": {"every": 100, "window": 150}}]
    table, events = run(moot, {"team": team, "scale": "none"}, "--delay", delay)
    assert [event["row"] for event in events][:4] == [n + delay for n in (300, 400, 500, 600)]
    for end in 300, 600:
        peer = KNeighborsClassifier(5).fit(x[end - 150 : end], y[end - 150 : end])
        rows = np.arange(end + delay, end + 100)
        assert table.numbers("p_")[rows - 200] == pytest.approx(peer.predict_proba(x[rows]))


def test_a_detector_renews_on_the_rows_since_the_change_and_again_as_more_come(moot):
    _, y = flipping(moot, 4000, at=2500)
    table, events = run(moot, {"team": [{"classifier": "lda", "renew": {"on": "adwin"}}]})
    assert events[0]["cause"] == "drift" and 2500 < events[0]["row"] < 2570
    assert {event["cause"] for event in events[1:]} == {"more_rows"}
    assert accuracy(table, y, 1400) > 0.97


def test_turns_go_to_the_oldest_or_the_worst(moot):
    x, y = blobs(600, features=2, classes=2, gap=8)
    x[:, 1] = np.random.default_rng(1).normal(size=600)
    moot.write_csv("data.csv", x, y)
    entry = {"classifier": "lda", "count": 3, "renew": {"every": 50}}
    assert [e["member"] for e in run(moot, {"team": [entry]})[1]] == [1, 2, 3, 1, 2, 3, 1, 2]

    entry = {"classifier": "lda", "count": 6, "features": 1}
    entry["renew"] = {"every": 50, "replace": "worst"}
    table, events = run(moot, {"team": [entry]}, "--explain")
    errors = (table.numbers("vote_")[:50] != y[200:250, None]).sum(axis=0)
    assert errors.max() > errors.min() and events[0]["member"] == errors.argmax() + 1


@pytest.mark.parametrize("updater", ["adaptive", "laplace", "particle"])
def test_the_belief_about_a_new_member_starts_afresh_unless_it_inherits(moot, updater):
    x, y = blobs(420, classes=2)
    moot.write_csv("data.csv", x, y)
    team = [{"classifier": "knn"}, {"classifier": "lda", "renew": {"every": 200}}]
    aggregator = {"type": "dynamic_logistic", "updater": updater, "prior": {"variance": 4}}
    system = {"team": team, "aggregator": aggregator}

    def deviations(*flags):
        run(moot, system, "--weights", "w.csv", *flags)
        weights = Table((moot.folder / "w.csv").read_text())
        return weights.numbers("member_2_sd")[199:201, 0]

    before, after = deviations()
    assert before < 1 and after == pytest.approx(2, abs=0.35)
    assert deviations(*settings(team__1__renew__afresh=False))[1] < 1


@pytest.mark.parametrize(("rows", "mean"), [("bootstrap", 1), ({"poisson": 6}, 6)])
def test_online_bagging_varies_as_a_bootstrap_does(moot, rows, mean):
    """On a constant feature a member gives its classes' shares, whose variance is p q / draws."""
    y = np.random.default_rng(0).random(401) < 0.3
    moot.write_csv("data.csv", np.ones((401, 1)), y.astype(int))
    team = [{"classifier": {"type": "naive_bayes", "forgetting": 1}, "count": 300, "rows": rows}]
    table, _ = run(moot, {"team": team}, "--warmup", 20, "--classes", 0, 1, "--explain")
    shares = np.array(table.rows[-1][-600:], float)[1::2]
    p = y[:400].mean()
    assert shares.mean() == pytest.approx(p, abs=0.005)
    assert shares.var() == pytest.approx(p * (1 - p) / (400 * mean), rel=0.25)


def test_the_classifier_of_stacking_learns_if_it_can(moot):
    _, y = flipping(moot, 900, at=400)
    for window, expected in (50, 1), (None, 0):
        stacking = {"type": "stacking", "classifier": {"type": "knn", "window": window}}
        table, _ = run(moot, {"team": [{"classifier": "lda"}], "aggregator": stacking})
        assert accuracy(table, y, 300) == pytest.approx(expected, abs=0.05)


def test_markov_learns_from_the_warm_up(moot):
    y = np.arange(260) % 7
    moot.write_csv("data.csv", np.zeros((260, 1)), y)
    table, _ = run(moot, {"team": [{"classifier": "markov"}]})
    assert accuracy(table, y, 59) == 1


@pytest.mark.parametrize("system", ["arf", "srp", "dwm", "learn-nse"])
def test_the_rivals_recover_from_a_drift_and_go_on_exactly_from_a_checkpoint(moot, system):
    _, y = flipping(moot, 2500, at=1000)
    table, events = run(moot, system, "--delay", 2)
    assert events and accuracy(table, y, 500) > 0.9
    lines = (moot.folder / "data.csv").read_text().splitlines(keepends=True)
    words = ["stream", system, "part.csv", "-o", "p.csv", "--checkpoint", "c.moot", "--resume"]
    for end in 900, 1040, 1300, 2501:
        moot.write("part.csv", "".join(lines[:end]))
        moot(*words, "--delay", 2, "--threads", 1)
    assert Table((moot.folder / "p.csv").read_text()).rows == table.rows


@pytest.mark.parametrize(
    "entry",
    [
        {"classifier": "tree", "count": 3, "boost": True},
        {"classifier": "lda", "swap_labels": True},
        {"classifier": "gbdt", "keep": True},
        {"system": "qda-elm"},
    ],
)
def test_any_learner_can_be_renewed_and_saved(moot, entry):
    _, y = flipping(moot, 780, at=300)
    team = [entry | {"renew": {"every": 200, "window": 200}}]
    system = {"team": team, "validation": {"folds": 3}, "aggregator": "dynamic_logistic"}
    table, _ = run(moot, system, "--checkpoint", "c.moot")
    assert accuracy(table, y, 150) > 0.9
    assert accuracy(Table(moot("predict", "c.moot", "data.csv")), y, 480) > 0.9


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"classifier": "lda", "renew": {"window": 5}}, "team.0.renew: needs 'every'"),
        ({"classifier": "lda", "renew": {"evry": 5}}, "every"),
        ({"classifier": "lda", "renew": {"on": "adwim"}}, "adwin"),
    ],
)
def test_a_wrong_rule_is_refused(moot, entry, message):
    flipping(moot, 300, at=300)
    moot.write("s.json", {"team": [entry], "aggregator": "mean"})
    assert message in moot.fails("stream", "s.json", "data.csv")


@pytest.mark.parametrize(
    "setting",
    [
        'team.0.classifier={"type": "columns", "label": "guess"}',
        "team.3.classifier=qda",
        "team.5.classifier.type=knn",
        "aggregator.updater.type=gaussian",
        "aggregator.updater.variances=[0.1]",
    ],
)
def test_settings_for_the_stream_auto_of_release_1_0_still_apply(moot, setting):
    x, y = blobs(300, features=1, classes=2, gap=9)
    moot.write_csv("data.csv", list(zip(x[:, 0], y, strict=True)), y, ["x", "guess", "class"])
    assert accuracy(run(moot, "stream-auto", "--set", setting)[0], y, 90) > 0.95
