"""The onnx plugin needs a graph before `moot check-plugin` can judge it."""

import numpy as np
import pytest
from building import verdicts
from optional import need, need_onnx_plugin
from program import BUILD, Program
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

skl2onnx = need("skl2onnx")
need_onnx_plugin()


@pytest.mark.parametrize(
    "model, labels, maps",
    [
        (LogisticRegression(), "abc", True),
        (LogisticRegression(), "ab", False),
        (RandomForestClassifier(20, random_state=0), "abc", False),
        (GradientBoostingClassifier(n_estimators=20, random_state=0), "ab", True),
        (MLPClassifier(tol=0.1, random_state=0), "abc", False),
    ],
)
def test_the_plugin_passes_its_checks(tmp_path, model, labels, maps):
    features = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    model.fit(features, np.resize(list(labels), 60))
    graph = skl2onnx.to_onnx(model, features[:1], target_opset=17, options={"zipmap": maps})
    moot = Program(tmp_path)
    moot.write("model.onnx", graph.SerializeToString())
    plugin = BUILD / "lib/moot/plugins/moot-onnx.so"
    found = verdicts(
        moot.json("check-plugin", plugin, "--only", "onnx", "--set", "file=model.onnx")
    )
    assert found.pop("new-class") == ("pass" if maps else "skip")
    assert set(found.values()) == {"pass"}
