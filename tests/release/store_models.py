"""Stores models and checkpoints that between them use every component and every saved feature.

    store_models.py version3

It replaces the files of that folder, which must be that of the build's model format. Once they are
released they must never change: the tests open them in every later release. It needs the optional
modules, skl2onnx and pandas.
"""

import csv
import gzip
import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from encoders import write_tiny_encoder  # noqa: E402
from program import MOOT, Program, Table  # noqa: E402
from releases import (  # noqa: E402
    OPTIONAL,
    answer,
    answer_as_server,
    differences,
    facts,
    format_of,
    registered,
    run_stream,
    signals,
)
from serving import Server, as_rows, wait_until  # noqa: E402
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
    "realmlp": {"layers": 1, "units": 4, "epochs": 8},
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
LIVE = {
    "team": [
        {"classifier": "naive_bayes", "renew": {"every": 70, "window": 80}},
        {"classifier": {"type": "lda", "forgetting": 0.9}},
    ],
    "aggregator": {"type": "dynamic_logistic", "prior": {"mean": "fitted"}, "fallback": 0.5},
}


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


def notation_rows(count, seed):
    """Rows with the forms of cells that a model must remember, and with placeholders."""
    rows = table(count, seed)
    for r, row in enumerate(rows):
        size = 2 + r % 7 + 3 * (row["class"] == "yes")
        row |= {
            "mass": (f"{size} kg", f"{size}50 g", f"{size} lb")[r % 3],
            "length": (f"{size} m", f"{size}5 cm")[r % 2],
            "volume": (f"{size}0 ml", f"{size} l")[r % 2],
            "stored": (f"{size} GB", f"{size}00 MB")[r % 2],
            "capped": ">9" if size > 9 else size + r % 4 / 4,
            "digits": f"202103{size:02}",
            "born": f"{13 + r % 9}/03/{30 + 5 * size}",
            "income": 9999999 if r % 10 == 0 else 20 + size + r % 3 / 4,
        }
    return rows


def reviews(count, seed):
    """Rows with free text, in two scripts."""
    rows, random = table(count, seed), np.random.default_rng(seed)
    for r, row in enumerate(rows):
        verdict = {"no": ["bad", "poor", "差"], "yes": ["good", "fine", "好"]}[row["class"]]
        words = [*random.choice(["a", "red", "old", "cup", "pen", "is"], 4), random.choice(verdict)]
        row["note"] = " ".join([*words, f"n{r}"])
    return rows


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
        #: The rows against which the profiles of some models are measured.
        self.profiled = {}
        self.unbroken = {}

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

    def restart(self, name, start, flags, early, grown, is_killed=False):
        """Keeps what a stream leaves after the `early` files, beside the `grown` ones. It starts
        from a description or a model's bytes. One that is killed reads its rows from a pipe. The
        answers to expect are those of a run that has not stopped."""
        first = "first.moot" if isinstance(start, bytes) else "system.json"
        outputs = "-o answers.csv --events events.jsonl --checkpoint saved.moot --resume"
        words = ["stream", first, "rows.csv", *outputs.split(), *flags.split()]
        unbroken, broken = self.program(), self.program()
        for moot, files in [(unbroken, early | grown), (broken, early)]:
            for file, content in (files | {first: start}).items():
                moot.write(file, content)
        self.unbroken[f"restarts/{name}"] = run_stream(unbroken, words)
        if is_killed:
            kill_after_its_rows(broken.folder, words)
        else:
            broken(*words)
        for file, text in grown.items():
            broken.write(file, text)
        broken.write("call.json", words)
        folder = self.folder / "restarts" / name
        shutil.copytree(broken.folder, folder, ignore=shutil.ignore_patterns("*.lock"))

    def answers(self):
        calls = ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in self.calls.items())
        (self.folder / "calls.json").write_text("{\n" + calls + "\n}\n")
        answers = {}
        for path in sorted(self.folder.glob("*.moot")):
            moot = self.program()
            answers[path.stem] = answer(moot, path)
            if signals(moot):
                answers[f"{path.stem} signals"] = signals(moot)
            if rows := self.profiled.get(path.stem):
                answers[f"{path.stem} facts"] = [rows, facts(moot, path, rows)]
        return answers | self.unbroken


def kill_after_its_rows(folder, words):
    """Pipes rows.csv into a stream, and kills that once it has answered them all."""
    rows, answers = (folder / "rows.csv").read_bytes(), folder / "answers.csv"
    command = [MOOT, *("-" if word == "rows.csv" else word for word in words)]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE) as process:
        process.stdin.write(rows)
        process.stdin.flush()
        wait_until(
            lambda: answers.exists() and answers.read_text().count("\n") == rows.count(b"\n")
        )
        process.kill()
    assert (folder / "saved.moot.journal").read_bytes().count(b"\n") > 1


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
        store.moot.write("notes.csv", as_csv(table(40, 0), "note"))
        write_tiny_encoder(store.moot.folder / "encoder", ["red", "old", "wet", "sad", "glad"])
        member = {"classifier": "lda", "transforms": [{"type": "embed", "folder": "encoder"}]}
        # A run without the optional modules leaves out the tests that have onnx in their names.
        store.fit("onnx-embed", system([member | {"features": ["note"]}]), data="notes.csv")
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


def store_columns(store):
    """Forms of cells, free text and sparse columns."""
    import pandas

    columns = ["mass", "length", "volume", "stored", "capped", "digits", "born", "income"]
    columns += ["used", "waited", "paid", "place"]
    store.moot.write("notations.csv", as_csv(notation_rows(60, 0), *columns))
    queries = notation_rows(8, 1)
    # Only the profiles tell what these cells mean.
    for row in queries:
        row["used"] = row["used"].removesuffix("%")
    queries[0] |= {"income": "inf", "mass": "90 oz", "born": "25/03/38", "capped": "8+"}
    (store.folder / "notations.csv").write_text(as_csv(queries, *columns))
    call = "predict model.moot notations.csv"
    flags = "--dates digits --group none"
    store.fit("notations", system([{"classifier": "logistic"}]), flags, "notations.csv", call)
    store.profiled["notations"] = "notations.csv"

    # No row has the category d, which the order puts between two others.
    frame = pandas.DataFrame(table(40, 0))[["x1", "kind", "class"]]
    frame["kind"] = pandas.Categorical(frame["kind"], ["c", "d", "a", "b"], ordered=True)
    frame.to_feather(store.moot.folder / "ordered.feather")
    call = "predict model.moot rest.csv"
    store.fit("ordered", system([{"classifier": "logistic"}]), data="ordered.feather", call=call)
    store.profiled["ordered"] = "rest.csv"

    store.moot.write("reviews.csv", as_csv(reviews(120, 0), "note"))
    (store.folder / "reviews.csv").write_text(as_csv(reviews(8, 1), "note"))
    linear = [{"classifier": name} for name in ("logistic", "multinomial_bayes", "cosine_knn")]
    linear += [{"classifier": component("logistic", ratios=True)}]
    reduced = ["ngrams", component("svd", components=2)]
    team = [*linear, {"classifier": "lda", "transforms": reduced}]
    call = "predict model.moot reviews.csv --reasons 1"
    store.fit("text", system(team), data="reviews.csv", call=call)
    store.profiled["text"] = "reviews.csv"

    def libsvm(rows):
        return "".join(
            f"{int(row['class'] == 'yes')} {3 + r % 3}:{row['score']} "
            f"{2000 + row['rooms']}:{abs(row['x1'])} {4000 + r % 5}:{abs(row['x2'])}\n"
            for r, row in enumerate(rows)
        )

    store.moot.write("wide.svm", libsvm(table(40, 0)))
    (store.folder / "queries.svm").write_text(libsvm(table(8, 1)))
    team = [*linear, {"classifier": "lda"}]
    store.fit("sparse", system(team), data="wide.svm", call="predict model.moot queries.svm")
    store.profiled["sparse"] = "queries.svm"


def store_ways_to_fit(store):
    folds = {"validation": {"folds": 3}}
    rows = table(120, 0)
    for r, row in enumerate(rows):
        row["patient"] = f"p{r // 10}{row['class']}"
    store.moot.write("visits.csv", as_csv(rows, "sent_at", "patient"))
    team = [
        {"classifier": "lda", "features": ["x1", "x2"]},
        {"classifier": "qda", "features": ["x1"]},
    ]
    store.fit(
        "times", system(team, "logistic", **folds), "--time sent_at --ignore patient", "visits.csv"
    )
    store.fit(
        "groups", system(team, "logistic", **folds), "--group patient --positive no", "visits.csv"
    )
    for r, row in enumerate(rows):
        row |= {"x1": round(np.sin(r), 5), "x2": round(np.cos(3 * r), 5), "kind": "abc"[r % 3]}
    store.moot.write("patients.csv", as_csv(rows, "patient"))
    (store.folder / "patients.csv").write_text(as_csv(rows[::15], "patient"))
    known = system(
        [{"classifier": "logistic"}], "logistic", validation={"folds": 3, "known_groups": 0.5}
    )
    store.fit("known-groups", known, data="patients.csv", call="predict model.moot patients.csv")
    store.profiled |= {
        "times": "queries.csv",
        "groups": "queries.csv",
        "known-groups": "patients.csv",
    }

    team = [
        {"classifier": component("gbdt", patience=2), "keep": True, "repeats": 2},
        {"classifier": "lda", "features": 1},
    ]
    store.fit("repeats", system(team, "logistic", metric="brier", **folds))
    team = [{"classifier": component("gbdt")}, {"classifier": "lda"}]
    monotone = system(team, "logistic", monotone={"x1": -1, "x2": 1}, **folds)
    store.fit("monotone", monotone, "--positive no")

    store.moot.write("small.json", system([{"classifier": component("gbdt")}, *THREE]))
    words = ["training.csv", "--system", "small.json", "--rows", 100, "-o", "model.moot"]
    store.moot("distil", store.folder / "decision-loss.moot", *words)
    store.keep("student", "")
    store.profiled["student"] = "queries.csv"

    # The class turns on a product of two columns, and on a pair of two others.
    rows = table(600, 0)
    for row, (a, b) in zip(
        rows, np.random.default_rng(0).normal(size=(600, 2)).round(5), strict=True
    ):
        is_yes = a * b + (row["rooms"] + "abc".index(row["kind"])) % 2 > 0.5
        row |= {"x1": a, "x2": b, "class": "yes" if is_yes else "no"}
    store.moot.write("products.csv", as_csv(rows, "rooms"))
    team = [
        {"classifier": "lda", "transforms": [component("arithmetic", features=3)]},
        {
            "classifier": "lda",
            "transforms": [component("crosses", crosses=3)],
            "features": ["kind", "rooms"],
        },
    ]
    store.fit("searched-features", system(team), data="products.csv")
    # Only the features that they find let these members do better than chance.
    found = Table(
        store.moot("predict", store.folder / "searched-features.moot", "products.csv", "--explain")
    )
    for votes in (found["vote_1"], found["vote_2"]):
        assert np.mean([vote == row["class"] for vote, row in zip(votes, rows, strict=True)]) > 0.6
    corrected = component("boosted_logistic", trees=15)
    store.fit("corrected", system([{"classifier": "lda"}], corrected), data="products.csv")
    figures = store.moot.json("inspect", store.folder / "corrected.moot")["figures"]
    assert {figure["name"]: figure["value"] for figure in figures}["trees"] > 0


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


def store_live_models(store):
    """A model with the key `live`: fitted, before its first label, and with its new members."""
    team = [{"classifier": "lda"}, {"classifier": "qda", "features": ["x1"]}]
    description = system(
        team, "logistic", validation={"folds": 3}, drift=component("adwin"), live=LIVE
    )
    call = "stream model.moot rest.csv --events events.jsonl"
    store.fit("live", description, call=call)
    for name, rows in [("live-unlabelled", "seen.csv"), ("live", "drifting.csv")]:
        words = [rows, "--delay", 12, "--checkpoint", "model.moot"]
        store.moot("stream", store.folder / "live.moot", *words)
        store.keep(f"checkpoint-{name}", call)


def store_restarts(store):
    def halves(rows, count, *columns):
        return {"rows.csv": as_csv(rows[:count], *columns)}, {"rows.csv": as_csv(rows, *columns)}

    def labels(rows):
        return "".join(f"{row['id']},{row['class']}\n" for row in rows)

    learner = system([{"classifier": component("lda", forgetting=0.9)}], "dynamic_logistic")
    drifting = drifting_rows()[40:140]
    flags = "--id id --delay 2 --checkpoint-every 40"
    live = (store.folder / "live.moot").read_bytes()
    store.restart("killed", live, flags, *halves(drifting, 60, "id"), is_killed=True)

    # The labels are ahead of their rows, and the last row is cut short.
    rows = table(40, 3)
    blank = as_csv([row | {"class": ""} for row in rows], "id")
    for name, count in [("labels-ahead", 25), ("within-warmup", 8)]:
        early = {
            "rows.csv": "".join(blank.splitlines(True)[:count])[:-9],
            "labels.csv": labels(rows[:30]),
        }
        grown = {"rows.csv": blank, "labels.csv": labels(rows)}
        store.restart(name, learner, "--warmup 15 --id id --labels labels.csv", early, grown)

    # Three ids come again and again while their rows wait, from within the warm-up on.
    waiting = [row | {"id": f"m{r % 3}"} for r, row in enumerate(rows[12:24])]
    lines = [*rows[:12], *(row | {"class": ""} for row in waiting)]
    lines += [{"id": row["id"], "class": row["class"]} for row in waiting] + rows[24:]
    store.restart("shared-ids", learner, "--warmup 15 --id id", *halves(lines, 24, "id"))

    # The weights are so large that they are divided by their mean.
    heavy = [row | {"weight": 20 * (r + 1)} for r, row in enumerate(rows)]
    flags = "--warmup 15 --row-weight weight"
    store.restart("heavy-rows", learner, flags, *halves(heavy, 30, "weight"))

    # A column leaves its range two rows before the stop, and a third such row is an event.
    far = [row | {"score": 50} if r >= 38 else row for r, row in enumerate(table(45, 3))]
    store.restart("far-numbers", learner, "--warmup 30", *halves(far, 40, "score"))
    assert store.unbroken["restarts/far-numbers"][1] == [["column_shift", 41]]

    hashed = {"transforms": [component("running_ngrams")], "features": ["note"]}
    team = [component("logistic", rate=0.5), component("multinomial_bayes", online=True)]
    description = system([{"classifier": member, **hashed} for member in team])
    store.restart("text", description, "--warmup 110", *halves(reviews(130, 0), 120, "note"))

    # With over 32 classes, a waiting row keeps the members' outputs in single precision.
    rows = [row | {"class": f"c{r % 33}"} for r, row in enumerate(table(82, 3))]
    team = [{"classifier": component("knn", k=k, weights="distance")} for k in (3, 30)]
    flags = "--warmup 70 --delay 3"
    store.restart("many-classes", system(team, "hedge"), flags, *halves(rows, 76))


def store_server(store):
    """What a killed server leaves: a checkpoint, and a journal of the requests since."""
    folder, moot = store.folder / "server", store.program()
    x, y = blobs(100, 3, 2, gap=3)
    labels = [("no", "yes")[k] for k in y]
    moot.write_csv("data.csv", x[:30, :2], labels[:30])
    # The requests have a third column, which the model takes on only after the restart.
    moot.write(
        "system.json", system(ONLINE_TEAM[1:3], "dynamic_logistic", drift="adwin", adapt=True)
    )
    moot("fit", "system.json", "data.csv", "-o", "first.moot")
    rows, pairs = as_rows(x.round(5)), [(f"r{r % 50}", label) for r, label in enumerate(labels)]
    with Server(moot.folder, "first.moot", "--checkpoint", "live.moot") as server:
        server.observe(rows[30:70], [i for i, _ in pairs[30:70]])
        server.learn(pairs[30:40])
        server.terminate()
    with Server(moot.folder, "first.moot", "--checkpoint", "live.moot") as server:
        server.observe(rows[70:96], [i for i, _ in pairs[70:96]])
        server.learn(pairs[42:48])
        folder.mkdir()
        for name in ("first.moot", "live.moot", "live.moot.journal"):
            shutil.copy(moot.folder / name, folder)
        requests = {"labels": pairs[40:42] + pairs[48:96], "rows": rows[96:]}
        server.learn(requests["labels"])
        unbroken = [reply["probabilities"]["no"] for reply in server.predict(requests["rows"])]
        (moved,) = server.predict([rows[96] | {"x3": 5}])
        assert moved["probabilities"]["no"] != unbroken[0]
    (folder / "requests.json").write_text(json.dumps(requests) + "\n")
    (folder / "answers.json").write_text(json.dumps(unbroken) + "\n")
    assert answer_as_server(store.program(), folder) == unbroken


def require_no_ties(store, answers):
    """Another processor rounds differently, so no answer may turn on the last digits of a row."""
    for factor in (1 - 1e-11, 1 + 1e-11):
        nudged = shutil.copytree(store.folder, store.program().folder / "nudged")
        # A resumed stream would refuse whole.csv with other digits.
        for name in {path.name for path in nudged.glob("*.csv")} - {"whole.csv"}:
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
    for name in ("server", "restarts"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for path in folder.glob("*.moot*"):
        path.unlink()
    write_rows(store)
    store_components(store)
    store_optional_components(store)
    store_teams(store)
    store_decisions(store)
    store_columns(store)
    store_ways_to_fit(store)
    store_checkpoints(store)
    store_live_models(store)
    store_restarts(store)
    store_server(store)
    answers = store.answers()
    require_no_ties(store, answers)
    assert answers["ordered facts"][1][".profiles.kind:rank.order.1"] == "d"
    assert answers["known-groups facts"][1][".known_groups.error"] < 0.5
    for name in store.names["detector"]:
        assert {event for event, _ in answers[f"checkpoint-{name} signals"]} == {"drift", "renewed"}
    # Every model holds the default preparation as text, which is over half of most of these.
    for path in list(folder.rglob("*.moot")):
        Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        path.unlink()
    (folder / "components.json").write_text(json.dumps(store.names) + "\n")
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], scratch)
