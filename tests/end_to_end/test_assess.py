"""`assess`, against the reference case, scikit-learn and SciPy."""

import numpy as np
import pytest
from program import REFERENCE, Table, column_team, reference, settings
from pytest import approx
from scipy import stats
from sklearn import metrics
from synthetic import write_blobs

TRAINING, QUERY = REFERENCE / "team-train.csv", REFERENCE / "team-query.csv"
SETUP = settings(team=column_team(8), scale="none", validation="training")


@pytest.mark.parametrize("measure", ["ga", "ela", "elm"])
def test_reference(moot, measure):
    expected = reference("team")
    call = "assess", f"qda-{measure}", "--data", TRAINING, "--test", QUERY
    (result,) = moot.json(*call, *SETUP)["results"]
    for s, rows in expected["unclear_rows"].items():
        assert result["unclear_rows"][s] == rows
        assert result["auc"][s] == approx(expected["auc"][measure][s], abs=1e-9)

    query = Table(QUERY.read_text())
    labels = np.array(["abc".index(label) for label in query["class"]])
    votes = query.numbers("m").reshape(-1, 8, 3).argmax(axis=2)
    most_votes = np.array([np.bincount(row).max() for row in votes])
    for s in range(1, 9):
        unclear = most_votes <= s
        assert result["unclear_rows"][str(s)] == unclear.sum()
        if not unclear.any():
            assert result["auc"][str(s)] is None
            continue
        ok = (votes == labels[:, None])[unclear].ravel()
        confidence = np.array(expected["confidence"][measure])[unclear].ravel()
        assert result["auc"][str(s)] == approx(metrics.roc_auc_score(ok, confidence))
        curve = metrics.roc_curve(ok, confidence, drop_intermediate=False)[:2]
        assert np.allclose(result["roc"][str(s)], np.transpose(curve))
        bins = np.floor(20 * confidence + 0.5).astype(int)
        for kind, chosen in ("ok", ok), ("nok", ~ok):
            counts = np.bincount(bins[chosen], minlength=21)
            assert result["histograms"][str(s)][kind] == counts.tolist()

    assert result["focus"] == min(s for s in range(1, 9) if (most_votes <= s).mean() >= 0.05)
    mean, own = (
        np.mean(np.argmax(expected["probabilities"][name], axis=1) != labels)
        for name in ("mean", measure)
    )
    assert result["improvement"] == approx(mean - own)


def test_across_data_sets(moot):
    data = ["--data", *(write_blobs(moot, f"{i}.csv", "abc", features=5, seed=i) for i in range(5))]
    found = moot.json("assess", "qda-elm", *data)
    compared = moot.json("compare", "qda-mean", "qda-elm", *data)["results"]
    gains = [a["error"] - b["error"] for a, b in zip(compared[::2], compared[1::2], strict=True)]
    assert [result["improvement"] for result in found["results"]] == approx(gains)
    assert all(result["unclear_rows"]["20"] == 200 for result in found["results"])
    r, p = stats.pearsonr([result["focus_auc"] for result in found["results"]], gains)
    assert [found["averages"][0][key] for key in ("correlation", "p")] == approx([r, p])
    assert moot.json("assess", "qda-elm", "--threads", 1, *data) == found


def test_auc_is_undefined_without_wrong_votes(moot):
    data = moot.write_csv("data.csv", [[i % 2 + i / 1e4] for i in range(60)], "ab" * 30)
    call = "assess", "qda-elm", "--data", data, "--report", "report.html"
    assert set(moot.json(*call)["results"][0]["auc"].values()) == {None}
    assert "cannot be assessed" in moot(*call)
    assert "nan" not in (moot.folder / "report.html").read_text()


def test_systems_without_a_measure(moot):
    data = "--data", write_blobs(moot, "data.csv")
    assert "no confidence measure" in moot.fails("assess", "qda-mean", *data)
    mixed = moot.run("assess", "qda-mean", "qda-elm", *data)
    assert "qda-mean" in mixed.stderr and "qda-mean" not in mixed.stdout
