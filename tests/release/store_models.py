"""Stores models and a checkpoint that between them use every component, with their answers.

Run once per format version, as `store_models.py version1`, with the onnx plugin built and skl2onnx
installed. What it wrote must then never change: the tests open it in every later release.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from program import Program  # noqa: E402
from synthetic import blobs  # noqa: E402

ONLINE_TEAM = [
    {"classifier": {"type": "knn", "window": 10}, "confidence": {"type": "ga", "window": 8}},
    *({"classifier": {"type": name, "forgetting": 0.9}} for name in ("lda", "qda", "naive_bayes")),
    {"classifier": {"type": "logistic", "rate": 0.5}},
    {"classifier": "markov"},
]


def write_rows(moot, name, rows, seed):
    x, y = blobs(rows, 2, 2, seed)
    cells = [
        [*row, "abc"[r % 3], 0.3 + 0.4 * y[r] * (r % 4 > 0)] for r, row in enumerate(x.round(2))
    ]
    return moot.write_csv(name, cells, y, ["x1", "x2", "kind", "score", "class"])


def batch_systems(names):
    special = {"columns": {"score": "score"}, "forest": {"trees": 3}, "extra_trees": {"trees": 3}}
    team = [
        {"classifier": {"type": name, **special.get(name, {})}}
        for name in names["classifier"]
        if name != "onnx"
    ]
    team.append({"classifier": "tree", "count": 2, "boost": True, "swap_labels": True})
    yield "classifiers", {"team": team, "aggregator": "mean"}
    graph = {"classifier": {"type": "onnx", "file": "graph.onnx"}, "features": ["x1", "x2"]}
    yield "onnx", {"team": [graph], "aggregator": "mean"}

    measures = names["confidence"] + [{"type": "lca", "metric": "mahalanobis", "balanced": True}]
    team = [{"classifier": "lda", "rows": 10, "confidence": measure} for measure in measures]
    yield (
        "measures",
        {"team": team, "aggregator": {"type": "dynamic_weighted", "prune": "frienemy"}},
    )
    for name in names["aggregator"]:
        team = [{"classifier": "lda", "rows": 10, "count": 3}]
        yield name, {"team": team, "confidence": "ga", "aggregator": name}


def main(version):
    folder = Path(__file__).resolve().parent / version
    folder.mkdir()
    moot = Program(Path(tempfile.mkdtemp()))
    names = {}
    for component in moot.json("plugins")["components"]:
        names.setdefault(component["kind"], []).append(component["name"])
    training, queries = (
        write_rows(moot, "training.csv", 30, 0),
        write_rows(moot, "queries.csv", 8, 1),
    )
    x, y = blobs(30, 2, 2)
    graph = to_onnx(LogisticRegression().fit(x, y), x[:1].astype(np.float32), target_opset=17)
    moot.write("graph.onnx", graph.SerializeToString())

    answers = {}

    def store(name, command):
        (folder / f"{name}.moot").write_bytes((moot.folder / "m.moot").read_bytes())
        answers[name] = moot(command, "m.moot", queries, "--explain", "-o", "-")

    for name, system in batch_systems(names):
        moot("fit", moot.write("s.json", system), training, "-o", "m.moot")
        store(name, "predict")
    for name in names["updater"]:
        updater = {"type": name, "particles": 20} if name == "particle" else name
        aggregator = {"type": "dynamic_logistic", "use_confidence": True, "updater": updater}
        measure = {"type": "ela", "k": 3, "window": 12}
        moot.write("s.json", {"team": ONLINE_TEAM, "confidence": measure, "aggregator": aggregator})
        moot("stream", "s.json", training, "--warmup", 15, "--delay", 3, "--checkpoint", "m.moot")
        store(f"checkpoint-{name}", "stream")
    (folder / "queries.csv").write_text(queries.read_text())
    (folder / "components.json").write_text(json.dumps(names) + "\n")
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1])
