"""The folders of the releases, and how their stored files are read and run."""

import csv
import gzip
import io
import json
import math
import struct
from pathlib import Path

from serving import Server

RELEASES = sorted(Path(__file__).resolve().parent.glob("version*"), key=lambda p: int(p.name[7:]))
#: Classifiers that a build may lack. Each has a stored file of its own, under its name.
OPTIONAL = ("onnx", "xgboost")
KINDS = [
    "classifier",
    "confidence",
    "aggregator",
    "updater",
    "transform",
    "detector",
    "neighbourhood",
    "resampler",
]
#: The keys of `moot inspect --json` that tell how a fit went.
FIT_RECORD = ("team", "out_of_fold", "error_interval", "known_groups", "splitting", "positive")
MAGIC = b"\x89MOOT\r\n\x1a"
HEADER_BYTES = 24


def models_in(folder):
    """From format 3 on they are stored as NAME.moot.gz, but go by the path without the .gz."""
    return sorted(folder / path.name.removesuffix(".gz") for path in folder.glob("*.moot*"))


def content_of(path):
    return path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())


def copy_files(moot, folder):
    for path in folder.iterdir():
        name = path.name.removesuffix(".gz")
        moot.write(name, content_of(folder / name))


def format_of(model):
    """None for what is no model, such as the rows of an unfinished warm-up."""
    return struct.unpack_from("<I", model, len(MAGIC))[0] if model.startswith(MAGIC) else None


def sections_of(model):
    """The content of each section by its tag, from format 2 on."""
    body, found = io.BytesIO(model[HEADER_BYTES:]), {}
    while head := body.read(12):
        tag, length = struct.unpack("<4sQ", head)
        found[tag.decode()] = body.read(length)
    return found


def components_of(model):
    """The kind and the name of each component that a model needs; none if it is compressed."""
    version = format_of(model)
    if version is None:
        return set()
    content = model[HEADER_BYTES:] if version == 1 else sections_of(model).get("DESC", bytes(8))
    description = io.BytesIO(content)

    def number(size):
        return int.from_bytes(description.read(size), "little")

    def text():
        return description.read(number(8)).decode()

    needed = set()
    for _ in range(number(8)):
        kind, name, _plugin, _state_version = number(4), text(), text(), number(4)
        if version > 1:
            text()  # The plugin's own version.
        needed.add((KINDS[kind - 1], name))
    return needed


def registered(moot):
    return {(c["kind"], c["name"]) for c in moot.json("plugins")["components"]}


def answer(moot, path):
    """Runs a copy of a stored file on copies of its release's rows, and returns the CSV output."""
    for needed in path.parent.iterdir():
        if needed.suffix in (".csv", ".json", ".svm"):
            moot.write(needed.name, needed.read_bytes())
    moot.write("model.moot", content_of(path))
    calls = path.parent / "calls.json"
    special = json.loads(calls.read_text()) if calls.exists() else {}
    command = "stream" if path.stem.startswith("checkpoint") else "predict"
    words = special.get(path.stem, [command, "model.moot", "queries.csv"])
    return moot(*words, "--explain", "-o", "-")


def signals(moot, kinds=("drift", "renewed")):
    """The events of these kinds in that run, if it wrote any."""
    path = moot.folder / "events.jsonl"
    events = map(json.loads, path.read_text().splitlines()) if path.exists() else []
    return [[e["event"], e["row"]] for e in events if e["event"] in kinds]


def facts(moot, path, rows):
    """What a model keeps beside its answers: its scores, and the profiles of its columns, by
    themselves and against some rows. Each figure or text stands under its path in the JSON."""

    def leaves(value, place):
        if not isinstance(value, dict | list):
            return {place: value}
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, part in parts for k, v in leaves(part, f"{place}.{key}").items()}

    model = moot.write("model.moot", content_of(path))
    told = moot.json("inspect", model)
    kept = {key: told[key] for key in FIT_RECORD if key in told}
    kept["profiles"] = {column["name"]: column["profile"] for column in told["columns"]}
    kept["distances"] = {
        column["column"]: column["distance"]
        for column in moot.json("drift", model, path.parent / rows)["columns"]
    }
    return leaves(kept, "")


def resume(moot, folder):
    """Gives a stream's command again, on copies of the files that it left and of its inputs, which
    have grown. Returns all its answers and signals, with those from before."""
    copy_files(moot, folder)
    return run_stream(moot, json.loads((folder / "call.json").read_text()))


def run_stream(moot, words):
    moot(*words)
    kinds = ("drift", "renewed", "new_class", "new_category", "column_shift")
    return (moot.folder / "answers.csv").read_text(), signals(moot, kinds)


def differences(now, then):
    """The cells of the CSV text `then` that `now` lacks or has changed, with their places."""
    now, then = (list(csv.reader(io.StringIO(text))) for text in (now, then))

    def is_same(new, old):
        try:
            return new == old or math.isclose(float(new), float(old), rel_tol=0, abs_tol=1e-5)
        except ValueError:
            return False

    # A later release may add columns, after those that there were.
    width = len(then[0])
    return [
        (row, name, new, old)
        for row, (news, olds) in enumerate(zip(now, then, strict=True))
        for name, new, old in zip(then[0], news[:width], olds, strict=True)
        if not is_same(new, old)
    ]


def answer_as_server(moot, folder):
    """Starts a server on copies of a stored checkpoint and journal, gives it the labels that it
    awaits, and returns its probabilities for the first class."""
    copy_files(moot, folder)
    requests = json.loads((folder / "requests.json").read_text())
    with Server(moot.folder, "first.moot", "--checkpoint", "live.moot") as server:
        server.learn(requests["labels"])
        return [answer["probabilities"]["no"] for answer in server.predict(requests["rows"])]
