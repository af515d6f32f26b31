"""The Open Inference Protocol's REST routes. tests/python tries them with another's client."""

import base64
import os
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from optional import need
from program import Program, Table, settings
from serving import Server
from synthetic import blobs, write_blobs

X = blobs(5, 2, 3, seed=5, gap=2)[0]
MODEL = "/v2/models/my%20model"


def tensor(name, values, **changes):
    data = {"shape": list(values.shape), "data": values.ravel().tolist()}
    return {"name": name, "datatype": "FP64"} | data | changes


COLUMNS = [tensor("x1", X[:, 0]), tensor("x2", X[:, 1])]
BASE64 = np.array([base64.b64encode(text.encode()).decode() for text in X[:, 1].astype(str)])
LAYOUTS = [
    COLUMNS,
    [tensor("x2", X[:, 1:]), tensor("x1", X[:, :1], data=X[:, :1].tolist())],
    [COLUMNS[0], tensor("x2", X[:, 1].astype(str), datatype="BYTES")],
    [COLUMNS[0], tensor("x2", BASE64, datatype="BYTES", parameters={"content_type": "base64"})],
    [tensor("input-0", X)],
    [tensor("input-0", X, data=X.tolist(), parameters={"content_type": "np"})],
]


@pytest.fixture(scope="module")
def moot(tmp_path_factory):
    moot = Program(tmp_path_factory.mktemp("protocol"))
    flags = settings(decision={"coverage": 0.9}, validation={"folds": 3})
    moot("fit", "qda-elm", write_blobs(moot, "train.csv", "abc"), "-o", "model.moot", *flags)
    return moot


@pytest.fixture(scope="module")
def server(moot):
    with Server(moot.folder, "model.moot", "--name", "my model") as running:
        yield running


@pytest.mark.parametrize("inputs", LAYOUTS)
def test_inference_equals_predict_and_fits_the_metadata(moot, server, inputs):
    expected = Table(moot("predict", "model.moot", moot.write_csv("queries.csv", X, [""] * 5)))
    reply = server(f"{MODEL}/infer", {"id": '4"2', "inputs": inputs})
    assert (reply["model_name"], reply["id"]) == ("my model", '4"2')
    outputs = {item["name"]: np.reshape(item["data"], item["shape"]) for item in reply["outputs"]}
    assert outputs["prediction"].tolist() == expected["prediction"]
    assert np.array_equal(outputs["probabilities"], expected.numbers("p_"))
    assert ["|".join(outputs["classes"][row]) for row in outputs["set"]] == expected["set"]

    metadata = server(MODEL)
    assert metadata["inputs"] == [
        {"name": f"x{j}", "datatype": "FP64", "shape": [-1]} for j in "12"
    ]
    for declared, given in zip(metadata["outputs"], reply["outputs"], strict=True):
        shape = [len(X) if size == -1 else size for size in declared["shape"]]
        assert declared | {"shape": shape, "data": given["data"]} == given


def test_only_the_outputs_that_are_asked_for(server):
    reply = server(f"{MODEL}/infer", {"inputs": COLUMNS, "outputs": [{"name": "probabilities"}]})
    assert [output["name"] for output in reply["outputs"]] == ["probabilities"]
    assert "id" not in reply


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"inputs": []}, "inputs: is empty"),
        ({"inputs": COLUMNS[:1]}, "inputs: lacks the columns x2"),
        ({"inputs": COLUMNS[:1] * 2}, "inputs[1].name: comes twice"),
        ({"inputs": [COLUMNS[0], tensor("x2", X[:2, 1])]}, "inputs[1].shape: has 2 rows"),
        ({"inputs": [tensor("x", X.T)]}, "inputs[0].shape: has 5 columns"),
        ({"inputs": [tensor("x", X, shape=[-1, 2])]}, "inputs[0].shape[0]: must be a whole number"),
        ({"inputs": [tensor("x", X, shape=[4, 2])]}, "inputs[0].data: has 10 values"),
        ({"inputs": [tensor("x", X, data=X.T.tolist())]}, "inputs[0].data: must hold values"),
        ({"inputs": [tensor("x", X, datatype="float")]}, "inputs[0].datatype: must be one of"),
        ({"outputs": [{"name": "votes"}]}, "outputs[0].name: must be one of"),
        ({"id": 42}, "id: must be a string"),
    ],
)
def test_a_bad_request_is_refused_by_its_field(server, changes, message):
    assert server.refuses(400, f"{MODEL}/infer", {"inputs": COLUMNS} | changes).startswith(message)


def test_health_and_names(moot, server):
    assert server("/v2/health/live") == {"live": True}
    assert server("/v2/health/ready")["ready"]
    assert server(f"{MODEL}/ready") == {"name": "my model", "ready": True}
    assert server("/v2")["version"] in moot("--version")
    for path in ["/v2/models/model", "/v2/models/model.moot/ready", f"{MODEL}/versions/1"]:
        assert "the model is 'my model'" in server.refuses(404, path)


@pytest.mark.skipif(
    "MOOT_OPEN_INFERENCE_SPEC" not in os.environ,
    reason="is run by hand, with MOOT_OPEN_INFERENCE_SPEC naming the protocol's published "
    "open_inference_rest.yaml, which no package holds",
)
def test_requests_and_replies_fit_the_published_description(server):
    description = need("yaml").safe_load(Path(os.environ["MOOT_OPEN_INFERENCE_SPEC"]).read_text())

    def check(value, place):
        if "content" in place:
            schema = place["content"]["application/json"]["schema"]
            jsonschema.validate(value, schema | {"components": description["components"]})

    assert len(description["paths"]) >= 6
    for pattern, methods in description["paths"].items():
        path = pattern.replace("/v2/models/${MODEL_NAME}/versions/${MODEL_VERSION}", MODEL)
        if "get" in methods:
            check(server(path), methods["get"]["responses"]["200"])
            continue
        for inputs in LAYOUTS:
            request = {"id": "1", "inputs": inputs}
            check(request, methods["post"]["requestBody"])
            check(server(path, request), methods["post"]["responses"]["200"])
        status, refusal = server.request(path, {})
        check(refusal, methods["post"]["responses"][str(status)])
