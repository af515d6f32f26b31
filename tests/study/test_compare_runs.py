"""Sweeps, resuming, progress and the formats of `compare`."""

import os
import pty
import subprocess
import time

import pytest
from program import MOOT, Table
from synthetic import write_blobs


def untimed(value):
    if isinstance(value, dict):
        return {key: untimed(item) for key, item in value.items() if not key.endswith("seconds")}
    return [untimed(item) for item in value] if isinstance(value, list) else value


def test_a_sweep_equals_separate_runs(moot):
    data = ["--data", write_blobs(moot, "data.csv", features=4)]
    swept = moot.json("compare", "qda-mean", "qda-elm", *data, "--sweep", "confidence.k=3,40")
    names = [result["system"] for result in swept["results"]]
    assert names == ["qda-mean", "qda-elm k=3", "qda-elm k=40"]
    for result, k in zip(swept["results"][1:], (3, 40), strict=True):
        (alone,) = moot.json("compare", "qda-elm", *data, "--set", f"confidence.k={k}")["results"]
        assert result["log_loss"] == alone["log_loss"]


def test_systems_that_share_a_team_and_searches_answer_as_they_do_alone(moot):
    data = write_blobs(moot, "d.csv", rows=1700, features=4)
    team = [{"classifier": "qda", "count": 4, "features": 2}]
    options = [{}, {"type": "elm"}, {"k": 5}, {"metric": "manhattan"}, {"balanced": True}]
    systems = [
        moot.write(
            f"s{i}",
            {"team": team, "confidence": {"type": "ela"} | some, "aggregator": "dynamic_weighted"},
        ).name
        for i, some in enumerate([*options, {"window": 100}])
    ]

    def losses(*names):
        results = moot.json("compare", *names, "--folds", 2, "--data", data)["results"]
        return [result["log_loss"] for result in results]

    together = losses(*systems)
    assert together == [losses(name)[0] for name in systems]
    assert len(set(together)) == len(systems)


def test_sweeps_make_a_grid_and_take_json_values(moot):
    sweeps = "--sweep", 'team.0.features=["x1","x2"],1', "--sweep", "team.0.count=2,3"
    found = moot.json("compare", "qda-mean", *sweeps, "--data", write_blobs(moot, "data.csv"))
    entries = [system["config"]["team"][0] for system in found["systems"]]
    expected = [(features, count) for features in (["x1", "x2"], 1) for count in (2, 3)]
    assert [(entry["features"], entry["count"]) for entry in entries] == expected


@pytest.mark.parametrize(
    "flags, status, message",
    [
        (["--sweep", "confidence.k"], 2, "key.path=A,B,C"),
        (["--sweep", "confidence.k=1,,2"], 2, "key.path=A,B,C"),
        (["--sweep", "confidence.kk=1,2"], 1, "kk"),
        (["--json", "out", "--csv", "./out"], 2, "both write to"),
        (["--report", "data.csv"], 1, "is an input"),
        (["--latex", "absent/table.tex"], 1, "cannot write"),
        (["--test", "data.csv", "--test", "data.csv"], 2, "given 2 times"),
    ],
)
def test_wrong_calls(moot, flags, status, message):
    data = write_blobs(moot, "data.csv")
    assert message in moot.fails("compare", "qda-elm", *flags, "--data", data, status=status)


def test_a_system_after_the_data_is_pointed_out(moot):
    data = write_blobs(moot, "data.csv")
    assert "before --data" in moot.fails("compare", "--data", data, "qda-elm", status=2)


def test_csv_holds_the_figures_of_the_json_exactly(moot):
    data = write_blobs(moot, "a.csv"), write_blobs(moot, "b.csv", seed=1)
    found = moot.json("compare", "qda-mean", "qda-elm", "--csv", "out.csv", "--data", *data)
    table = Table((moot.folder / "out.csv").read_text())
    assert table["data"] == ["a.csv", "a.csv", "b.csv", "b.csv"]
    for key in ("error", "brier", "macro_f1", "fit_seconds"):
        assert [float(cell) for cell in table[key]] == [result[key] for result in found["results"]]


def test_a_killed_run_resumes(moot):
    call = [
        "compare",
        "qda-elm",
        "--repeats",
        "30",
        "--data",
        write_blobs(moot, "data.csv", features=3),
    ]
    journal = moot.folder / "journal"
    run = subprocess.Popen(
        [MOOT, *call, "--resume", journal], cwd=moot.folder, stdout=subprocess.DEVNULL
    )
    while run.poll() is None and (not journal.exists() or journal.read_text().count("\n") < 4):
        time.sleep(0.002)
    run.kill()
    run.wait()
    # As if the kill had come in the middle of a line.
    journal.write_text(journal.read_text()[:-50])

    resumed = moot.json(*call, "--resume", journal)
    assert untimed(resumed) == untimed(moot.json(*call))
    assert journal.read_text().count("\n") == 1 + 300 + 1, "a finished fold was done again"
    # Even the times are equal, so nothing was computed.
    assert moot.json(*call, "--resume", journal) == resumed


@pytest.mark.parametrize("change", ["data", "--seed=1", "--set=confidence.k=3", "--folds=5"])
def test_a_journal_is_not_used_for_another_run(moot, change):
    call = ["compare", "qda-elm", "--data", write_blobs(moot, "data.csv")]
    moot(*call, "--resume", "journal")
    if change == "data":
        write_blobs(moot, "data.csv", seed=1)
    else:
        call.append(change)
    assert untimed(moot.json(*call, "--resume", "journal")) == untimed(moot.json(*call))


def test_resume_leaves_other_files_alone(moot):
    notes = moot.write("notes.txt", "precious")
    call = "compare", "qda-elm", "--resume", notes, "--data", write_blobs(moot, "data.csv")
    assert "was not written by --resume" in moot.fails(*call)
    assert notes.read_text() == "precious"


def test_progress_shows_on_a_terminal_only(moot):
    call = "compare", "qda-elm", "--data", write_blobs(moot, "data.csv")
    assert moot.run(*call).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run(
        [MOOT, *call], cwd=moot.folder, stdout=subprocess.PIPE, stderr=theirs, check=True
    )
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"1 of 10 folds, about" in shown


def test_the_winner_of_a_sweep_is_said_to_be_flattered(moot):
    moot("generate", "clouds", "--rows", 200, "-o", "a.csv")
    flags = ["--folds", 2, "--data", "a.csv"]
    assert "flattered" in moot("compare", "qda-elm", "--sweep", "confidence.k=5,20", *flags)
    assert "flattered" not in moot("compare", "qda-elm", "qda-mean", *flags)
