"""moot.Stream and partial_fit."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from program import Table
from sklearn.naive_bayes import GaussianNB

import moot

WARMUP = 100


def as_dicts(X):
    return [{f"x{j + 1}": cell for j, cell in enumerate(row)} for row in X.tolist()]


def warmed(data, **options):
    """The stream, and the rows that are still to come."""
    stream = moot.Stream(warmup=WARMUP, **options)
    rows = list(zip(as_dicts(data[0]), data[1].tolist(), strict=True))
    for x, y in rows[:WARMUP]:
        stream.learn_one(x, y)
    return stream, rows[WARMUP:]


def command_line(cli, data, *flags):
    path = cli.write_csv("data.csv", *data)
    cli("stream", "stream-auto", path, "--warmup", WARMUP, "-o", "out.csv", *flags)
    return Table((cli.folder / "out.csv").read_text()).numbers("p_")[WARMUP - len(data[1]) :]


def test_predicting_then_learning_is_the_command_lines_stream(data, cli):
    stream, rows = warmed(data)
    answers = []
    for x, y in rows:
        answers.append(stream.predict_proba_one(x))
        assert stream.predict_proba_one(x) == answers[-1]
        stream.learn_one(x, y)
    assert list(answers[0]) == ["ash", "elm", "pine"]
    ours = [list(answer.values()) for answer in answers]
    np.testing.assert_allclose(ours, command_line(cli, data), atol=1e-12)


def test_late_labels_are_the_command_lines_delay(data, cli):
    delay = 7
    stream, rows = warmed(data)
    tickets, answers = [], []
    for i, (x, _) in enumerate(rows):
        ticket, answer = stream.observe(x)
        tickets.append(ticket)
        answers.append(list(answer.values()))
        if i >= delay:
            assert stream.learn(tickets[i - delay], rows[i - delay][1])
    assert (np.array(answers) == command_line(cli, data, "--delay", delay)).all()


def test_a_ticket_is_good_once_and_the_oldest_expire(data):
    stream, rows = warmed(data, ticket_limit=3)
    tickets = [stream.observe(x)[0] for x, _ in rows[:4]]
    learnt = [stream.learn(ticket, "ash") for ticket in [*tickets[::-1], tickets[3], 0, -5, 2**70]]
    assert learnt == [True, True, True] + [False] * 5


@pytest.mark.parametrize("way", ["pickle", "file"])
def test_a_copy_goes_on_alike_with_the_open_tickets(data, tmp_path, way):
    stream, rows = warmed(data)
    ticket, _ = stream.observe(rows[0][0])
    stream.save(tmp_path / "m.moot")
    copy = (
        pickle.loads(pickle.dumps(stream))
        if way == "pickle"
        else moot.Stream.load(tmp_path / "m.moot")
    )
    for each in (stream, copy):
        assert each.learn(ticket, "elm")
    assert copy.observe(rows[1][0]) == stream.observe(rows[1][0])


def test_the_warm_up_answers_with_frequencies_and_keeps_its_tickets():
    stream = moot.Stream(warmup=4)
    assert (stream.predict_proba_one({"a": 1}), stream.predict_one({"a": 1})) == ({}, None)
    early, _ = stream.observe({"a": 9.0})
    for a, label in [(0, 0), (1, 0), (10, 1)]:
        stream.learn_one({"a": a}, label)
    assert stream.predict_proba_one({"a": 10}) == {0: 2 / 3, 1: 1 / 3}
    stream.learn_one({"a": float("inf")}, 1)
    assert stream.predict_one({"a": 10}) == 1
    assert [stream.learn(early, 1), stream.learn(early, 1)] == [True, False]


def test_without_a_warm_up_it_learns_also_new_classes():
    online = {"team": [{"classifier": {"type": "knn", "window": 200}}], "aggregator": "mean"}
    stream = moot.Stream(online, warmup=0, classes=[1, 2])
    random = np.random.default_rng(0)
    for label in [*random.integers(1, 3, 100).tolist(), *random.integers(1, 4, 300).tolist()]:
        stream.learn_one({0: random.normal(10 * label), "noise": random.normal()}, label)
    assert [stream.predict_one({0: 10.0 * label}) for label in (1, 2, 3)] == [1, 2, 3]


def test_rows_may_hold_text_and_lack_features():
    stream = moot.Stream(warmup=40)
    for i in range(80):
        stream.learn_one({"colour": ["red", "blue"][i % 2], "size": i % 7}, i % 2 == 0)
    assert stream.predict_one({"colour": "red"}) is True
    assert stream.predict_one({"colour": "blue", "size": None, "other": 1}) is False


def test_bad_rows_and_labels_change_nothing(data):
    stream, rows = warmed(data)
    x, before = rows[0][0], pickle.dumps(stream)
    for row, label, message in [
        (x | {"x2": "tall"}, "ash", "'x2' must hold numbers"),
        ({"height": 2}, "ash", "none of the features"),
        (x, None, "label cannot be None"),
    ]:
        with pytest.raises(moot.Error, match=message):
            stream.learn_one(row, label)
    assert pickle.dumps(stream) == before


def test_a_stream_learns_which_python_member_to_trust(data):
    X, y = data
    good, bad = GaussianNB().fit(X, y), GaussianNB().fit(X, np.roll(y, 1))
    stream = moot.Stream({"team": [bad, good], "aggregator": "hedge"}, warmup=0, classes=set(y))
    for x, label in zip(as_dicts(X), y, strict=True):
        stream.learn_one(x, label)
    (of_bad, _), (of_good, _) = list(stream.figures().values())[:2]
    assert of_good > 10 * of_bad


def test_partial_fit_is_a_stream_in_batches(data):
    X, y = data
    model = moot.Classifier("stream-auto").partial_fit(X[:WARMUP], y[:WARMUP], np.unique(y))
    stream = moot.Stream(model)
    for x, label in zip(as_dicts(X[WARMUP:]), y[WARMUP:], strict=True):
        stream.learn_one(x, label)
    before = model.predict_proba(X[:1])
    model.partial_fit(X[WARMUP:250], y[WARMUP:250]).partial_fit(X[250:], y[250:])
    assert (model.predict_proba(X[:1]) != before).all()
    assert list(model.predict_proba(X[:1])[0]) == list(
        stream.predict_proba_one(as_dicts(X)[0]).values()
    )


def test_partial_fit_sorts_a_new_class_into_place(data):
    X, y = data
    model = (
        moot.Classifier("stream-auto").partial_fit(X[y != "ash"], y[y != "ash"]).partial_fit(X, y)
    )
    assert list(model.classes_) == ["ash", "elm", "pine"]
    assert (model.predict(X[y == "ash"]) == "ash").mean() > 0.6


def test_partial_fit_says_when_nothing_learns(data):
    model = moot.Classifier("forest-mean").partial_fit(*data)
    with pytest.warns(moot.MootWarning, match="changes nothing"):
        model.partial_fit(*data)


def test_threads_share_a_stream():
    """Their rows have the same keys in different orders."""
    cells = np.random.default_rng(0).normal(size=(400, 3))
    stream = moot.Stream(warmup=100)

    def feed(keys):
        for row in cells:
            x = {key: row["abc".index(key)] for key in keys}
            assert sum(stream.predict_proba_one(x).values()) <= 1 + 1e-9
            stream.learn_one(x, int(row[0] > 0))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(feed, ["abc", "cab", "bca"]))
    assert stream.scores()["rows"] == 1100 and stream.scores()["accuracy"] > 0.93
