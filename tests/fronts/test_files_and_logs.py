"""A command leaves no stray or open file, replaces no input, and keeps users' text as text."""

import os
import signal
import subprocess

import pytest
from program import COMMAND
from serving import Server
from synthetic import blobs


@pytest.fixture
def data(moot):
    path = moot.write_csv("data.csv", *blobs(300, classes=2))
    moot("fit", "qda-mean", path, "-o", "m.moot")
    return path


def test_an_output_may_not_replace_the_file_on_standard_input(moot, data):
    before = data.read_bytes()
    with data.open() as rows:
        assert "is an input" in moot.fails("predict", "m.moot", "-", "-o", data, stdin=rows)
    assert data.read_bytes() == before


def test_a_killed_command_leaves_no_file(moot, data):
    try:
        os.close(os.open(moot.folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system cannot make a file with no name")
    header, rows = data.read_bytes().split(b"\n", 1)
    command = [*COMMAND, "predict", "m.moot", "-", "-o", "answers.csv"]
    with subprocess.Popen(command, cwd=moot.folder, stdin=subprocess.PIPE) as process:
        # Far more than a pipe holds, so the output is open once this has been written.
        process.stdin.write(header + b"\n" + 500 * rows)
        process.stdin.flush()
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert sorted(path.name for path in moot.folder.iterdir()) == ["data.csv", "m.moot"]


def test_a_journal_is_as_private_as_its_checkpoint(moot, data):
    (moot.folder / "m.moot").chmod(0o640)
    with Server(moot.folder, "m.moot", "--checkpoint", "m.moot"):
        modes = [
            (moot.folder / name).stat().st_mode & 0o777 for name in ("m.moot", "m.moot.journal")
        ]
    assert modes == [0o640, 0o640]


def test_a_label_in_a_warning_stays_on_its_line(moot, data):
    x, y = blobs(20, classes=2)
    new = moot.write_csv("new.csv", x, [*y[:-1], "odd\x1b[2J\nmoot: done"])
    for command in ("evaluate", "stream"):
        log = moot.run(command, "m.moot", new).stderr
        assert "odd" in log and "\x1b" not in log and "\nmoot: done" not in log
