"""How time and memory grow, on generated data.

Usage: scale.py [growth] [auto] [long-predict] [soak] [start-up]
"""

import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from process import MOOT, measured


def generate(name, rows, path, seed=0):
    measured("generate", name, "--rows", rows, "--seed", seed, "-o", path)


def piped(rows, *words):
    """Measures a command that reads generated rows from a pipe."""
    command = [MOOT, "generate", "clouds", "--rows", str(rows)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as source:
        return measured(*words, stdin=source.stdout)


def growth():
    generate("waveform", 100_000, "queries.csv", seed=1)
    fits = []
    for rows in (50_000, 500_000):
        generate("waveform", rows, "rows.csv")
        fits.append(
            measured("fit", "forest-elm", "rows.csv", "-o", "m.moot", "--ignore", "x21")[:2]
        )
        seconds, peak, _ = measured("predict", "m.moot", "queries.csv", "-o", os.devnull)
        print(
            f"forest-elm on {rows:,} x 20: fits in {fits[-1][0]:.1f} s, {fits[-1][1] / 1e6:.0f} MB;"
        )
        print(f"  scores 100,000 rows in {seconds:.1f} s, {peak / 1e6:.0f} MB")
    time, memory = np.divide(fits[1], fits[0])
    bound = 10 * math.log(500_000) / math.log(50_000)
    print(f"fitting grew {time:.1f}x in time and {memory:.1f}x in memory; n log n is {bound:.1f}x")


def auto():
    for rows in (20_000, 200_000):
        generate("waveform", rows, "rows.csv")
        seconds, peak, _ = measured("fit", "auto", "rows.csv", "-o", "m.moot", "--ignore", "x21")
        print(f"auto on {rows:,} x 20: fits in {seconds:.1f} s, {peak / 1e6:.0f} MB")


def small_model():
    generate("clouds", 1000, "rows.csv")
    measured("fit", "qda-elm", "rows.csv", "-o", "m.moot", "--set", "team.0.count=5")


def long_predict():
    small_model()
    for rows in (100_000, 10_000_000):
        seconds, peak, _ = piped(rows, "predict", "m.moot", "-", "-o", os.devnull)
        print(f"predict, {rows:,} rows: {seconds:.1f} s, {peak / 1e6:.1f} MB")


def saved_covariances(path, size):
    """A Gaussian belief is saved as a counted mean and then a counted covariance."""
    data, count = Path(path).read_bytes(), struct.Struct("<Q").pack
    at = data.find(count(size * size))
    while at >= 0:
        if data[: at - 8 * size].endswith(count(size)):
            yield np.frombuffer(data, "<f8", size * size, at + 8).reshape(size, size)
        at = data.find(count(size * size), at + 1)


def soak():
    """The host refuses any prediction that is not finite, so finishing shows that none was."""
    flags = ["--warmup", 1000, "--checkpoint", "c.moot", "--checkpoint-every", 10**6, "--json", "-"]
    for rows in (100_000, 10_000_000):
        seconds, peak, output = piped(rows, "stream", "stream-auto", "-", *flags)
        result = json.loads(output)["results"][0]
        weights = len(result["trace"]["figures"]) - 1
        least = [np.linalg.eigvalsh(c)[0] for c in saved_covariances("c.moot", weights)]
        assert len(least) == 8 and min(least) > 0
        print(f"stream-auto, {rows:,} rows: {seconds:.1f} s, {peak / 1e6:.1f} MB,", end=" ")
        print(f"log loss {result['log_loss']:.4f}, least eigenvalue {min(least):.1e}")


def start_up():
    small_model()
    generate("clouds", 1, "row.csv")
    seconds = median(measured("predict", "m.moot", "row.csv")[0] for _ in range(21))
    print(f"one row, whole process: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    jobs = {
        job.__name__.replace("_", "-"): job for job in (growth, auto, long_predict, soak, start_up)
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in [jobs[name] for name in sys.argv[1:] or jobs]:
            job()
