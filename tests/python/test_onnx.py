"""Graphs exported by skl2onnx, against the models that they came from."""

import subprocess
import sys

import numpy as np
import pytest
from optional import ONNX_PLUGIN, need, need_onnx_plugin
from program import MOOT, Table
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import moot

skl2onnx = need("skl2onnx")
onnx = need("onnx")
need_onnx_plugin()

both_forms = pytest.mark.parametrize("maps", [True, False], ids=["maps", "tensor"])


def export(model, sample, path, maps=False):
    sample = sample.astype(np.float32) if isinstance(sample, np.ndarray) else sample
    options = {"zipmap": maps}
    graph = skl2onnx.to_onnx(model, sample[:1], target_opset=17, options=options)
    path.write_bytes(graph.SerializeToString())
    return path


def system_of(path, features="all", **parameters):
    classifier = {"type": "onnx", "file": str(path), **parameters}
    return {"team": [{"classifier": classifier, "features": features}], "aggregator": "mean"}


def answers(path, X, y, **parameters):
    return moot.Classifier(system_of(path, **parameters)).fit(X, y).predict_proba(X)


@both_forms
@pytest.mark.parametrize(
    "labels", [["pine", "ash", "elm"], ["no", "yes", "no"], ["10", "9", "100"], [7, -1, 30]]
)
@pytest.mark.parametrize(
    "model", [RandomForestClassifier(20, random_state=0), LogisticRegression()]
)
def test_a_member_matches_its_original(data, tmp_path, model, labels, maps):
    X, y = data[0], np.array(labels)[np.unique(data[1], return_inverse=True)[1]]
    path = export(model.fit(X[:200], y[:200]), X, tmp_path / "m.onnx", maps)
    for batch in (False, True):
        assert np.abs(answers(path, X, y, batch=batch) - model.predict_proba(X)).max() < 1e-5


def test_a_saved_model_embeds_its_graphs_and_needs_no_python(data, cli):
    X, y = data
    models = [RandomForestClassifier(10).fit(X, y), LogisticRegression().fit(X, y)]
    paths = [export(model, X, cli.folder / f"{i}.onnx", i == 0) for i, model in enumerate(models)]
    team = [{"classifier": {"type": "onnx", "file": path.name}} for path in paths]
    cli.write("team.json", {"team": team, "aggregator": "mean"})
    cli("fit", "team.json", cli.write_csv("data.csv", X, y), "-o", "team.moot")
    for path in paths:
        path.unlink()
    served = Table(cli("predict", "team.moot", "data.csv", env={})).numbers("p_")
    assert np.abs(served - np.mean([m.predict_proba(X) for m in models], axis=0)).max() < 1e-5


def test_a_pipelines_inputs_take_their_columns_by_name(frame, tmp_path):
    frame = frame.dropna(subset=["home town", "children"])
    some = frame[["home town", "children", "income"]]
    some = some.astype({"home town": object, "children": "int64", "income": "float32"})
    steps = make_column_transformer(
        (OneHotEncoder(), ["home town"]),
        (OneHotEncoder(), ["children"]),
        (SimpleImputer(), ["income"]),
    )
    model = make_pipeline(steps, LogisticRegression(max_iter=1000)).fit(some, frame["paid"])
    path = export(model, some, tmp_path / "m.onnx")
    ours = answers(path, frame.drop(columns="paid"), frame["paid"])
    assert np.abs(ours - model.predict_proba(some)).max() < 1e-5
    with pytest.raises(moot.Error, match="reads the column 'children'"):
        answers(path, frame[["home town", "income", "plan"]], frame["paid"])


@both_forms
def test_classes_names_the_classes_of_a_graph_fitted_on_codes(data, tmp_path, maps):
    X, y = data
    known = y != "elm"
    model = LogisticRegression().fit(X[known][:, [3, 0]], (y[known] == "ash").astype(int))
    path = export(model, X[:, :2], tmp_path / "m.onnx", maps)
    ours = answers(path, X, y, features=["x4", "x1"], classes=["pine", "ash"])
    assert np.abs(ours[:, [2, 0]] - model.predict_proba(X[:, [3, 0]])).max() < 1e-5
    with pytest.raises(moot.Error, match="the graph has the class '[01]', which the data lacks"):
        answers(path, X[known], y[known], features=["x4", "x1"])


def linear_graph(weights, batch=None):
    """As a neural network's exporter writes it: scores, and no labels."""
    make, double = onnx.helper, onnx.TensorProto.DOUBLE
    graph = make.make_graph(
        [make.make_node("MatMul", ["x", "w"], ["scores"])],
        "linear",
        [make.make_tensor_value_info("x", double, [batch, len(weights)])],
        [make.make_tensor_value_info("scores", double, [batch, weights.shape[1]])],
        [onnx.numpy_helper.from_array(weights, "w")],
    )
    return make.make_model(graph, opset_imports=[make.make_opsetid("", 17)], ir_version=8)


@pytest.mark.parametrize(("batch", "width"), [(None, 3), (1, 3), (None, 1)])
def test_logits_go_through_a_softmax(data, tmp_path, batch, width):
    X, y = data[0], data[1] if width == 3 else data[1] == "ash"
    weights = np.random.default_rng(0).normal(size=(6, width))
    onnx.save(linear_graph(weights, batch), path := tmp_path / "m.onnx")
    odds = np.exp(X @ weights if width == 3 else np.c_[np.zeros(len(X)), X @ weights])
    expected = odds / odds.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(answers(path, X, y, logits=True, batch=True), expected, atol=1e-12)
    with pytest.raises(moot.Error, match="no probability; if these are logits"):
        answers(path, X, y)


def test_graphs_that_do_not_fit_are_refused(data, tmp_path):
    X, y = data
    path = export(LogisticRegression().fit(X, y), X, tmp_path / "m.onnx")
    (cut := tmp_path / "cut.onnx").write_bytes(path.read_bytes()[:100])
    split = tmp_path / "split.onnx"
    onnx.save(linear_graph(np.eye(6, 3)), split, save_as_external_data=True, size_threshold=0)
    words = np.column_stack([X[:, 1:].astype(object), np.tile(["a", "b"], 200)])
    for call, message in [
        (lambda: answers(path, X[:, :5], y), "takes 6 columns, but is given 5"),
        (lambda: answers(path, X, y == "ash"), "gives 3 probabilities for 2 classes"),
        (lambda: answers(path, X, y, output="label"), "it has label, probabilities"),
        (lambda: answers(path, words, y), "column 'x6' holds 'a'"),
        (lambda: answers(cut, X, y), "cannot load the file"),
        (lambda: answers(split, X, y), "weights in other files"),
    ]:
        with pytest.raises(moot.Error, match=f"team.0.classifier: classifier 'onnx': .*{message}"):
            call()


def test_the_runtime_is_opened_only_by_a_system_that_uses_it(data, cli):
    path = export(LogisticRegression().fit(*data), data[0], cli.folder / "m.onnx")
    cli.write_csv("data.csv", *data)
    traced = subprocess.run([MOOT, "plugins"], env={"LD_DEBUG": "files"}, capture_output=True)
    assert b"moot-onnx.so" in traced.stderr and b"libonnxruntime" not in traced.stderr
    words = ["fit", cli.write("system.json", system_of(path)), "data.csv", "-o", "m.moot"]
    assert "cannot open ONNX Runtime" in cli.fails(*words, env={"MOOT_ONNXRUNTIME": "/absent.so"})


COUNT_THREADS = """
import os, sys
import numpy as np
import moot

moot.set_threads(1)
X, y = np.eye(6), ["ash", "elm", "pine"] * 2
moot.Classifier("qda-mean").fit(X, y)
before = set(os.listdir("/proc/self/task"))
model = moot.Classifier(sys.argv[1]).fit(X, y)
model.predict(np.tile(X, (100, 1)))
print(len(set(os.listdir("/proc/self/task")) - before))
"""


def test_it_starts_no_threads(data, cli):
    path = export(RandomForestClassifier(10).fit(*data), data[0], cli.folder / "m.onnx")
    words = [sys.executable, "-c", COUNT_THREADS, cli.write("system.json", system_of(path))]
    assert subprocess.check_output(words) == b"0\n"


@both_forms
def test_the_plugin_passes_the_conformance_checks(data, cli, maps):
    path = export(LogisticRegression().fit(*data), data[0], cli.folder / "m.onnx", maps)
    rows = cli.write_csv("data.csv", *data)
    results = cli.json("check-plugin", ONNX_PLUGIN, "--set", f"file={path}", "--data", rows)[
        "results"
    ]
    own = [result for result in results if result["component"] == "onnx"]
    assert own and {result["check"] for result in own if result["verdict"] != "pass"} <= {
        "new-class"
    }


@both_forms
@pytest.mark.parametrize("model", [RandomForestClassifier(9, random_state=0), LogisticRegression()])
def test_true_and_false_are_the_graphs_one_and_zero(data, tmp_path, model, maps):
    X, y = data[0], data[1] == "ash"
    path = export(model.fit(X, y), X, tmp_path / "m.onnx", maps)
    for labels in (y, np.where(y, "TRUE", "FALSE")):
        assert np.abs(answers(path, X, labels) - model.predict_proba(X)).max() < 1e-5


def test_classes_follow_the_graphs_order_and_not_a_maps(data, tmp_path):
    X, y = data[0], np.where(data[1] == "ash", "no", "yes")
    model = LogisticRegression().fit(X, y)
    expected = model.predict_proba(X)
    model.classes_ = np.array(["zero", "one"])
    path = export(model, X, tmp_path / "m.onnx", maps=True)
    assert np.abs(answers(path, X, y, classes=["no", "yes"]) - expected).max() < 1e-5


def test_scores_that_contradict_the_graphs_label_are_refused(data, tmp_path):
    X, y = data[0], data[1] == "ash"
    model = SVC().fit(X, y * 1)
    path = tmp_path / "m.onnx"
    path.write_bytes(
        skl2onnx.to_onnx(model, X[:1].astype(np.float32), target_opset=17).SerializeToString()
    )
    with pytest.raises(moot.Error, match="own label disagrees with its probabilities"):
        answers(path, X, y * 1, logits=True)
    advised = answers(path, X, y * 1, logits=True, classes=[1, 0], verify=False)
    assert (advised.argmax(axis=1) == model.predict(X)).all()


def test_a_string_input_gets_the_cell_as_written(cli):
    pandas = need("pandas")
    codes = np.random.default_rng(0).choice(["02134", "2134", "4.10", "4.1"], 80)
    X, y = pandas.DataFrame({"zip": codes}).astype(object), np.isin(codes, ["02134", "4.1"]) * 1
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["zip"])), LogisticRegression()
    ).fit(X, y)
    system = system_of(export(model, X, cli.folder / "m.onnx"))
    X.assign(y=y).to_csv(cli.folder / "a.csv", index=False)
    assert (
        np.abs(
            cli.fit_predict(system, "a.csv", "a.csv").numbers("p_") - model.predict_proba(X)
        ).max()
        < 1e-5
    )
    assert moot.Classifier.load(cli.folder / "model.moot").score(X, y) == 1
    for flags in ([], ["--test", "a.csv"]):
        assert (
            cli.json("compare", "system.json", *flags, "--data", "a.csv")["results"][0]["error"]
            == 0
        )
