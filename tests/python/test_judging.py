"""Metrics, decisions, importances and reasons from Python: scikit-learn's, or the program's."""

import numpy as np
import pytest
from optional import need
from program import Program, Table
from pytest import approx
from sklearn import metrics
from sklearn.model_selection import GroupKFold, ShuffleSplit, cross_validate
from synthetic import blobs

import moot

LDA = {"team": [{"classifier": "lda"}], "aggregator": "mean"}


@pytest.fixture
def rare():
    """The library puts "9" before "10", and NumPy after."""
    pandas = need("pandas")
    rng = np.random.default_rng(0)
    is_rare = rng.random(900) < 0.12
    X = pandas.DataFrame(
        rng.normal(size=(900, 3)) + np.outer(is_rare, [1.5, 0, 0]), columns=[*"abc"]
    )
    return X, np.where(is_rare, "9", "10")


@pytest.mark.parametrize(
    "splitter", [ShuffleSplit(4, test_size=0.3, random_state=0), GroupKFold(3)]
)
def test_a_splitter_gives_the_folds_of_cross_validate(splitter):
    need("pandas")
    X, y = blobs(300, classes=2)
    groups = np.arange(300) // 7
    scoring = {"auc": "roc_auc", "f1": "f1", "average_precision": "average_precision"}
    expected = cross_validate(
        moot.Classifier(LDA), X, y, groups=groups, cv=splitter, scoring=scoring
    )
    results = moot.compare(LDA, (X, y), folds=splitter, group=groups, metric="auc", positive=1)
    for key in scoring:
        assert results[f"fold_metrics.{key}"][0] == approx(expected[f"test_{key}"])
    with pytest.raises(moot.WrongCall, match="not among its 300 rows"):
        moot.compare(LDA, (X, y), folds=[([0, 1, 2], [300])])


def test_folds_from_a_column_and_their_predictions(rare, tmp_path):
    X, y = rare
    frame = X.assign(part=np.arange(900) % 3, y=y)
    frame.to_csv(tmp_path / "data.csv", index=False)
    results, from_file = (
        moot.compare(LDA, data, fold_column="part", predictions=True)
        for data in (frame, tmp_path / "data.csv")
    )
    assert results["fold_errors"][0] == from_file["fold_errors"][0]
    answers = results.predictions.sort_values("row")
    assert (answers["fold"].astype(int).to_numpy() == frame["part"]).all()
    assert (answers["class"] == y).all() and "predictions" not in results.details
    assert results["f1"][0] == approx(metrics.f1_score(y, answers["prediction"], pos_label="9"))
    assert len(moot.compare(LDA, rare, holdout=0.2, repeats=3)["fold_errors"][0]) == 3


def test_decisions_sets_and_reasons_are_the_programs(rare, tmp_path):
    X, y = rare
    decision = {"maximise": "f1", "coverage": 0.95, "reject_below": 0.55}
    model = moot.Classifier(LDA | {"decision": decision}).fit(X, y)
    model.save(tmp_path / "model.moot")
    X.to_csv(tmp_path / "X.csv", index=False)
    table = Table(Program(tmp_path)("predict", "model.moot", "X.csv", "--reasons", 2, "--explain"))
    answers = model.predict(X)
    assert [answer or "" for answer in answers] == table["prediction"] and None in answers
    assert (model.decide(X) == answers).all() and None not in model.decide(X, reject_below=0)
    assert model.score(X, y) == (answers == y).mean()
    stream = moot.Stream(model)
    assert [stream.predict_one(row) for row in X.to_dict("records")] == answers.tolist()

    sets = [set(model.classes_[row]) for row in model.predict_sets(X)]
    assert sets == [set(cell.split("|")) - {""} for cell in table["set"]]
    assert model.predict_sets(X, 0.9, by_class=True)[y == "9", 1].mean() == approx(0.9, abs=0.04)
    reasons = model.reasons(X, 2)
    assert reasons["reason_1"].tolist() == table["reason_1"]
    assert reasons[["effect_1", "effect_2"]].to_numpy() == approx(table.numbers("effect_"))
    assert model.explain(X).filter(like="member_").to_numpy() == approx(table.numbers("member_"))


def test_each_form_of_a_loss_matrix(rare, tmp_path):
    X, y = rare
    model = moot.Classifier(LDA).fit(X, y)
    loss = np.array([[0, 1], [8, 0]])
    expected = model.classes_[(model.predict_proba(X) @ loss).argmin(axis=1)]
    assert (model.decide(X, loss=loss) == expected).all()
    frame = need("pandas").DataFrame(loss, model.classes_, model.classes_).iloc[::-1]
    frame.to_csv(tmp_path / "loss.csv")
    for given in frame, tmp_path / "loss.csv":
        assert (model.decide(X, loss=given) == expected).all()
    by_label = moot.Classifier(LDA).set_params(decision__loss={np.int64(9): {np.int64(10): 8}})
    assert (by_label.fit(X, y).predict(X) == expected).all()
    with pytest.raises(moot.BadInput, match="'decision.coverage': 0.9}"):
        model.predict_sets(X, 0.9)


def test_evaluate_and_importance(rare, tmp_path):
    X, y = rare
    weights = np.linspace(0.5, 2, 900)
    models = {"lda": moot.Classifier(LDA).fit(X, y), "blind": moot.Classifier(LDA).fit(X[["b"]], y)}
    results = moot.evaluate(models, X, y, sample_weight=weights, metric="average_precision")
    expected = [
        metrics.average_precision_score(
            y == "9", model.predict_proba(X)[:, 1], sample_weight=weights
        )
        for model in models.values()
    ]
    assert results["average_precision"].tolist() == approx(expected)
    assert "lda has the highest average precision" in results.report()
    assert "\\textbf" in results.latex()
    results.save_figures(tmp_path / "figures")
    assert list((tmp_path / "figures").glob("*-roc-class-9.svg"))

    found = moot.importance(models["lda"], X, y)
    assert found["column"][0] == "a" and found["low"][0] > found["high"][1]
