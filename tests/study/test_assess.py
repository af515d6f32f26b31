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


def waveform(moot, rows, seed):
    moot("generate", "waveform", "--rows", rows, "--seed", seed, "-o", f"{seed}.csv")
    return f"{seed}.csv"


@pytest.mark.long
def test_an_interval_holds_the_auc_of_a_far_larger_test_set(moot):
    """A 95% interval misses 8 times of 40 with a chance under a thousandth."""
    training = waveform(moot, 400, 0)

    def assessed(rows, seed):
        words = ["assess", "qda-elm", "--data", training, "--test", waveform(moot, rows, seed)]
        return moot.json(*words)["results"][0]

    truth, samples = assessed(60_000, 1), [assessed(1000, seed) for seed in range(2, 42)]
    for figure in "focus_auc", "improvement":
        low, high = np.array([sample[f"{figure}_interval"] for sample in samples]).T
        assert np.sum((low < truth[figure]) & (truth[figure] < high)) > 32
        spread = np.std([sample[figure] for sample in samples])
        assert np.mean(high - low) / 2 == pytest.approx(2 * spread, rel=0.35)


def test_a_winner_is_named_only_for_a_lead_that_is_more_than_chance(moot):
    words = ["--data", waveform(moot, 1200, 0), "--folds", 3, "--repeats", 2]
    assert "qda-elm tells right votes from wrong ones best" in moot(
        "assess", "qda-ga", "qda-elm", *words
    )
    close = moot("assess", "qda-elm", "--sweep", "confidence.k=30,31", *words)
    assert "No measure is clearly best" in close


def test_a_row_of_weight_two_counts_as_two_rows(moot):
    header, *lines = (moot.folder / waveform(moot, 300, 1)).read_text().splitlines()
    weights = [1 + r % 3 for r in range(len(lines))]
    moot.write("weighted.csv", "\n".join([f"w,{header}", *map("{},{}".format, weights, lines)]))
    moot.write(
        "repeated.csv", "\n".join([f"w,{header}", *(f"1,{x}" for x in np.repeat(lines, weights))])
    )
    header, *lines = (moot.folder / waveform(moot, 300, 0)).read_text().splitlines()
    moot.write("training.csv", "\n".join([f"w,{header}", *(f"1,{line}" for line in lines)]))
    weighted, repeated = (
        moot.json(
            "assess", "qda-elm", "--data", "training.csv", "--test", test, "--row-weight", "w"
        )["results"][0]
        for test in ("weighted.csv", "repeated.csv")
    )
    for key in "focus_auc", "error", "improvement", "unclear_rows":
        assert weighted[key] == pytest.approx(repeated[key])
