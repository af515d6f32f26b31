"""How time and memory grow, on generated data. It needs NumPy, and `soak` the `zstd` command.

Usage: scale.py [growth] [shapes] [tenfold] [time-limit] [far-rows] [sparse] [reasons]
[long-predict] [soak] [new-categories] [profiles] [stream-classes] [start-up]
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


def write_table(rows, columns, classes, categories=0):
    """Overlapping Gaussian classes that differ in ten columns; or, with `categories`, columns of
    that many, each of which moves the odds of the classes a little."""
    random = np.random.default_rng(0)
    if categories:
        cells = random.integers(categories, size=(rows, columns))
        odds = random.normal(size=(columns, categories, classes))[np.arange(columns), cells]
        labels = (odds.sum(axis=1) + random.gumbel(size=(rows, classes))).argmax(axis=1)
    else:
        labels = random.permutation(rows) % classes
        cells = random.normal(size=(rows, columns))
        cells[:, :10] += random.normal(0, 0.7, (classes, 10))[labels]
    header = ",".join([*(f"x{c}" for c in range(columns)), "class"])
    forms = ["c%d" if categories else "%.4f"] * columns + ["k%d"]
    np.savetxt("rows.csv", np.c_[cells, labels], forms, ",", header=header, comments="")


def fit_seconds(system, *flags):
    return measured("fit", system, "rows.csv", "-o", "m.moot", *flags)[0]


def shapes():
    for shape in ((2000, 5, 2, 150), (1000, 3000, 2, 0), (3000, 20, 300, 0)):
        write_table(*shape)
        ours, forest = fit_seconds("auto"), median(fit_seconds("forest-mean") for _ in range(3))
        print(f"rows, columns, classes, categories {shape}: auto {ours:.1f} s,", end=" ")
        print(f"{ours / forest:.1f} times forest-mean")


def tenfold():
    first = None
    for shape in ((10_000, 30, 10), (100_000, 30, 10), (10_000, 300, 10), (10_000, 30, 100)):
        write_table(*shape)
        seconds = fit_seconds("auto")
        first = first or seconds
        print(f"rows, columns, classes {shape}: auto {seconds:.1f} s, {seconds / first:.1f}x")


def time_limit():
    """The whole process, less the time that `inspect` takes to read the file."""
    for shape in ((10_000, 200, 10), (3000, 2000, 2), (15_000, 20, 300), (1_000_000, 20, 3)):
        write_table(*shape)
        reading = median(measured("inspect", "rows.csv")[0] for _ in range(3))
        for system, limit in ("auto", 2), ("auto", 5), ("best", 2), ("best", 15):
            seconds = fit_seconds(system, "--time-limit", limit) - reading
            print(f"rows, columns, classes {shape}: {system} takes {seconds / limit:.2f}", end=" ")
            print(f"of {limit} s", flush=True)


def far_rows():
    """The same rows, and then with every cell 30 standard deviations further out."""
    write_table(20_000, 30, 2)
    fit_seconds("auto")
    cells = np.loadtxt("rows.csv", delimiter=",", skiprows=1, usecols=range(30))
    header, seconds = ",".join(f"x{c}" for c in range(30)), []
    for shift in 0.3, 30:
        np.savetxt("new.csv", cells + shift, "%.4f", ",", header=header, comments="")
        seconds.append(median(measured("predict", "m.moot", "new.csv")[0] for _ in range(3)))
    print(f"auto: a far row takes {seconds[1] / seconds[0]:.2f} times as long as a near one")


def sparse():
    """A million columns, with 100 values a row that are written with all their digits."""
    random = np.random.default_rng(0)
    weights = random.normal(size=1_000_000)
    Path("s.json").write_text('{"team": [{"classifier": "logistic"}], "aggregator": "mean"}')
    for rows in 25_000, 100_000:
        with open("rows.svm", "w") as file:
            for _ in range(rows):
                places = np.arange(1, 1_000_000, 10_000) + random.integers(10_000, size=100)
                places[:20] = places[:20] // 200 + np.arange(20) * 1000
                values = random.random(100)
                pairs = map("{}:{!r}".format, places.tolist(), values.tolist())
                print(int(values[:20] @ weights[places[:20]] > 0), *pairs, file=file)
        seconds, peak, _ = measured("fit", "s.json", "rows.svm", "-o", "m.moot")
        print(f"logistic, {rows:,} sparse rows: {seconds:.1f} s, {peak / 1e6:.0f} MB", flush=True)


def reasons():
    """Of 1,000 rows of 30 columns, over predicting them."""
    write_table(5000, 30, 2)
    Path("some.csv").write_text("".join(Path("rows.csv").read_text().splitlines(True)[:1001]))
    for system in "auto", "forest-elm":
        fit_seconds(system)
        plain, with_reasons = (
            median(measured("predict", "m.moot", "some.csv", *flags)[0] for _ in range(3))
            for flags in ([], ["--reasons", 3])
        )
        print(
            f"{system}: reasons take {with_reasons:.2f} s, {with_reasons / plain:.0f} times as long"
        )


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
    if data[24:28] == b"ZSTD":
        data = subprocess.check_output(["zstd", "-d"], input=data[36:])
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
        assert len(least) == 5 and min(least) > 0
        print(f"stream-auto, {rows:,} rows: {seconds:.1f} s, {peak / 1e6:.1f} MB,", end=" ")
        print(f"log loss {result['log_loss']:.4f}, least eigenvalue {min(least):.1e}")


def new_categories():
    """One column has a new category in every row, and another in every hundredth."""
    script = """BEGIN { print "visit,shop,x,class"; for (i = 0; i < rows; i++) { x = rand()
        shop = int(i / 100)
        print "v" i ",s" shop "," x "," (x + rand() + shop % 2 > 1.5 ? "a" : "b") } }"""
    for rows in (100_000, 1_000_000, 10_000_000):
        with subprocess.Popen(["awk", "-v", f"rows={rows}", script], stdout=subprocess.PIPE) as awk:
            seconds, peak, _ = measured("stream", "stream-auto", "-", stdin=awk.stdout)
        print(
            f"ever-new categories, {rows:,} rows: {seconds:.1f} s, {peak / 1e6:.1f} MB", flush=True
        )


def profiles():
    """The methods that search among the members' outputs, which have members x classes cells."""
    write_table(3000, 20, 300)
    for system in "meta-des", "knop":
        seconds, peak, _ = measured("fit", system, "rows.csv", "-o", "m.moot")
        print(f"{system}, 3,000 rows of 300 classes: fits in {seconds:.1f} s, {peak / 1e6:.0f} MB;")
        seconds, peak, _ = measured("predict", "m.moot", "rows.csv", "-o", os.devnull)
        print(f"  scores them in {seconds:.1f} s, {peak / 1e6:.0f} MB")


def stream_classes():
    """The warm-up's time is taken off by also running it alone."""
    costs = []
    for classes in (30, 300):
        seconds = []
        for rows in (3001, 8001):
            write_table(rows, 10, classes)
            seconds.append(measured("stream", "stream-auto", "rows.csv", "--warmup", 3000)[0])
        costs.append((seconds[1] - seconds[0]) / 5000)
        print(f"stream-auto, {classes} classes: {1e6 * costs[-1]:.0f} microseconds a row")
    print(f"ten times the classes cost {costs[1] / costs[0]:.1f} times as much")


def start_up():
    small_model()
    generate("clouds", 1, "row.csv")
    seconds = median(measured("predict", "m.moot", "row.csv")[0] for _ in range(21))
    print(f"one row, whole process: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    every = growth, shapes, tenfold, time_limit, far_rows, sparse, reasons, long_predict, soak
    every += new_categories, profiles, stream_classes, start_up
    jobs = {job.__name__.replace("_", "-"): job for job in every}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in [jobs[name] for name in sys.argv[1:] or jobs]:
            job()
