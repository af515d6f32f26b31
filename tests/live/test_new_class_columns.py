"""A class that first comes after the warm-up gets its columns in the predictions."""

import json
import shutil

import pytest
from program import Table
from serving import Server
from synthetic import blobs

X, Y = blobs(200, features=2, classes=2)
LABELS = [*Y[:120], *(["new, one", 0, 1, 0] * 10), *(["newer", "new, one", 0, 1] * 10)]
NOTES = [f'say "{i}",\nthen' for i in range(200)]
STREAM = ["stream", "stream-auto", "--warmup", 50, "--ignore", "note", "--keep", "note"]
RESUMED = ["--checkpoint", "c.moot", "--resume", "-o", "p.csv"]


def rows_until(moot, last):
    rows = [[note, *cells] for note, cells in zip(NOTES, X.tolist(), strict=True)]
    return moot.write_csv("a.csv", rows[:last], LABELS[:last], ["note", "a", "b", "class"])


def stream(moot, last, *flags):
    moot(*STREAM[:2], rows_until(moot, last), *STREAM[2:], *flags)


@pytest.mark.parametrize("flags", [[], ["--explain"], ["--delay", 7]])
def test_the_file_gains_columns_and_keeps_its_cells(moot, flags):
    narrow = Table(moot(*STREAM[:2], rows_until(moot, 200), *STREAM[2:], *flags, "-o", "-"))
    stream(moot, 200, *flags, "-o", "p.csv")
    wide = Table((moot.folder / "p.csv").read_text())
    assert all(wide[name] == narrow[name] for name in narrow.header)
    assert wide.numbers("p_").shape == (150, 4)
    assert wide.numbers("p_").sum(axis=1) == pytest.approx(1)
    stream(moot, 200, *flags, "-o", "p.jsonl")
    lines = map(json.loads, (moot.folder / "p.jsonl").read_text().splitlines())
    assert [line.get("p_newer", 0) for line in lines] == list(map(float, wide["p_newer"]))


def test_a_kept_column_may_be_named_like_a_probability(moot):
    data = moot.write_csv("a.csv", X, LABELS, ["a", "p_value", "class"])
    moot("stream", "stream-auto", data, "--warmup", 50, "--keep", "p_value", "-o", "p.csv")
    assert Table((moot.folder / "p.csv").read_text())["p_newer"][0] == "0"


def test_a_resumed_stream_writes_the_bytes_of_an_unbroken_one(moot):
    stream(moot, 200, "-o", "whole.csv")
    for last in [120, 121, 150, 200]:
        stream(moot, last, *RESUMED)
    assert (moot.folder / "p.csv").read_bytes() == (moot.folder / "whole.csv").read_bytes()


def test_a_crash_between_the_wider_file_and_its_checkpoint_changes_nothing(moot):
    """A server adds the class, so that there is a checkpoint which knows only the narrow file."""
    stream(moot, 120, *RESUMED)
    with Server(moot.folder, "c.moot", "--checkpoint", "c.moot") as server:
        server.observe([{"a": 0, "b": 0}], ["x"])
        server.learn([("x", "new, one")])
        server.terminate()
    shutil.copy(moot.folder / "c.moot", moot.folder / "before.moot")
    stream(moot, 120, *RESUMED)
    widened = (moot.folder / "p.csv").read_bytes()
    stream(moot, 200, *RESUMED)
    expected = (moot.folder / "p.csv").read_bytes()
    shutil.copy(moot.folder / "before.moot", moot.folder / "c.moot")
    moot.write("p.csv", widened)
    stream(moot, 200, *RESUMED)
    assert b"p_new" in widened and (moot.folder / "p.csv").read_bytes() == expected
