"""Labels from a file or a pipe of their own, warm-ups by share or in pieces, and sweeps."""

import os
import subprocess

import numpy as np
import pytest
from program import MOOT, Table
from synthetic import blobs

ROWS = 600
X, Y = blobs(ROWS, features=2, classes=2)
FEATURES = [f"r{i},{a:.4f},{b:.4f}" for i, (a, b) in enumerate(X)]
LABELLED = [f"{row},{label}\n" for row, label in zip(FEATURES, Y, strict=True)]
LABELS = [f"r{i},{label}\n" for i, label in enumerate(Y)]
STREAM = ["stream", "stream-auto", "--id", "key"]


@pytest.fixture
def expected(moot):
    moot.write("whole.csv", "".join(["key,a,b,y\n", *LABELLED]))
    return moot(*STREAM, "whole.csv", "-o", "-")


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        (["key,a,b,y\n", *(row + ",\n" for row in FEATURES)], LABELS),
        (["key,a,b\n", *(row + "\n" for row in FEATURES)], ["id,class\n", *LABELS[::-1]]),
        (
            ["key,a,b,y\n", *LABELLED[:200], *(row + ",\n" for row in FEATURES[200:])],
            ["\ufeffkey;y\r\n", *(line.replace(",", ";")[:-1] + "\r\n" for line in LABELS[200:])],
        ),
    ],
    ids=["empty column", "no column", "from Excel"],
)
def test_labels_apart_give_the_answers_of_labels_in_their_rows(moot, expected, rows, labels):
    moot.write("rows.csv", "".join(rows))
    moot.write("labels.csv", "".join(labels))
    assert moot(*STREAM, "rows.csv", "--labels", "labels.csv", "-o", "-") == expected


def test_labels_come_through_a_pipe_after_their_rows(moot, expected):
    moot.write(
        "rows.csv", "".join(["key,a,b,y\n", *LABELLED[:200]] + [r + ",\n" for r in FEATURES[200:]])
    )
    os.mkfifo(moot.folder / "labels")
    words = [MOOT, *STREAM, "rows.csv", "--labels", "labels", "-o", "-", "--checkpoint", "c.moot"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, cwd=moot.folder, **pipes) as process:
        answers = [process.stdout.readline() for _ in range(401)]
        (moot.folder / "labels").write_text("".join(LABELS[300:]) + "r9999,1")
        warnings = process.stderr.read()
    assert process.returncode == 0 and answers[:2] == expected.splitlines(keepends=True)[:2]
    assert "no row was waiting for 1 of its labels, such as that of the id 'r9999'" in warnings
    assert "100 waiting for a label" in moot("inspect", "c.moot")


def test_a_resumed_stream_takes_the_labels_that_have_come_since(moot):
    moot.write("rows.csv", "".join(["key,a,b\n", *(row + "\n" for row in FEATURES)]))
    words = [*STREAM, "rows.csv", "--labels", "labels.csv", "--checkpoint", "c.moot", "--resume"]
    counts = []
    for end in 350, 350, 600:
        moot.write("labels.csv", "".join(LABELS[:end]) + "r350,cut" * (end == 350))
        results = moot.json(*words)
        counts.append([results[key] for key in ("labelled_rows", "pending", "unmatched_labels")])
    assert counts == [[150, 250, 0], [0, 250, 0], [250, 0, 0]]


def test_labels_that_cannot_be_right_are_refused(moot, expected):
    moot.write("labels.csv", "".join(f"r{i},{1 - label}\n" for i, label in enumerate(Y)))
    assert "but labels.csv says" in moot.fails(*STREAM, "whole.csv", "--labels", "labels.csv")
    moot.write("rows.csv", "".join(["key,a,b\n", *(row + "\n" for row in FEATURES)]))
    moot.write("labels.csv", "".join("x" + line for line in LABELS))
    assert "one has 'xr0'" in moot.fails(*STREAM, "rows.csv", "--labels", "labels.csv")
    moot.write("labels.csv", "r0,0\nr1,1,extra\n")
    assert "labels.csv, line 2" in moot.fails(*STREAM, "whole.csv", "--labels", "labels.csv")
    words = ["stream", "stream-auto", "whole.csv", "--labels", "labels.csv"]
    assert "--labels needs --id" in moot.fails(*words, status=2)


@pytest.mark.parametrize("source", ["pipe", "pipe that repeats", "file"])
def test_a_stream_resumes_from_within_its_warm_up(moot, expected, source):
    words = [*STREAM, "-o", "p.csv", "--checkpoint", "c.moot", "--resume"]
    for first, end in (0, 60), (60, 130), (130, 400), (400, ROWS):
        first = {"pipe": first, "pipe that repeats": max(first - 20, 0), "file": 0}[source]
        text = "".join(["key,a,b,y\n", *LABELLED[first:end]])
        moot.write("part.csv", text)
        done = moot.run(*words, "part.csv" if source == "file" else "-", input=text)
        assert (f"keeps the {end} so far" in done.stderr) == (end < 200)
    assert (moot.folder / "p.csv").read_text() == expected


def test_the_warm_up_may_be_a_share_of_a_file(moot, expected):
    assert len(Table(moot(*STREAM, "whole.csv", "--warmup", "10%", "-o", "-")).rows) == 540
    assert "cannot be counted" in moot.fails(*STREAM, "-", "--warmup", "10%", status=2, input="")
    for share in "0%", "100%", "ten%", "%":
        assert "--warmup" in moot.fails(*STREAM, "whole.csv", "--warmup", share, status=2)


def test_a_sweep_runs_each_setting_as_it_would_run_alone(moot, expected):
    key = "team.1.classifier.k"
    swept = moot.json(*STREAM, "whole.csv", "--sweep", f"{key}=1,9")["results"]
    alone = [moot.json(*STREAM, "whole.csv", "--set", f"{key}={k}")["results"][0] for k in (1, 9)]
    assert [r["log_loss"] for r in swept] == [r["log_loss"] for r in alone]
    assert not np.isclose(*(r["log_loss"] for r in swept)) and "9" in swept[1]["system"]
    words = [*STREAM, "whole.csv", "--sweep", f"{key}=1,9", "-o", "p.csv"]
    assert "takes one system" in moot.fails(*words, status=2)


def test_a_warm_up_from_a_pipe_is_not_taken_for_an_earlier_checkpoint(moot):
    rows = moot("generate", "clouds", "--rows", 300)
    done = moot.run("stream", "dwm", "-", "--checkpoint", "live.moot", "--resume", input=rows)
    assert done.stderr == ""
    assert [path.name for path in moot.folder.glob("live.moot*")] == ["live.moot"]
