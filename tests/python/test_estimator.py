"""moot.Classifier as scikit-learn sees it."""

import pickle

import numpy as np
import pytest
from optional import need
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import moot

LDA = {"team": [{"classifier": "lda"}], "aggregator": "mean"}


@pytest.mark.filterwarnings("ignore::moot.MootWarning")
@pytest.mark.parametrize("system", ["auto", "qda-elm"])
def test_check_estimator_passes(system):
    need("sklearn.frozen")  # from 1.6 on, which has the present checks
    outcomes = check_estimator(moot.Classifier(system), on_fail=None, on_skip=None)
    failed = {o["check_name"]: o["exception"] for o in outcomes if o["status"] == "failed"}
    # Folds, bags and neighbourhoods are drawn from rows, so a weight is not quite that many rows.
    assert all(name.startswith("check_sample_weight_equivalence") for name in failed), failed
    # That one runs only for estimators of the array API, under SCIPY_ARRAY_API.
    skipped = {o["check_name"] for o in outcomes if o["status"] == "skipped"}
    assert skipped <= {"check_array_api_input"}
    assert len(outcomes) > 40


def test_one_lda_member_agrees_with_scikit_learn(data):
    X, y = data
    ours, theirs = moot.Classifier(LDA).fit(X, y), LinearDiscriminantAnalysis().fit(X, y)
    assert list(ours.classes_) == list(theirs.classes_)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=0.01)


def test_a_system_is_a_name_a_path_or_a_dict(data, cli):
    description = {
        "team": [{"classifier": "qda", "count": np.int64(20), "features": "sqrt"}],
        "confidence": "elm",
        "aggregator": "dynamic_weighted",
    }
    by_dict = moot.Classifier(description).fit(*data).predict_proba(data[0])
    description["team"][0]["count"] = 20
    path = cli.write("mine.json", description)
    assert (moot.Classifier(path).fit(*data).predict_proba(data[0]) == by_dict).all()
    assert moot.Classifier("qda-elm").fit(*data).score(*data) > 0.7


def test_nested_parameters_are_the_command_lines_settings(data, cli):
    X, y = data
    model = moot.Classifier("qda-elm", random_state=7)
    model.set_params(confidence__k=5, system__team__0__count=3)
    assert model.get_params()["confidence__k"] == 5
    assert model.get_params()["team__0__classifier__type"] == "qda"
    path = cli.write_csv("data.csv", X, y)
    flags = ["--seed", 7, "--set", "confidence.k=5", "--set", "team.0.count=3"]
    expected = cli.fit_predict("qda-elm", path, path, *flags).numbers("p_")
    assert (clone(model).fit(X, y).predict_proba(X) == expected).all()
    again = moot.Classifier().set_params(**model.get_params())
    assert (again.fit(X, y).predict_proba(X) == expected).all()


def test_setting_a_whole_replaces_its_parts(data):
    model = moot.Classifier("qda-elm").set_params(confidence__k=5).set_params(confidence="ga")
    assert model.settings == {"confidence": "ga"}
    model.set_params(confidence__k=3, confidence="ela")
    assert (model.get_params()["confidence__type"], model.get_params()["confidence__k"]) == (
        "ela",
        3,
    )
    with pytest.raises(ValueError, match="Invalid parameter 'confidense__k'"):
        model.set_params(confidense__k=3)


def test_grid_search_reaches_into_a_pipeline(data):
    pipeline = make_pipeline(StandardScaler(), moot.Classifier("qda-mean"))
    grid = {"classifier__team__0__features": [1, 6]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="neg_log_loss").fit(*data)
    assert search.best_params_ == {"classifier__team__0__features": 6}


def test_the_seed_matters_and_the_threads_do_not(data):
    def answer(seed, threads):
        moot.set_threads(threads)
        return moot.Classifier("forest-mean", random_state=seed).fit(*data).predict_proba(data[0])

    assert (answer(1, 1) == answer(1, 0)).all()
    assert (answer(1, 0) != answer(2, 0)).any()
    with pytest.raises(moot.Error, match="seed must be from 0"):
        answer(-1, 0)


def test_pickling_keeps_every_bit(data):
    model = moot.Classifier("forest-elm").fit(*data)
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.predict_proba(data[0]) == model.predict_proba(data[0])).all()


def test_model_files_go_both_ways(data, cli):
    X, y = data
    path = cli.write_csv("data.csv", X, y)
    theirs = cli.fit_predict("forest-elm", path, path)
    loaded = moot.Classifier.load(cli.folder / "model.moot")
    assert (loaded.predict_proba(X) == theirs.numbers("p_")).all()
    assert list(loaded.predict(X)) == theirs["prediction"]
    assert (clone(loaded).fit(X, y).predict_proba(X) == theirs.numbers("p_")).all()

    moot.Classifier("forest-elm").fit(X, y).save(cli.folder / "python.moot")
    assert cli("predict", "python.moot", path) == cli("predict", "model.moot", path)


@pytest.mark.parametrize("labels", [[3, 10, -1], [True, False, False], ["b", "a", "é"]])
def test_a_loaded_model_has_labels_of_their_type(data, tmp_path, labels):
    X, y = data[0], np.array(labels)[np.unique(data[1], return_inverse=True)[1]]
    model = moot.Classifier(LDA).fit(X, y)
    model.save(tmp_path / "m.moot")
    predicted = moot.Classifier.load(tmp_path / "m.moot").predict(X)
    assert predicted.dtype.kind == y.dtype.kind
    assert (predicted == model.predict(X)).all()


def test_explain_is_the_command_lines(frame, cli):
    frame.to_csv(cli.folder / "data.csv", index=False)
    theirs = cli.fit_predict("qda-elm", "data.csv", "data.csv")
    X = frame.drop(columns="paid").set_axis(frame.index + 1000)
    ours = moot.Classifier("qda-elm").fit(X, frame["paid"]).explain(X)
    assert list(ours.columns) == theirs.header
    assert ours.index.equals(X.index)
    for prefix in ["p_", "confidence_", "weight_"]:
        assert (ours.filter(regex=f"^{prefix}").to_numpy() == theirs.numbers(prefix)).all()
    for column in ["prediction", "vote_1", "vote_20"]:
        assert list(ours[column]) == theirs[column]


def test_host_errors_keep_their_message(data, cli):
    path = cli.write_csv("data.csv", *data)
    cli.write("cut.moot", b"\x89MOOT\r\n\x1a")
    cases = [
        (lambda: moot.Classifier("qda-elk").fit(*data), ["fit", "qda-elk", path, "-o", "m"]),
        (
            lambda: moot.Classifier("qda-elm").set_params(confidence__k=0).fit(*data),
            ["fit", "qda-elm", path, "-o", "m", "--set", "confidence.k=0"],
        ),
        (
            lambda: moot.Classifier.load(cli.folder / "cut.moot"),
            ["predict", cli.folder / "cut.moot", path],
        ),
    ]
    for call, words in cases:
        with pytest.raises(moot.Error) as raised:
            call()
        assert cli.fails(*words).endswith(f": {raised.value}\n")


def test_a_time_limit_leaves_a_whole_model():
    X = np.random.default_rng(0).normal(size=(3000, 3))
    y = X[:, 0] > 0
    assert moot.Classifier(time_limit=1e-3).fit(X, y).score(X, y) > 0.98
    with pytest.raises(ValueError, match="time_limit"):
        moot.Classifier(time_limit=0).fit(X, y)
