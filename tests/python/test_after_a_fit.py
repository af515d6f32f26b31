"""What a fitted Classifier shows of itself: members, scores, progress and its report."""

import copy
import html
import pickle
import re

import numpy as np
import pytest
import sklearn
from optional import need
from pages import Page
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import moot

SYSTEM = {
    "name": "pair",
    "team": [{"name": "line", "classifier": "lda"}, {"classifier": "knn", "count": 2}],
    "validation": {"folds": 5},
    "aggregator": "logistic",
}
COLUMNS, LABELS = "What it relies on", "Labels that look wrong"


def test_members_and_scores_are_the_command_lines(cli, data, tmp_path):
    need("pandas")
    file, system = cli.write_csv("data.csv", *data), cli.write("s.json", SYSTEM)
    theirs = cli.json("fit", system, file, "-o", "model.moot")
    model = moot.Classifier(SYSTEM).fit(*data)
    loaded = moot.Classifier.load(tmp_path / "model.moot")
    for ours in model, loaded, pickle.loads(pickle.dumps(model)):
        assert ours.out_of_fold_ == theirs["out_of_fold"]
        assert ours.members_.to_dict("records") == theirs["team"]
    weights = model.explain(data[0]).filter(like="weight_").mean()
    np.testing.assert_allclose(model.members_["weight"], weights)


def test_a_model_without_scores_still_lists_its_members(data):
    need("pandas")
    assert not hasattr(moot.Classifier(), "members_")
    assert not hasattr(moot.Classifier(), "out_of_fold_")
    for model in moot.Classifier("qda-mean"), moot.Classifier(SYSTEM, out_of_fold=False):
        assert model.fit(*data).out_of_fold_ is None
        assert model.members_["log_loss"].isna().all()
        assert (model.members_["state"] == "fitted").all()
        assert "refits of the system" in Page(model.report()).text[""]


def test_explain_can_name_the_members(data):
    need("pandas")
    model = moot.Classifier(SYSTEM).fit(*data)
    numbered, named = model.explain(data[0]), model.explain(data[0], names=True)
    assert list(named.filter(like="vote_")) == ["vote_line", "vote_knn 2", "vote_knn 3"]
    assert named.set_axis(numbered.columns, axis=1).equals(numbered)


def test_progress_is_shown_only_when_it_is_asked_for(data, capsys):
    moot.Classifier(SYSTEM, verbose=True).fit(*data)
    shown = capsys.readouterr()
    assert re.search(r"0 of 3 members.*3 of 3 members.*fitted.*\n$", shown.err, re.DOTALL)
    moot.Classifier(SYSTEM).fit(*data)
    assert (shown.out, *capsys.readouterr()) == ("", "", "")


def test_a_time_limit_takes_units(data):
    unlimited = moot.Classifier(SYSTEM).fit(*data).predict_proba(data[0])
    for limit in "1h", np.float32(3600), 3600:
        limited = moot.Classifier(SYSTEM, time_limit=limit).fit(*data)
        np.testing.assert_array_equal(limited.predict_proba(data[0]), unlimited)
    with pytest.raises(moot.WrongCall, match=r"time_limit=.*90s, 10m or 1h"):
        moot.Classifier(SYSTEM, time_limit="soon").fit(*data)


def test_the_report_is_the_command_lines_whatever_becomes_of_x(cli, data, tmp_path):
    file, system = cli.write_csv("data.csv", *data), cli.write("s.json", SYSTEM)
    cli("fit", system, file, "-o", "model.moot", "--report", "theirs.html")
    model = moot.Classifier(SYSTEM).fit(*data)
    data[0][:] = 0
    model.report(tmp_path / "ours.html")
    ours, theirs = (Page((tmp_path / f"{name}.html").read_text()) for name in ("ours", "theirs"))
    assert ours.tips == theirs.tips
    assert ours.table(LABELS) == theirs.table(LABELS) != []


def test_a_notebook_shows_the_report_of_a_fitted_model_in_a_frame(data):
    model = moot.Classifier(SYSTEM)
    assert "sk-" in model._repr_html_()
    assert "iframe" not in model._repr_mimebundle_()["text/html"]
    view = model.fit(*data)._repr_mimebundle_(include=None, exclude=None)["text/html"]
    page = re.fullmatch(
        r'<iframe [^<>]*sandbox="allow-scripts"[^<>]*srcdoc="([^<>"]*)"></iframe>', view
    )
    assert html.unescape(page[1]) == model.report()
    assert model._repr_html_() == view
    assert "iframe" not in clone(model)._repr_html_()
    with sklearn.config_context(display="text"):
        assert list(model._repr_mimebundle_()) == ["text/plain"]
        assert not hasattr(model, "_repr_html_")


def test_a_pickle_has_no_training_rows_before_or_after_the_report(data):
    X, y = data
    system = {**SYSTEM, "team": [{"classifier": "lda"}]}
    model = moot.Classifier(system).fit(np.tile(X, (20, 1)), np.tile(y, 20), "none")
    before = pickle.dumps(model)
    assert Page(model.report()).table(LABELS)
    assert len(pickle.dumps(model)) == len(before) < 20 * X.nbytes / 10
    for again in pickle.loads(before), copy.deepcopy(model):
        page = Page(again.report())
        assert page.table("")[0]["log loss"] == f"{model.out_of_fold_['log_loss']:.4f}"
        assert "not at hand" in page.text[LABELS]


def test_the_report_of_a_model_that_has_learnt_more_says_so(data):
    X, y = data
    model = moot.Classifier("auto").fit(X[:60], y[:60])
    assert "left out" not in Page(model.report()).text[COLUMNS]
    model.partial_fit(X[60:70], y[60:70])
    assert "gone on learning" in Page(model.report()).text[COLUMNS]


def test_estimators_are_refitted_for_the_report_and_fitted_ones_are_not_shuffled(frame):
    X, y = frame.drop(columns="paid"), frame["paid"]
    model = moot.Classifier({**SYSTEM, "team": [DecisionTreeClassifier(max_depth=3)]}).fit(X, y)
    before = model.predict_proba(X)
    assert Page(model.report()).tips[COLUMNS][0].startswith("income: ")
    np.testing.assert_array_equal(model.predict_proba(X), before)
    X = X[["income"]].fillna(50)
    fitted = LogisticRegression().fit(X[:100], y[:100])
    page = Page(moot.Classifier({**SYSTEM, "team": [fitted]}).fit(X[100:], y[100:]).report())
    assert "answers outside Moot" in page.text[COLUMNS]
    assert "200 were answered" in page.text[LABELS]
