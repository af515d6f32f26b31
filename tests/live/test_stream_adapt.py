"""Inputs that grow: what a system with `adapt` learns of all that its warm-up lacked."""

import json

import numpy as np
import pytest
from program import Table, settings

LOGISTIC = {"classifier": {"type": "logistic", "rate": 0.5}}
ROWS = 1500
LATE = np.arange(ROWS) >= 300


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def write(moot, y, **columns):
    cells = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
    moot.write_csv("data.csv", list(cells), np.asarray(y).astype(int), [*columns, "y"])


def answers(moot, team, *flags, data="data.csv", adapt=True):
    moot.write("s.json", {"team": team, "aggregator": "mean", "adapt": adapt})
    return Table(moot("stream", "s.json", data, "-o", "-", *flags))


def accuracy(table, y):
    return np.mean(np.array(table["prediction"][-400:], int) == y[-400:])


@pytest.mark.parametrize(
    "entry",
    [
        LOGISTIC,
        {"classifier": "hoeffding_tree"},
        {"classifier": "tree", "renew": {"every": 200}},
    ],
)
def test_late_categories_are_learnt_only_under_adapt(moot, rng, entry):
    y = rng.integers(2, size=ROWS)
    write(moot, y, shop=np.array(list("uvwx"))[y + 2 * LATE], noise=rng.normal(size=ROWS))
    assert accuracy(answers(moot, [entry]), y) > 0.99
    assert accuracy(answers(moot, [entry], adapt=False), y) < 0.6


def test_late_categories_count_in_interactions_too(moot, rng):
    shop, x = rng.integers(2, size=ROWS), rng.normal(size=ROWS)
    y = shop ^ (x > 0)
    write(moot, y, shop=np.array(list("uvwx"))[shop + 2 * LATE], x=x)
    assert accuracy(answers(moot, [{"classifier": {"type": "knn", "window": 500}}]), y) > 0.95


def test_a_frozen_member_keeps_what_it_was_fitted_on(moot, rng):
    y = rng.integers(2, size=ROWS)
    x = (y + rng.normal(size=ROWS)) * np.where(LATE, 1000, 1)
    write(moot, y, shop=np.array(list("uvwx"))[y + 2 * LATE], x=x)
    team = [{"classifier": "qda"}, LOGISTIC]
    tables = [answers(moot, team, "--explain", adapt=adapt) for adapt in (True, False)]
    frozen, learning = ([[row[i] for row in t.rows] for t in tables] for i in (-3, -1))
    assert frozen[0] == frozen[1] and learning[0] != learning[1]


@pytest.mark.parametrize("factor", [1e-4, 1e4])
def test_scaling_follows_a_change_of_unit(moot, rng, factor):
    x = rng.normal(size=(2, 4000))
    y = x[0] + x[1] > 0
    write(moot, y, a=x[0] * np.where(np.arange(4000) < 300, 1, factor), b=x[1])
    team = [{"classifier": {"type": "knn", "window": 300}}]
    assert accuracy(answers(moot, team), y) > 0.9 > accuracy(answers(moot, team, adapt=False), y)


@pytest.mark.parametrize("cells", [["no", "yes"], ["1.5", "2.5"], ["2020-01-05", "2021-07-09"]])
def test_a_column_that_was_empty_may_hold_anything(moot, rng, cells):
    y = rng.integers(2, size=ROWS)
    write(moot, y, noise=rng.normal(size=ROWS), late=np.where(LATE, np.array(cells)[y], ""))
    assert accuracy(answers(moot, [LOGISTIC]), y) > 0.99


def test_a_column_with_many_categories_is_not_taken_for_an_identifier(moot, rng):
    user = np.r_[np.arange(300), rng.integers(300, size=5000)]
    y = user % 2
    write(moot, y, user_id=[f"u{i}" for i in user], noise=rng.normal(size=len(y)))
    assert accuracy(answers(moot, [LOGISTIC]), y) > 0.95


def test_running_shares_are_what_the_other_columns_left_in_the_rows_before(moot, rng):
    """A nearest neighbour by the shares alone shows what they were."""
    codes, y = rng.integers(5, size=(400, 2)), rng.integers(2, size=400)
    codes[200:, 0] += 3
    write(moot, y, shop=[f"s{i}" for i in codes[:, 0]], till=[f"t{i}" for i in codes[:, 1]])
    shares = {"type": "running_shares", "forgetting": 1, "smoothing": 3}
    team = [{"classifier": {"type": "knn", "k": 1, "window": 1000}, "transforms": [shares]}]
    table = answers(moot, team, *settings(team__0__adapt=False))
    features = np.zeros((400, 2))
    for r in range(1, 400):
        for c in 0, 1:
            own = np.flatnonzero(codes[:r, c] == codes[r, c])
            left = y[own] - y[:r].mean() - features[own, 1 - c]
            features[r, c] = left.sum() / (len(own) + 3)
    for r in range(200, 400):
        gaps = np.linalg.norm(features[:r] - features[r], axis=1)
        assert int(table["prediction"][r - 200]) in y[:r][gaps <= gaps.min() + 1e-12]


@pytest.mark.parametrize("system", ["stream-auto", "arf", "dwm"])
def test_a_warm_up_of_one_class_is_ordinary(moot, rng, system):
    x = np.where(LATE, rng.normal(size=ROWS), -1 - rng.random(ROWS))
    moot.write_csv("data.csv", x[:, None], np.where(x > 0, "alarm", "calm"))
    lines = (moot.folder / "data.csv").read_text().splitlines(keepends=True)
    moot.write("start.csv", "".join(lines[:250]))
    moot("stream", system, "start.csv", "--checkpoint", "c.moot", "--report", "r.html")
    assert Table(moot("predict", "c.moot", "start.csv")).header == ["prediction", "p_calm"]

    done = moot.run("stream", system, "data.csv", "-o", "-", "--checkpoint", "d.moot")
    table = Table(done.stdout)
    assert table["prediction"][:100] == ["calm"] * 100 and len(table.rows) == ROWS - 200
    assert np.mean((np.array(table["prediction"][-400:]) == "alarm") == (x[-400:] > 0)) > 0.9
    assert "'alarm' is new" in done.stderr
    assert moot.json("inspect", "d.moot")["classes"] == ["calm", "alarm"]


def json_lines(rows):
    return [json.dumps(row) + "\n" for row in rows]


def test_late_keys_are_learnt_and_survive_a_restart(moot, rng):
    x, noise = rng.normal(size=(2, 4000))
    y = (x > 0).astype(int)
    late = [{"pressure": x[i]} if i >= 2500 else {} for i in range(4000)]
    lines = json_lines({"noise": noise[i], **late[i], "y": int(y[i])} for i in range(4000))
    moot.write("all.jsonl", "".join(lines))
    done = moot.run("stream", "stream-auto", "all.jsonl", "-o", "-", "--delay", 5)
    assert accuracy(Table(done.stdout), y) > 0.95 and "'pressure' is new" in done.stderr

    for end in 2400, 2503, 2600, 4000:
        moot.write("part.jsonl", "".join(lines[:end]))
        words = ["stream", "stream-auto", "part.jsonl", "-o", "p.csv", "--delay", 5]
        moot(*words, "--checkpoint", "c.moot", "--resume")
    assert (moot.folder / "p.csv").read_text() == done.stdout
    # The model reads the column from any format, and can do without it.
    write(moot, y, noise=noise, pressure=x)
    assert accuracy(Table(moot("predict", "c.moot", "data.csv", "--reasons", 1)), y) > 0.95
    write(moot, y, noise=noise)
    assert len(Table(moot("predict", "c.moot", "data.csv")).rows) == 4000


def test_new_keys_stop_at_the_limit(moot):
    rows = ({"x": i % 2, **({f"k{i}": 1} if i > 5000 else {}), "y": i % 2} for i in range(6100))
    moot.write("data.jsonl", "".join(json_lines(rows)))
    moot.write("s.json", {"team": [LOGISTIC], "aggregator": "mean", "adapt": True})
    done = moot.run("stream", "s.json", "data.jsonl", "--checkpoint", "c.moot")
    assert "limit of 1000 new columns; any after 'k6000'" in done.stderr


def test_an_entry_can_opt_out(moot, rng):
    y = rng.integers(2, size=ROWS)
    write(moot, y, shop=np.array(list("uvwx"))[y + 2 * LATE])
    assert accuracy(answers(moot, [LOGISTIC], *settings(team__0__adapt=False)), y) < 0.6
