"""Unfitted scikit-learn estimators, which Moot trains."""

import pickle

import numpy as np
import pytest
from optional import need
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    AdaBoostClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, PredefinedSplit, cross_val_predict
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import moot
from moot import plugin


def mean_of(*entries, **keys):
    return moot.Classifier({"team": list(entries), "aggregator": "mean", **keys})


@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(class_weight={"ash": 5, "elm": 1, "pine": 1}),
        RandomForestClassifier(5, random_state=0),
        HistGradientBoostingClassifier(max_iter=5),
    ],
)
def test_a_member_is_what_the_estimator_would_be_alone(data, estimator):
    X, y = data[0] * 3 + 1, data[1]
    for weights in (None, np.random.default_rng(0).integers(1, 4, len(y))):
        expected = clone(estimator).fit(X, y, sample_weight=weights).predict_proba(X)
        model = mean_of(estimator).fit(X, y, sample_weight=weights)
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)
    assert not hasattr(estimator, "classes_")


def test_scores_and_votes_stand_in_for_probabilities(data):
    X, y = data
    codes = OutputCodeClassifier(LogisticRegression(), random_state=0)
    for estimator in (codes, SVC(decision_function_shape="ovo")):
        expected = clone(estimator).fit(X, y).predict(X)[:, None] == np.unique(y)
        assert (mean_of(estimator).fit(X, y).predict_proba(X) == expected).all()
    ridge = RidgeClassifier().fit(X, y)
    for member in (ridge, RidgeClassifier()):
        answers = mean_of(member).fit(X, y).predict_proba(X)
        np.testing.assert_allclose(answers, softmax(ridge.decision_function(X), axis=1))
    two = y == "ash"
    assert (mean_of(SVC()).fit(X, two).predict(X) == SVC().fit(X, two).predict(X)).all()


def test_stacking_equals_scikit_learns_on_the_same_folds(data):
    X, y = data
    folds = []

    class Folds(plugin.Aggregator):
        def fit(self, block):
            folds.append(block.folds)

        def combine(self, block):
            return block.degrees[:, 0]

    team = [
        GaussianNB(),
        KNeighborsClassifier(),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ]
    system = {"team": team, "validation": {"folds": 3}}
    moot.Classifier(system | {"aggregator": Folds}).fit(X, y)
    stacker = LogisticRegression(tol=1e-10)
    ours = moot.Classifier(system | {"aggregator": {"type": "stacking", "classifier": stacker}})
    named = [(str(i), member) for i, member in enumerate(team)]
    theirs = StackingClassifier(named, stacker, cv=PredefinedSplit(max(folds, key=len)))
    np.testing.assert_allclose(*(m.fit(X, y).predict_proba(X) for m in (ours, theirs)), atol=1e-6)


def test_boosting_equals_adaboost(data):
    X, y = data
    stump = DecisionTreeClassifier(max_depth=1)
    entry = {"classifier": stump, "count": 8, "boost": True}
    options = {"algorithm": "SAMME"} if "algorithm" in AdaBoostClassifier().get_params() else {}
    expected = AdaBoostClassifier(stump, n_estimators=8, **options).fit(X, y).predict(X)
    assert (mean_of(entry, aggregator="vote").fit(X, y).predict(X) == expected).all()


@pytest.mark.parametrize(
    "estimator", [DecisionTreeClassifier(max_features=1), KNeighborsClassifier()]
)
def test_bagged_members_differ_and_follow_the_seed_whatever_the_threads(data, estimator):
    need("pandas")
    X, y = data
    model = mean_of({"classifier": estimator, "count": 4, "rows": "bootstrap"})
    one, again, other = (
        clone(model).set_params(**changes).fit(X, y).explain(X)
        for changes in ({}, {"n_jobs": 1}, {"random_state": 1})
    )
    assert one.equals(again) and not one.equals(other)
    assert (one.vote_1 != one.vote_2).any()


def test_a_rival_is_scored_as_cross_validation_would(data, tmp_path):
    pandas = need("pandas")
    X, y = data
    pandas.DataFrame(X).add_prefix("c").assign(y=y).to_csv(tmp_path / "d.csv", index=False)
    results = moot.compare([LogisticRegression(), GaussianNB(), "qda-mean"], data, folds=KFold(4))
    assert list(results.system) == ["LogisticRegression", "GaussianNB", "qda-mean"]
    for error, rival in zip(results.error, [LogisticRegression(), GaussianNB()], strict=False):
        assert error == pytest.approx((cross_val_predict(rival, X, y, cv=KFold(4)) != y).mean())
    in_file, in_memory = (
        moot.compare(GaussianNB(), d, folds=3) for d in (tmp_path / "d.csv", data)
    )
    assert in_file.error[0] == in_memory.error[0]


def test_a_pipeline_gets_the_frame_as_it_was_given(frame):
    pandas = need("pandas")
    y = frame.pop("paid")
    X = frame.assign(
        note=[f"ticket {i} was {'late' if k == 'yes' else 'fine'} again" for i, k in enumerate(y)],
        size=pandas.Categorical(np.arange(len(y)) % 3, categories=[2, 0, 1, 9], ordered=True),
        day=pandas.date_range("2020-01-01", periods=len(y), tz="Europe/Oslo"),
        visits=np.arange(len(y)) % 7,
    )
    seen = []
    columns = make_column_transformer(
        (CountVectorizer(), "note"),
        (OneHotEncoder(), make_column_selector(dtype_include="category")),
        ("passthrough", ["member", "visits"]),
    )
    spy = FunctionTransformer(lambda rows: seen.append(rows) or rows)
    pipeline = make_pipeline(spy, columns, LogisticRegression())
    answers = mean_of(pipeline).fit(X, y).predict_proba(X[X.columns[::-1]])
    expected = X.astype({"children": float})
    pandas.testing.assert_frame_equal(seen[0].drop(columns="day"), expected.drop(columns="day"))
    assert (seen[0].day == X.day).all() and seen[0].day.dt.tz == X.day.dt.tz
    np.testing.assert_allclose(answers, pipeline.fit(X, y).predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("estimator", [GaussianNB(), DecisionTreeClassifier(max_depth=2)])
def test_estimators_of_numbers_get_the_other_columns_encoded(frame, estimator):
    frame = frame.dropna()
    X, y = frame[["income", "home town"]], frame.paid
    encoded = need("pandas").get_dummies(X).to_numpy(float)
    expected = clone(estimator).fit(encoded, y).predict_proba(encoded)
    model = mean_of(estimator).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-9)
    gaps = X[:2].assign(income=[np.nan, 50])
    assert np.isfinite(model.predict_proba(gaps)).all()


def test_a_dates_seconds_do_not_swamp_a_linear_model(data):
    pandas = need("pandas")
    X, y = pandas.DataFrame(data[0], columns=list("abcdef")), data[1]
    dated = X.assign(day=pandas.date_range("2020-01-06", periods=len(y), freq="7D"))
    without = LogisticRegression().fit(X, y).score(X, y)
    assert mean_of(LogisticRegression(max_iter=999)).fit(dated, y).score(dated, y) > without - 0.03


@pytest.mark.parametrize("library", ["lightgbm", "xgboost", "catboost"])
def test_boosters_get_categories_and_any_labels(frame, library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    y, X = frame.pop("paid"), frame.astype({"children": float})
    own = X.astype({"plan": "category", "member": "category"})
    common = {"n_estimators": 10, "random_state": 0}
    if library == "lightgbm":
        booster, more = need(library).LGBMClassifier(verbose=-1, **common), {"n_jobs": 1}
    elif library == "xgboost":
        booster, more = need(library).XGBClassifier(**common), {"enable_categorical": True}
        own["member"] = X.member.astype(str).astype("category")
    else:
        booster, names = need(library).CatBoostClassifier(**common), ["home town", "plan", "member"]
        more = {"cat_features": names, "verbose": False, "allow_writing_files": False}
        own[names] = X[names].astype(object).fillna("").astype(str)
    expected = clone(booster).set_params(**more).fit(own, (y == "yes") * 1).predict_proba(own)
    model = pickle.loads(pickle.dumps(mean_of(booster).fit(X, y)))
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-6)
    row = X.dropna().index[0]
    in_stream = moot.Stream(model).predict_proba_one(X.loc[row].to_dict())
    assert in_stream["yes"] == pytest.approx(expected[row, 1], abs=1e-6)
    with pytest.warns(moot.MootWarning, match="unseen in training"):
        assert len(model.predict(X[:2].assign(plan="unheard of"))) == 2
    assert not list(tmp_path.iterdir())


def test_a_grid_reaches_into_estimators(data):
    X, y = data
    member = make_pipeline(StandardScaler(), LogisticRegression())
    key = "team__0__classifier__logisticregression__C"
    assert mean_of(member).get_params()[key] == 1
    ours = GridSearchCV(mean_of(member), {key: [1e-4, 1]}, cv=2, scoring="neg_log_loss")
    theirs = GridSearchCV(
        member, {"logisticregression__C": [1e-4, 1]}, cv=2, scoring="neg_log_loss"
    )
    np.testing.assert_allclose(
        *(s.fit(X, y).cv_results_["mean_test_score"] for s in (ours, theirs))
    )
    swap = {"team__0__classifier": [DummyClassifier(), GaussianNB()]}
    assert GridSearchCV(mean_of(member), swap, cv=2).fit(X, y).best_index_ == 1


def test_a_model_file_holds_them_and_reasons_follow_them(data, tmp_path):
    need("pandas")
    X, y = data
    team = [GaussianNB(), {"classifier": "lda"}, GaussianNB(var_smoothing=1)]
    model = mean_of(*team).fit(X, y)
    model.save(tmp_path / "m.moot")
    loaded = moot.Classifier.load(tmp_path / "m.moot", components=[team[0], team[2]])
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    only_x3 = mean_of(DecisionTreeClassifier(max_depth=1)).fit(X, X[:, 2] > 0)
    assert moot.importance(only_x3, X, X[:, 2] > 0).column[0] == "x3"


def test_a_moot_classifier_is_an_estimator_too(data):
    inner = moot.Classifier("qda-elm", random_state=3)
    answers = mean_of(inner).fit(*data).predict_proba(data[0])
    np.testing.assert_allclose(answers, inner.fit(*data).predict_proba(data[0]), atol=1e-12)


def test_an_estimators_own_error_arrives_and_others_are_refused(data):
    with pytest.raises(ValueError, match="'C' parameter") as caught:
        mean_of(LogisticRegression(C=-1)).fit(*data)
    assert not isinstance(caught.value, moot.Error)
    for wrong in (LinearRegression(), StandardScaler(), KMeans()):
        with pytest.raises(moot.BadInput, match=r"team.0.classifier: \w+ is no classifier"):
            mean_of(wrong).fit(*data)


def test_an_estimator_passes_the_checks():
    need("pandas")
    assert moot.check(DecisionTreeClassifier()).verdict["absent-class"] == "pass"


class InContext(ClassifierMixin, BaseEstimator):
    """Stands in for TabICL and TabPFN: its fit only keeps the rows, and every call to predict reads
    them all again. Like them, it takes a frame with categories and gaps, and no row weights."""

    calls = []

    def __init__(self, n_estimators=8, device=None, random_state=42):
        self.n_estimators, self.device, self.random_state = n_estimators, device, random_state

    def fit(self, X, y):
        self.context_, self.classes_ = (X, y), np.unique(y)
        return self

    def predict_proba(self, X):
        self.calls.append(len(X))
        assert X["home town"].dtype == "category" and self.context_[0]["income"].isna().any()
        columns = ["income", "home town"]
        peer = HistGradientBoostingClassifier(max_iter=20, categorical_features=[1])
        return peer.fit(self.context_[0][columns], self.context_[1]).predict_proba(X[columns])


def test_a_pretrained_tabular_model_is_a_member_that_answers_many_rows_at_once(frame):
    X, y = frame.drop(columns="paid"), frame["paid"]
    system = {
        "team": [InContext(), {"classifier": "lda"}],
        "validation": {"folds": 5},
        "aggregator": "logistic",
    }
    model = moot.Classifier(system).fit(X[:200], y[:200])
    assert min(InContext.calls) > 20
    InContext.calls.clear()
    many = X[200:].sample(3000, replace=True, random_state=0)
    answers = pickle.loads(pickle.dumps(model)).predict(many)
    assert InContext.calls == [3000] and np.mean(answers == y[many.index]) > 0.8
