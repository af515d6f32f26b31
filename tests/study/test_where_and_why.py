"""Scores by segment, the rows that one system mends and another spoils, and the map of trust."""

import numpy as np
import pytest
from program import Table
from sklearn.metrics import log_loss
from sklearn.neighbors import NearestNeighbors
from synthetic import blobs, column_team


def hits_of(moot, system):
    """For each row of the data in its order, whether that system's answer was right."""
    table = Table((moot.folder / "p.csv").read_text())
    own = np.array(table["system"]) == system
    order = np.array(table["row"], int)[own].argsort()
    hits = np.array(table["class"]) == np.array(table["prediction"])
    return hits[own][order], table.numbers("p_")[own][order]


@pytest.mark.parametrize("ignored", [[], ["--ignore", "site"]], ids=["feature", "ignored"])
def test_each_segment_has_the_scores_of_its_own_rows(moot, ignored):
    x, y = blobs(600)
    site = np.random.default_rng(0).choice(["north", "south", ""], 600)
    moot.write_csv("data.csv", np.c_[x, site], y, ["a", "b", "c", "d", "site", "class"])
    flags = ["--predictions", "p.csv", *ignored, "--by", "site", "a", "--data", "data.csv"]
    (result,) = moot.json("compare", "qda-elm", "--folds", 3, *flags)["results"]
    hits, p = hits_of(moot, "qda-elm")
    sites, ranges = result["segments"][:3], result["segments"][3:]
    assert {segment["value"] for segment in sites} == {"north", "south", "(missing)"}
    for segment in sites:
        rows = site == segment["value"].replace("(missing)", "")
        assert segment["rows"] == rows.sum()
        assert segment["error"] == pytest.approx(1 - hits[rows].mean())
        assert segment["log_loss"] == pytest.approx(log_loss(y[rows], p[rows]), rel=0.02)
    fifths = np.array_split(x[:, 0].argsort(), 5)
    assert [s["error"] for s in ranges] == pytest.approx([1 - hits[f].mean() for f in fifths])
    for segment, fifth in zip(ranges, fifths, strict=True):
        bounds = segment["value"].split(" to ")
        assert list(map(float, bounds)) == pytest.approx(x[fifth[[0, -1]], 0], rel=1e-3)
        assert max(map(len, bounds)) < 10


def test_a_column_that_is_not_there_is_named(moot):
    moot.write_csv("data.csv", *blobs(60))
    assert "'x11'" in moot.fails("compare", "qda-mean", "--by", "x11", "--data", "data.csv")


def test_mended_and_spoiled_rows_by_their_hardness_and_their_distance(moot):
    x, y = blobs(1000)
    moot.write_csv("train.csv", x[:500], y[:500])
    moot.write_csv("test.csv", x[500:], y[500:])
    flags = ["--predictions", "p.csv", "--report", "r.html", "--test", "test.csv"]
    results = moot.json("compare", "qda-mean", "qda-elm", *flags, "--data", "train.csv")["results"]
    contrast = results[1]["contrast"]
    (before, _), (after, _) = hits_of(moot, "qda-mean"), hits_of(moot, "qda-elm")

    def counts(bins, size):
        kinds = {"rows": True, "mended": after & ~before, "spoiled": before & ~after}
        return [{k: int(np.sum((bins == b) & v)) for k, v in kinds.items()} for b in range(size)]

    scaled = (x - x[:500].mean(axis=0)) / x[:500].std(axis=0)
    distances, near = NearestNeighbors(n_neighbors=7).fit(scaled[:500]).kneighbors(scaled[500:])
    assert contrast["against"] == "qda-mean" and contrast["mended"] > 0
    assert contrast["hardness"] == counts((y[near] != y[500:, None]).sum(axis=1), 8)
    assert contrast["distance"] == counts(distances[:, 0].argsort().argsort() // 100, 5)
    unanimous = contrast["disagreement"][0]
    assert unanimous["rows"] > 0 and unanimous["mended"] == unanimous["spoiled"] == 0


def test_the_map_shows_each_member_where_it_is_right(moot):
    """The rows stretch along one line in six dimensions, and each member knows a half of it."""
    random = np.random.default_rng(0)
    along, y = random.normal(size=1000), random.integers(2, size=1000)
    x = along[:, None] + 0.1 * random.normal(size=(1000, 6))
    first = np.where(along < 0, y, 1 - y)
    header = [*"abcdef", "m1_0", "m1_1", "m2_0", "m2_1", "class"]
    moot.write_csv("data.csv", np.c_[x, 1 - first, first, first, 1 - first], y, header)
    system = {"team": column_team(2), "confidence": "ela", "aggregator": "dynamic_weighted"}
    words = [moot.write("s.json", system), "--folds", 2, "--report", "r.html", "--data", "data.csv"]
    trust = moot.json("compare", *words)["results"][0]["trust_map"]
    points = np.array(trust["points"])
    assert trust["explained"][0] > 0.98
    clear = points[np.abs(points[:, 0]) > 0.7]
    assert abs(np.corrcoef(clear[:, 0] > 0, clear[:, 2])[0, 1]) > 0.99
