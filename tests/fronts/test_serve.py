"""A server that only predicts: its answers, its metrics, reloading and ending."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from optional import need
from program import Table, settings
from serving import Server, as_answers, as_rows, read_reply, wait_until
from synthetic import HOSTILE, blobs, write_blobs

QUERIES = blobs(60, 2, 3, seed=5, gap=2)[0]
ROWS = as_rows(QUERIES)


def fit(moot, system, *flags, classes="abc", output="model.moot"):
    """Returns what `moot predict` says of the queries."""
    moot("fit", system, write_blobs(moot, "train.csv", classes), "-o", output, *flags)
    moot.write_csv("queries.csv", QUERIES, [""] * len(QUERIES))
    return as_answers(Table(moot("predict", output, "queries.csv", "--verbatim")))


@pytest.mark.parametrize("system", ["forest-mean", "qda-elm", "auto"])
def test_answers_equal_those_of_predict_alone_together_and_at_once(moot, system):
    expected = fit(moot, system)
    with Server(moot.folder, "model.moot") as server, ThreadPoolExecutor(8) as clients:
        assert server.predict(ROWS) == expected
        assert list(clients.map(lambda row: server.predict([row])[0], ROWS)) == expected
        assert server.predict([]) == []


@pytest.mark.parametrize("decision", [{"reject_below": 0.7}, {"coverage": 0.9}])
def test_the_saved_decision_applies(moot, decision):
    expected = fit(moot, "qda-elm", *settings(decision=decision, validation={"folds": 3}))
    assert any(row["prediction"] is None or len(row.get("set", "")) > 1 for row in expected)
    with Server(moot.folder, "model.moot") as server:
        assert server.predict(ROWS) == expected


def test_a_value_means_what_it_does_in_a_file(moot):
    rng = np.random.default_rng(0)
    lines = ["size,ok,when,version,home.town,note,class"]
    for i in range(300):
        k = rng.integers(2)
        version = rng.choice(
            ["1.1", "1.10", "007", "7", "x"], p=np.roll([0.5, 0.1, 0.2, 0.1, 0.1], k)
        )
        note = f"{rng.choice(['red', 'big', 'null'][k:])} {rng.choice(['box', 'bag'])} no {i}"
        cells = [rng.normal() + k, rng.random() < 0.3 + k / 2, f"2021-0{3 + k}-{10 + i % 19}"]
        town = rng.choice(["Plzeň", "Brno", "none"][k:])
        lines.append(",".join(map(str, [*cells, version, town, note, "ab"[k]])))
    moot.write("train.csv", "\n".join(lines))
    flags = ["--text", "version", "--missing", "none", "--missing=-999"]
    moot("fit", "auto", "train.csv", "-o", "model.moot", *flags)
    usual = {"size": "0.5", "ok": "true", "when": '"2021-03-20"', "version": '"x"'}
    usual |= {"home": '{"town": "Brno"}', "note": '"red box"'}
    others = {
        "size": [
            '" 1.5 "',
            '"50%"',
            '">2"',
            "null",
            "NaN",
            '"NA"',
            "-999.0",
            "1e-3",
            "true",
            "[2]",
        ],
        "ok": ["false", "0", '"TRUE"', '""'],
        "when": ["20210420", '"20 April 2021"', "1618876800", '"2021-04-20T10:00:00Z"', "null"],
        "version": ["1.1", "1.10", '"007"', "7", "7.0", '"X"', '"never seen"', '"?"', "-999"],
        "home": ['{"town": "Plze\\u0148"}', '{"town": "none"}', "{}", "null"],
        "note": ['["big", "bag"]', '"null"', '"none"', "12", '"no\\u0000big"'],
    }
    rows = [usual | {key: value} for key, values in others.items() for value in values]
    rows += [dict(reversed(usual.items())), {"size": "1"}, usual | {"class": '"b"', "id": "3"}]
    objects = ["{" + ", ".join(f'"{k}": {v}' for k, v in row.items()) + "}" for row in rows]
    moot.write("queries.jsonl", "\n".join(objects))
    predicted = moot.run("predict", "model.moot", "queries.jsonl")
    expected = as_answers(Table(predicted.stdout))
    assert len({json.dumps(answer) for answer in expected}) > 15
    with Server(moot.folder, "model.moot") as server:
        assert (
            server("/predict", '{"rows": [' + ",".join(objects) + "]}")["predictions"] == expected
        )
        assert f"in {server.metric('unseen_categories_total'):.0f} of " in predicted.stderr


def test_a_misspelt_column_draws_a_warning(moot):
    fit(moot, "qda-mean")
    with Server(moot.folder, "model.moot") as server:
        assert "warnings" not in server("/predict", {"rows": [{"x1": 1}, ROWS[0] | {"id": 1}]})
        (warning,) = server("/predict", {"rows": [ROWS[0], {"x1": 1, "y2": 2}]})["warnings"]
        assert warning.startswith("rows[1]: lacks 'x2'") and "'y2'" in warning


def test_metrics_parse_and_keep_labels_as_text(moot):
    parser = need("prometheus_client.parser")
    classes = [HOSTILE, 'two\nlines"} 1\\', "plain"]
    expected = [answer["prediction"] for answer in fit(moot, "qda-mean", classes=classes)]
    with Server(moot.folder, "model.moot") as server:
        assert [answer["prediction"] for answer in server.predict(ROWS)] == expected
        server.refuses(400, "/predict", "{")
        server.refuses(404, "/%22%0Amoot_made_up%201")
        families = list(parser.text_string_to_metric_families(server("/metrics")))
    samples = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert all(family.type != "unknown" for family in families)
    for label in classes:
        assert samples["moot_predictions_total", label] == expected.count(label) > 0
    assert samples["moot_requests_total", "predict", "200"] == 1
    assert samples["moot_requests_total", "predict", "400"] == 1
    assert samples["moot_requests_total", "none", "404"] == 1
    assert samples["moot_request_seconds_bucket", "predict", "+Inf"] == 2


def test_a_hangup_reloads_the_model_unless_the_new_one_is_bad(moot):
    first = fit(moot, "qda-mean")
    second = fit(moot, "forest-mean", classes="wxyz", output="next.moot")
    with Server(moot.folder, "model.moot") as server, ThreadPoolExecutor(4) as clients:
        moot.write("model.moot", (moot.folder / "next.moot").read_bytes()[:-9])
        server.process.send_signal(signal.SIGHUP)
        server.await_log("model.moot: the model file is truncated")
        assert server.predict(ROWS) == first

        def ask_until_it_changes(_):
            return wait_until(lambda: (now := server.predict(ROWS)) != first and now)

        asking = clients.map(ask_until_it_changes, range(4))
        (moot.folder / "next.moot").replace(moot.folder / "model.moot")
        server.process.send_signal(signal.SIGHUP)
        assert list(asking) == [second] * 4
        server.await_log("reloaded")
        assert server.metric('reloads_total{result="loaded"}') == 1
        assert server.metric('reloads_total{result="failed"}') == 1


def test_a_request_that_has_started_is_answered_before_the_end(moot):
    expected = fit(moot, "qda-mean")
    body = json.dumps({"rows": ROWS, "ids": list(range(len(ROWS)))}).encode()
    flags = ["--checkpoint", "live.moot", "--timeout", 3600]
    with Server(moot.folder, "model.moot", *flags) as server:
        with server.connect() as idle, server.connect() as busy:
            head = f"POST /observe HTTP/1.1\r\nContent-Length: {len(body)}\r\nExpect: 100-continue"
            busy.sendall(head.encode() + b"\r\n\r\n")
            assert busy.recv(100).startswith(b"HTTP/1.1 100 ")
            server.process.send_signal(signal.SIGTERM)
            assert idle.recv(1) == b""
            busy.sendall(body)
            assert read_reply(busy) == (200, {"predictions": expected})
        assert server.process.wait(120) == 0
    assert not (moot.folder / "live.moot.journal").exists()
    with Server(moot.folder, "model.moot", *flags) as server:
        assert server.metric("pending_rows") == len(ROWS)


def test_what_cannot_be_served_is_refused_at_the_start(moot):
    fit(moot, "qda-mean")
    serve = ["serve", "model.moot", "--port", 0]
    assert "not a Moot model file" in moot.fails("serve", "train.csv", "--port", 0)
    assert "not a Moot model file" in moot.fails(*serve, "--checkpoint", "train.csv")
    assert "must be a regular file" in moot.fails(*serve, "--checkpoint", ".")
    assert "needs --checkpoint" in moot.fails(*serve, "--max-pending", 5, status=2)
    assert not list(moot.folder.glob("*.journal"))
    with Server(moot.folder, "model.moot") as server:
        assert "Address already in use" in moot.fails("serve", "model.moot", "--port", server.port)
        assert "--checkpoint" in server.refuses(409, "/observe", {"rows": ROWS[:1], "ids": [1]})
        assert "--checkpoint" in server.refuses(409, "/learn", {"labels": []})
