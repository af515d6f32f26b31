"""`moot distil`: a small model learns a large one's probabilities."""

import numpy as np
import pytest
from program import Table, settings

FEW = ("--rows", 6000)


def rows_of(count, seed):
    """Three classes, one of them rare, whose true probabilities are a softmax of linear scores."""
    draw = np.random.default_rng(seed)
    X = draw.normal(size=(count, 3))
    scores = np.c_[1.5 * X[:, 0], X[:, 1] - X[:, 2], X[:, 2] - 3]
    return X, np.array(["a", "b", "rare"])[(scores + draw.gumbel(size=scores.shape)).argmax(axis=1)]


@pytest.fixture
def teacher(moot):
    moot.write_csv("train.csv", *rows_of(400, 0))
    moot.write_csv("test.csv", *rows_of(2000, 1))
    system = moot.write("system.json", {"team": [{"classifier": "logistic"}], "aggregator": "mean"})

    def fit(*flags):
        moot("fit", system, "train.csv", "-o", "big.moot", *flags)

    fit()
    return fit


def answers(moot, model):
    return Table(moot("predict", model, "test.csv"))


def test_it_follows_its_teacher_on_new_rows_more_closely_than_a_fit_to_the_labels(moot, teacher):
    moot("distil", "big.moot", "train.csv", "-o", "small.moot", *FEW)
    moot("fit", "small", "train.csv", "-o", "direct.moot")
    big, small, direct = (
        answers(moot, f"{n}.moot").numbers("p_") for n in ("big", "small", "direct")
    )
    assert np.abs(small - big).mean() < min(0.015, np.abs(direct - big).mean() / 2)
    assert small[:, 2].mean() == pytest.approx(big[:, 2].mean(), rel=0.1)


def test_a_student_of_the_teachers_own_kind_recovers_it(moot, teacher):
    moot("distil", "big.moot", "train.csv", "-o", "same.moot", "--system", "system.json", *FEW)
    big, same = (answers(moot, model).numbers("p_") for model in ("big.moot", "same.moot"))
    assert np.abs(same - big).max() < 0.03


def test_labels_play_no_part_and_threads_change_nothing(moot, teacher):
    rows = [
        line.rpartition(",")[0] for line in (moot.folder / "train.csv").read_text().splitlines()
    ]
    moot.write("unlabelled.csv", "\n".join(rows) + "\n")
    moot("distil", "big.moot", "train.csv", "-o", "one.moot", "--rows", 500, "--threads", 1)
    moot("distil", "big.moot", "unlabelled.csv", "-o", "two.moot", "--rows", 500, "--threads", 3)
    assert answers(moot, "one.moot").rows == answers(moot, "two.moot").rows


def test_it_keeps_the_decision_and_claims_no_scores_or_sets(moot, teacher):
    teacher(*settings(decision={"reject_below": 0.7, "coverage": 0.9}))
    done = moot.run("distil", "big.moot", "train.csv", "-o", "small.moot", "--rows", 500)
    assert "gives no prediction sets" in done.stderr
    small = answers(moot, "small.moot")
    assert [answer == "" for answer in small["prediction"]] == list(
        small.numbers("p_").max(axis=1) < 0.7
    )
    assert "set" not in small.header
    assert "out_of_fold" not in moot.json("inspect", "small.moot")


def test_its_profiles_are_of_the_real_rows(moot, teacher):
    moot("distil", "big.moot", "train.csv", "-o", "small.moot", "--rows", 500)
    big, small = (
        moot.json("drift", model, "test.csv")["columns"] for model in ("big.moot", "small.moot")
    )
    assert small == big


def test_one_row_is_enough_and_none_is_refused(moot, teacher):
    moot("distil", "big.moot", moot.write("one.csv", "x1,x2,x3\n1,2,3\n"), "-o", "small.moot")
    assert len(answers(moot, "small.moot").rows) == 2000
    none = moot.write("none.csv", "x1,x2,x3\n")
    assert "has no rows" in moot.fails("distil", "big.moot", none, "-o", "small.moot")


def test_a_student_cannot_calibrate_a_decision_of_its_own(moot, teacher):
    flags = ("-o", "small.moot", *settings(decision={"coverage": 0.9}))
    assert "needs labelled rows" in moot.fails("distil", "big.moot", "train.csv", *flags)
