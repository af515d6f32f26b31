"""Models and checkpoints saved by each release open whole, and answer as they did then."""

import gzip
import json
import re
from pathlib import Path

import pytest
from program import Table

HERE = Path(__file__).parent
STORED = sorted(HERE.glob("version*/*.moot"))


def provided(moot):
    return {(c["kind"], c["name"]) for c in moot.json("plugins")["components"]}


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_model_answers_as_it_did(moot, path):
    if path.stem == "onnx" and ("classifier", "onnx") not in provided(moot):
        pytest.skip("needs the optional onnx plugin")
    answers = json.loads(gzip.decompress((path.parent / "answers.json.gz").read_bytes()))
    command = "stream" if path.stem.startswith("checkpoint") else "predict"
    now = Table(moot(command, path, path.parent / "queries.csv", "--explain", "-o", "-"))
    then = Table(answers[path.stem])
    # A later release may add columns, after those that there were.
    width = len(then.header)
    assert now.header[:width] == then.header
    assert now.numbers("")[:, :width] == pytest.approx(then.numbers(""), abs=1e-5, nan_ok=True)


@pytest.mark.parametrize("folder", sorted(HERE.glob("version*")), ids=lambda folder: folder.name)
def test_they_use_every_component_of_their_release(moot, folder):
    released = json.loads((folder / "components.json").read_text())
    configs = b"".join(path.read_bytes() for path in folder.glob("*.moot"))
    used = {name.decode() for name in re.findall(rb'"type":"(\w+)"', configs)}
    for kind, names in released.items():
        assert set(names) <= used
        assert {(kind, name) for name in names if name != "onnx"} <= provided(moot)
