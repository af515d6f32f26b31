"""A server that learns: late labels, and a journal that loses and repeats nothing."""

import http.client
import itertools
import resource
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from program import Table
from serving import Server, as_answers, as_rows, wait_until
from synthetic import Outputs, blobs, write_blobs

X, Y = blobs(1300, 2, 2, seed=1, gap=2)
ROWS, LABELS = as_rows(X), ["ab"[k] for k in Y]
LIVE = ["model.moot", "--checkpoint", "live.moot"]


def fit(moot, system="stream-auto"):
    if isinstance(system, dict):
        system = moot.write("system.json", system)
    moot("fit", system, write_blobs(moot, "train.csv"), "-o", "model.moot")


def teach(server, numbers):
    server.observe([ROWS[i] for i in numbers], numbers)
    assert server.learn((i, LABELS[i]) for i in numbers) == {"learnt": len(numbers), "unknown": 0}


def state(server):
    names = ["observed_rows_total", "learnt_labels_total", "pending_rows", "rolling_log_loss"]
    return server.predict(ROWS[:5]), [str(server.metric(name)) for name in names]


def test_it_learns_as_a_stream_does_across_kills(moot):
    """The labels come a batch late and backwards, and halfway through the classes swap."""
    fit(moot)
    labels = LABELS[:600] + ["ba"[k] for k in Y[600:]]
    lines, answers = ["id,x1,x2,class"], []
    batches = np.arange(len(ROWS)).reshape(-1, 10).tolist()
    for run in np.array_split(range(len(batches)), 3):
        with Server(moot.folder, *LIVE, "--checkpoint-every", 333) as server:
            for b in run:
                answers += server.observe([ROWS[i] for i in batches[b]], batches[b])
                late = batches[b - 1][::-1] if b > 0 else []
                assert server.learn((i, labels[i]) for i in late)["learnt"] == len(late)
                lines += [f"{i},{ROWS[i]['x1']!r},{ROWS[i]['x2']!r}," for i in batches[b]]
                lines += [f"{i},,,{labels[i]}" for i in late]
    moot.write("stream.csv", "\n".join(lines))
    flags = ["--id", "id", "-o", "answers.csv", "--checkpoint", "streamed.moot"]
    (result,) = moot.json("stream", "model.moot", "stream.csv", *flags)["results"]
    assert answers == as_answers(Table((moot.folder / "answers.csv").read_text()))

    latest = range(290, 1290)
    accuracy = np.mean([answers[i]["prediction"] == labels[i] for i in latest])
    log_loss = -np.mean([np.log(answers[i]["probabilities"][labels[i]]) for i in latest])
    with Server(moot.folder, *LIVE) as server:
        assert server.metric("rolling_accuracy") == pytest.approx(accuracy)
        assert server.metric("rolling_log_loss") == pytest.approx(log_loss)
        assert server.metric("drifts_total") == result["drifts"]
        assert server.metric("learnt_labels_total") == 1290
        assert server.metric("pending_rows") == 10
        server.terminate()
    assert moot("predict", "live.moot", "train.csv") == moot(
        "predict", "streamed.moot", "train.csv"
    )


def test_a_frozen_model_scores_its_labels_and_counts_a_drift(moot):
    fit(moot, {"team": [{"classifier": "lda"}], "aggregator": "mean", "drift": "adwin"})
    with Server(moot.folder, *LIVE) as server:
        server.observe(ROWS[:1000], range(1000))
        reply = server.learn(enumerate(LABELS[:1000]))
        assert (
            reply == {"learnt": 0, "scored": 1000, "unknown": 0} and "only scored" in server.log()
        )
        assert server.metric("learnt_labels_total") == server.metric("drifts_total") == 0
        assert server.metric("scored_labels_total") == 1000
        server.observe(ROWS, range(len(ROWS)))
        server.learn(enumerate("ba"[k] for k in Y))
        assert server.metric("drifts_total") > 0
        assert server.metric("rolling_accuracy") < 0.5


def test_after_kills_under_load_every_acknowledged_label_counts_exactly_once(moot):
    """A Gaussian classifier that forgets nothing does not depend on the order of its labels, so it
    must end as one that was taught each label once. That asks the model, not a counter."""
    classifier = {"type": "qda", "forgetting": 1}
    fit(moot, {"team": [{"classifier": classifier}], "aggregator": "mean"})
    numbers, observed, sent, acknowledged = itertools.count(), set(), set(), set()

    def label(i):
        return i, LABELS[i % len(ROWS)]

    def client(server):
        try:
            while True:
                batch = [next(numbers) for _ in range(3)]
                server.observe([ROWS[i % len(ROWS)] for i in batch], batch)
                observed.update(batch)
                sent.update(batch[:2])
                assert server.learn(map(label, batch[:2] * 2)) == {"learnt": 2, "unknown": 2}
                acknowledged.update(batch[:2])
        except (OSError, http.client.HTTPException):
            return

    for kill in range(1, 9):
        server = Server(moot.folder, *LIVE, "--checkpoint-every", 10 if kill % 2 else 10_000)
        with ThreadPoolExecutor(6) as pool, server:
            assert server.learn(map(label, acknowledged))["learnt"] == 0
            assert len(acknowledged) <= server.metric("learnt_labels_total") <= len(sent)
            clients = [pool.submit(client, server) for _ in range(6)]
            enough = len(acknowledged) + 100
            wait_until(lambda: len(acknowledged) > enough or any(c.done() for c in clients))  # noqa: B023
        for ended in clients:
            ended.result()

    with Server(moot.folder, *LIVE) as server:
        assert server.learn(map(label, acknowledged))["learnt"] == 0
        server.learn(map(label, sent - acknowledged))
        assert server.learn(map(label, observed - sent))["unknown"] == 0
        assert server.metric("learnt_labels_total") == len(observed) > 1200
        # It takes up its latest few labels only now and then, so the last come in a known order.
        last = range(-40, 0)
        teach(server, last)
        server.terminate()

    def taught(numbers):
        rows = [i % len(ROWS) for i in [*numbers, *last]]
        moot.write_csv("once.csv", X[rows], [LABELS[i] for i in rows])
        moot("stream", "model.moot", "once.csv", "--checkpoint", "once.moot")
        return Table(moot("predict", "once.moot", "train.csv")).numbers("p_")

    served = Table(moot("predict", "live.moot", "train.csv")).numbers("p_")
    assert abs(served - taught(observed)).max() < 1e-10
    assert abs(served - taught([*observed, min(observed)])).max() > 1e-6


def test_a_request_with_one_bad_item_changes_nothing(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        server.observe(ROWS[:2], "pq")
        before = state(server)
        good = {"id": "p", "label": "a"}
        for path, body, message in [
            (
                "/observe",
                {"rows": [ROWS[0], {"x1": "tall"}], "ids": [1, 2]},
                "rows[1]: column 'x1'",
            ),
            ("/observe", {"rows": ROWS[:2], "ids": [1, "1"]}, "ids[1]: the id '1' comes twice"),
            ("/observe", {"rows": ROWS[:2], "ids": [1, ""]}, "ids[1]: the id is empty"),
            ("/observe", {"rows": ROWS[:2], "ids": [1, "i" * 1025]}, "ids[1]: the id is longer"),
            ("/observe", {"rows": ROWS[:2], "ids": [1]}, "ids: has 1 items for 2 rows"),
            ("/observe", {"rows": ROWS[:2]}, "ids: is missing"),
            ("/learn", {"labels": [good, {"id": "q"}]}, "labels[1].label: is missing"),
            ("/learn", {"labels": [good, {"id": "q", "label": None}]}, "labels[1].label: must be"),
            (
                "/learn",
                {"labels": [good, {"id": "q", "label": " "}]},
                "labels[1]: the label is empty",
            ),
            ("/learn", {"labels": [good, {"id": "q", "label": "NA"}]}, "labels[1]: the label 'NA'"),
        ]:
            assert server.refuses(400, path, body).startswith(message)
        assert state(server) == before


def test_a_row_that_a_member_refuses_is_a_bad_row(moot):
    data = Outputs(moot, "outputs.csv", 50, seed=0, members=2, classes=2)
    moot("fit", moot.write("system.json", data.system("hedge")), data.path, "-o", "model.moot")
    rows = [{"m1_0": 0.5, "m1_1": 0.5}, {"m1_0": -3, "m1_1": 2}]
    with Server(moot.folder, *LIVE) as server:
        message = server.refuses(400, "/observe", {"rows": rows, "ids": [1, 2]})
        assert message.startswith("rows[1]: ") and "'m1_0'" in message
        assert server.metric("pending_rows") == 0


def test_a_request_that_fails_halfway_is_undone(moot):
    """Each label could be a new class, but together they pass the limit of 1,000."""
    fit(moot, {"team": [{"classifier": {"type": "knn", "window": 50}}], "aggregator": "mean"})
    with Server(moot.folder, *LIVE) as server:
        teach(server, range(1000, 1010))
        server.observe(ROWS[:1000], range(1000))
        before = state(server)
        labels = [{"id": i, "label": f"class {i}"} for i in range(1000)]
        assert server.refuses(400, "/learn", {"labels": labels}).startswith("labels[998]: ")
        assert state(server) == before
        assert server.learn([(0, "a")])["learnt"] == 1
        after = state(server)
    with Server(moot.folder, *LIVE) as server:
        assert state(server) == after


def test_a_new_class_is_served_and_stays_text_in_the_log(moot):
    fit(moot)
    label = "c\nmoot: error: \x1b[2J"
    with Server(moot.folder, *LIVE, "--classes", "d", "--max-pending", 2) as server:
        server.observe(ROWS[:3], "pqr")
        reply = server.learn([("p", "a"), ("q", label)])
        assert reply == {"learnt": 1, "unknown": 1, "new_classes": [label]}
        assert server.metric("expired_rows_total") == server.metric("unknown_labels_total") == 1
        assert "the label 'c?moot: error: ?[2J' is new" in server.log()
    with Server(moot.folder, *LIVE) as server:
        assert list(server.predict(ROWS[:1])[0]["probabilities"]) == ["a", "b", "d", label]


def test_a_request_that_changed_nothing_is_not_taken_for_a_torn_end(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        assert server.learn([("never observed", "a")]) == {"learnt": 0, "unknown": 1}
    with Server(moot.folder, *LIVE) as server:
        assert "unfinished record" not in server.log()


def test_a_torn_end_is_dropped_and_other_damage_is_refused(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        teach(server, range(5))
        server.observe(ROWS[5:6], [5])
        before = state(server)
        server.learn([(5, "a")])
    checkpoint = (moot.folder / "live.moot").read_bytes()
    *whole, last = (moot.folder / "live.moot.journal").read_bytes().splitlines(keepends=True)
    for end in [last[:1], last[:-1], b"--------" + last[8:], b"\0" * 99]:
        moot.write("live.moot", checkpoint)
        moot.write("live.moot.journal", b"".join([*whole, end]))
        with Server(moot.folder, *LIVE) as server:
            assert state(server) == before
            assert "unfinished record" in server.log()

    moot.write("live.moot", checkpoint)
    damaged = b"".join([*whole[:2], whole[2].replace(b'"0"', b'"9"'), *whole[3:]])
    journal = moot.write("live.moot.journal", damaged)
    assert "live.moot.journal, line 3: the record is damaged" in moot.fails(
        "serve", *LIVE, "--port", 0
    )
    assert journal.read_bytes() == damaged


def test_a_crash_at_any_step_of_a_checkpoint_repeats_nothing(moot):
    fit(moot)
    checkpoint, journal = moot.folder / "live.moot", moot.folder / "live.moot.journal"
    with Server(moot.folder, *LIVE) as server:
        teach(server, range(20))
        old, records, expected = checkpoint.read_bytes(), journal.read_bytes(), state(server)
        server.process.send_signal(signal.SIGHUP)
        server.await_log("saved live.moot")
        new, mark = checkpoint.read_bytes(), journal.read_bytes()
    assert old != new and mark.count(b"\n") == 1
    for files in [(old, records + mark), (new, records + mark), (new, mark)]:
        checkpoint.write_bytes(files[0])
        journal.write_bytes(files[1])
        with Server(moot.folder, *LIVE) as server:
            assert state(server) == expected


def test_a_journal_is_for_its_own_checkpoint_and_one_writer(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        teach(server, range(5))
        assert "is writing this checkpoint" in moot.fails("serve", *LIVE, "--port", 0)
        assert "is writing" in moot.fails("stream", "model.moot", "train.csv", *LIVE[1:])
    shutil.copy(moot.folder / "model.moot", moot.folder / "live.moot")
    assert "put that one back" in moot.fails("stream", "live.moot", "train.csv", *LIVE[1:])
    assert "put that one back" in moot.fails("serve", *LIVE, "--port", 0)
    (moot.folder / "live.moot").unlink()
    assert "put that one back" in moot.fails("serve", *LIVE, "--port", 0)


def test_a_full_disk_refuses_changes_and_loses_nothing(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        teach(server, range(5))
        before = state(server)
        room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, room[1]))
        body = {"rows": ROWS[:200], "ids": list(range(200))}
        assert "cannot write" in server.refuses(503, "/observe", body)
        server.process.send_signal(signal.SIGHUP)
        server.await_log("live.moot: cannot write")
        assert state(server) == before
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
        teach(server, range(5, 8))
        after = state(server)
    with Server(moot.folder, *LIVE) as server:
        assert state(server) == after != before
        assert "unfinished" not in server.log()


def test_a_column_that_comes_late_is_taken_up_and_survives_a_kill(moot):
    member = {"classifier": "tree", "renew": {"every": 500, "window": 1000}}
    fit(moot, {"team": [member], "aggregator": "mean", "adapt": True})
    rows = [row | {"hint": label} for row, label in zip(ROWS, LABELS, strict=True)]
    with Server(moot.folder, *LIVE) as server:
        server.observe(rows, range(len(rows)))
        server.learn(enumerate(LABELS))
        before = server.predict(rows[:50])
        assert before != server.predict(ROWS[:50])
    with Server(moot.folder, *LIVE) as server:
        assert server.predict(rows[:50]) == before
        assert server("/v2/models/model")["inputs"][-1]["name"] == "hint"
        inputs = [{"name": x, "datatype": "FP64", "shape": [1], "data": [1]} for x in ROWS[0]]
        assert server("/v2/models/model/infer", {"inputs": inputs})["outputs"]
        whole = {"name": "x", "datatype": "FP64", "shape": [1, 2], "data": [1, 1]}
        assert server("/v2/models/model/infer", {"inputs": [whole]})["outputs"]


def test_stray_keys_change_neither_the_inputs_nor_the_size_of_other_rows(moot):
    fit(moot)
    sizes = []
    for strays in {}, {f"key {k}": "text" for k in range(2000)}:
        with Server(moot.folder, "model.moot", "--checkpoint", f"{len(strays)}.moot") as server:
            server.observe([row | strays for row in ROWS[:3]], "pqr")
            server.learn([("p", "a")])
            server.observe(ROWS[:500], range(500))
            assert len(server("/v2/models/model")["inputs"]) == 2
            server.terminate()
        sizes.append((moot.folder / f"{len(strays)}.moot").stat().st_size)
    assert sizes[1] < sizes[0] + 20_000


def test_it_starts_on_a_full_disk_and_learns_once_there_is_room(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        teach(server, range(5))
        before = state(server)
    room = resource.getrlimit(resource.RLIMIT_FSIZE)
    full = (4096, room[1])
    with Server(
        moot.folder, *LIVE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, full)
    ) as server:
        assert state(server) == before
        server.refuses(503, "/observe", {"rows": ROWS[:1], "ids": [9]})
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
        teach(server, range(5, 8))


def test_a_held_back_label_may_add_its_class_within_a_request(moot):
    fit(moot)
    data = moot.write_csv("data.csv", X[:10], [*LABELS[:9], "new"])
    moot("stream", "model.moot", data, "--delay", 3, *LIVE[1:])
    with Server(moot.folder, *LIVE) as server:
        answers = [answer["probabilities"] for answer in server.observe([ROWS[0]] * 7, range(7))]
    assert [sum(answer.values()) for answer in answers] == pytest.approx([1] * 7)
    assert answers[0]["new"] == 0 < answers[-1]["new"]


def test_other_commands_read_the_journal_of_a_killed_server(moot):
    fit(moot)
    moot.write_csv("new.csv", X[:5], LABELS[:5])
    with Server(moot.folder, *LIVE) as server:
        before = server.predict(ROWS[:5])
        teach(server, range(60))
        after = server.predict(ROWS[:5])
    files = {path: path.read_bytes() for path in moot.folder.glob("live.moot*")}
    assert as_answers(Table(moot("predict", "live.moot", "new.csv"))) == after != before
    assert "60 rows after the warm-up" in moot("inspect", "live.moot")
    assert files == {path: path.read_bytes() for path in moot.folder.glob("live.moot*")}


def test_a_request_that_is_sent_again_counts_once(moot):
    fit(moot)
    with Server(moot.folder, *LIVE) as server:
        for _ in range(2):
            server.observe(ROWS[:1], ["same"])
        assert [server.learn([("same", "a")])["learnt"] for _ in range(2)] == [1, 0]
