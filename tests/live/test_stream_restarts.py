"""`moot stream --resume`, and the other ways in which a stream keeps what it has learnt."""

import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from program import MOOT, Program
from serving import wait_until
from synthetic import blobs

OUTPUTS = ["p.csv", "w.csv", "e.jsonl"]
WRITING = ["-o", "p.csv", "--weights", "w.csv", "--events", "e.jsonl", "--checkpoint", "c.moot"]


def lines_of(rows):
    """With ids, a change of concept, a new category and a new class."""
    x, y = blobs(rows, classes=2)
    late = np.arange(rows) > rows // 2
    labels = np.where(np.arange(rows) % (rows // 3) == rows // 4, 2, y ^ late)
    cells = zip(
        x.round(4).tolist(), np.where(late, "w", np.array(["u", "v"])[y]), labels, strict=True
    )
    body = [",".join(map(str, [f"r{i}", *row, shop, k])) for i, (row, shop, k) in enumerate(cells)]
    return [line + "\n" for line in ["key,a,b,c,d,shop,y", *body]]


def outputs_of(moot):
    return [(moot.folder / name).read_bytes() for name in OUTPUTS]


def unbroken(moot, *words, **options):
    moot(*words, **options)
    expected = outputs_of(moot)
    for name in *OUTPUTS, "c.moot":
        (moot.folder / name).unlink()
    return expected


def start(moot, *words, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([MOOT, *map(str, words)], cwd=moot.folder, **quiet | options)


def test_twenty_kills_change_no_byte(moot):
    moot.write("data.csv", "".join(lines_of(12_000)))
    words = ["stream", "stream-auto", "data.csv", *WRITING, "--resume", "--checkpoint-every", 170]
    words += ["--ignore", "key", "--delay", 3, "--explain"]
    expected = unbroken(moot, *words)
    predictions = moot.folder / "p.csv"
    rng = np.random.default_rng(0)
    kills = 0
    # The first two come early. The others come a moment after the output has reached some size.
    for size in [0, 0, *np.sort(rng.uniform(0, 0.8 * len(expected[0]), 18))]:
        with start(moot, *words) as process:
            wait_until(
                lambda size=size: (
                    process.poll() is not None
                    or (predictions.stat().st_size if predictions.exists() else 0) >= size
                )
            )
            time.sleep(rng.uniform(0, 0.03))
            process.kill()
        kills += process.returncode == -signal.SIGKILL
    moot(*words)
    assert kills >= 10 and outputs_of(moot) == expected
    assert sorted(os.listdir(moot.folder)) == sorted([*OUTPUTS, "c.moot", "data.csv"])
    assert moot.json(*words)["rows"] == 0 and outputs_of(moot) == expected


def test_a_restart_clears_what_a_kill_left_and_nothing_else(moot):
    kept = ["data.csv", "p.csv.old.tmp", "other.csv.71-0.tmp"]
    for name in [*kept, *(f"{file}.71-0.tmp" for file in [*OUTPUTS, "c.moot"])]:
        moot.write(name, "".join(lines_of(300)))
    moot("stream", "stream-auto", "data.csv", *WRITING, "--resume", "--ignore", "key")
    assert sorted(os.listdir(moot.folder)) == sorted([*OUTPUTS, "c.moot", *kept])


@pytest.mark.parametrize("stop", [200, 700])
@pytest.mark.parametrize("then", ["grown file", "next file", "whole pipe", "overlapping pipe"])
def test_each_row_counts_once(moot, then, stop):
    lines = lines_of(1500)
    is_pipe = then.endswith("pipe")
    words = ["stream", "stream-auto", "-" if is_pipe else "data.csv", *WRITING, "--resume"]
    words += ["--id" if is_pipe else "--ignore", "key"]

    def run(rows, runner=moot):
        return runner(*words, input=moot.write("data.csv", "".join(rows)).read_text())

    expected = run(lines, lambda *words, **options: unbroken(moot, *words, **options))
    run(lines[: 1 + stop])
    first = {"next file": stop, "overlapping pipe": max(200, stop - 100)}.get(then, 0)
    run([lines[0], *lines[1 + first :]])
    assert outputs_of(moot)[:2] == expected[:2]
    assert moot.json("inspect", "c.moot")["steps"] == 1300


def test_a_run_goes_on_after_its_folder_was_moved(moot):
    lines = lines_of(900)
    words = ["stream", "stream-auto", "data.csv", *WRITING, "--resume", "--ignore", "key"]
    moot.write("data.csv", "".join(lines))
    expected = unbroken(moot, *words)
    earlier, later = Program(moot.folder / "earlier"), Program(moot.folder / "later")
    earlier.folder.mkdir()
    earlier.write("data.csv", "".join(lines[:500]))
    earlier(*words)
    earlier.folder.rename(later.folder)
    later.write("data.csv", "".join(lines))
    later(*words)
    assert outputs_of(later)[:2] == expected[:2]


def test_what_cannot_be_resumed_is_refused_and_left_alone(moot):
    lines = lines_of(600)
    words = ["stream", "stream-auto", moot.write("data.csv", "".join(lines)), "--ignore", "key"]
    assert "needs --checkpoint" in moot.fails(*words, "--resume", status=2)
    words += [*WRITING, "--resume"]
    moot(*words)
    before = outputs_of(moot)
    assert "other columns" in moot.fails(*words, "--explain", status=2)
    moot.write("data.csv", "".join([*lines[:400], *lines[401:], lines[1]]))
    assert "differs before line 602" in moot.fails(*words)
    assert outputs_of(moot) == before
    moot.write("data.csv", "".join(lines))
    moot.write("p.csv", before[0][:-50])
    assert "move it away" in moot.fails(*words)
    (moot.folder / "p.csv").unlink()
    moot(*words)
    assert outputs_of(moot)[0].startswith(b"prediction,")


def test_a_full_output_saves_first_and_loses_no_row(moot):
    """The limit on a file's size stands in for a full disk. It leaves room for the checkpoint."""
    data = moot.write_csv("data.csv", *blobs(9000, classes=2))
    system = moot.write(
        "s.json", {"team": [{"classifier": "lda"}], "aggregator": "dynamic_logistic"}
    )
    words = ["stream", system, data, *WRITING, "--resume"]
    expected = unbroken(moot, *words)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    assert "cannot write" in moot.fails(*words, preexec_fn=limit)
    assert 1000 < moot.json("inspect", "c.moot")["steps"] < 8800
    moot(*words)
    assert outputs_of(moot)[:2] == expected[:2]


def test_a_closed_pipe_saves(moot):
    words = ["stream", "stream-auto", moot.write_csv("data.csv", *blobs(9000)), "-o", "-"]
    with start(moot, *words, "--checkpoint", "c.moot", stdout=subprocess.PIPE) as process:
        for _ in range(3000):
            process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 0 and moot.json("inspect", "c.moot")["steps"] >= 3000


def test_one_writer_at_a_time_and_a_hangup_saves(moot):
    data = moot.write_csv("data.csv", *blobs(300))
    words = ["stream", "stream-auto", "-", "--checkpoint", "c.moot", "-o", "p.csv"]

    def default_hangup():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with start(moot, *words, stdin=subprocess.PIPE, preexec_fn=default_hangup) as process:
        process.stdin.write(data.read_bytes())
        process.stdin.flush()
        answers = moot.folder / "p.csv"
        wait_until(lambda: answers.exists() and answers.read_text().count("\n") == 101)
        assert "another stream" in moot.fails(*words, "--resume", input=data.read_text())
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 0
    assert moot.json("inspect", "c.moot")["steps"] == 100 == answers.read_text().count("\n") - 1


def test_a_checkpoint_is_not_overwritten_by_mistake(moot):
    words = ["stream", "stream-auto", moot.write_csv("data.csv", *blobs(300)), "--checkpoint", "c"]
    assert "both write" in moot.fails(*words, "-o", "./c", status=2)
    moot(*words)
    earlier = (moot.folder / "c").read_bytes()
    assert "is kept as c.1" in moot.run(*words, "--warmup", 100).stderr
    assert (moot.folder / "c.1").read_bytes() == earlier
    moot("stream", "c", *words[2:])
    assert not (moot.folder / "c.2").exists()


def test_a_bad_row_stops_every_restart_until_it_is_mended(moot):
    lines = lines_of(600)
    words = ["stream", "stream-auto", "data.csv", "--ignore", "key", *WRITING, "--resume"]
    moot.write("data.csv", "".join(lines))
    expected = unbroken(moot, *words)
    moot.write("data.csv", "".join([*lines[:400], "r,oops,1,1,1,u,0\n", *lines[401:]]))
    for _ in range(2):
        assert "line 401" in moot.fails(*words)
    moot.write("data.csv", "".join(lines))
    moot(*words)
    assert outputs_of(moot)[:2] == expected[:2]


DAILY = [
    "stream",
    "stream-auto",
    "rows.csv",
    "--id",
    "key",
    "--labels",
    "labels.csv",
    "--target",
    "y",
]
DAILY += ["-o", "p.csv", "--checkpoint", "c.moot", "--resume"]


def apart(lines):
    """The rows without their last cell, and the labels."""
    rows, _, labels = zip(*(line.rpartition(",") for line in lines), strict=True)
    return [row + "\n" for row in rows], [
        f"{row.split(',')[0]},{label}" for row, label in zip(rows, labels, strict=True)
    ]


def test_a_daily_job_loses_no_label_however_early_or_late(moot):
    """Day one ends within the warm-up. Its other labels come a day after the warm-up has ended, and
    day two brings some for rows of day three."""
    rows, labels = apart(lines_of(900))
    days = [
        (1, 151, labels[1:121]),
        (151, 501, labels[151:600]),
        (501, 901, labels[121:151] + labels[600:]),
    ]
    for first, end, given in days:
        moot.write("rows.csv", "".join([rows[0], *rows[first:end]]))
        moot.write("labels.csv", "".join(given))
        done = moot.run(*DAILY)
    assert "no row was waiting" not in done.stderr
    state = moot.json("inspect", "c.moot")
    assert (state["steps"], state["open_tickets"]) == (700 + 30, 0)


@pytest.mark.parametrize("ids", ["recur", "start again"])
def test_rows_with_ids_that_came_before_are_new_if_their_cells_are(moot, ids):
    rows, labels = apart(lines_of(900))

    def renamed(lines):
        every = 50 if ids == "recur" else 450
        return [f"m{i % every},{line.partition(',')[2]}" for i, line in enumerate(lines)]

    for day in slice(1, 451), slice(451, 901):
        moot.write("rows.csv", "".join([rows[0], *renamed(rows[day])]))
        moot.write("labels.csv", "".join(renamed(labels[day])))
        scored = moot.json(*DAILY)["labelled_rows"]
    assert scored == 450 and (moot.folder / "p.csv").read_text().count("\n") == 1 + 700


def test_files_that_never_end_their_last_lines_lose_none(moot):
    rows, labels = apart(lines_of(900))
    rows = [row.rpartition(",")[0] + "\n" for row in rows]
    for first in 1, 301, 601:
        moot.write("rows.csv", "".join([rows[0], *rows[first : first + 300]]).rstrip())
        moot.write("labels.csv", "".join(labels[first : first + 300]).rstrip())
        assert "line 301: has no line end" in moot.run(*DAILY).stderr
    moot.write("rows.csv", rows[0])
    moot(*DAILY)
    keys = [line.split(",")[0] for line in (moot.folder / "p.csv").read_text().splitlines()[1:]]
    assert keys == [f"r{i}" for i in range(200, 900)]
    assert moot.json("inspect", "c.moot")["open_tickets"] == 0


def test_files_of_a_warm_up_count_once_too(moot):
    lines = lines_of(600)
    words = ["--ignore", "key", "--checkpoint", "c.moot", "--resume"]
    for name, rows in {"a": lines[1:61], "b": lines[61:121], "c": lines[121:]}.items():
        moot.write(f"{name}.csv", "".join([lines[0], *rows]))
    for name in "abba":
        done = moot.run("stream", "stream-auto", f"{name}.csv", *words)
    assert "keeps the 120 so far" in done.stderr
    assert "no model yet" in moot.fails("predict", "c.moot", "a.csv")
    for name in "cab":
        moot("stream", "stream-auto", f"{name}.csv", *words, "--warmup", 50)
    assert moot.json("inspect", "c.moot")["steps"] == 600 - 120
    moot.write("a.csv", "".join([*lines[:30], *lines[31:62]]))
    assert "differs before line" in moot.fails("stream", "stream-auto", "a.csv", *words)


def test_a_cut_number_waits_if_its_file_has_grown(moot):
    rows, labels = apart(lines_of(600))
    rows = [row.rpartition(",")[0] + "\n" for row in rows]
    moot.write("labels.csv", "".join(labels))
    moot.write("rows.csv", "".join(rows[:301])[:-3])
    moot(*DAILY)
    moot.write("rows.csv", "".join(rows[:401]))
    other = moot.write("other.csv", "".join([rows[0], *rows[401:]]))
    assert "has grown" in moot.run(*DAILY[:2], other, *DAILY[3:]).stderr
    moot(*DAILY)
    keys = [line.split(",")[0] for line in (moot.folder / "p.csv").read_text().splitlines()[1:]]
    assert keys == [f"r{i}" for i in [*range(200, 299), *range(400, 600), *range(299, 400)]]


def test_a_line_cut_before_its_label_waits_though_a_pipe_comes_next(moot):
    lines = lines_of(600)
    words = ["--ignore", "key", "--checkpoint", "c.moot", "--resume"]
    moot.write("rows.csv", "".join(lines[:301])[:-2])
    moot("stream", "qda-mean", "rows.csv", *words)
    piped = moot.json("stream", "qda-mean", "-", *words, input="".join([lines[0], *lines[400:]]))
    assert piped["rows"] == piped["labelled_rows"] == 201
    moot.write("rows.csv", "".join(lines[:400]))
    assert moot.json("stream", "qda-mean", "rows.csv", *words)["labelled_rows"] == 100


def test_a_file_is_known_again_after_others(moot):
    lines = lines_of(900)
    words = ["--ignore", "key", "--checkpoint", "c.moot", "--resume"]
    counts = []
    for name, rows in [
        ("a", lines[1:400]),
        ("b", lines[600:]),
        ("a", lines[1:600]),
        ("b", lines[600:]),
    ]:
        data = moot.write(f"{name}.csv", "".join([lines[0], *rows]))
        counts.append(moot.json("stream", "stream-auto", data, *words)["rows"])
    assert counts == [199, 301, 200, 0]


def test_answers_are_kept_when_resume_is_forgotten_or_an_old_checkpoint_is_put_back(moot):
    lines = lines_of(900)
    words = [
        "stream",
        "stream-auto",
        "data.csv",
        "--ignore",
        "key",
        "-o",
        "p.csv",
        "--checkpoint",
        "c.moot",
    ]
    answers, checkpoint = moot.folder / "p.csv", moot.folder / "c.moot"
    moot.write("data.csv", "".join(lines[:500]))
    moot(*words)
    old = checkpoint.read_bytes()
    moot.write("data.csv", "".join(lines))
    moot(*words, "--resume")
    whole = answers.read_bytes()
    checkpoint.write_bytes(old)
    assert "is kept as p.csv.1" in moot.run(*words, "--resume").stderr
    assert answers.read_bytes() == (moot.folder / "p.csv.1").read_bytes() == whole
    moot.write("data.csv", "".join([lines[0], *lines[600:]]))
    assert "is kept as p.csv.2" in moot.run(*words).stderr
    assert (moot.folder / "p.csv.2").read_bytes() == whole != answers.read_bytes()


def test_a_file_that_repeats_another_is_not_skipped_in_silence(moot):
    def warnings_of(name):
        moot("generate", "clouds", "--rows", 100, "-o", name)
        flags = ["--warmup", 50, "--checkpoint", "c.moot", "--resume"]
        return moot.run("stream", "qda-mean", name, *flags).stderr

    warnings_of("a.csv")
    assert "b.csv: starts with the rows that were taken from a.csv" in warnings_of("b.csv")
    assert "starts with" not in warnings_of("b.csv")
