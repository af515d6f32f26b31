"""Nothing is judged on rows that it used."""

import numpy as np
import pytest
from program import Table


def reported(moot, system, X, y, *flags):
    return moot.json("fit", system, moot.write_csv("a.csv", X, y), "-o", "m.moot", *flags)


@pytest.mark.parametrize("labels", ["drawn", "balanced"])
def test_the_error_on_noise_is_that_of_chance(moot, labels):
    """The mean of 150 errors on 60 rows has a standard error of about 0.007."""
    team = [{"classifier": "lda", "count": 12, "features": 1}]
    system = moot.write(
        "s.json", {"team": team, "validation": {"folds": 5}, "aggregator": "logistic"}
    )
    errors = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        y = random.integers(0, 2, 60) if labels == "drawn" else random.permutation(60) % 2
        errors.append(
            reported(moot, system, random.normal(size=(60, 12)), y)["out_of_fold"]["error"]
        )
    assert np.mean(errors) == pytest.approx(0.5, abs=0.02)


def test_fold_copies_do_not_stop_where_their_own_fold_is_best(moot):
    """Each of forty small folds would find a length that suits it, and on noise beat the coin."""
    random = np.random.default_rng(0)
    member = {"type": "gbdt", "rate": 0.2, "patience": 20}
    validation = {"folds": 40, "keep": True}
    system = {"team": [{"classifier": member}], "validation": validation, "aggregator": "logistic"}
    said = reported(
        moot, moot.write("s.json", system), random.normal(size=(1200, 4)), np.arange(1200) % 2
    )
    assert said["team"][0]["log_loss"] > np.log(2) - 0.002


def test_a_model_keeps_the_positive_class_of_its_training_rows(moot):
    random = np.random.default_rng(0)

    def table(name, share):
        y = np.where(random.random(400) < share, "fault", "sound")
        return moot.write_csv(name, random.normal(size=(400, 1)) + (y == "fault")[:, None], y), y

    moot("fit", "qda-mean", table("a.csv", 0.2)[0], "-o", "m.moot")
    data, y = table("b.csv", 0.8)
    answers = np.array(Table(moot("predict", "m.moot", data))["prediction"])
    recall = np.mean(answers[y == "fault"] == "fault")
    for command in "evaluate", "stream":
        assert moot.json(command, "m.moot", data)["results"][0]["recall"] == pytest.approx(recall)


def test_boosting_learns_from_a_dozen_rows(moot):
    x = np.linspace(-1, 1, 14)[:, None]
    data = moot.write_csv("a.csv", x + np.sign(x), x[:, 0] > 0)
    new = moot.write_csv("b.csv", [[-1.8], [1.8]], [False, True])
    assert moot.fit_predict("gbdt", data, new)["prediction"] == ["False", "True"]


@pytest.mark.parametrize(
    "combining", [{"aggregator": "logistic"}, {"confidence": "ga", "aggregator": "static_weighted"}]
)
def test_by_default_a_member_that_memorises_is_not_trusted(moot, combining):
    """The best answer is the sign of the first column, which the tree does not come near."""
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 5))
    y = (X[:, 0] + random.normal(size=3000) > 0).astype(int)
    system = {"team": [{"classifier": "tree"}, {"classifier": "lda"}], **combining}
    training, query = moot.write_csv("a.csv", X[:600], y[:600]), moot.write_csv("b.csv", X, y)
    answers = moot.fit_predict(system, training, query)
    tree, lda = answers.numbers("weight_")[0]
    assert tree < lda
    named = moot.fit_predict({**system, "validation": {"folds": 5}}, training, query)
    assert answers.rows == named.rows


def test_a_system_that_learns_nothing_from_its_members_gets_no_folds(moot):
    X, y = np.arange(40.0).reshape(-1, 1), np.arange(40) % 2
    system = moot.write("s.json", {"team": [{"classifier": "lda"}], "aggregator": "mean"})
    assert reported(moot, system, X, y)["config"]["validation"] == "training"
