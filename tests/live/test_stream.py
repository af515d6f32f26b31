"""`moot stream`: its scores, late labels, pipes, bad rows and checkpoints."""

import os
import select
import signal
import subprocess
import time

import numpy as np
import pytest
from program import MOOT, Table, provided, settings
from synthetic import Outputs, blobs

X, Y = blobs(300, classes=2)
WARM = ["--warmup", 50]


@pytest.fixture
def data(moot):
    return moot.write_csv("data.csv", X, Y)


def part(moot, data, first, last=None):
    header, *lines = data.read_text().splitlines(keepends=True)
    return moot.write(f"part{first}.csv", header + "".join(lines[first:last]))


@pytest.mark.parametrize("delay", [0, 7])
def test_the_scores_are_those_of_the_predictions(moot, data, delay):
    result = moot.json("stream", "stream-auto", data, *WARM, "--delay", delay, "-o", "p.csv")
    p = Table((moot.folder / "p.csv").read_text()).numbers("p_")
    accuracy = np.mean(p.argmax(axis=1) == Y[50:])
    no_change = np.mean(Y[np.maximum(np.arange(50, 300) - 1 - delay, 49)] == Y[50:])
    assert (result["rows"], result["no_change_accuracy"]) == (250, pytest.approx(no_change))
    ours = result["results"][0]
    assert ours["accuracy"] == pytest.approx(accuracy)
    assert ours["log_loss"] == pytest.approx(-np.log(p[np.arange(250), Y[50:]].clip(1e-6)).mean())
    assert ours["kappa_temporal"] == pytest.approx((accuracy - no_change) / (1 - no_change))


def test_systems_side_by_side_score_as_they_do_alone(moot, data):
    names = ["stream-auto", "qda-elm"]
    together = moot.json("stream", *names, data, *WARM)["results"]
    assert together == [moot.json("stream", name, data, *WARM)["results"][0] for name in names]


@pytest.mark.parametrize("classifier", ["lda", "qda", "naive_bayes", "knn"])
def test_a_member_that_learns_online_ends_as_one_fitted_on_the_rows_it_keeps(
    moot, data, classifier
):
    online = {"window": 80} if classifier == "knn" else {"forgetting": 1}
    system = {
        "team": [{"classifier": {"type": classifier, **online}}],
        "scale": "none",
        "aggregator": "mean",
    }
    moot(
        "stream",
        moot.write("s.json", system),
        data,
        "--warmup",
        0,
        "--classes",
        0,
        1,
        "--checkpoint",
        "end.moot",
    )
    system["team"] = [{"classifier": classifier}]
    batch = moot.fit_predict(system, part(moot, data, 220 if classifier == "knn" else 0), data)
    assert Table(moot("predict", "end.moot", data)).numbers("p_") == pytest.approx(
        batch.numbers("p_")
    )


@pytest.mark.parametrize(
    "classifier",
    [{"type": name, "forgetting": 0.95} for name in ("lda", "qda", "naive_bayes")]
    + [{"type": "logistic", "rate": 0.5}, {"type": "knn", "window": 40}],
    ids=str,
)
def test_a_member_that_forgets_follows_a_reversal(moot, classifier):
    x, y = blobs(600, classes=2, gap=4)
    y[300:] ^= 1
    system = moot.write("s.json", {"team": [{"classifier": classifier}], "aggregator": "mean"})
    table = Table(moot("stream", system, moot.write_csv("a.csv", x, y), *WARM, "-o", "-"))
    assert np.mean(table.numbers("prediction")[-150:, 0] == y[-150:]) > 0.85


@pytest.mark.parametrize("measure", ["ga", "ela", "elm"])
def test_a_windowed_measure_equals_one_fitted_on_the_window(moot, measure):
    rows = Outputs(moot, "a.csv", 150, 1, abstain=0.1)
    system = moot.write("s.json", rows.system("dynamic_weighted", {"type": measure, "window": 40}))
    moot("stream", system, rows.path, "--warmup", 60, "--checkpoint", "end.moot")
    batch = moot.fit_predict(
        rows.system("dynamic_weighted", measure), part(moot, rows.path, 110), rows.path
    )
    assert Table(moot("predict", "end.moot", rows.path, "--explain")).rows == batch.rows


def test_a_wild_value_or_a_large_offset_does_not_disable_an_online_member(moot):
    x, y = blobs(600, classes=2, gap=3)
    wild = x.copy()
    wild[100] = -9999
    team = [{"classifier": {"type": "lda", "forgetting": 0.9995}}]
    words = ["stream", moot.write("s.json", {"team": team, "aggregator": "mean"})]
    flags = ["--warmup", 0, "--classes", 0, 1]
    clean, *others = (
        moot.json(*words, moot.write_csv("a.csv", rows, y), *flags)["results"][0]["accuracy"]
        for rows in (x, wild, x + 1e7)
    )
    assert others == pytest.approx([clean, clean], abs=0.04)


def test_a_row_that_a_member_refuses_is_a_bad_row(moot):
    rows = Outputs(moot, "a.csv", 4, 0, p=[[[0.3, 0.7]]] * 2 + [[[-1, 2]], [[0.6, 0.4]]], classes=2)
    words = ["stream", moot.write("s.json", rows.system("dynamic_logistic")), rows.path]
    assert "line 4" in moot.fails(*words)
    result = moot.json(*words, "--skip-bad-rows")
    assert (result["rows"], result["skipped_rows"]) == (3, 1)


def test_markov_learns_a_cycle_of_labels_even_when_they_come_late(moot):
    data = moot.write_csv("a.csv", X, np.arange(300) % 3)
    flags = settings(team=[{"classifier": "markov"}], aggregator="mean")
    for delay in (0, 4):
        result = moot.json("stream", "stream-auto", data, *WARM, "--delay", delay, *flags)
        assert result["results"][0]["accuracy"] > 0.93


def with_late_labels(moot, delay):
    """After the warm-up, each label comes on a row of its own, `delay` rows after its features."""
    lines = [[r, *X[r], Y[r]] for r in range(50)]
    for r in range(50, 300):
        lines.append([r, *X[r], ""])
        lines += [[r - delay, "", "", "", "", Y[r - delay]]] if r - delay >= 50 else []
    header = ["key", "x1", "x2", "x3", "x4", "class"]
    return moot.write_csv(
        "late.csv", [line[:-1] for line in lines], [line[-1] for line in lines], header
    )


def test_labels_by_id_equal_a_simulated_delay_and_survive_a_checkpoint(moot, data):
    expected = Table(moot("stream", "stream-auto", data, *WARM, "--delay", 5, "-o", "-")).numbers(
        "p_"
    )
    late, flags = with_late_labels(moot, 5), ["--id", "key", "-o", "-"]
    first = Table(
        moot(
            "stream",
            "stream-auto",
            part(moot, late, 0, 200),
            *WARM,
            *flags,
            "--checkpoint",
            "c.moot",
        )
    )
    second = Table(moot("stream", "c.moot", part(moot, late, 200), "-o", "-"))
    assert first["key"] + second["key"] == [str(r) for r in range(50, 300)]
    assert (np.vstack([first.numbers("p_"), second.numbers("p_")]) == expected).all()


def test_labels_that_come_late_within_the_warm_up_join_their_rows(moot):
    header, *lines = with_late_labels(moot, 5).read_text().splitlines(keepends=True)
    apart = [f"{line.rsplit(',', 1)[0]},\n" for line in lines[:49]]
    apart += [f"{r},,,,,{Y[r]}\n" for r in reversed(range(49))]
    moot.write("apart.csv", "".join([header, *apart, *lines[49:]]))
    flags = [*WARM, "--id", "key", "-o", "-"]
    assert moot("stream", "stream-auto", "apart.csv", *flags) == moot(
        "stream", "stream-auto", "late.csv", *flags
    )


def test_tickets_expire_and_their_labels_are_counted(moot):
    late = with_late_labels(moot, 5)
    result = moot.json("stream", "stream-auto", late, *WARM, "--id", "key", "--max-pending", 3)
    assert (result["expired"], result["unmatched_labels"], result["labelled_rows"]) == (247, 245, 0)


@pytest.mark.parametrize("updater", provided("updater"))
def test_resuming_gives_the_same_bytes(moot, data, updater):
    flags = [*WARM, "--delay", 3, "--set", f"aggregator.updater={updater}", "-o", "-"]
    whole = moot("stream", "stream-auto", data, *flags)
    for stop in (50, 51, 173):
        first = moot(
            "stream", "stream-auto", part(moot, data, 0, stop), *flags, "--checkpoint", "c.moot"
        )
        second = moot("stream", "c.moot", part(moot, data, stop), "-o", "-")
        assert first + second.split("\n", 1)[1] == whole


def test_a_bad_row_stops_or_is_skipped_and_never_reaches_the_state(moot, data):
    lines = data.read_text().splitlines(keepends=True)
    bad = moot.write("bad.csv", "".join([*lines[:100], "1,oops,2,3,1\n", "1,2\n", *lines[100:]]))
    flags = [*WARM, "-o", "-", "--checkpoint", "c.moot"]
    assert "line 101" in moot.fails("stream", "stream-auto", bad, *flags)
    assert moot.json("inspect", "c.moot")["steps"] == 49
    skipped = moot.run("stream", "stream-auto", bad, *flags, "--skip-bad-rows")
    assert "line 101" in skipped.stderr and "line 102" in skipped.stderr
    assert skipped.stdout == moot("stream", "stream-auto", data, *flags)


def test_a_new_class_can_be_predicted_but_gets_no_column_in_a_pipe(moot):
    x = np.vstack([X, X[:60] + 9])
    data = moot.write_csv("a.csv", x, [*Y, *["new"] * 60])
    done = moot.run("stream", "stream-auto", data, *WARM, "-o", "-")
    table = Table(done.stdout)
    assert "--classes new" in done.stderr
    assert table.header == ["prediction", "p_0", "p_1"] and table["prediction"][-1] == "new"
    message = moot.fails("stream", "knop", data, *WARM, "-o", "p.csv")
    assert len(Table((moot.folder / "p.csv").read_text()).rows) == 250
    assert "line 302" in message and "--classes" in message
    assert "p_new" in moot("stream", "knop", data, *WARM, "-o", "-", "--classes", "new")


def test_weights_are_written_with_a_deviation_that_grows_without_labels(moot):
    data = moot.write_csv("a.csv", X, [*Y[:200], *[""] * 100])
    flags = ["--set", "aggregator.updater=gaussian", "--weights", "-"]
    deviations = Table(moot("stream", "stream-auto", data, *WARM, *flags)).numbers("forest_sd")[
        :, 0
    ]
    assert np.diff(deviations[150:] ** 2) == pytest.approx(0.005)


def start(moot, *words):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([MOOT, "stream", *map(str, words)], cwd=moot.folder, bufsize=0, **pipes)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_open_pipe_is_answered_row_by_row_and_a_signal_saves(moot, data, stop):
    expected = moot("stream", "stream-auto", data, *WARM, "-o", "-").encode().splitlines(True)
    lines = data.read_bytes().splitlines(keepends=True)
    with start(moot, "stream-auto", "-", *WARM, "-o", "-", "--checkpoint", "c.moot") as process:
        for r in range(11):
            process.stdin.write(lines[50 + r] if r else b"".join(lines[:51]))
            assert select.select([process.stdout], [], [], 60)[0], "no answer"
            assert process.stdout.readline() == expected[r]
        process.send_signal(stop)
        assert process.wait(60) == 0
    rest = moot("stream", "c.moot", part(moot, data, 60), "-o", "-")
    assert rest.encode().splitlines(True)[1:] == expected[11:]


def test_a_kill_during_a_save_leaves_a_checkpoint_that_loads(moot):
    data = moot.write("long.csv", moot("generate", "clouds", "--rows", 50_000))
    for _ in range(3):
        with start(
            moot, "stream-auto", data, "--checkpoint", "c.moot", "--checkpoint-every", 1
        ) as process:
            saving = f"c.moot.{process.pid}-"
            while process.poll() is None:
                names = os.listdir(moot.folder)
                if "c.moot" in names and any(name.startswith(saving) for name in names):
                    process.kill()
                time.sleep(0)
            assert process.returncode == -signal.SIGKILL
        assert moot.json("inspect", "c.moot")["system"] == "stream-auto"
