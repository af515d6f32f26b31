"""Stores models and checkpoints that between them use every component and every saved feature.

    store_models.py version2

It replaces the files of that folder, which must be that of the build's model format. Once they are
released they must never change: the tests open them in every later release. The file for onnx needs
that plugin, and skl2onnx.
"""

import csv
import gzip
import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from encoders import write_tiny_encoder  # noqa: E402
from program import Program  # noqa: E402
from releases import (  # noqa: E402
    OPTIONAL,
    answer,
    answer_as_server,
    differences,
    format_of,
    registered,
    signals,
)
from serving import Server, as_rows  # noqa: E402
from synthetic import blobs  # noqa: E402

WIDE_COLUMNS = [
    "day",
    "note",
    "age",
    "rooms",
    "gappy",
    "sent_at",
    "paid",
    "place",
    "used",
    "waited",
]
#: The rows of the drifting stream before its checkpoints.
STREAM_ROWS = 250
#: Its labels are swapped in these. The second drift starts just before the checkpoints, so that
#: when it is signalled depends on what the detectors have saved.
SWAPPED_ROWS = range(90, STREAM_ROWS - 6)
#: Parameters that keep a component's state small, or give it something to learn from few rows.
SETTINGS = {
    "columns": {"score": "score"},
    "forest": {"trees": 3},
    "extra_trees": {"trees": 3},
    "forest_proximity": {"trees": 3},
    "approximate": {"links": 2, "breadth": 5},
    "gbdt": {"trees": 4, "min_leaf": 3},
    "hoeffding_tree": {"grace": 10, "delta": 0.5, "tie": 0.5},
    "mlp": {"units": 4},
    "network": {"units": 4, "bins": 2, "epochs": 3},
    "running_ngrams": {"features": 64},
    "particle": {"particles": 20},
    "time_adjusted": {"chunk": 7},
    "weighted_majority": {"period": 4},
    "page_hinkley": {"threshold": 5},
    "ddm": {"least_loss": 5},
    "adwin": {"delta": 0.1},
}
THREE = [{"classifier": "lda", "rows": 12, "count": 3}]
ONLINE_TEAM = [
    {"classifier": {"type": "knn", "window": 10}, "confidence": {"type": "ga", "window": 8}},
    *({"classifier": {"type": name, "forgetting": 0.9}} for name in ("lda", "qda", "naive_bayes")),
    {"classifier": {"type": "logistic", "rate": 0.5}},
    {"classifier": "markov"},
]


def component(name, **more):
    return {"type": name, **SETTINGS.get(name, {}), **more}


def system(team, aggregator="mean", **keys):
    return {"team": team, "aggregator": aggregator, **keys}


def table(rows, seed, classes=("no", "yes")):
    """Rows with a column of every type, as dicts."""
    x, y = blobs(rows, 2, len(classes), seed, gap=3)
    random = np.random.default_rng(seed)
    return [
        {
            "id": f"r{seed}-{r}",
            "x1": x[r, 0].round(5),
            "x2": x[r, 1].round(5),
            "kind": "abc"[(y[r] + random.integers(2)) % 3],
            "score": round(0.2 + 0.3 * (y[r] > 0) + 0.4 * random.random(), 4),
            "day": f"{random.integers(1, 13):02}/{random.integers(1, 13):02}/2021",
            "note": " ".join(
                [*random.choice(["red", "old", "wet"], 2), ("sad", "glad")[min(y[r], 1)]]
            )
            + f" item{r}",
            "age": f"{random.integers(1, 4) + y[r]} years",
            "rooms": random.integers(1, 4) + y[r],
            "gappy": -999 if r % 5 == 0 else round(y[r] + random.normal(), 4),
            "sent_at": 1_600_000_000 + 40_000 * r + 20_000 * y[r],
            "paid": f"2021-03-{1 + r % 28:02}T{8 + 9 * min(y[r], 1):02}:30+0{r % 3 * 4}:00",
            "place": f"({48 + r % 7 / 9:.4f}, {16 + x[r, 0] / 9:.4f})",
            "used": f"{20 + r % 9 + 30 * y[r]}%",
            "waited": f"{r % 3 + y[r]} days 02:{r % 60:02}:00",
            "weight": 1 + r % 3,
            "class": classes[y[r]],
        }
        for r in range(rows)
    ]


def as_csv(rows, *more_columns):
    text = io.StringIO()
    columns = ["x1", "x2", "kind", *more_columns, "class"]
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def drifting_rows():
    """A stream that gains a category and a column, and drifts twice."""
    rows = table(STREAM_ROWS + 40, 2)
    for r, row in enumerate(rows):
        if r < 60:
            row["score"] = ""
        elif r % 4 == 0:
            row["kind"] = "d"
        if r in SWAPPED_ROWS:
            row["class"] = "no" if row["class"] == "yes" else "yes"
    return rows


class Store:
    def __init__(self, folder, scratch):
        self.folder = folder
        self.scratch = scratch
        self.moot = self.program()
        self.names = {}
        for kind, name in sorted(registered(self.moot)):
            self.names.setdefault(kind, []).append(name)
        self.calls = {}

    def program(self):
        return Program(Path(tempfile.mkdtemp(dir=self.scratch)))

    def keep(self, name, call):
        """`call` is how the tests are to run it, if not as usual."""
        shutil.move(self.moot.folder / "model.moot", self.folder / f"{name}.moot")
        if call:
            self.calls[name] = call.split()

    def fit(self, name, description, flags="", data="training.csv", call=""):
        self.moot.write("system.json", description)
        self.moot("fit", "system.json", data, "-o", "model.moot", *flags.split())
        self.keep(name, call)

    def stream(self, name, description, flags, data="training.csv", call=""):
        self.moot.write("system.json", description)
        self.moot("stream", "system.json", data, "--checkpoint", "model.moot", *flags.split())
        self.keep(f"checkpoint-{name}", call)

    def answers(self):
        calls = ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in self.calls.items())
        (self.folder / "calls.json").write_text("{\n" + calls + "\n}\n")
        answers = {}
        for path in sorted(self.folder.glob("*.moot")):
            moot = self.program()
            answers[path.stem] = answer(moot, path)
            if signals(moot):
                answers[f"{path.stem} signals"] = signals(moot)
        return answers


def write_rows(store):
    """The rows to train on are scratch, and those to answer are kept."""
    training, queries, drifting = table(40, 0), table(8, 1), drifting_rows()
    store.moot.write("training.csv", as_csv(training))
    store.moot.write("scored.csv", as_csv(training, "score"))
    store.moot.write("weighted.csv", as_csv(training, "weight"))
    store.moot.write("wide.csv", as_csv(table(60, 0, ("4.1", "4.10", "NA")), *WIDE_COLUMNS))
    store.moot.write("three.csv", as_csv(table(60, 0, ("no", "yes", "maybe"))))
    store.moot.write("drifting.csv", as_csv(drifting[:STREAM_ROWS], "score"))
    store.moot.write("seen.csv", as_csv(drifting[:10], "score"))
    waiting = [row | {"class": ""} for row in training[-4:]]
    store.moot.write("waiting.csv", as_csv(training[:-4] + waiting, "id"))

    queries[-1]["kind"] = "unseen"
    late = [{"id": row["id"], "class": row["class"]} for row in training[-4:]]
    for name, text in {
        "queries.csv": as_csv(queries, "score", "weight", *WIDE_COLUMNS),
        "late.csv": as_csv(late + queries, "id"),
        "rest.csv": as_csv(drifting[STREAM_ROWS:], "score"),
        "whole.csv": as_csv(drifting, "score"),
        "lda.json": json.dumps(system([{"classifier": "lda"}])) + "\n",
    }.items():
        (store.folder / name).write_text(text)


def store_components(store):
    names = store.names
    team = [{"classifier": component(name)} for name in names["classifier"] if name not in OPTIONAL]
    store.fit("classifiers", system(team), data="scored.csv")
    several = [entry for entry in team if entry["classifier"]["type"] != "columns"]
    store.fit("three-classes", system(several), data="three.csv")

    measures = [*names["confidence"], component("lca", metric="mahalanobis", balanced=True)]
    team = [{"classifier": "lda", "rows": 12, "confidence": measure} for measure in measures]
    store.fit("measures", system(team, component("dynamic_weighted", prune="frienemy")))
    for name in names["aggregator"]:
        store.fit(name, system(THREE, component(name), confidence="ga"))

    for name in names["neighbourhood"]:
        keys = {"confidence": component("ela", k=5), "neighbourhood": component(name)}
        store.fit(name, system(THREE, "dynamic_weighted", **keys))
    team = [{"classifier": "lda", "resample": name} for name in names["resampler"]]
    store.fit("resamplers", system(team, tune={"team.0.classifier.ridge": [0, 0.5]}))

    bundled = [name for name in names["transform"] if name != "embed"]
    team = [{"classifier": "logistic", "transforms": [component(name)]} for name in bundled]
    team += [{"classifier": name} for name in ("cosine_knn", "multinomial_bayes")]
    team += [{"classifier": "logistic"}, {"classifier": component("gbdt")}]
    # Unlike logistic regression, it answers differently if a scale has changed.
    by_distance = {"classifier": component("knn", weights="distance"), "features": ["x1", "day"]}
    team += [by_distance | {"transforms": [name]} for name in ("standardise", "running_scale")]
    reading = "--date-order dmy --missing -999 --text class --classes 4.1 4.10 NA"
    store.fit("transforms", system(team), reading, "wide.csv")


def store_optional_components(store):
    if "xgboost" in store.names["classifier"]:
        store.fit("xgboost", system([{"classifier": component("xgboost", trees=3, depth=2)}]))
    if "onnx" in store.names["classifier"]:
        from skl2onnx import to_onnx
        from sklearn.linear_model import LogisticRegression

        x, y = blobs(30, 2, 2)
        fitted = LogisticRegression().fit(x, np.array(["no", "yes"])[y])
        graph = to_onnx(fitted, x[:1].astype(np.float32), target_opset=17)
        store.moot.write("graph.onnx", graph.SerializeToString())
        member = {"classifier": component("onnx", file="graph.onnx"), "features": ["x1", "x2"]}
        store.fit("onnx", system([member]))
        write_tiny_encoder(store.moot.folder / "encoder", ["red", "old", "wet", "sad", "glad"])
        member = {"classifier": "lda", "transforms": [{"type": "embed", "folder": "encoder"}]}
        store.fit("embed", system([member | {"features": ["note"]}]), data="wide.csv")
    for name in set(OPTIONAL) - set(store.names["classifier"]):
        print(f"warning: this build has no {name}, so no file is stored for it", file=sys.stderr)


def store_teams(store):
    team = [
        {"classifier": "lda", "count": 2, "rows": "bootstrap", "name": "bag"},
        {"classifier": "logistic", "transforms": ["class_shares", "standardise"]},
        {"classifier": component("gbdt", patience=2)},
        {"classifier": "qda", "keep": False, "features": 2},
        {"system": system(THREE, "dynamic_weighted", confidence="ela"), "name": "nested"},
    ]
    store.fit(
        "kept-folds",
        system(team, "logistic", validation={"folds": 3, "keep": True}),
        call="predict model.moot queries.csv --reasons 1",
    )
    team = [
        {"classifier": "lda", "count": 3, "boost": True, "features": 1},
        {"classifier": "naive_bayes", "swap_labels": True},
        {"classifier": "qda", "data": "weighted.csv"},
    ]
    store.fit("boosted", system(team, validation={"holdout": 0.3}), data="weighted.csv")
    team = [{"classifier": "lda", "count": 3, "rows": "bootstrap"}]
    keys = {"confidence": "ela", "validation": "out_of_bag", "normalise": False}
    weighing = "--row-weight weight --class-weight yes=2"
    store.fit("weighted", system(team, "dynamic_weighted", **keys), weighing, "weighted.csv")
    team = [
        {"classifier": "lda"},
        {"classifier": "lda", "skip": True},
        {"classifier": "lda", "skip": {"rows": 10}},
        {"classifier": "lda", "rows": 6, "features": 1, "count": 3},
    ]
    keys = {"validation": {"folds": 3}, "drop_unweighted": True, "sample": 36}
    store.fit("absent-members", system(team, component("logistic", prune=0.05), **keys))

    # Only a model of over a mebibyte is packed. Copies of a few rows pack to almost nothing.
    store.moot.write("copies.csv", as_csv(table(40, 0) * 1000))
    team = [{"classifier": component("knn", k=1)}]
    store.fit("compressed", system(team), data="copies.csv")


def store_decisions(store):
    for name, decision in {
        "loss": {"loss": {"yes": {"no": 20}}},
        "rejection": {"reject_below": 0.9},
        "threshold": {"maximise": "f1", "positive": "yes"},
        "sets": {"coverage": 0.9, "by_class": True},
    }.items():
        team = [{"classifier": component("logistic"), "features": ["x1", "kind"]}]
        store.fit(f"decision-{name}", system(team, decision=decision))
    store.fit(
        "decision-later-sets",
        system(THREE, decision={"coverage": True}),
        call="predict model.moot queries.csv --coverage 0.8",
    )


def store_checkpoints(store):
    late = "--warmup 15 --delay 3"
    measure = component("ela", k=3, window=12)
    for name in store.names["updater"]:
        aggregator = component("dynamic_logistic", use_confidence=True, updater=component(name))
        store.stream(name, system(ONLINE_TEAM, aggregator, confidence=measure), late)
    learner = component("lda", forgetting=0.9)
    for name in ("hedge", "fixed_share", "weighted_majority", "time_adjusted"):
        store.stream(name, system(ONLINE_TEAM[1:4], component(name)), late)
    store.stream("stacking", system(THREE, component("stacking", classifier=learner)), late)

    plain = system([{"classifier": learner}, *THREE], "dynamic_logistic")
    call = "stream model.moot late.csv --id id"
    store.stream("ids", plain, "--warmup 15 --id id", "waiting.csv", call)
    weighing = "--row-weight weight --class-weight yes=2"
    store.stream("weighted", system(ONLINE_TEAM[:1]), f"{late} {weighing}", "weighted.csv")

    def drifting(name, description):
        call = "stream model.moot rest.csv --events events.jsonl"
        store.stream(name, description, "--warmup 30 --delay 3", "drifting.csv", call)

    for name in store.names["detector"]:
        team = [{"classifier": "lda", "renew": {"on": component(name), "window": 64}}]
        drifting(name, system(team, drift=component(name)))
    team = [{"classifier": "lda", "count": 2, "rows": 20, "renew": {"every": 25, "window": 40}}]
    drifting("window", system(team, "dynamic_weighted", confidence="a_priori", window=40))
    tree = component("hoeffding_tree", grace=60)
    team = [
        {"classifier": "lda", "count": 2, "renew": {"every": 25, "window": 40, "replace": "worst"}},
        {"classifier": learner, "count": 2, "rows": {"poisson": 3}},
        {"classifier": tree, "adapt": False},
        {"system": system([{"classifier": learner, "renew": {"every": 35, "window": 40}}])},
    ]
    drifting("adapt", system(team, "dynamic_logistic", adapt=True))

    # The input has grown since, and the rows that were seen are passed over.
    resume = "--warmup 30 --delay 3 --resume"
    call = f"stream lda.json whole.csv --checkpoint model.moot {resume}"
    store.moot.write("whole.csv", (store.moot.folder / "drifting.csv").read_text())
    store.stream("resume", plain, resume, "whole.csv", call)
    # This holds the rows of an unfinished warm-up, which those of another file complete.
    call = call.replace("whole.csv", "rest.csv")
    store.stream("within-warmup", system([{"classifier": "lda"}]), resume, "seen.csv", call)


def store_server(store):
    """What a killed server leaves: a checkpoint, and a journal of the requests since."""
    folder, moot = store.folder / "server", store.program()
    x, y = blobs(50, 2, 2, gap=3)
    labels = [("no", "yes")[k] for k in y]
    moot.write_csv("data.csv", x[:30], labels[:30])
    moot.write("system.json", system(ONLINE_TEAM[1:3], "dynamic_logistic", drift="adwin"))
    moot("fit", "system.json", "data.csv", "-o", "first.moot")
    rows, pairs = as_rows(x.round(5)), [(f"r{r}", label) for r, label in enumerate(labels)]
    with Server(moot.folder, "first.moot", "--checkpoint", "live.moot") as server:
        server.observe(rows[30:38], [i for i, _ in pairs[30:38]])
        server.learn(pairs[30:34])
        server.terminate()
    with Server(moot.folder, "first.moot", "--checkpoint", "live.moot") as server:
        server.observe(rows[38:46], [i for i, _ in pairs[38:46]])
        server.learn(pairs[36:42])
        folder.mkdir()
        for name in ("first.moot", "live.moot", "live.moot.journal"):
            shutil.copy(moot.folder / name, folder)
        requests = {"labels": pairs[34:36] + pairs[42:46], "rows": rows[46:]}
        server.learn(requests["labels"])
        unbroken = [reply["probabilities"]["no"] for reply in server.predict(requests["rows"])]
    (folder / "requests.json").write_text(json.dumps(requests) + "\n")
    (folder / "answers.json").write_text(json.dumps(unbroken) + "\n")
    assert answer_as_server(store.program(), folder) == unbroken


def require_no_ties(store, answers):
    """Another processor rounds differently, so no answer may turn on the last digits of a row."""
    for factor in (1 - 1e-11, 1 + 1e-11):
        nudged = shutil.copytree(store.folder, store.program().folder / "nudged")
        # A resumed stream would refuse whole.csv with other digits.
        for name in ("queries.csv", "late.csv", "rest.csv"):
            header, *rows = csv.reader((nudged / name).read_text().splitlines())
            rows = [[*(c and repr(float(c) * factor) for c in row[:2]), *row[2:]] for row in rows]
            with (nudged / name).open("w") as file:
                csv.writer(file, lineterminator="\n").writerows([header, *rows])
        for path in nudged.glob("*.moot"):
            changed = differences(answer(store.program(), path), answers[path.stem])
            assert not changed, (path.stem, changed)


def main(version, scratch):
    folder = Path(__file__).resolve().parent / version
    store = Store(folder, scratch)
    store.moot.write("training.csv", as_csv(table(40, 0)))
    store.moot("fit", "qda-mean", "training.csv", "-o", "probe.moot")
    present = format_of((store.moot.folder / "probe.moot").read_bytes())
    if version != f"version{present}":
        sys.exit(f"this build writes format {present}, so it can store only version{present}")

    folder.mkdir(exist_ok=True)
    shutil.rmtree(folder / "server", ignore_errors=True)
    for path in folder.glob("*.moot"):
        path.unlink()
    write_rows(store)
    store_components(store)
    store_optional_components(store)
    store_teams(store)
    store_decisions(store)
    store_checkpoints(store)
    store_server(store)
    answers = store.answers()
    require_no_ties(store, answers)
    for name in store.names["detector"]:
        assert {event for event, _ in answers[f"checkpoint-{name} signals"]} == {"drift", "renewed"}
    (folder / "components.json").write_text(json.dumps(store.names) + "\n")
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
