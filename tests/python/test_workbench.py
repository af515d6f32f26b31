"""Neighbourhoods in Python, sweeps, segments and whole studies."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest
from optional import need
from scipy.spatial.distance import cdist
from sklearn.naive_bayes import GaussianNB

import moot
from moot import plugin

from .components import LocalMatch

need("pandas")


class Doubled(plugin.Neighbourhood):
    def place(self, block):
        return 2 * block.features


class Exhaustive(plugin.Neighbourhood):
    def fit(self, block):
        self.points = block.features

    def search(self, block, k):
        distances = cdist(block.features, self.points)
        rows = distances.argsort(axis=1, kind="stable")[:, :k]
        return rows, np.take_along_axis(distances, rows, axis=1)


@pytest.mark.parametrize("neighbourhood", [Doubled, Exhaustive])
def test_a_neighbourhood_that_finds_the_nearest_rows_answers_as_the_default(data, neighbourhood):
    assert "near-rows" in str(moot.check(neighbourhood))
    own = moot.Classifier("qda-elm", settings={"neighbourhood": neighbourhood}).fit(*data)
    default = moot.Classifier("qda-elm").fit(*data)
    np.testing.assert_allclose(
        own.predict_proba(data[0]), default.predict_proba(data[0]), atol=1e-9
    )


def test_a_sweep_and_segments_are_those_of_the_program(cli, data):
    file = cli.write_csv("data.csv", *data)
    with pytest.warns(moot.MootWarning, match="does not apply to qda-mean"):
        results = moot.compare(
            ["qda-mean", "qda-elm"], file, sweep={"confidence.k": [3, 9]}, by="x1"
        )
    flags = ["--sweep", "confidence.k=3,9", "--by", "x1", "--data", file]
    expected = cli.json("compare", "qda-mean", "qda-elm", *flags)["results"]
    assert list(results["system"]) == [result["system"] for result in expected]
    assert list(results["error"]) == [result["error"] for result in expected]
    segments = [segment["error"] for result in expected for segment in result["segments"]]
    assert list(results.segments["error"]) == segments


def test_a_sweep_over_components_in_python(data):
    results = moot.compare("qda-elm", data, sweep={"confidence": ["elm", LocalMatch]}, folds=3)
    assert len(set(results["system"])) == 2
    assert results["log_loss"][0] == pytest.approx(results["log_loss"][1])


def test_a_study_with_a_component_in_python_runs_again_from_its_record(cli, data):
    mine = {
        "system": "qda-elm",
        "set": {"confidence": LocalMatch, "tune": {"confidence.k": [3, 9]}},
    }
    plan = {"systems": {"mean": "qda-mean", "mine": mine}, "folds": 3}
    out = cli.folder / "out"
    first = moot.study(plan | {"data": cli.write_csv("data.csv", *data)}, output=out)
    stored = json.loads((out / "more/results.json").read_text())["results"]
    assert list(first["error"]) == [result["error"] for result in stored]
    again = moot.study(out / "record.json", components=[LocalMatch])
    assert list(again["log_loss"]) == list(first["log_loss"])
    with pytest.raises(moot.Error, match="LocalMatch|local_match"):
        moot.study(out / "record.json")


ESTIMATOR = """
import helper
from sklearn.naive_bayes import GaussianNB

class Mine(GaussianNB):
    def predict_proba(self, X):
        return super().predict_proba(X)[:, ::helper.STEP]
"""
SCRIPT = """
import pathlib, sys
import mine, moot

exec(sys.argv[1])
plan = {"systems": [mine.Mine()], "data": "data.csv", "folds": 2, "output": "out"}
print(moot.study(plan)[["error", "fit_seconds"]].to_json())
"""


def test_finished_folds_are_reused_only_for_the_code_that_made_them(cli, data):
    def run(first_step="pass"):
        time.sleep(0.1)  # A file's time must be clearly before the start of the process.
        words = [sys.executable, "-B", "script.py", first_step]
        return json.loads(subprocess.check_output(words, cwd=cli.folder))

    cli.write_csv("data.csv", *data)
    for name, text in {"mine": ESTIMATOR, "script": SCRIPT, "helper": "STEP = 1"}.items():
        cli.write(f"{name}.py", text)
    first = run()
    assert run() == first
    edited_too_late = run("pathlib.Path('helper.py').write_text('STEP = -1')")
    assert edited_too_late["error"] == first["error"]
    assert run()["error"]["0"] > first["error"]["0"] + 0.2


def test_a_record_warns_of_an_estimator_with_other_parameters(cli, data):
    plan = {"systems": [GaussianNB(var_smoothing=0.5)], "data": cli.write_csv("data.csv", *data)}
    moot.study(plan, output=cli.folder / "out")
    with pytest.warns(moot.MootWarning, match="var_smoothing=0.5"):
        moot.study(cli.folder / "out/record.json", components=[GaussianNB()])
