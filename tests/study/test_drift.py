"""New rows against a model's profile: in `moot drift`, predictions, streams and a server."""

import json

import numpy as np
import pytest
from program import ROOT, Table
from serving import Server

SHOP = '<b>"shop"</b>'
HEADER = ["mass", "income", "visits", SHOP, "y"]


def columns(rows, seed):
    random = np.random.default_rng(seed)
    return {
        "mass": random.normal(70, 10, rows),
        "income": random.lognormal(10, 1, rows),
        "visits": random.poisson(2, rows),
        SHOP: random.choice(["u", "v", "w"], rows, p=[0.7, 0.2, 0.1]),
    }


def written(moot, name, cells):
    labels = np.where(np.arange(len(cells["mass"])) % 2, "a", "b")
    return moot.write_csv(name, list(zip(*cells.values(), strict=True)), labels, HEADER)


@pytest.fixture
def model(moot):
    moot("fit", "qda-mean", written(moot, "a.csv", columns(1500, 0)), "-o", "m.moot")
    return "m.moot"


CHANGES = {
    "grams": ("mass", lambda cells: 1000 * cells),
    "tonnes": ("mass", lambda cells: cells / 1000),
    "thousands": ("income", lambda cells: cells / 1000),
    "a third of a deviation": ("mass", lambda cells: cells + 3.3),
    "half as wide": ("mass", lambda cells: 35 + cells / 2),
    "gaps": ("income", lambda cells: np.where(np.arange(len(cells)) % 2, "", cells)),
    "other shares": (SHOP, lambda cells: np.where(cells == "v", "w", cells)),
    "a new category": (SHOP, lambda cells: np.where(cells == "w", "x", cells)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_changed_column_alone_has_shifted_and_comes_first(moot, model, change):
    name, changed = CHANGES[change]
    cells = columns(1500, 1)
    cells[name] = changed(cells[name])
    found = moot.json("drift", model, written(moot, "b.csv", cells))["columns"]
    assert [column["shifted"] for column in found] == [True, False, False, False]
    assert found[0]["column"] == name
    distances = [column["distance"] for column in found]
    assert distances == sorted(distances, reverse=True) and 0 <= distances[-1] < distances[0] <= 1


def test_the_distance_is_cohens_h_over_pi(moot, model):
    cells = columns(1000, 1)
    cells["income"] = np.where(np.arange(1000) % 2, "", cells["income"])
    first = moot.json("drift", model, written(moot, "b.csv", cells))["columns"][0]
    assert first["distance"] == pytest.approx(2 * np.arcsin(np.sqrt(0.5)) / np.pi, abs=0.015)


@pytest.mark.parametrize("rows", [1, 10, 100, 20_000])
def test_rows_like_those_of_training_raise_no_alarm(moot, model, rows):
    path = written(moot, "b.csv", columns(rows, rows))
    assert not any(column["shifted"] for column in moot.json("drift", model, path)["columns"])
    assert moot.run("predict", model, path).stderr == ""


def test_the_report_keeps_a_name_as_text(moot, model):
    moot("drift", model, "a.csv", "--report", "r.html", "--csv", "r.csv")
    page = (moot.folder / "r.html").read_text()
    assert "&lt;b&gt;" in page and SHOP not in page
    assert sorted(Table((moot.folder / "r.csv").read_text())["column"]) == sorted(HEADER[:-1])


@pytest.mark.parametrize("change", ["grams", "thousands", "gaps"])
def test_predict_names_a_column_that_is_far_off_or_full_of_gaps(moot, model, change):
    name, changed = CHANGES[change]
    cells = columns(100, 1)
    cells[name] = changed(cells[name])
    (warning,) = moot.run("predict", model, written(moot, "b.csv", cells)).stderr.splitlines()
    assert f"'{name}'" in warning


def test_a_stream_of_a_fitted_model_tells_from_its_first_rows(moot, model):
    cells = columns(20, 1)
    cells["mass"] *= 1000
    moot("stream", model, written(moot, "b.csv", cells), "--events", "e.jsonl")
    events = map(json.loads, (moot.folder / "e.jsonl").read_text().splitlines())
    (shift,) = [event for event in events if event["event"] == "column_shift"]
    assert (shift["column"], shift["change"]) == ("mass", "range") and shift["row"] <= 5


def test_a_server_follows_each_column_in_its_latest_rows(moot, model):
    def shifted_after(factor):
        cells = columns(2000, factor)
        cells["mass"] *= factor
        rows = zip(*(column.tolist() for column in cells.values()), strict=True)
        server.predict([dict(zip(cells, row, strict=True)) for row in rows])
        return [server.metric(f'column_shifted{{column="{name}"}}') for name in ("mass", "income")]

    with Server(moot.folder, model) as server:
        assert [shifted_after(factor) for factor in (1, 2, 1)] == [[0, 0], [1, 0], [0, 0]]


@pytest.mark.parametrize("release", ["version1", "version2"])
def test_a_model_of_an_earlier_release_says_that_it_has_no_profile(moot, release):
    folder = ROOT / "tests/release" / release
    assert "no profile" in moot.fails("drift", folder / "mean.moot", folder / "queries.csv")
