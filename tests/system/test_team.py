"""The `team`, `validation` and `scale` options. A 1-NN member is right on a row with a label of its
own only if it trained on that row, which shows exactly which rows it saw."""

import numpy as np
import pytest
from synthetic import blobs

MEMORY = {"type": "knn", "k": 1}


@pytest.fixture
def noise(moot):
    """Labels that no feature predicts."""
    rng = np.random.default_rng(0)
    return moot.write_csv("noise.csv", rng.normal(size=(600, 2)), np.arange(600) % 3)


def rows_seen(moot, data, entry, **system):
    """Per row and member: distance 0 gives a training row's own class all the weight."""
    member = {"type": "knn", "k": 30, "weights": "distance"}
    system = {"team": [{"classifier": member, **entry}], "aggregator": "mean", **system}
    return moot.fit_predict(system, data, data).numbers("p_").max(axis=1) == 1


@pytest.mark.parametrize(
    ("rows", "count"),
    [("all", 600), (100, 100), (5000, 600), ({"fraction": 0.25}, 150), ({"per_class": 40}, 120)],
)
def test_rows(moot, noise, rows, count):
    seen = rows_seen(moot, noise, {"rows": rows})
    assert seen.sum() == count
    if rows == {"per_class": 40}:
        assert np.bincount(np.flatnonzero(seen) % 3).tolist() == [40] * 3


def test_a_bootstrap_holds_about_63_percent(moot, noise):
    assert rows_seen(moot, noise, {"rows": "bootstrap"}).mean() == pytest.approx(0.632, abs=0.05)


@pytest.mark.parametrize(("validation", "count"), [({"holdout": 0.3}, 420), ({"folds": 3}, 600)])
def test_the_rows_that_members_end_up_with(moot, noise, validation, count):
    assert rows_seen(moot, noise, {}, validation=validation, confidence="ga").sum() == count


@pytest.mark.parametrize("validation", ["training", {"holdout": 0.5}, {"folds": 4}, "out_of_bag"])
def test_only_training_validation_sees_a_members_own_rows(moot, noise, validation):
    system = {
        "team": [{"classifier": MEMORY, "rows": {"fraction": 0.7}, "count": 3}],
        "validation": validation,
        "confidence": "ga",
        "aggregator": "static_weighted",
    }
    accuracy = moot.fit_predict(system, noise, noise).numbers("confidence_")[0].mean()
    assert accuracy == pytest.approx(0.8 if validation == "training" else 1 / 3, abs=0.07)


def test_a_member_keeps_its_features_across_inner_folds(moot):
    rng, y = np.random.default_rng(0), np.arange(200) % 2
    data = moot.write_csv("a.csv", np.c_[10 * y, np.zeros(200)] + rng.normal(size=(200, 2)), y)
    system = {
        "team": [{"classifier": "lda", "count": 12, "features": "sqrt"}],
        "validation": {"folds": 5},
        "confidence": "ga",
        "aggregator": "static_weighted",
    }
    table = moot.fit_predict(system, data, data)
    perfect = (table.numbers("vote_") == y[:, None]).all(axis=0)
    assert 0 < perfect.sum() < 12
    assert ((table.numbers("confidence_")[0] == 1) == perfect).all()


def test_named_features_and_own_data_equal_a_smaller_file(moot):
    x, y = blobs(100)
    whole = moot.write_csv("whole.csv", x, y)
    part = moot.write_csv("part.csv", x[:, [0, 2]], y, ["x1", "x3", "class"])
    other = moot.write_csv("other.csv", *blobs(50, seed=5))

    def answers(training, **entry):
        system = {"team": [{"classifier": "qda", **entry}], "aggregator": "mean"}
        return moot.fit_predict(system, training, whole).numbers("p_")

    expected = answers(part)
    assert answers(whole, features=["x1", "x3"]) == pytest.approx(expected)
    assert answers(other, data="part.csv") == pytest.approx(expected)


@pytest.mark.parametrize("classifier", ["lda", "tree"])
def test_a_twin_votes_the_other_way(moot, classifier):
    data = moot.write_csv("a.csv", *blobs(80, classes=2))
    entry = {"classifier": classifier, "count": 2, "rows": "bootstrap", "swap_labels": True}
    votes = moot.fit_predict({"team": [entry], "aggregator": "mean"}, data, data).numbers("vote_")
    assert (votes[:, 0::2] == 1 - votes[:, 1::2]).all()
    three = moot.write_csv("b.csv", *blobs(80))
    assert "two classes" in moot.fails("fit", "system.json", three, "-o", "m.moot")


def test_standard_scaling_makes_units_irrelevant(moot):
    x, y = blobs(100)
    files = moot.write_csv("a.csv", x, y), moot.write_csv("b.csv", x * [1e6, 1, 1e-6, 1] + 5, y)

    def answers(scale):
        system = {"team": [{"classifier": "knn"}], "scale": scale, "aggregator": "mean"}
        return [moot.fit_predict(system, data, data).rows for data in files]

    assert answers("standard")[0] == answers("standard")[1]
    assert answers("none")[0] != answers("none")[1]


def test_missing_cells_take_the_training_median_and_text_becomes_categories(moot):
    rows = [[v, c] for v in (1, 2, 3, 4, 100) for c in ("red", "blue")] * 3
    labels = [f"{c}{int(v > 2)}" for v, c in rows]
    moot(
        "fit",
        moot.write("s.json", {"team": [{"classifier": "tree"}], "aggregator": "mean"}),
        moot.write_csv("a.csv", rows, labels),
        "-o",
        "m.moot",
    )
    done = moot.run(
        "predict", "m.moot", moot.write("b.csv", "x2,x1\nred,\nblue,1\ngreen,1\nred,1\n")
    )
    predictions = [line.split(",")[0] for line in done.stdout.splitlines()[1:]]
    assert [predictions[i] for i in (0, 1, 3)] == ["red1", "blue0", "red0"]
    assert "unseen in training, such as 'green', in 1 of 4 rows" in done.stderr
