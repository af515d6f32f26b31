"""Members that are skipped or dropped, samples, time limits, and the summary of a fit."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import Table, settings
from serving import wait_until
from synthetic import blobs


@pytest.fixture
def data(moot):
    return moot.write_csv("data.csv", *blobs(400))


def team_of(*entries, **keys):
    return {"team": list(entries), "validation": {"folds": 5}, "aggregator": "logistic", **keys}


def states(moot):
    return [member["state"] for member in moot.json("inspect", "model.moot")["team"]]


@pytest.mark.parametrize(
    ("limit", "size"),
    [("rows", 400), ("features", 4), ("classes", 3), ("cells", 1600), ("features_by_classes", 12)],
)
def test_an_entry_is_skipped_past_a_limit(moot, data, limit, size):
    alone = moot.fit_predict(team_of({"classifier": "lda"}, aggregator="mean"), data, data)
    for most, state in ((size, "fitted"), (size - 1, "skipped")):
        other = {"classifier": "tree", "count": 2, "skip": {limit: most}}
        table = moot.fit_predict(
            team_of({"classifier": "lda"}, other, aggregator="mean"), data, data
        )
        assert states(moot) == ["fitted", state, state]
        assert any(table["vote_3"]) == (state == "fitted")
    assert table.numbers("p_") == pytest.approx(alone.numbers("p_"))


def test_skipping_every_entry_is_refused(moot, data):
    system = moot.write("s.json", team_of({"classifier": "lda", "skip": True}))
    assert "every entry is skipped" in moot.fails("fit", system, data, "-o", "m")


def test_dropping_changes_no_answer(moot, data):
    new = moot.write_csv("new.csv", *blobs(200, seed=1))
    whole = moot.fit_predict("auto", data, new, *settings(drop_unweighted=False))
    whole_bytes = (moot.folder / "model.moot").stat().st_size
    smaller = moot.fit_predict("auto", data, new)
    is_dropped = np.array(states(moot)) == "dropped"
    assert is_dropped.any() and not whole.numbers("weight_")[:, is_dropped].any()
    assert (smaller.numbers("p_") == whole.numbers("p_")).all()
    assert (moot.folder / "model.moot").stat().st_size < whole_bytes


def test_a_sample_has_that_many_rows_and_every_class(moot):
    """One neighbour is right on the rows that it was given, and here by chance on the others."""
    random = np.random.default_rng(0)
    y = np.r_[random.integers(0, 20, 1999), 20]
    data = moot.write_csv("data.csv", random.normal(size=(2000, 3)), y)
    system = {
        "team": [{"classifier": {"type": "knn", "k": 1}}],
        "aggregator": "mean",
        "sample": 500,
    }
    hits = moot.fit_predict(system, data, data).numbers("prediction")[:, 0] == y
    assert hits.mean() == pytest.approx(0.25 + 0.75 / 20, abs=0.02)
    assert hits[-1]


@pytest.mark.parametrize("seconds", [0.001, 0.5, 2])
def test_a_fit_under_a_time_limit_can_be_repeated(moot, seconds):
    """Whatever the time allowed, the settings that it prints give the same model."""
    data = moot.write_csv("data.csv", *blobs(30_000, gap=3))
    new = moot.write_csv("new.csv", *blobs(500, gap=3, seed=1))
    said = moot("fit", "auto", data, "-o", "limited.moot", "--time-limit", seconds)
    repeat = said.splitlines()[-1].split()
    assert repeat[0] == "--set"
    moot("fit", "auto", data, "-o", "repeated.moot", *repeat)
    limited = moot("predict", "limited.moot", new)
    assert limited == moot("predict", "repeated.moot", new)
    assert np.mean(Table(limited).numbers("prediction")[:, 0] == blobs(500, gap=3, seed=1)[1]) > 0.8


def test_the_highest_priority_is_fitted_however_short_the_time(moot):
    data = moot.write_csv("data.csv", *blobs(1500))
    system = team_of({"classifier": "forest"}, {"classifier": "mlp", "priority": 1})
    moot.fit_predict(system, data, data, "--time-limit", 0.001)
    assert states(moot) == ["skipped", "fitted"]


def test_an_ample_time_limit_changes_nothing(moot):
    data = moot.write_csv("data.csv", *blobs(5000))
    system = team_of({"classifier": "lda"}, {"classifier": "gbdt", "keep": True, "priority": 1})
    limited = moot.fit_predict(system, data, data, "--time-limit", 1e6)
    assert limited.rows == moot.fit_predict(system, data, data).rows


ENDLESS = {
    "classifier": {"type": "gbdt", "trees": 2000, "patience": 0},
    "keep": True,
    "repeats": 100,
}


def test_a_system_with_a_limit_of_its_own_can_be_repeated(moot):
    data = moot.write_csv("data.csv", *blobs(600))
    system = moot.write("s.json", team_of({"classifier": "lda"}, ENDLESS, time_limit=3))
    repeat = moot("fit", system, data, "-o", "limited.moot").splitlines()[-1].split()
    assert repeat[-2:] == ["--set", "time_limit=null"]
    moot("fit", system, data, "-o", "repeated.moot", *repeat)
    assert moot("predict", "limited.moot", data) == moot("predict", "repeated.moot", data)


def catches(process, number):
    mask = Path(f"/proc/{process}/status").read_text().partition("SigCgt:")[2].split()[0]
    return int(mask, 16) >> (number - 1) & 1


def test_an_interrupted_fit_under_a_limit_saves_the_model_so_far(moot):
    x, y = blobs(600, gap=6)
    data = moot.write_csv("data.csv", x, y)
    system = moot.write("s.json", team_of({"classifier": "lda"}, ENDLESS, time_limit=1e6))
    # Tests that run in the background would hand on a SIGINT that is ignored.
    words = ["env", "--default-signal=INT", *moot.command, "fit", system, data, "-o", "model.moot"]
    with subprocess.Popen(words, cwd=moot.folder, stdout=subprocess.DEVNULL) as fit:
        wait_until(lambda: catches(fit.pid, signal.SIGINT))
        fit.send_signal(signal.SIGINT)
        assert fit.wait(120) == 0
    assert (
        np.mean(Table(moot("predict", "model.moot", data)).numbers("prediction")[:, 0] == y) > 0.9
    )


def test_repeats_average_further_copies_and_stay_out_of_fold(moot):
    """On noise one neighbour says 0 or 1, so the mean of n copies is a multiple of 1 / n."""
    random = np.random.default_rng(0)
    data = moot.write_csv("data.csv", random.normal(size=(1000, 3)), random.integers(0, 2, 1000))
    new = moot.write_csv("new.csv", random.normal(size=(500, 3)), np.zeros(500, int))
    entry = {"classifier": {"type": "knn", "k": 1}, "keep": True, "repeats": 3}
    system = team_of(entry, aggregator="mean")
    fifteenths = 15 * moot.fit_predict(system, data, new).numbers("p_")[:, 0]
    assert fifteenths == pytest.approx(np.round(fifteenths), abs=1e-4)
    assert (np.round(fifteenths) % 3 != 0).any()
    record = moot.json("fit", moot.write("s.json", team_of(entry)), data, "-o", "model.moot")
    assert record["team"][0]["error"] == pytest.approx(0.5, abs=0.06)


def test_a_metric_keeps_the_entries_that_do_best_by_it(moot):
    x, y = blobs(1000, classes=2, gap=3)
    data = moot.write_csv("data.csv", np.c_[x, np.random.default_rng(0).normal(size=1000)], y)
    blind = {"classifier": {"type": "knn", "k": 1}, "features": ["x5"]}
    system = team_of(blind, {"classifier": "lda"}, blind, aggregator="mean")
    moot.fit_predict(system, data, data, "--metric", "error")
    assert states(moot) == ["dropped", "fitted", "dropped"]


def test_a_team_can_be_taken_from_another_system(moot, data):
    entries = {"classifier": "lda"}, {"classifier": "knn", "name": "near"}
    moot.write("other.json", team_of(*entries))
    flags = "--set", "team.near.classifier.k=3"
    taken = moot.fit_predict({"team": "other.json", "aggregator": "mean"}, data, data, *flags)
    written = moot.fit_predict({"team": list(entries), "aggregator": "mean"}, data, data, *flags)
    assert taken.rows == written.rows
    circle = moot.write("circle.json", {"team": "circle.json", "aggregator": "mean"})
    assert "has no list of entries" in moot.fails("fit", circle, data, "-o", "m")


def test_the_scores_are_out_of_fold(moot):
    """The labels are noise, which a tree, and a tree stacked on it, would memorise."""
    random = np.random.default_rng(0)
    data = moot.write_csv("data.csv", random.normal(size=(1000, 3)), random.integers(0, 2, 1000))
    stacking = {"type": "stacking", "classifier": "tree"}
    system = moot.write(
        "s.json", team_of({"classifier": "tree"}, {"classifier": "lda"}, aggregator=stacking)
    )
    record = moot.json("fit", system, data, "-o", "model.moot")
    for score in (*record["team"], record["out_of_fold"]):
        assert score["error"] == pytest.approx(0.5, abs=0.06)
    assert record["team"][1]["log_loss"] == pytest.approx(np.log(2), abs=0.01)
    shown = f"{100 * record['out_of_fold']['error']:.2f}%"
    assert shown in moot("fit", system, data, "-o", "model.moot").splitlines()[-1]
    assert shown in moot("inspect", "model.moot")


def test_the_combiner_can_learn_from_some_of_the_rows(moot):
    data = moot.write_csv("data.csv", *blobs(3000))
    system = team_of({"classifier": "lda"}, confidence={"type": "ela", "k": 300})
    system["validation"]["rows"] = 300
    # With k rows in all, every neighbourhood is the same.
    table = moot.fit_predict(system, data, data)
    assert np.ptp(table.numbers("confidence_")) == 0
    hits = table.numbers("vote_")[:, 0] == blobs(3000)[1]
    assert table.numbers("confidence_")[0, 0] == pytest.approx(hits.mean(), abs=0.07)


@pytest.mark.parametrize("key", ["sample", "validation.rows"])
def test_a_sample_keeps_a_rare_class_and_its_share(moot, key):
    random = np.random.default_rng(0)
    y = (np.arange(20_000) < 40).astype(int)
    x = random.normal(size=(20_000, 2)) + 2 * y[:, None]
    data, system = moot.write_csv("data.csv", x, y), team_of({"classifier": "logistic"})
    whole = moot.fit_predict(system, data, data).numbers("p_")[:, 1]
    sampled = moot.fit_predict(system, data, data, "--set", f"{key}=1000").numbers("p_")[:, 1]
    assert sampled[:40].mean() == pytest.approx(whole[:40].mean(), abs=0.1)
    assert sampled.mean() == pytest.approx(0.002, rel=0.5)


@pytest.mark.parametrize("aggregator", ["vote", "max"])
def test_members_that_merely_agree_are_not_dropped(moot, aggregator):
    data = moot.write_csv("data.csv", *blobs(300, gap=40))
    system = team_of({"classifier": "lda", "count": 3}, aggregator=aggregator, confidence="ga")
    moot.fit_predict(system | {"drop_unweighted": True}, data, data)
    assert states(moot) == ["fitted"] * 3


def test_without_a_system_it_fits_auto(moot):
    data = moot.write_csv("data.csv", *blobs(60))
    moot("fit", data, "-o", "default.moot")
    moot("fit", "auto", data, "-o", "named.moot")
    assert (moot.folder / "default.moot").read_bytes() == (moot.folder / "named.moot").read_bytes()
    for system in "auto", moot.write("s.json", team_of({"classifier": "lda"})):
        assert "is a system" in moot.fails("fit", system, "-o", "model.moot", status=2)
    assert "absent.csv" in moot.fails("fit", "absent.csv", "-o", "model.moot")


def test_a_time_limit_takes_units(moot, data):
    fit = ["fit", moot.write("s.json", team_of({"classifier": "lda"})), data, "-o", "model.moot"]
    # The flag takes at most 1e9 seconds, which shows what each unit is worth.
    for within, beyond in ("1e9s", "1.01e9s"), ("1.66e7m", "1.67e7m"), ("277777h", "277778h"):
        moot(*fit, "--time-limit", within)
        moot(*fit, "--set", f"time_limit={within}")
        assert "90s, 10m or 1h" in moot.fails(*fit, "--time-limit", beyond, status=2)
    for wrong in "10 minutes", "m", "1d", "0s", "-1h", "nans":
        assert "90s, 10m or 1h" in moot.fails(*fit, f"--time-limit={wrong}", status=2)
        assert "90s, 10m or 1h" in moot.fails(*fit, "--set", f"time_limit={wrong}")
