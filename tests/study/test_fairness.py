"""What a comparison calls its systems, and what it records of them and of its data."""

import json
import shutil

import numpy as np
import pytest
from program import BUILD
from synthetic import blobs

LDA = {"team": [{"classifier": "lda"}], "aggregator": "mean"}


@pytest.fixture
def data(moot):
    return moot.write_csv("data.csv", *blobs(90)).name


def compared(moot, *words):
    return moot.json("compare", *words, "--folds", 3)


def names(found):
    return [result["system"] for result in found["results"]]


def test_a_system_goes_by_its_own_name_unless_another_has_it_too(moot, data):
    files = [moot.write(f"{i}.json", LDA | {"name": name}).name for i, name in enumerate("ABB")]
    found = compared(moot, *files, "--control", "0.json", "--data", data)
    assert (names(found), found["control"]) == (["A", "1.json", "2.json"], "A")


def test_a_sweep_of_the_measure_runs_a_confidence_free_baseline_once(moot, data):
    sweep = ["--sweep", "confidence=ga,ela", "--data", data]
    assert names(compared(moot, "forest-mean", "qda-ela", *sweep))[:2] == [
        "forest-mean",
        "qda-ela confidence=ga",
    ]
    # Once its aggregator needs a measure, it is no baseline.
    weighted = ["--set", "aggregator=dynamic_weighted"]
    assert len(names(compared(moot, "forest-mean", "qda-ela", *weighted, *sweep))) == 4


def test_the_hash_of_the_data_follows_its_cells_and_not_its_file(moot):
    X, y = blobs(90)

    def hash_of(name):
        return compared(moot, "qda-mean", "--data", moot.write_csv(name, X, y))["data"][0]["hash"]

    first = hash_of("a.csv")
    assert hash_of("b.csv") == first
    X[40, 1] = np.nextafter(X[40, 1], 99)
    assert hash_of("a.csv") != first


def test_folds_are_not_resumed_once_a_plugin_has_changed(moot, data):
    (moot.folder / "own").mkdir()
    plugin = moot.folder / "own" / "moot-confidence.so"
    shutil.copy(BUILD / "lib/moot/plugins/moot-confidence.so", plugin)
    words = ["compare", "qda-elm", "--plugin-path", "own", "--data", data, "--resume", "journal"]

    def record():
        done = moot.run(*words, "--json", "out.json")
        (used,) = (
            p
            for p in json.loads((moot.folder / "out.json").read_text())["plugins"]
            if p["name"] == plugin.name
        )
        return used["hash"], "done anew" in done.stderr

    before, _ = record()
    assert record() == (before, False)
    with plugin.open("ab") as file:
        file.write(b"rebuilt")
    after, is_done_anew = record()
    assert after != before and is_done_anew
