"""Runs the libFuzzer programs one after another, each from seeds made here.

    cmake --preset fuzz && cmake --build --preset fuzz
    python3 tests/fuzz/fuzz.py [--seconds 600] [--seed N] [--build build/fuzz] [READER...]

The readers are data, config, model and request. The ordinary build's program fits the seed models.
Corpora and failing inputs stay in the build.
"""

import argparse
import datetime
import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MOOT = ROOT / "build" / "bin" / "moot"
TEAM = [{"classifier": "lda"}, {"classifier": "knn", "features": "sqrt"}]
TABLE = "x1,x2,colour,class\n" + "".join(
    f"{i % 2 * 0.5 + i * 0.04},{i * 7 % 5},{'blue' if i % 3 else 'red'},{'ab'[i % 2]}\n"
    for i in range(12)
)


def moot(*words):
    return subprocess.run([MOOT, *words], capture_output=True, text=True)


def components():
    return json.loads(moot("plugins", "--json", "-").stdout)["components"]


def small_component(component):
    """With its parameters spelled out for the fuzzer to change, and large counts made small."""
    given = {"type": component["name"]}
    for parameter in component["parameters"]:
        value = parameter.get("default")
        if value is None:
            continue
        *groups, name = parameter["name"].split(".")
        place = given
        for group in groups:
            place = place.setdefault(group, {})
        place[name] = 4 if isinstance(value, int) and value > 4 else value
    return given


def systems():
    """A small system around each component, and one for each way to build a team."""
    for component in components():
        part = small_component(component)
        weighted = {"team": TEAM, "confidence": "ela", "aggregator": "dynamic_weighted"}
        yield {
            "classifier": {"team": [{"classifier": part}], "aggregator": "mean"},
            "confidence": weighted | {"confidence": part},
            "aggregator": weighted | {"confidence": "ga", "aggregator": part},
            "neighbourhood": weighted | {"neighbourhood": part, "window": 8},
            "resampler": {"team": [{"classifier": "lda", "resample": part}], "aggregator": "mean"},
            "updater": {"team": TEAM, "aggregator": {"type": "dynamic_logistic", "updater": part}},
            "detector": {
                "team": [{"classifier": "lda", "renew": {"on": part, "window": 20}}],
                "aggregator": "mean",
                "drift": part,
            },
            "transform": {
                "team": [{"classifier": "lda", "transforms": [part]}],
                "aggregator": "mean",
            },
        }[component["kind"]]
    yield weighted | {"tune": {"confidence.k": [2, 3]}}
    for entry, validation in [
        ({"rows": "bootstrap"}, "out_of_bag"),
        ({"rows": {"fraction": 0.5}, "features": ["x1"]}, {"folds": 2}),
        ({"rows": {"per_class": 3}, "swap_labels": True}, {"holdout": 0.3}),
        ({"boost": True, "confidence": "ga"}, "training"),
        ({"name": "kept", "transforms": ["class_shares"]}, {"folds": 2, "keep": True}),
        ({"classifier": {"type": "columns", "score": "x1"}}, "training"),
    ]:
        team = [{"classifier": "tree", "count": 2} | entry]
        yield {
            "team": team,
            "validation": validation,
            "confidence": "elm",
            "aggregator": "dynamic_weighted",
        }
    learning = {"classifier": {"type": "knn", "window": 4}, "transforms": ["class_shares"]}
    nested = {"system": {"team": [learning], "aggregator": "hedge"}}
    yield {"team": [nested, learning], "normalise": False, "aggregator": "dynamic_logistic"}


def seed_workbook(path):
    """Stored without compression, so that a changed byte reaches the XML."""
    book = openpyxl.Workbook()
    for row in (
        ["when", "size", "kind"],
        [datetime.date(2021, 3, 25), 1.5, "p"],
        [None, True, "q"],
    ):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("notes", 0).append(["about _x0041_", "#N/A"])
    packed = io.BytesIO()
    book.save(packed)
    with zipfile.ZipFile(packed) as parts, zipfile.ZipFile(path, "w") as stored:
        for name in parts.namelist():
            if name.startswith(("xl/", "_rels/")) and "theme" not in name:
                stored.writestr(name, parts.read(name))


def seed_data(folder):
    seed_workbook(folder / "sheet.xlsx")
    for path in (HERE / "seeds").iterdir():
        (folder / path.name).write_bytes(path.read_bytes())
    (folder / "gzip").write_bytes(gzip.compress(TABLE.encode(), mtime=0))
    (folder / "utf16").write_bytes(TABLE.encode("utf-16"))


def seed_config(folder):
    for path in (ROOT / "configs").rglob("*.json"):
        (folder / path.name).write_text(path.read_text() + "\n--set team.0.count=2")
    for i, system in enumerate(systems()):
        (folder / str(i)).write_text(json.dumps(system))


def seed_model(folder):
    table, config = folder.parent / "table.csv", folder.parent / "system.json"
    table.write_text(TABLE)
    for i, system in enumerate(systems()):
        config.write_text(json.dumps(system))
        # A component that needs a file or columns of its own cannot be fitted here.
        if moot("fit", config, table, "-o", folder / str(i)).returncode != 0:
            print("no seed model for", json.dumps(system), file=sys.stderr)
            continue
        # Where the program can stream, a checkpoint with open tickets is a seed too.
        moot("stream", folder / str(i), table, "--delay", "2", "--checkpoint", folder / f"{i}-open")


def seed_request(folder):
    """The first byte chooses the route."""
    rows = [{"x": 0.5, "colour": "red", "at": {"day": "2021-03-25"}}, {"x": None, "colour": [1.5]}]
    column = {"name": "x", "datatype": "FP64", "shape": [2], "data": [1, float("nan")]}
    matrix = column | {"datatype": "BYTES", "shape": [1, 3], "data": [[True, "blue", 20210325]]}
    for i, (route, body) in enumerate(
        [
            (0, {"rows": rows}),
            (1, {"rows": rows, "ids": ["p", 7]}),
            (2, {"labels": [{"id": "p", "label": "a"}, {"id": 1, "label": "new"}]}),
            (3, {"id": "r", "inputs": [column, column | {"name": "colour"}]}),
            (3, {"inputs": [matrix], "outputs": [{"name": "prediction"}, {"name": "classes"}]}),
        ]
    ):
        (folder / str(i)).write_text(f"{route}{json.dumps(body)}")


SEEDERS = {"data": seed_data, "config": seed_config, "model": seed_model, "request": seed_request}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("readers", nargs="*", default=list(SEEDERS), help=", ".join(SEEDERS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0, help="0 draws one")
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "fuzz")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    for reader in arguments.readers:
        corpus = build / "corpus" / reader
        corpus.mkdir(parents=True, exist_ok=True)
        SEEDERS[reader](corpus)
        longest = 20000 if reader == "model" else 1500
        flags = [f"-max_total_time={arguments.seconds}", f"-max_len={longest}", "-timeout=30"]
        # libFuzzer's entropic schedule takes far longer than the readers, with this much code.
        flags.append("-entropic=0")
        command = [build / "bin" / f"fuzz_{reader}", *flags, f"-seed={arguments.seed}", corpus]
        done = subprocess.run(command, cwd=build, stderr=subprocess.PIPE, errors="replace")
        print(reader, *done.stderr.splitlines()[-80 if done.returncode else -1 :], sep="\n  ")
        if done.returncode:
            sys.exit(f"the {reader} reader failed; the input is in {build}")


if __name__ == "__main__":
    main()
