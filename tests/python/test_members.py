"""Fitted Python classifiers as members."""

import pickle

import numpy as np
import pytest
from optional import need
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import moot

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def mean_of(*members):
    return moot.Classifier({"team": list(members), "aggregator": "mean"})


class Backwards:
    """No estimator, and its classes are not sorted."""

    def __init__(self, model):
        self.model, self.classes_ = model, model.classes_[::-1]

    def predict_proba(self, X):
        return self.model.predict_proba(X)[:, ::-1]


class FitsOnce(GaussianNB):
    fits = 0

    def fit(self, X, y):
        FitsOnce.fits += 1
        return super().fit(X, y)


def test_members_are_aligned_by_their_classes(data):
    X, y = data
    full = LogisticRegression().fit(X, y)
    partial = GaussianNB().fit(X[y != "elm"], y[y != "elm"])
    model = mean_of(Backwards(full), {"classifier": partial}).fit(X, y)
    expected = (full.predict_proba(X) + np.insert(partial.predict_proba(X), 1, 0, axis=1)) / 2
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-12)
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(model)).predict_proba(X), expected, atol=1e-12
    )


def test_pipelines_and_xgboost_see_the_frame_that_they_were_fitted_on(frame):
    xgboost = need("xgboost")
    y = (frame.pop("paid") == "yes").astype(int)
    X = frame.assign(note=[f"ticket {i} {'late' if k else 'fine'}" for i, k in enumerate(y)])
    words = make_column_transformer((CountVectorizer(), "note"))
    pipeline = make_pipeline(words, LogisticRegression()).fit(X, y)
    some = X[["home town", "income", "children"]]
    booster = xgboost.XGBClassifier(n_estimators=5, enable_categorical=True, n_jobs=1).fit(some, y)
    model = mean_of(pipeline, booster).fit(X, y)
    expected = (pipeline.predict_proba(X) + booster.predict_proba(some)) / 2
    np.testing.assert_allclose(model.predict_proba(X[X.columns[::-1]]), expected, atol=1e-6)


def test_a_member_reads_the_features_of_its_entry_beside_native_members(data):
    X, y = data
    member = GaussianNB().fit(X[:, [4, 1]], y)
    model = mean_of({"classifier": member, "features": ["x5", "x2"]}, {"classifier": "lda"})
    native = mean_of({"classifier": "lda"}).fit(X, y).predict_proba(X)
    expected = (member.predict_proba(X[:, [4, 1]]) + native) / 2
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-12)


def test_cross_validation_and_grid_search_refit_no_member(data):
    X, y = data
    FitsOnce.fits = 0
    team = [FitsOnce().fit(X[:150], y[:150]), RandomForestClassifier(5).fit(X[:150], y[:150])]
    model = moot.Classifier({"team": team, "confidence": "elm", "aggregator": "dynamic_weighted"})
    assert cross_val_score(model, X[150:], y[150:], cv=3, error_score="raise").mean() > 0.6
    search = GridSearchCV(model, {"confidence__k": [3, 30]}, cv=3, error_score="raise")
    assert search.fit(X[150:], y[150:]).score(X[150:], y[150:]) > 0.6
    assert FitsOnce.fits == 1


def test_a_grid_can_swap_frozen_members(data):
    frozen = need("sklearn.frozen").FrozenEstimator
    X, y = data
    good, bad = frozen(GaussianNB().fit(X, y)), frozen(GaussianNB().fit(X, y[::-1]))
    search = GridSearchCV(mean_of(bad), {"team__0__classifier": [bad, good]}, cv=2).fit(X, y)
    assert search.best_params_["team__0__classifier"] is good


def test_a_members_exception_reaches_the_caller(data):
    class Broken(Backwards):
        def predict_proba(self, X):
            if len(X) == 7:
                raise ZeroDivisionError("seven rows")
            return super().predict_proba(X)

    X, y = data
    model = mean_of(Broken(GaussianNB().fit(X, y))).fit(X, y)
    with pytest.raises(ZeroDivisionError, match="seven rows"):
        model.predict(X[:7])
    assert len(model.predict(X[:8])) == 8


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda p: p[:, :2], r"team.0: Spoilt: .* shape \(400, 2\), not \(400, 3\)"),
        (lambda p: p[1:], r"shape \(399, 3\)"),
        (lambda p: p * np.nan, "finite and not negative"),
        (lambda p: -p, "finite and not negative"),
    ],
)
def test_wrong_answers_are_refused(data, spoil, message):
    class Spoilt(Backwards):
        def predict_proba(self, X):
            return spoil(super().predict_proba(X))

    with pytest.raises(moot.Error, match=message):
        mean_of(Spoilt(GaussianNB().fit(*data))).fit(*data)


def test_members_that_cannot_work_are_refused(data, tmp_path):
    X, y = data
    with pytest.raises(moot.Error, match=r"has the classes \[False, True\]"):
        mean_of(GaussianNB().fit(X, y == "ash")).fit(X, y)
    with pytest.raises(moot.Error, match="pickle the system, or export the member to ONNX"):
        mean_of(GaussianNB().fit(X, y)).fit(X, y).save(tmp_path / "m.moot")


def test_a_class_that_only_a_member_knows_is_kept(data):
    X, y = data[0], np.unique(data[1], return_inverse=True)[1]
    member = GaussianNB().fit(X, y)
    with pytest.warns(moot.MootWarning, match=r"classes that y lacks: \[1\]"):
        model = mean_of(member).fit(X[y != 1], y[y != 1])
    assert (model.predict(X) == member.predict(X)).all()


@pytest.mark.parametrize("labels", [[1, 2, 3], ["pine", "ash", "elm"]])
@pytest.mark.parametrize(
    "ensemble",
    [
        RandomForestClassifier(7),
        ExtraTreesClassifier(7, max_depth=3),
        BaggingClassifier(GaussianNB(), max_features=3, bootstrap_features=True),
        # With so few rows, some members lack a class.
        BaggingClassifier(KNeighborsClassifier(1), max_samples=4, max_features=2),
        BaggingClassifier(Perceptron(), 1),
    ],
)
def test_the_mean_of_a_pool_is_its_ensemble(data, ensemble, labels):
    pandas = need("pandas")
    X = pandas.DataFrame(data[0], columns=list("abcdef"))
    y = np.array(labels)[np.unique(data[1], return_inverse=True)[1]]
    ensemble.set_params(random_state=0).fit(X, y)
    model = moot.Classifier({"team": ensemble, "aggregator": "mean"}).fit(X, y)
    if len(ensemble) == 1:
        assert (model.predict(X) == ensemble.predict(X)).all()
    else:
        answers = pickle.loads(pickle.dumps(model)).predict_proba(X[X.columns[::-1]])
        np.testing.assert_allclose(answers, ensemble.predict_proba(X), atol=1e-12)


def test_a_pool_stands_beside_other_members(data):
    need("pandas")
    X, y = data
    boosted = AdaBoostClassifier(n_estimators=4).fit(X, y)
    votes = mean_of(*moot.pool(boosted), {"classifier": "lda"}).fit(X, y).explain(X)
    for m, stump in enumerate(boosted, 1):
        assert (votes[f"vote_{m}"] == stump.predict(X)).all()
    assert "vote_5" in votes


def test_what_is_no_pool_is_refused(data):
    X, y = data[0], np.unique(data[1], return_inverse=True)[1] + 1
    forest = RandomForestClassifier(3)
    with pytest.raises(moot.BadInput, match="must be fitted to be a pool"):
        moot.pool(forest)
    with pytest.raises(moot.BadInput, match=r"codes for the labels \[1, 2, 3\].*moot.pool"):
        mean_of(*forest.fit(X, y).estimators_).fit(X, y)
    with pytest.raises(moot.BadInput, match="not GradientBoostingClassifier"):
        moot.pool(GradientBoostingClassifier(n_estimators=1).fit(X, y))


@pytest.mark.parametrize("from_model", [False, True])
@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_a_member_gets_its_categories_in_a_stream(frame, library, from_model):
    y = (frame.pop("paid") == "yes") * 1
    X = frame.drop(columns="member").astype({"plan": "category", "children": float})
    X["floor"] = need("pandas").Categorical(y * 10 + np.arange(len(y)) % 12)
    if library == "lightgbm":
        member = need(library).LGBMClassifier(n_estimators=9, verbose=-1, min_data_per_group=1)
    else:
        member = need(library).XGBClassifier(n_estimators=9, enable_categorical=True)
    expected = member.set_params(n_jobs=1).fit(X, y).predict_proba(X)[:, 1]
    model = mean_of(member).fit(X, y)
    stream = moot.Stream(model if from_model else model.system, warmup=10)
    answers = []
    for x, label in zip(X[:30].to_dict("records"), y, strict=False):
        answers.append(stream.predict_proba_one(x).get(1))
        stream.learn_one(x, label)
    np.testing.assert_allclose(answers[10:], expected[10:30], atol=1e-6)
    with pytest.warns(moot.MootWarning, match="unseen in training"):
        assert sum(stream.predict_proba_one({"plan": "unheard of"}).values()) == pytest.approx(1)
