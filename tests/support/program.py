"""Running the built program as a user would."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MOOT_BUILD_DIR", ROOT / "build")).resolve()
MOOT = BUILD / "bin" / "moot"
#: MOOT_EMULATOR runs a build for another processor.
COMMAND = (*os.environ.get("MOOT_EMULATOR", "").split(), MOOT)
REFERENCE = ROOT / "tests" / "reference"


class Table:
    """CSV output."""

    def __init__(self, text):
        self.header, *self.rows = csv.reader(io.StringIO(text))

    def __getitem__(self, name):
        return [row[self.header.index(name)] for row in self.rows]

    def numbers(self, prefix):
        columns = [i for i, name in enumerate(self.header) if name.startswith(prefix)]
        return np.array([[float(row[i] or "nan") for i in columns] for row in self.rows])


class Program:
    def __init__(self, folder, command=COMMAND):
        self.folder = folder
        self.command = command

    def run(self, *words, status=0, **options):
        options.setdefault("text", True)
        done = subprocess.run(
            [*self.command, *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            timeout=600,
            **options,
        )
        assert done.returncode == status, f"status {done.returncode}: {done.stderr}"
        return done

    def __call__(self, *words, **options):
        return self.run(*words, **options).stdout

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", "-", **options))

    def fails(self, *words, status=1, **options):
        """Returns the message."""
        return self.run(*words, status=status, **options).stderr

    def write(self, name, content):
        """Writes bytes, text, or anything else as JSON; returns the path."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def write_csv(self, name, features, labels, header=None):
        header = header or [f"x{j + 1}" for j in range(len(features[0]))] + ["class"]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(header)
        rows = features.tolist() if isinstance(features, np.ndarray) else features
        writer.writerows([*row, label] for row, label in zip(rows, labels, strict=True))
        return self.write(name, text.getvalue())

    def fit_predict(self, system, training, query, *flags):
        """`system` is a name, a path or a description; the flags go to `fit`."""
        if isinstance(system, dict):
            system = self.write("system.json", system)
        self("fit", system, training, "-o", "model.moot", *flags)
        return Table(self("predict", "model.moot", query, "--explain"))


def provided(kind):
    """The names of the registry's components of one kind."""
    listing = Program(ROOT).json("plugins")["components"]
    return [component["name"] for component in listing if component["kind"] == kind]


def settings(**values):
    """--set flags; a double underscore in a key is a dot."""
    pairs = (f"{key.replace('__', '.')}={json.dumps(value)}" for key, value in values.items())
    return [word for pair in pairs for word in ("--set", pair)]


def column_team(members):
    return [{"classifier": {"type": "columns", "prefix": f"m{i + 1}_"}} for i in range(members)]


def reference(name):
    return json.loads((REFERENCE / f"{name}-expected.json").read_text())
