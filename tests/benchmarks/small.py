"""`small`, distilled from `auto`, on the public tables: its loss, its size, one row from Python
beside CatBoost's defaults, and its exported graph in ONNX Runtime.

Usage: small.py [TABLE...]. Needs MOOT_DATA_DIR.
"""

import os
import sys
import tempfile
import time
import warnings
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
import pandas as pd
from package import moot
from peers import THREADS
from process import measured
from tables import fit_catboost, read, scores, with_filled_texts

TIMED_ROWS, ROUNDS = 200, 5


def one_row_seconds(contenders):
    """The median time of a row for each function and its rows. They take turns."""
    times = [[] for _ in contenders]
    for _ in range(ROUNDS):
        for (predict, rows), own in zip(contenders, times, strict=True):
            for row in rows:
                start = time.perf_counter()
                predict(row)
                own.append(time.perf_counter() - start)
    return [median(own) for own in times]


def graph_difference(test, own):
    """Feeds the test file's cells to the graph, as they are written."""
    import onnx
    import onnxruntime

    measured("export", "small.moot", "-o", "small.onnx")
    onnx.checker.check_model("small.onnx", full_check=True)
    session = onnxruntime.InferenceSession("small.onnx")
    texts = pd.read_csv(test, dtype=str, keep_default_na=False)
    numbers = pd.read_csv(test, float_precision="round_trip", na_values=["?", " "])
    feed = {
        port.name: texts[[port.name]].to_numpy(object)
        if port.type == "tensor(string)"
        else numbers[[port.name]].to_numpy(float)
        for port in session.get_inputs()
    }
    return np.abs(session.run(["probabilities"], feed)[0] - own).max()


def measure(training, test):
    threads = ("--threads", THREADS)
    measured("fit", "auto", training, "-o", "auto.moot", *threads)
    seconds = measured("distil", "auto.moot", training, "-o", "small.moot", *threads)[0]
    measured("fit", "small", training, "-o", "direct.moot", *threads)
    x, truth = read(test)
    answers = {}
    for name in ("auto", "direct", "small"):
        measured("predict", f"{name}.moot", test, "-o", "p.csv")
        answers[name] = pd.read_csv("p.csv").filter(regex="^p_").rename(columns=lambda c: c[2:])
    peer = fit_catboost(training)[0]
    filled = with_filled_texts(x)
    answers["catboost"] = pd.DataFrame(peer.predict_proba(filled), columns=peer.classes_)

    small = moot.Classifier.load("small.moot")
    contenders = []
    for predict, table in [
        (small.predict_proba, x),
        (lambda row: peer.predict_proba(row, thread_count=1), filled),
    ]:
        frames = [table[r : r + 1] for r in range(TIMED_ROWS)]
        contenders += [(predict, frames), (predict, [row.to_numpy().tolist() for row in frames])]
    frame, listed, peer_frame, peer_listed = one_row_seconds(contenders)
    return {name: scores(given, truth)[0] for name, given in answers.items()} | {
        "KB": os.path.getsize("small.moot") / 1e3,
        "distil_s": seconds,
        "frame_us": 1e6 * frame,
        "frame_ratio": peer_frame / frame,
        "list_us": 1e6 * listed,
        "list_ratio": peer_listed / listed,
        "onnx": graph_difference(test, answers["small"].to_numpy()),
    }


def report(names=()):
    folder = Path(os.environ["MOOT_DATA_DIR"]).resolve() / "tables"
    published = pd.read_csv(folder / "peers.csv", index_col=0)
    rows = {}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        os.chdir(scratch)
        for name in names or published.index:
            rows[name] = measure(folder / f"{name}-train.csv", folder / f"{name}-test.csv")
            print(".", end="", file=sys.stderr, flush=True)
    table = pd.DataFrame.from_dict(rows, orient="index")
    table["auto 1.1"] = published["auto_1_1_log_loss"]
    print(table.to_string(float_format="{:.4g}".format))
    for other in ("auto 1.1", "auto", "direct", "catboost"):
        ratio = table["small"] / table[other]
        print(
            f"Log loss over that of {other}: {geometric_mean(ratio):.3f}, with a median of "
            f"{ratio.median():.3f}; lower on {(ratio < 1).sum()}, and at worst {ratio.max():.2f}"
        )
    for form in ("frame", "list"):
        ratio = table[f"{form}_ratio"]
        print(
            f"One row as a {form}: {table[f'{form}_us'].median():.0f} microseconds, and "
            f"{geometric_mean(ratio):.1f} times as fast as CatBoost; at least {ratio.min():.1f}"
        )
    print(
        f"The median model has {table['KB'].median():.0f} KB, and is distilled in "
        f"{table['distil_s'].median():.1f} s. ONNX Runtime is within {table['onnx'].max():.1g}."
    )


if __name__ == "__main__":
    report(sys.argv[1:])
