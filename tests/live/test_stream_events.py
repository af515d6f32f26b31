"""Watching a stream: events, warnings and the members' scores."""

import json
import select
import subprocess

import numpy as np
import pytest
from program import MOOT, Table
from synthetic import HOSTILE, Outputs, blobs


def events_of(moot, *words):
    done = moot.run("stream", "stream-auto", *words, "--events", "-")
    events = map(json.loads, done.stdout.splitlines())
    return [event for event in events if event["event"] != "renewed"], done.stderr


def test_each_change_is_one_event_near_its_row(moot):
    rng = np.random.default_rng(0)
    row = np.arange(1, 5001)
    x, level, spread, gappy, skewed = *rng.normal(size=(4, 5000)), rng.lognormal(0, 2, 5000)
    labels = np.where(np.where(row <= 4000, x, rng.normal(size=5000)) > 0, "a", "b").astype(object)
    labels[4799] = "c"
    columns = {
        "x": x,
        "level": level + 10 * (row > 1000),
        "spread": spread / np.where(row > 2000, 1000, 1),
        HOSTILE: np.where((row > 2500) & (row <= 3000), "", gappy),
        "sparse": np.where(rng.random(5000) < 0.97, "", skewed),
        "skewed": skewed,
        "flag": rng.random(5000) < 0.25,
        "shop": np.where(row >= 1500, HOSTILE, rng.choice(["u", "v"], 5000)),
    }
    moot.write_csv("data.csv", list(zip(*columns.values(), strict=True)), labels, [*columns, "y"])
    events, warnings = events_of(moot, "data.csv", "--report", "report.html")
    changes = [e for e in events if e["event"] != "scores"]
    expected = [
        ("column_shift", "level", "range", 1000),
        ("column_shift", "level", "level", 1000),
        ("new_category", "shop", None, 1499),
        ("column_shift", "spread", "spread", 2000),
        ("column_shift", HOSTILE, "emptied", 2500),
        ("column_shift", HOSTILE, "filled", 3000),
        ("drift", None, None, 4000),
        ("new_class", None, None, 4799),
    ]
    assert [(e["event"], e.get("column"), e.get("change")) for e in changes] == [
        change[:3] for change in expected
    ]
    for event, (*_, after) in zip(changes, expected, strict=True):
        assert after < event["row"] <= after + (500 if "change" in event else 100)
    assert (changes[2]["row"], changes[2]["value"], changes[-1]["row"]) == (1500, HOSTILE, 4800)
    assert "line 1501: column 'shop' has the new category" in warnings
    assert "has gone empty" in warnings
    assert "drift in stream-auto" in (moot.folder / "report.html").read_text()


def test_rolling_scores_are_those_of_the_latest_rows(moot):
    x, y = blobs(2300, classes=2)
    events, _ = events_of(moot, moot.write_csv("data.csv", x, y), "-o", "p.csv")
    given = Table((moot.folder / "p.csv").read_text()).numbers("p_")[np.arange(2100), y[200:]]
    assert [e["row"] for e in events] == [1200, 2200]
    for event, part in zip(events, given[:2000].reshape(2, -1), strict=True):
        expected = [(part > 0.5).mean(), -np.log(part).mean()]
        assert [event["accuracy"], event["log_loss"]] == pytest.approx(expected, abs=1e-6)


def test_an_event_and_its_warning_come_while_the_pipe_is_open(moot):
    rows = "".join(f"{'uv'[i % 2]},{i % 7},{'ab'[i % 2]}\n" for i in range(60))
    words = [MOOT, "stream", "stream-auto", "-", "--warmup", "50", "--events", "-"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, bufsize=0, **pipes) as process:
        process.stdin.write(f"shop,n,y\n{rows}w,1,a\n".encode())
        for pipe in process.stdout, process.stderr:
            assert select.select([pipe], [], [], 60)[0], "nothing came"
        assert json.loads(process.stdout.readline())["value"] == "w"
        assert b"new category" in process.stderr.readline()
        process.communicate()


def test_members_and_the_baseline_before_its_first_label(moot):
    data = Outputs(moot, "data.csv", 100, 0, abstain=0.1, y=[1] * 100)
    system = moot.write("system.json", data.system("mean"))
    results = moot.json("stream", system, data.path, "--delay", 30)
    assert results["results"][0]["member_accuracy"] == pytest.approx(data.hits.mean(axis=0))
    assert results["no_change_accuracy"] == 1


def test_a_repeated_id_is_reported(moot):
    x, y = blobs(60, classes=2)
    keys = [*range(57), "twice", "twice", "twice"]
    rows = [[key, *cells] for key, cells in zip(keys, x, strict=True)]
    moot.write_csv("data.csv", rows, [*y[:57], "", "", ""], ["key", *"abcd", "y"])
    done = moot.run("stream", "stream-auto", "data.csv", "--warmup", 50, "--id", "key")
    assert "'twice' has come again" in done.stderr and "2 repeated ids" in done.stdout


def test_an_inversion_is_reported_though_the_system_follows_it_at_once(moot):
    x, y = blobs(3000, classes=2, gap=2)
    data = moot.write_csv("data.csv", x, np.where(np.arange(3000) < 2000, y, 1 - y))
    answers = Table(moot("stream", "stream-auto", data, "--events", "e.jsonl", "-o", "-"))
    assert np.mean(answers.numbers("p_")[1820:1920].argmax(1) == 1 - y[2020:2120]) > 0.8
    events = map(json.loads, (moot.folder / "e.jsonl").read_text().splitlines())
    drifts = [event["row"] for event in events if event["event"] == "drift"]
    assert drifts and 2000 < drifts[0] < 2200
