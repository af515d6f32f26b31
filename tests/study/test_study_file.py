"""`moot study`: one file in, one folder out."""

import json
import re
import shutil

import jsonschema
import pytest
from program import ROOT
from synthetic import write_blobs

SHIPPED = sorted((ROOT / "docs/studies").glob("*.json"))
STUDY = {"systems": ["qda-mean", "qda-elm"], "data": "set*.csv", "output": "out", "folds": 3}


@pytest.fixture
def sets(moot):
    return [write_blobs(moot, f"set{seed}.csv", features=4, seed=seed) for seed in range(2)]


def run(moot, study=STUDY, *flags):
    moot("study", moot.write("study.json", study).name, *flags)
    return results_in(moot.folder / "out")


def results_in(folder):
    return json.loads((folder / "more/results.json").read_text())["results"]


def scores(results):
    return [(r["data"], r["system"], r["fold_errors"], r["log_loss"]) for r in results]


def without_comments(path):
    return json.loads(re.sub(r"^ *//.*", "", path.read_text(), flags=re.M))


def test_its_keys_are_the_flags_of_compare(moot, sets):
    keys = {"repeats": 2, "seed": 5, "sweep": {"confidence.k": [3, 9]}, "set": {"scale": "none"}}
    flags = [
        "--folds",
        "3",
        "--repeats",
        "2",
        "--seed",
        "5",
        "--sweep",
        "confidence.k=3,9",
        "--set",
        "scale=none",
    ]
    compared = moot.json("compare", *STUDY["systems"], *flags, "--data", *sets)["results"]
    assert scores(run(moot, STUDY | keys)) == scores(compared) and len(compared) == 6


def test_the_folder_has_one_table_and_a_few_figures_with_the_rest_apart(moot, sets):
    run(moot)
    out = moot.folder / "out"
    assert {path.name for path in out.iterdir()} == {
        "report.html", "table.tex", "table.md", "table.csv", "figures", "record.json", "more",
    }  # fmt: skip
    assert (out / "table.tex").read_text().count(r"\begin{table}") == 1
    assert 1 <= len(list(out.glob("figures/*.svg"))) <= 6 < len(list(out.glob("more/figures/*")))


def test_it_goes_on_from_the_folds_that_are_finished(moot, sets):
    """A fold that is done again takes another time."""
    first = run(moot)
    assert run(moot) == first
    journal = moot.folder / "out/more/folds.journal"
    journal.write_bytes(journal.read_bytes()[:-100])
    resumed = run(moot)
    assert scores(resumed) == scores(first) and resumed != first

    write_blobs(moot, sets[1], features=4, seed=7)
    changed = run(moot)
    assert changed[:2] == resumed[:2] and scores(changed[2:]) != scores(first[2:])


def test_the_record_runs_it_again_without_the_files_of_its_systems(moot, sets):
    shutil.copy(ROOT / "configs/qda/qda-ela.json", moot.folder / "mine.json")
    tuned = {"name": "tuned", "system": "qda-elm", "set": {"tune": {"confidence.k": [3, 30]}}}
    keys = {"systems": ["mine.json", tuned], "sweep": {"team.qda.count": [2, 5]}, "seed": 3}
    first = run(moot, STUDY | keys)
    (moot.folder / "mine.json").unlink()
    write_blobs(moot, "set9.csv")
    assert moot.run("study", "out/record.json").stderr == ""
    assert scores(results_in(moot.folder / "out/again")) == scores(first)
    record = json.loads((moot.folder / "out/record.json").read_text())
    jsonschema.validate(record, json.loads(moot("schema")))

    write_blobs(moot, sets[0], features=4, seed=7)
    assert re.search(
        "not as it records them.*set0.csv", moot.run("study", "out/record.json").stderr
    )


def test_parts_inherit_the_keys_of_the_whole(moot, sets):
    simulation = {"command": "simulate", "scenario": "slow", "steps": 20, "runs": 2}
    parts = [
        {"name": "all"},
        {"name": "held", "folds": None, "holdout": 0.5, "data": sets[0]},
        {"name": "measures", "command": "assess", "control": None},
        {"name": "drift", "systems": ["thesis-gaussian"], **simulation},
    ]
    moot("study", moot.write("study.json", STUDY | {"parts": parts, "control": "qda-mean"}))
    out = moot.folder / "out"
    assert [len(r["fold_errors"]) for r in results_in(out / "all")] == [3] * 4
    assert [len(r["fold_errors"]) for r in results_in(out / "held")] == [1] * 2
    for part in parts:
        assert f'href="./{part["name"]}/report.html"' in (out / "report.html").read_text()
        assert (out / part["name"] / "table.tex").exists()
    moot("study", "out/record.json")
    assert results_in(out / "again/drift")[0]["error"] == results_in(out / "drift")[0]["error"]


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"fold": 3}, "did you mean 'folds'"),
        ({"folds": "many"}, "folds"),
        ({"systems": []}, "at least one system"),
        ({"systems": ["qda-elm", "qda-elm"]}, "two systems are called"),
        ({"data": "absent*.csv"}, "no file matches"),
        ({"data": None}, "'data' is missing"),
        ({"systems": [{"system": "qda-elm", "set": {"confidence.k": 0}}]}, ">= 1"),
        ({"tune": {"confidence.k": [3, 9]}}, "within 'set'"),
        ({"control": "qda-ga"}, "qda-ga"),
        ({"plugin-path": "."}, "never loads a library"),
        ({"parts": [{"name": "../up"}]}, "parts"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(moot, sets, keys, words):
    message = moot.fails("study", moot.write("study.json", STUDY | keys).name)
    assert "study.json" in message and words in message
    assert not (moot.folder / "out").exists()


def test_it_overwrites_no_file_that_is_not_its_own(moot, sets):
    (moot.folder / "out").mkdir()
    table = moot.write("out/table.tex", "a day's work")
    assert "table.tex" in moot.fails("study", moot.write("study.json", STUDY))
    assert table.read_text() == "a day's work"


@pytest.mark.parametrize("name", ["answers.csv", "../notes.md", "table.csv", "./record.json"])
def test_a_further_output_replaces_nothing(moot, sets, name):
    (moot.folder / "out").mkdir()
    own = [moot.write(file, "a day's work") for file in ("out/answers.csv", "notes.md")]
    moot.fails("study", moot.write("study.json", STUDY | {"predictions": name}))
    assert [path.read_text() for path in own] == ["a day's work"] * 2


def test_a_second_run_replaces_only_its_own_figures_and_does_not_read_its_own_table(moot, sets):
    study = STUDY | {"output": ".", "data": "*.csv", "predictions": "answers.csv"}
    moot("study", moot.write("study.json", study).name)
    own = moot.write("figures/09-mine.svg", "a day's work")
    moot("study", moot.write("study.json", study | {"systems": ["qda-mean"]}).name)
    assert len(results_in(moot.folder)) == 2 and own.exists()
    assert not list(moot.folder.glob("figures/*mended*"))


def test_a_file_that_is_named_twice_counts_once(moot, sets):
    assert len(run(moot, STUDY | {"data": ["./set0.csv", "set*.csv"]})) == 4


def test_settings_add_up_and_the_most_particular_wins(moot, sets):
    systems = {"own": {"system": "qda-elm", "set": {"confidence.k": 3}}, "plain": "qda-elm"}
    parts = [{"name": "first", "set": {"scale": "none"}}]
    keys = {"systems": systems, "set": {"confidence.k": 9}, "parts": parts}
    moot("study", moot.write("study.json", STUDY | keys))
    found = json.loads((moot.folder / "out/record.json").read_text())["parts"][0]["systems"]
    assert [(s["name"], s["system"]["confidence"]["k"], s["system"]["scale"]) for s in found] == [
        ("own", 3, "none"),
        ("plain", 9, "none"),
    ]


def test_a_record_of_tuned_types_runs_again(moot, sets):
    tuned = {"system": "qda-ga", "set": {"aggregator": "dynamic_weighted"}}
    tuned["set"]["tune"] = {"confidence.type": ["ela", "ga"]}
    first = run(moot, STUDY | {"systems": [tuned]})
    moot("study", "out/record.json")
    assert scores(results_in(moot.folder / "out/again")) == scores(first)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_study_fits_the_schema_and_runs(moot, path):
    """On small stand-ins for its data."""
    study = without_comments(path)
    jsonschema.validate(study, json.loads(moot("schema")))
    (moot.folder / "batch").mkdir()
    write_blobs(moot, "batch/small.csv", rows=80, features=3)
    for part in study["parts"]:
        is_simulated = "scenario" in part
        part |= {"runs": 2, "steps": 20} if is_simulated else {"data": "batch/*.csv", "folds": 2}
    moot("study", moot.write("study.json", study))
    assert len(list(moot.folder.glob(f"{path.stem}/*/table.tex"))) == len(study["parts"]) > 2
