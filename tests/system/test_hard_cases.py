"""Data and surroundings that break other libraries."""

import os
import resource
import subprocess

import numpy as np
import pytest
from program import MOOT, REFERENCE, ROOT, Table, provided
from synthetic import blobs

X, Y = blobs(60)
DATA = REFERENCE / "plain-train.csv"
# Two take their answers from elsewhere, and markov abstains outside a stream.
EVERY_CLASSIFIER = [c for c in provided("classifier") if c not in ("columns", "onnx", "markov")]
GENERAL_CONFIGS = sorted(
    p.stem for p in (ROOT / "configs").rglob("*.json") if p.parent.name not in ("thesis", "strong")
)

HARD_DATA = {
    "a class with one row": (X, [*Y[:-1], 7]),
    "one row a class": (X[:3], ["a", "b", "c"]),
    "numbers with gaps": (X, np.array([-5, 10, 200])[Y]),
    "labels that differ by case": (X, np.array(["a", "A", "b"])[Y]),
    "a repeated and a constant feature": (np.c_[X, X[:, 0], np.ones(60)], Y),
    "all features constant": (np.ones((60, 2)), Y),
    "more features than rows": blobs(12, features=40),
    "near 1e150": (X * 1e150, Y),
    "near 1e-150": (X * 1e-150, Y),
    "near the largest double": (X * 1e307, Y),
}


def check_valid(table):
    p = table.numbers("p_")
    assert (p >= 0).all() and p.sum(axis=1) == pytest.approx(1)
    classes = [name[2:] for name in table.header if name.startswith("p_")]
    assert table["prediction"] == [classes[k] for k in p.argmax(axis=1)]


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("case", HARD_DATA)
def test_every_classifier(moot, case, scale):
    """Members and inner folds miss classes too, on their small samples."""
    data = moot.write_csv("a.csv", *HARD_DATA[case])
    # At their full width, the networks would take most of the time.
    narrow = {name: {"type": name, "units": 32} for name in ("network", "realmlp")}
    every = [narrow.get(name, name) for name in EVERY_CLASSIFIER]
    team = [{"classifier": c, "rows": rows} for c in every for rows in ("all", 1, 4)]
    system = {"team": team, "scale": scale, "validation": {"folds": 4}, "confidence": "ela"}
    table = moot.fit_predict(system | {"aggregator": "logistic"}, data, data)
    check_valid(table)
    assert all(all(table[f"vote_{i + 1}"]) for i in range(len(team)))


@pytest.mark.parametrize("config", GENERAL_CONFIGS)
def test_every_config(moot, config):
    for case, (x, y) in HARD_DATA.items():
        data = moot.write_csv(f"{case}.csv", x, y)
        smaller = {"auto": [], "stream-auto": [], "best": ["--set", "validation.folds=2"]}
        check_valid(
            moot.fit_predict(config, data, data, *smaller.get(config, ["--set", "team.0.count=1"]))
        )


@pytest.mark.parametrize("factor", [1e150, 1e-150])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_extreme_units_change_no_vote(moot, factor, scale):
    # XGBoost works in single precision.
    team = [{"classifier": name} for name in EVERY_CLASSIFIER if name != "xgboost"]
    system = {"team": team, "scale": scale, "aggregator": "mean"}
    files = moot.write_csv("a.csv", X, Y), moot.write_csv("b.csv", X * factor, Y)
    plain, extreme = (moot.fit_predict(system, data, data).numbers("vote_") for data in files)
    assert (plain == extreme).all()


@pytest.mark.parametrize("seed", range(3))
def test_auto_does_not_turn_against_members_that_memorise(moot, seed):
    """A negative weight on a forest, harmless on new rows, would invert the training rows."""
    x, y = blobs(400, 2, 2, seed)
    data = moot.write_csv("a.csv", x, y)
    table = moot.fit_predict("auto", data, data, "--set", "drop_unweighted=false")
    assert (
        np.mean(table.numbers("prediction")[:, 0] == y)
        >= np.mean(table.numbers("vote_")[:, 3] == y) - 0.02
    )


def test_a_wild_row_spoils_no_other(moot):
    moot("fit", "auto", moot.write_csv("a.csv", X, Y), "-o", "m.moot")
    wild = X.copy()
    wild[0], wild[1, 0] = 1e300, np.nan
    clean, mixed = (
        Table(moot("predict", "m.moot", moot.write_csv("b.csv", x, Y))) for x in (X, wild)
    )
    check_valid(mixed)
    assert mixed.rows[2:] == clean.rows[2:]


def test_k_above_the_row_count_uses_all_rows_and_warns_once(moot):
    data = moot.write_csv("a.csv", X, Y)
    everyone = moot.fit_predict("qda-ela", data, data, "--set", "confidence.k=1000")
    assert everyone.numbers("p_") == pytest.approx(
        moot.fit_predict("qda-ga", data, data).numbers("p_")
    )
    done = moot.run("compare", "qda-ela", "--data", data, "--set", "confidence.k=1000")
    assert done.stderr.count("fewer than k = 1000") == 1


def test_k_of_one_reads_the_rows_own_record(moot):
    data = moot.write_csv("a.csv", X, Y)
    table = moot.fit_predict("qda-ela", data, data, "--set", "confidence.k=1")
    assert (table.numbers("confidence_") == (table.numbers("vote_") == Y[:, None])).all()


def test_a_failed_fit_or_a_full_disk_leaves_the_old_model_whole(moot):
    moot("fit", "qda-mean", DATA, "-o", "m.moot")
    old = (moot.folder / "m.moot").read_bytes()
    ragged = moot.write("ragged.csv", DATA.read_text() + "1,2\n")
    assert "line 242" in moot.fails("fit", "qda-ga", ragged, "-o", "m.moot")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    message = moot.fails("fit", "forest-elm", DATA, "-o", "m.moot", preexec_fn=small_disk)
    assert "m.moot: cannot write" in message
    assert (moot.folder / "m.moot").read_bytes() == old
    assert sorted(os.listdir(moot.folder)) == ["m.moot", "ragged.csv"]
    assert "No space left" in moot.fails("predict", "m.moot", DATA, "-o", "/dev/full")


def test_an_output_never_replaces_an_input(moot):
    data = moot.write("a.csv", DATA.read_text())
    assert "overwrite" in moot.fails("fit", "qda-mean", data, "-o", "./a.csv")
    assert data.read_text() == DATA.read_text()


def test_a_closed_pipe_ends_quietly():
    command = [MOOT, "generate", "waveform", "--rows", "100000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda b: b[: len(b) // 2], "truncated"),
        (lambda b: b[:999] + bytes([b[999] ^ 1]) + b[1000:], "checksum"),
        (lambda b: b[:8] + b"\x63" + b[9:], "format version 99"),
        (lambda b: b"x1,class\n", "not a Moot model"),
    ],
)
def test_a_damaged_model(moot, damage, cause):
    moot("fit", "qda-elm", DATA, "-o", "m.moot")
    moot.write("m.moot", damage((moot.folder / "m.moot").read_bytes()))
    (message,) = moot.fails("predict", "m.moot", DATA).splitlines()
    assert "m.moot" in message and cause in message


def test_output_is_the_same_for_any_threads_and_for_single_rows(moot):
    data = moot.write("w.csv", moot("generate", "waveform", "--rows", 1500))
    outputs = set()
    for threads in (1, 2):
        moot("fit", "auto", DATA, "-o", "a.moot", "--threads", threads)
        moot("fit", "forest-elm", data, "-o", "m.moot", "--threads", threads)
        whole = moot("predict", "m.moot", data, "--explain", "--threads", threads)
        outputs.add((whole, (moot.folder / "a.moot").read_bytes()))
    assert len(outputs) == 1
    lines = data.read_text().splitlines(keepends=True)
    for r in (1, 777, 1500):
        single = moot("predict", "m.moot", "-", "--explain", input=lines[0] + lines[r])
        assert single.splitlines()[1] == whole.splitlines()[r]
