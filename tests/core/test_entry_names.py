"""The entries of a team, by their names."""

import json

import pytest
from program import ROOT
from synthetic import blobs


@pytest.fixture
def data(moot):
    return moot.write_csv("data.csv", *blobs(60))


def test_every_entry_of_a_shipped_config_has_a_name():
    def entries(system):
        for entry in [] if isinstance(system["team"], str) else system["team"]:
            yield entry
            if "system" in entry:
                yield from entries(entry["system"])

    configs = [json.loads(path.read_text()) for path in (ROOT / "configs").rglob("*.json")]
    assert len(configs) > 40
    assert all("name" in entry for config in configs for entry in entries(config))


def test_a_setting_finds_its_entry(moot, data):
    team = [{"name": "first one", "classifier": "lda"}, {"name": "near", "classifier": "knn"}]
    system = moot.write("s.json", {"team": team, "aggregator": "mean"})
    settings = [
        "team.near.classifier.k=3",
        'team.first_one={"classifier": "qda"}',
        "team.first one.count=2",
    ]
    flags = [word for setting in settings for word in ("--set", setting)]
    first, near = moot.json("fit", system, data, "-o", "m", *flags)["config"]["team"]
    assert (first["name"], first["classifier"]["type"], first["count"]) == ("first one", "qda", 2)
    assert near["classifier"]["k"] == 3
    assert "'near'" in moot.fails("fit", system, data, "-o", "m", "--set", "team.naer.count=2")


def test_a_sweep_by_name_passes_over_systems_without_that_entry_or_key(moot, data):
    other = {"team": [{"name": "tree", "classifier": "lda"}], "aggregator": "mean"}
    systems = ["qda-mean", "forest-mean", moot.write("other.json", other).name]
    sweep = ["--sweep", "team.tree.classifier.max_depth=1,2"]
    found = moot.json("compare", *systems, *sweep, "--folds", 2, "--data", data)
    assert [result["system"] for result in found["results"]] == [
        "qda-mean",
        "forest-mean max_depth=1",
        "forest-mean max_depth=2",
        "other.json",
    ]


def test_a_mistyped_key_is_blamed_on_the_system_that_has_its_entry(moot):
    moot("generate", "clouds", "--rows", 100, "-o", "a.csv")
    words = ["compare", "forest-mean", "qda-mean", "--set", "team.tree.cuont=5", "--data", "a.csv"]
    assert "did you mean 'count'" in moot.fails(*words)


def test_a_swept_name_shows_only_what_changes_that_system(moot):
    moot("generate", "clouds", "--rows", 100, "-o", "a.csv")
    sweeps = ["--sweep", "team.tree.count=2,3", "--sweep", "confidence.k=5,9"]
    found = moot.json("compare", "forest-mean", "qda-elm", *sweeps, "--data", "a.csv")
    assert [result["system"] for result in found["results"]] == [
        "forest-mean count=2",
        "forest-mean count=3",
        "qda-elm k=5",
        "qda-elm k=9",
    ]
