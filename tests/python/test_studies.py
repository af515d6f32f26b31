"""moot.compare and moot.assess."""

import html

import numpy as np
import pytest
from optional import need
from sklearn.naive_bayes import GaussianNB

import moot

pandas = need("pandas")
SYSTEMS = ["qda-ga", "qda-elm"]


def figures(results):
    """All but the names of the data and the times."""
    return [{k: v for k, v in row.items() if k != "data" and "seconds" not in k} for row in results]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"folds": 3, "repeats": 2, "seed": 5}, ["--folds", 3, "--repeats", 2, "--seed", 5]),
        ({"folds": 3, "time_ordered": True}, ["--folds", 3, "--time-ordered"]),
        ({"folds": 3, "group": "team"}, ["--folds", 3, "--group", "team"]),
        ({"ignore": ["plan"], "target": "member"}, ["--ignore", "plan", "--target", "member"]),
        ({"settings": {"team.0.count": 3}}, ["--set", "team.0.count=3"]),
    ],
)
def test_compare_is_the_command_lines(frame, cli, options, flags):
    frame.insert(0, "team", [f"t{i % 9}" for i in range(len(frame))])
    path = cli.folder / "data.csv"
    frame.to_csv(path, index=False)
    expected = figures(cli.json("compare", *SYSTEMS, "--data", path, *flags)["results"])
    for source in (path, frame):
        assert figures(moot.compare(SYSTEMS, source, **options).details["results"]) == expected


def test_assess_is_the_command_lines(data, cli):
    path = cli.write_csv("data.csv", *data)
    expected = cli.json("assess", *SYSTEMS, "--data", path, "--folds", 3)["results"]
    results = moot.assess(SYSTEMS, data, folds=3)
    assert figures(results.details["results"]) == figures(expected)
    for s, auc in expected[1]["auc"].items():
        assert results[f"auc.{s}"][1] == auc
    assert "qda-elm" in results.report()


def test_a_test_set_scores_a_python_member_as_scikit_learn_does(data):
    X, y = data
    member = GaussianNB().fit(X[:100], y[:100])
    systems = {
        "theirs": {"team": [member], "aggregator": "mean"},
        "ours": moot.Classifier("qda-ga"),
    }
    results = moot.compare(systems, {"trees": (X[100:250], y[100:250])}, test=(X[250:], y[250:]))
    assert list(results["data"] + " " + results["system"]) == ["trees theirs", "trees ours"]
    assert results["error"][0] == pytest.approx(1 - member.score(X[250:], y[250:]))
    floored = np.maximum(member.predict_proba(X[250:]), 1e-6)[y[250:, None] == member.classes_]
    assert results["log_loss"][0] == pytest.approx(-np.log(floored).mean())
    alone = moot.Classifier("qda-ga").fit(X[100:250], y[100:250])
    assert results["error"][1] == pytest.approx(1 - alone.score(X[250:], y[250:]), abs=0.05)


def test_a_test_frame_is_read_as_its_file_is(frame, cli):
    training, test = frame[:200], frame[200:][frame.columns[::-1]]
    training.to_csv(cli.folder / "training.csv", index=False)
    test.to_csv(cli.folder / "test.csv", index=False)
    files = moot.compare(SYSTEMS, cli.folder / "training.csv", test=cli.folder / "test.csv")
    frames = moot.compare(SYSTEMS, training, test=test)
    expected = cli.json("compare", *SYSTEMS, "--data", "training.csv", "--test", "test.csv")
    for results in (files, frames):
        assert figures(results.details["results"]) == figures(expected["results"])


def test_a_notebook_shows_the_report_and_names_stay_text(data, tmp_path):
    name = '"><script>alert(1)</script>'
    results = moot.compare({name: "qda-ga", "other": "qda-elm"}, [data, data], folds=2)
    assert isinstance(results, pandas.DataFrame)
    assert list(results["data"]) == ["data", "data", "data 2", "data 2"]
    page = results.report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == page
    assert "alert(1)" in page and "<script>alert" not in page
    assert html.unescape(results._repr_html_().split('srcdoc="')[1].split('"')[0]) == page
    assert "<iframe" not in results[results["system"] == "other"]._repr_html_()


def test_wrong_studies_are_refused(data, frame):
    for source, options, message in [
        (data, {"folds": 1}, "folds must be from 2"),
        (data, {"test": data, "time_ordered": True}, "exclude each other"),
        (data, {"test": (data[0][:, :3], data[1])}, "X has 3 features"),
        (data, {"group": [1, 2]}, "shape of group"),
        (frame, {"target": "payd"}, "no column 'payd'"),
        (frame, {"ignore": ["plans"]}, "lacks the columns plans"),
        ("absent.csv", {}, "absent.csv"),
        ([], {}, "at least one"),
    ]:
        with pytest.raises(moot.Error, match=message):
            moot.compare(SYSTEMS, source, **options)
