"""The key `live`: a fitted system that goes on learning once labels arrive."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from program import Table
from serving import Server, as_answers, as_rows
from synthetic import blobs

X, Y = blobs(1900, 3, 2, seed=3, gap=2)
ROWS = as_rows(X)
SMALL = {
    "team": [{"name": "line", "classifier": "lda"}, {"classifier": "naive_bayes"}],
    "validation": {"folds": 3},
    "confidence": "ela",
    "aggregator": "dynamic_weighted",
    "live": {
        "team": [
            {"name": "new tree", "classifier": "tree", "renew": {"every": 100, "window": 300}}
        ],
        "aggregator": {"type": "dynamic_logistic", "prior": {"mean": "fitted"}, "fallback": 0.5},
    },
}


def fit(moot, system):
    system = moot.write("system.json", system) if isinstance(system, dict) else system
    moot("fit", system, moot.write_csv("train.csv", X[:400], Y[:400]), "-o", "m.moot")


def probabilities(text):
    return Table(text).numbers("p_")


@pytest.mark.parametrize("system", ["auto", SMALL], ids=["auto", "small"])
def test_it_answers_as_fitted_until_the_first_label_and_then_follows_an_inversion(moot, system):
    fit(moot, system)
    data = moot.write_csv("data.csv", X[400:], 1 - Y[400:])
    frozen = probabilities(moot("predict", "m.moot", data))
    words = ["stream", "m.moot", data, "--delay", 30, "--events", "events.jsonl"]
    live = probabilities(moot(*words, "-o", "-"))
    np.testing.assert_array_equal(live[:31], frozen[:31])
    assert np.mean(frozen[-500:].argmax(1) == Y[-500:]) > 0.8
    assert np.mean(live[-500:].argmax(1) == 1 - Y[-500:]) > 0.8
    events = [json.loads(line) for line in (moot.folder / "events.jsonl").read_text().splitlines()]
    assert next(event["row"] for event in events if event["event"] == "renewed") == 20 + 30


def test_where_nothing_drifts_it_stays_near_the_fitted_system(moot):
    fit(moot, "auto")
    data = moot.write_csv("data.csv", X[400:], Y[400:])
    frozen = moot.json("evaluate", "m.moot", data)["results"][0]["log_loss"]
    assert moot.json("stream", "m.moot", data)["results"][0]["log_loss"] < 1.05 * frozen


def test_the_weights_start_from_the_fitted_system_and_members_keep_their_numbers(moot):
    fit(moot, SMALL)
    data = moot.write_csv("data.csv", X[400:430], Y[400:430])
    words = ["--explain", "--weights", "w.csv", "--checkpoint", "c.moot", "-o", "-"]
    streamed, fitted = (
        Table(moot("stream", "m.moot", data, *words)),
        Table(moot("predict", "m.moot", data, "--explain")),
    )
    for member in "member_1_", "member_2_":
        np.testing.assert_allclose(streamed.numbers(member), fitted.numbers(member))
    np.testing.assert_allclose(streamed.numbers("member_3_"), fitted.numbers("p_"))
    header, first = (
        line.split(",") for line in (moot.folder / "w.csv").read_text().splitlines()[:2]
    )
    start = dict(zip(header, first, strict=True))
    assert [float(start[name]) for name in ["line", "member_2", "fitted system", "new tree"]] == [
        0,
        0,
        1,
        0,
    ]
    team = moot.json("inspect", "c.moot")["team"]
    assert [member["name"] for member in team] == [
        "line",
        "naive_bayes",
        "fitted system",
        "new tree",
    ]


@pytest.mark.parametrize("stop", [5, 25, 250])
def test_a_checkpoint_goes_on_as_an_unbroken_run_would(moot, stop):
    fit(moot, "auto")
    labels = np.where(np.arange(len(Y)) % 97 == 0, 2, Y)

    def run(model, rows):
        data = moot.write_csv("data.csv", X[rows], labels[rows])
        words = ["--delay", 10, "--checkpoint", f"{rows.stop}.moot", "-o", "-"]
        return probabilities(moot("stream", model, data, *words))[:, :2]

    first = run("m.moot", slice(400, 400 + stop))
    rest = run(f"{400 + stop}.moot", slice(400 + stop, 900))
    np.testing.assert_array_equal(np.vstack([first, rest]), run("m.moot", slice(400, 900)))


def test_a_server_learns_as_a_stream_does(moot):
    fit(moot, "auto")
    numbers = range(400, 900)
    lines = [
        "id,x1,x2,x3,class",
        *(",".join(map(repr, [i, *X[i].tolist()])) + "," for i in numbers),
    ]
    moot.write("stream.csv", "\n".join([*lines, *(f"{i},,,,{1 - Y[i]}" for i in numbers)]) + "\n")
    moot("stream", "m.moot", "stream.csv", "--id", "id", "--checkpoint", "streamed.moot")
    with Server(moot.folder, "m.moot", "--checkpoint", "live.moot") as server:
        expected = as_answers(Table(moot("predict", "m.moot", "train.csv")))
        assert server.predict(ROWS[:400]) == expected
        server.observe([ROWS[i] for i in numbers], numbers)
        assert server.learn((i, int(1 - Y[i])) for i in numbers) == {"learnt": 500, "unknown": 0}
        after = server.predict(ROWS[:400])
    assert after == as_answers(Table(moot("predict", "streamed.moot", "train.csv"))) != expected


@pytest.mark.parametrize("system", ["auto", "stream-auto"])
@pytest.mark.parametrize("new_class", [False, True])
def test_predictions_see_a_request_whole_or_not_at_all(moot, system, new_class):
    fit(moot, system)
    labels = [(i, 7 if new_class and i % 50 == 0 else int(1 - Y[i])) for i in range(400, 1900)]
    with (
        Server(moot.folder, "m.moot", "--checkpoint", "live.moot") as server,
        ThreadPoolExecutor() as pool,
    ):
        server.observe(ROWS[400:], range(400, 1900))
        server.learn(labels[:100])
        seen, learning = [server.predict(ROWS[:3])], pool.submit(server.learn, labels[100:])
        while not learning.done():
            seen.append(server.predict(ROWS[:3]))
            assert server.metric("learnt_labels_total") in (100, 1500)
        assert learning.result()["learnt"] == 1400
        after = server.predict(ROWS[:3])
    assert seen[0] != after and seen == sorted(seen, key=lambda answers: answers == after)
    assert all(answers in (seen[0], after) for answers in seen)


def test_what_cannot_go_live_is_refused(moot):
    data = moot.write_csv("train.csv", X[:100], Y[:100])

    def refusal(**live):
        system = moot.write("s.json", SMALL | {"live": SMALL["live"] | live})
        return moot.fails("fit", system, data, "-o", "m.moot")

    assert "live.aggregator: aggregator 'mean' does not learn online" in refusal(aggregator="mean")
    assert "'line' is the name of another" in refusal(team=[{"name": "line", "classifier": "lda"}])
    claimed = {"classifier": {"type": "columns", "score": "x1"}}
    assert "cannot be fitted on the rows of a stream" in refusal(team=[claimed])


def test_the_fallback_does_no_worse_than_its_best_member(moot):
    """Bayes' rule over experts loses at most the logarithm of the best one's prior share, and the
    part of the prior that is mixed back in costs the logarithm of the number of rows."""
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.02, 0.98, 600)
    labels = (rng.random(600) < truth).astype(int)
    data = moot.write_csv("data.csv", np.column_stack([truth, rng.random(600)]), labels)
    team = [{"classifier": {"type": "columns", "score": name}} for name in ("x1", "x2")]
    wild = {"type": "gaussian", "variance": 5}

    def total_loss(fallback):
        aggregator = {"type": "dynamic_logistic", "updater": wild, "fallback": fallback}
        system = moot.write("s.json", {"team": team, "aggregator": aggregator})
        return 600 * moot.json("stream", system, data, "--classes", 0, 1)["results"][0]["log_loss"]

    bound = -np.log(np.where(labels == 1, truth, 1 - truth)).sum() + np.log(4) + np.log(601)
    assert total_loss(0.5) < bound < total_loss(0)
