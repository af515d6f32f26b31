"""What a model, and a fitted member of it, knows of its columns."""

import numpy as np
import pytest
from optional import need
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, RandomizedSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

import moot

pytestmark = pytest.mark.filterwarnings("ignore:.*gives the class away")
GRADES = ["poor", "fair", "good", "fine", "best"]


@pytest.fixture
def table():
    pandas = need("pandas")
    random = np.random.default_rng(3)
    X = pandas.DataFrame(random.normal(size=(300, 3)), columns=["u", "v", "w"])
    X["grade"] = pandas.Categorical(random.choice(GRADES, 300), GRADES, ordered=True)
    X["town"] = pandas.Categorical(random.choice(["Bern", "Graz"], 300))
    score = X.u + X.grade.cat.codes / 2 + (X.town == "Graz") + random.normal(0, 0.3, 300)
    return X, np.digitize(score, [1, 2])


def alone(member):
    return moot.Classifier({"team": [member], "aggregator": "mean"})


def test_a_level_without_rows_is_answered_by_its_place_in_the_order(table):
    X, y = table
    known = (X.grade != "good").to_numpy()
    model = alone({"classifier": "logistic"}).fit(X[known], y[known] > 0)
    rows = X[:1].assign(u=0.0).loc[[0] * 5].assign(grade=GRADES)
    with pytest.warns(moot.MootWarning, match="unseen"):
        assert (np.diff(model.predict_proba(rows)[1:4, 1]) > 0).all()


def test_a_parquet_file_keeps_the_order_of_categories(table, cli):
    X, y = table
    X.assign(label=y).to_parquet(cli.folder / "table.parquet")
    described = cli("inspect", "table.parquet")
    assert "grade:rank" in described and "town:rank" not in described


def test_a_pipeline_gets_the_callers_columns_and_no_others(table):
    X, y = table

    def numbers(frame):
        assert list(frame) == list(X)
        return frame[["u", "v"]]

    alone(make_pipeline(FunctionTransformer(numbers), LogisticRegression())).fit(X, y)


def test_an_array_may_be_as_wide_as_the_training_table_or_as_its_features(table, tmp_path):
    X, y = table[0][["u", "v"]], table[1]
    wide = X.assign(order_id=np.arange(300) * 7)[["u", "order_id", "v"]]
    with pytest.warns(moot.MootWarning, match="order_id"):
        model = moot.Classifier("qda-mean").fit(wide, y)
    model.save(tmp_path / "m.moot")
    loaded = moot.Classifier.load(tmp_path / "m.moot")
    for rows in (wide.to_numpy(), X.to_numpy(), wide, X):
        np.testing.assert_array_equal(loaded.predict_proba(rows), model.predict_proba(wide))


def test_the_codes_of_categories_are_refused(table):
    X, y = table
    model = moot.Classifier("forest-mean").fit(X, y)
    with pytest.raises(moot.BadInput, match="'town' seems to hold the codes"):
        model.predict(X.assign(town=X.town.cat.codes))


def test_labels_with_the_same_index_in_another_order_are_refused(table):
    X, y = table
    y = X.u.gt(0)
    with pytest.raises(moot.BadInput, match="same index in different orders"):
        moot.Classifier("qda-mean").fit(X, y[::-1])
    moot.Classifier("qda-mean").fit(X[::-1], y[::-1])


def test_a_frame_with_two_possible_targets_is_refused(table):
    X, y = table
    with pytest.raises(moot.BadInput, match="'Target' or in 'town'"):
        moot.compare("qda-mean", X.assign(Target=y)[["Target", *X]], folds=2)


def test_drift_finds_the_column_in_another_unit(table):
    X, y = table
    found = moot.drift(moot.Classifier("qda-mean").fit(X, y), X.assign(v=10 * X.v))
    assert found.column[found.shifted].tolist() == ["v"]
    assert "<svg" in found.report()


def test_groups_are_routed_with_no_request(table):
    X, y = table
    with need("sklearn").config_context(enable_metadata_routing=True):
        groups = {"groups": np.arange(300) % 12}
        scores = cross_val_score(moot.Classifier("qda-mean"), X, y, cv=GroupKFold(2), params=groups)
    assert scores.min() > 0.5


def boosters(X, y):
    """Each with its own probabilities."""
    lightgbm, xgboost = need("lightgbm"), need("xgboost")
    common = {"num_class": 3, "nthread": 1}
    light = lightgbm.train(
        common | {"objective": "multiclass", "verbose": -1}, lightgbm.Dataset(X, y), 5
    )
    matrix = xgboost.DMatrix(X, y, enable_categorical=True)
    extreme = xgboost.train(common | {"objective": "multi:softprob"}, matrix, 5)
    searched = RandomizedSearchCV(
        lightgbm.LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1),
        {"num_leaves": [4]},
        n_iter=1,
        cv=2,
    ).fit(X, y)
    return [
        (light, light.predict(X)),
        (extreme, extreme.predict(matrix)),
        (searched, searched.predict_proba(X)),
    ]


def test_a_booster_gets_its_columns_by_name_and_as_categories_whatever_wraps_it(table):
    X, y = table
    turned = X[X.columns[::-1]].astype({"grade": str})
    for member, expected in boosters(X, y):
        model = alone(member).fit(turned, y)
        for rows in (turned, turned.astype({"town": str}), turned.to_dict("records")):
            np.testing.assert_allclose(model.predict_proba(rows), expected, atol=1e-6)


def test_xgboost_with_categories_beyond_ascii_answers_rightly_or_is_refused(table):
    X, y = table
    X = X.assign(town=X.town.cat.rename_categories(["Köln", "Zürich"]))
    member = need("xgboost").XGBClassifier(n_estimators=5, enable_categorical=True).fit(X, y)
    model = alone(member).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), member.predict_proba(X), atol=1e-6)
    try:
        answers = model.predict_proba(X.astype({"town": str}))
    except moot.BadInput as refusal:
        assert "categories of column 'town'" in str(refusal)
    else:
        np.testing.assert_allclose(answers, member.predict_proba(X), atol=1e-6)


def test_a_step_that_passes_the_columns_through_does_not_hide_their_names(table):
    X, y = table[0][["u", "v"]], table[1]
    member = make_pipeline("passthrough", LogisticRegression()).fit(X, y)
    turned = X[["v", "u"]]
    np.testing.assert_allclose(
        alone(member).fit(turned, y).predict_proba(turned), member.predict_proba(X)
    )


def test_a_frozen_estimator_gets_its_columns_by_name(table):
    X, y = table[0][["u", "v", "w"]], table[0].u > 0
    frozen = need("sklearn.frozen").FrozenEstimator(LogisticRegression().fit(X, y))
    turned = X[["w", "u", "v"]]
    assert alone(CalibratedClassifierCV(frozen)).fit(turned, y).score(turned, y) > 0.95


def test_scores_for_pairs_of_classes_are_not_taken_for_degrees(table):
    X, y = table[0][["u", "v"]], table[1]
    pipeline = make_pipeline(SVC(decision_function_shape="ovo"))
    member = RandomizedSearchCV(pipeline, {"svc__C": [1]}, n_iter=1, cv=2).fit(X, y)
    np.testing.assert_array_equal(alone(member).fit(X, y).predict(X), member.predict(X))


def test_a_fitted_member_gets_a_polars_frame_or_the_rows_of_a_stream(table):
    X, y = table[0][["u", "v"]], table[1]
    given = need("polars").from_pandas(X)
    member = make_pipeline(FunctionTransformer(lambda f: f.select("u")), LogisticRegression()).fit(
        given, y
    )
    np.testing.assert_allclose(
        alone(member).fit(given, y).predict_proba(given), member.predict_proba(given)
    )
    member, rows = LogisticRegression().fit(X, y), need("pyarrow").table(X)
    model = alone(member).fit(rows.to_reader(), y)
    np.testing.assert_allclose(model.predict_proba(rows.to_reader()), member.predict_proba(X))


def test_local_time_comes_from_a_zone_and_is_never_guessed():
    pandas, hours = need("pandas"), np.arange(240) % 24
    zones = np.array(["-09:00", "+00:00", "+09:00"])[np.arange(240) // 80]
    X = pandas.DataFrame(
        {"at": [f"2021-03-04T{h:02}:00{z}" for h, z in zip(hours, zones, strict=True)]}
    )
    model = moot.Classifier("forest-mean").fit(X, hours < 12)
    tokyo = X[160:].assign(at=pandas.to_datetime(X["at"][160:]).dt.tz_convert("Asia/Tokyo"))
    expected = model.predict_proba(X[160:])
    for rows in (tokyo, tokyo.to_dict("records")):
        np.testing.assert_array_equal(model.predict_proba(rows), expected)
    one = moot.Stream(model).predict_proba_one(tokyo.iloc[0].to_dict())
    np.testing.assert_array_equal(list(one.values()), expected[0])
    with pytest.raises(moot.BadInput, match="column 'at' is stored without its local time"):
        model.predict(need("pyarrow").table(tokyo))
