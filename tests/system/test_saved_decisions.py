"""The `decision` of a system: saved with the model, and applied by every command."""

import numpy as np
import pytest
from program import Table, settings
from pytest import approx
from sklearn import metrics
from synthetic import HOSTILE, Outputs, blobs, write_blobs

LOSS = [[0, 1, 2], [2.5, 0, 1], [1, 3, 0]]
FOLDS = {"team": [{"classifier": "lda"}, {"classifier": "tree"}], "validation": {"folds": 5}}
STACK = FOLDS | {"aggregator": "logistic"}


@pytest.mark.parametrize("form", ["file", "rows", "names"])
def test_a_loss_and_rejection_hold_in_every_command(moot, form):
    data = Outputs(moot, "data.csv", 300, 0, members=1)
    moot.write("loss.csv", "true,0,1,2\n0,0,1,2\n1,2.5,0,1\n2,1,3,0\n")
    names = {"0": {"2": 2}, "1": {"0": 2.5}, "2": {"1": 3}}
    loss = {"file": "loss.csv", "rows": LOSS, "names": names}[form]
    decision = {"decision": {"loss": loss, "reject_below": 0.5}}
    system = moot.write("system.json", data.system("mean") | decision)
    p = data.p[:, 0]
    answers = np.where(p.max(axis=1) < 0.5, -1, (p @ LOSS).argmin(axis=1))
    expected = [str(k) if k >= 0 else "" for k in answers]
    cost = np.c_[LOSS, np.max(LOSS, axis=1)][data.y, answers].mean()

    (compared,) = moot.json("compare", system, "--data", data.path)["results"]
    moot("fit", system, data.path, "-o", "model.moot")
    (moot.folder / "loss.csv").unlink()
    assert Table(moot("predict", "model.moot", data.path))["prediction"] == expected
    (streamed,) = moot.json("stream", "model.moot", data.path, "-o", "out.csv")["results"]
    assert Table((moot.folder / "out.csv").read_text())["prediction"] == expected
    (evaluated,) = moot.json("evaluate", "model.moot", data.path)["results"]
    for result in compared, streamed, evaluated:
        assert [result["error"], result["cost"]] == approx([(answers != data.y).mean(), cost])
    assert compared["rejected"] == approx((answers < 0).mean())
    assert compared["answered_error"] == approx((answers != data.y)[answers >= 0].mean())
    assert (
        "" not in Table(moot("predict", "model.moot", data.path, "--reject-below", 0))["prediction"]
    )


SCORES = {
    "f1": metrics.f1_score,
    "mcc": metrics.matthews_corrcoef,
    "balanced_accuracy": metrics.balanced_accuracy_score,
}


@pytest.mark.parametrize("metric", SCORES)
def test_no_threshold_does_better(moot, metric):
    """A member that was trained elsewhere answers out of fold as it does anywhere."""
    rng = np.random.default_rng(0)
    y = (rng.random(300) < 0.1).astype(int)
    p = (1 / (1 + np.exp(3 - 2 * y - rng.normal(size=300)))).round(2)
    data = Outputs(moot, "data.csv", 300, 0, p=np.c_[1 - p, p][:, None], y=y)
    system = data.system("mean") | {"decision": {"maximise": metric}}
    answers = np.array(moot.fit_predict(system, data.path, data.path)["prediction"], int)
    assert SCORES[metric](y, answers) == approx(max(SCORES[metric](y, p >= t) for t in set(p)))
    assert (answers == (p >= moot.json("inspect", "model.moot")["threshold"])).all()


def rare_rows(moot, name, rows, seed):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.07).astype(int)
    moot.write_csv(name, rng.normal(size=(rows, 3)) + 0.7 * y[:, None], y)
    return name


@pytest.mark.parametrize("system", ["forest-mean", "auto"])
def test_a_threshold_is_chosen_on_rows_that_were_not_memorised(moot, system):
    training, test = rare_rows(moot, "train.csv", 1500, 0), rare_rows(moot, "test.csv", 4000, 1)
    words = ["--data", training, "--test", test, "--sweep", "decision.maximise=null,f1"]
    plain, tuned = moot.json("compare", system, *words)["results"]
    assert tuned["f1"] > plain["f1"] + 0.05 and tuned["threshold"] < 0.4
    assert tuned["auc"] == plain["auc"]
    moot("fit", system, training, "-o", "model.moot", "--set", "decision.maximise=f1")
    assert moot.json("evaluate", "model.moot", test)["results"][0]["f1"] == approx(tuned["f1"])


def test_a_threshold_among_many_classes_needs_its_class(moot):
    words = ["fit", "qda-mean", write_blobs(moot, "data.csv", "abc"), "-o", "model.moot"]
    assert "decision.positive=c" in moot.fails(*words, "--set", "decision.maximise=f1")
    assert "'b' from a probability" in moot(
        *words, "--set", "decision.maximise=f1", "--positive", "b"
    )
    assert "none of its classes" in moot.fails(*words, "--positive", "z")
    assert "decision.maximise" in moot.fails(*words, "--set", "decision.maximise=auc")


def covers(table, labels):
    return np.array(
        [str(k) in cell.split("|") for k, cell in zip(labels, table["set"], strict=True)]
    )


def test_sets_are_the_conformal_ones(moot):
    training, query = (
        Outputs(moot, "a.csv", 199, 0, members=1),
        Outputs(moot, "b.csv", 300, 1, members=1),
    )
    system = moot.write("system.json", training.system("mean") | {"decision": {"coverage": True}})
    moot("fit", system, training.path, "-o", "model.moot")
    assert "set" not in Table(moot("predict", "model.moot", query.path)).header
    given = training.p[np.arange(199), 0, training.y]
    for coverage in 0.3, 0.9:
        by_class = [np.sort(given[training.y == k]) for k in range(3)]
        for flags, lists in [([], [np.sort(given)] * 3), (["--by-class"], by_class)]:
            bounds = [own[int((1 - coverage) * (len(own) + 1) + 1e-9) - 1] for own in lists]
            sets = ["|".join(map(str, np.flatnonzero(p >= bounds))) for p in query.p[:, 0]]
            table = Table(moot("predict", "model.moot", query.path, "--coverage", coverage, *flags))
            assert table["set"] == sets
            assert ("" in sets) == (coverage < 0.5)
    done = moot.run("predict", "model.moot", query.path, "--coverage", 0.999)
    assert set(Table(done.stdout)["set"]) == {"0|1|2"} and "every set holds" in done.stderr


FLEXIBLE = FOLDS | {"aggregator": {"type": "stacking", "classifier": {"type": "knn", "k": 5}}}


@pytest.mark.parametrize("system", ["auto", "forest-mean", STACK, FLEXIBLE], ids=str)
def test_sets_cover_new_rows(moot, system):
    """The last aggregator memorises its own rows, so calibrating on those would cover too few."""
    system = system if isinstance(system, str) else moot.write("system.json", system)
    training, (x, y) = moot.write_csv("train.csv", *blobs(2000)), blobs(5000, seed=1)
    test = moot.write_csv("test.csv", x, y)
    moot("fit", system, training, "-o", "model.moot", "--set", "decision.coverage=0.9")
    covered = covers(Table(moot("predict", "model.moot", test)), y).mean()
    assert 0.875 < covered < (0.98 if system == moot.folder / "system.json" else 0.925)
    assert moot.json("evaluate", "model.moot", test)["results"][0]["coverage"] == approx(covered)


def test_sets_by_class_cover_a_rare_one(moot):
    moot("fit", "auto", rare_rows(moot, "train.csv", 3000, 0), "-o", "model.moot")
    y = np.array(Table((moot.folder / rare_rows(moot, "test.csv", 8000, 1)).read_text())["class"])
    words = ["predict", "model.moot", "test.csv", "--coverage", 0.9]
    assert covers(Table(moot(*words)), y)[y == "1"].mean() < 0.5
    assert covers(Table(moot(*words, "--by-class")), y)[y == "1"].mean() == approx(0.9, abs=0.06)


def test_a_model_without_calibration_refuses_sets(moot):
    moot("fit", "qda-mean", write_blobs(moot, "data.csv"), "-o", "model.moot")
    assert "decision.coverage" in moot.fails("predict", "model.moot", "data.csv", "--coverage", 0.9)


def test_sets_in_a_stream_and_their_labels_as_text(moot):
    data = write_blobs(moot, "data.csv", [HOSTILE, "b"], rows=400)
    words = ["stream", "qda-mean", data, "-o", "-", *settings(decision__coverage=0.99)]
    sets = set(Table(moot(*words))["set"])
    spelled = "'" + HOSTILE.replace("|", "\\|")
    assert f"{spelled}|b" in sets and sets <= {spelled, "b", f"{spelled}|b"}


def test_a_stream_refuses_a_class_that_the_losses_lack(moot):
    lines = (moot.folder / write_blobs(moot, "data.csv", rows=300)).read_text()
    moot.write("data.csv", lines + "0,0,c\n")
    words = ["stream", "stream-auto", "data.csv", *settings(decision__loss={"a": {"b": 5}})]
    assert "--classes" in moot.fails(*words)
    assert moot.json(*words, "--classes", "c")["rows"] == 101


@pytest.mark.parametrize(
    "decision, message",
    [
        ({"loss": {"a": {"z": 1}}}, "'z' is none of the model's classes"),
        ({"loss": {"a": {"b": "much"}}}, "decision.loss.a.b: expected a number"),
        ({"loss": [[0]]}, "for each of the 2 classes"),
        ({"loss": "absent.csv"}, "decision.loss: no file"),
        ({"coverage": 90}, "decision.coverage: expected"),
        ({"reject_below": -1}, "decision.reject_below: expected"),
        ({"maximize": "f1"}, "did you mean 'maximise'"),
    ],
)
def test_a_wrong_decision(moot, decision, message):
    words = ["fit", "qda-mean", write_blobs(moot, "data.csv"), "-o", "model.moot"]
    assert message in moot.fails(*words, *settings(decision=decision))


def test_systems_are_ranked_on_the_same_terms(moot):
    data = rare_rows(moot, "data.csv", 600, 0)
    moot.write("loss.csv", "true,0,1\n0,0,1\n1,12,0\n")
    for name, flags in [
        ("plain", []),
        ("costly", ["--set", "decision.loss=loss.csv"]),
        ("usual", ["--positive", 0]),
        ("tuned", ["--set", "decision.maximise=f1"]),
    ]:
        moot("fit", "qda-mean", data, "-o", name, *flags)
    for command in "evaluate", "stream":
        assert "--loss" in moot.fails(
            command, "plain", "costly", data, "--metric", "cost", status=2
        )
        assert "--positive" in moot.fails(command, "usual", "tuned", data, status=2)
        plain, usual = moot.json(command, "plain", "usual", data)["results"]
        assert plain["f1"] == usual["f1"] > 0.9
        assert "of the class '0'" in moot(command, "plain", "usual", data, "--metric", "f1")

    def compared(*flags):
        return moot.json("compare", "qda-mean", "--data", data, *flags)["results"][0]

    assert compared("--set", "decision.positive=0")["f1"] == compared("--positive", 0)["f1"]
    tuned = compared("--set", "decision.maximise=cost", "--loss", "loss.csv")
    assert tuned["threshold"] < 0.2 and tuned["majority_cost"] == approx(
        12 * tuned["majority_error"]
    )
    assert "beats always answering the commonest class (a cost of" in moot(
        "evaluate", "plain", data, "--loss", "loss.csv"
    ).replace("does not clearly beat", "beats")


def test_no_threshold_is_tuned_without_a_positive_row(moot):
    data = moot.write_csv("data.csv", blobs(300)[0], ["ok"] * 290 + ["bad"] * 10)
    words = ["--classes", "ok", "bad", "--set", "decision.maximise=f1", "-o", "-"]
    done = moot.run("stream", "qda-mean", data, *words)
    assert "sets no threshold" in done.stderr and set(Table(done.stdout)["prediction"]) == {"ok"}
