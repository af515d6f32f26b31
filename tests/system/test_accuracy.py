"""Accuracy on public data, against independent implementations and the manual's figures."""

import re

import numpy as np
import pytest
from program import ROOT

# % error of mean, GA, ELA and ELM over these sets, from an independent NumPy implementation.
SETS = ["clouds", "concentric", "gauss3d", "waveform", "phoneme", "pima", "satimage", "texture"]
AVERAGES = [20.1, 20.1, 16.9, 16.7]


def errors(moot, systems, paths, *flags):
    results = moot.json("compare", *systems, "--data", *paths, *flags)["results"]
    return 100 * np.reshape([r["error"] for r in results], (len(paths), len(systems)))


def test_dynamic_qda_systems_beat_static_and_confidence_free_ones(moot, public_data):
    paths = [public_data / "batch" / f"{name}.csv" for name in SETS]
    averages = errors(moot, ["qda-mean", "qda-ga", "qda-ela", "qda-elm"], paths).mean(axis=0)
    assert averages == pytest.approx(AVERAGES, abs=2)
    assert averages[2:].max() <= averages[:2].min() - 2


def test_auto_beats_a_forest_on_small_sets(moot, public_data):
    names = ["balance", "iris", "sonar", "vehicle", "vowel", "wdbc", "wine", "pima"]
    paths = [public_data / "batch" / f"{name}.csv" for name in names]
    auto, forest = errors(moot, ["auto", "forest-mean"], paths, "--folds", 5).mean(axis=0)
    assert auto < 0.82 * forest


def documented(heading):
    """The rows of the first table after a heading of docs/choosing.md, by their first cells."""
    section = (ROOT / "docs/choosing.md").read_text().split(f"# {heading}\n")[1]
    lines = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0].splitlines()[2:]
    rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines)
    return {first: rest for first, *rest in rows}


def test_auto_is_within_a_point_of_the_manual_on_the_tables(moot, public_data):
    found = []
    for training in sorted(public_data.glob("tables/*-train.csv")):
        test = training.with_name(training.name.replace("-train", "-test"))
        moot("fit", "auto", training, "-o", "m.moot")
        found.append(moot.json("evaluate", "m.moot", test)["results"][0]["error"])
    assert len(found) == 22
    assert 100 * np.mean(found) <= float(documented("Tables")["auto"][3]) + 1


def test_the_papers_systems_are_within_a_point_of_the_manual(moot, public_data):
    rows = documented("Clean numeric data")
    systems = ["forest-mean", "forest-elm", "qda-ela", "qda-elm"]
    figures = [
        rows["forest-mean"][0],
        rows["forest-elm"][0],
        *rows["qda-ela`, `qda-elm"][0].split(","),
    ]
    found = errors(moot, systems, sorted(public_data.glob("batch/*.csv")), "--folds", 5)
    assert (found.mean(axis=0) <= np.array(figures, float) + 1).all()


@pytest.mark.parametrize(("stream", "cells"), documented("Streams").items())
def test_stream_systems_are_within_a_point_of_the_manual(moot, public_data, stream, cells):
    name, _, late = stream.partition(", ")
    path = public_data / "streams" / f"{name}.csv"
    flags = ["--warmup", "10%", "--delay", 48 if late else 0]
    results = moot.json("stream", "stream-auto", "arf", path, *flags)["results"]
    for result, cell in zip(results, cells[:2], strict=True):
        accuracy, log_loss = map(float, cell.split("/"))
        assert 100 * result["accuracy"] >= accuracy - 1
        assert result["log_loss"] <= 1.1 * log_loss + 0.005
