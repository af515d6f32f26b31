"""Reads one table of numbers as CSV, JSON Lines and Parquet, beside pandas and pyarrow.

Moot's time is that of the whole `moot inspect` process; a peer's is that of its one call. Parquet
needs `./run optional`.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from process import measured
from pyarrow import parquet

ROWS, COLUMNS, REPEATS = 1_055_000, 20, 5


def timed(read, path):
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def main():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(ROWS, COLUMNS)).round(6)).add_prefix("x")
    ranges = frame.agg(["min", "max"]).T
    frame["class"] = rng.integers(3, size=ROWS)
    peaks = []

    def moot(path, *flags):
        seconds, peak, output = measured("inspect", path, "--json", "-", *flags)
        found = json.loads(output)
        np.testing.assert_allclose([c["range"] for c in found["columns"]], ranges, rtol=1e-14)
        assert found["rows"] == ROWS
        peaks.extend([peak] * (path.suffix == ".csv"))
        return seconds

    with tempfile.TemporaryDirectory() as folder:
        csv, lines, columnar = (
            Path(folder) / f"table.{end}" for end in ("csv", "jsonl", "parquet")
        )
        frame.to_csv(csv, index=False)
        frame.to_json(lines, orient="records", lines=True)
        frame.to_parquet(columnar)
        jobs = {
            "CSV": lambda: moot(csv),
            "CSV, one thread": lambda: moot(csv, "--threads", "1"),
            "JSON Lines": lambda: moot(lines),
            "Parquet": lambda: moot(columnar),
            "pandas": lambda: timed(pd.read_csv, csv),
            "pyarrow": lambda: timed(parquet.read_table, columnar),
        }
        best = pd.DataFrame(
            {name: job() for name, job in jobs.items()} for _ in range(REPEATS)
        ).min()

    print(f"Seconds, the best of {REPEATS}:", best.round(2).to_string(), sep="\n")
    figures = {
        "CSV over pandas": (best["CSV"] / best["pandas"], 0.5),
        "JSON Lines over CSV": (best["JSON Lines"] / best["CSV"], 2.5),
        "Parquet over pyarrow": (best["Parquet"] / best["pyarrow"], 2),
        "peak memory over the table": (max(peaks) / (ROWS * (8 * COLUMNS + 4)), 2),
    }
    for name, (ratio, most) in figures.items():
        print(f"{name}: {ratio:.2f}, and at most {most} is expected")
    sys.exit(any(ratio > most for ratio, most in figures.values()))


if __name__ == "__main__":
    main()
