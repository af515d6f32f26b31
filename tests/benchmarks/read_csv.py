"""Reads a 200 MB numeric CSV with Moot and with pandas, and compares time and memory.

Moot's time is that of the whole `moot inspect` process; pandas's is that of read_csv() alone.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from process import measured

ROWS, COLUMNS, REPEATS = 1_055_000, 20, 5


def write_table(path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(ROWS, COLUMNS)).round(6)).add_prefix("x")
    frame["class"] = rng.integers(3, size=ROWS)
    frame.to_csv(path, index=False)


def run_moot(path, *flags):
    """Seconds, peak bytes, and what it found."""
    seconds, peak, output = measured("inspect", path, "--json", "-", *flags)
    return seconds, peak, json.loads(output)


def run_pandas(path):
    start = time.perf_counter()
    frame = pd.read_csv(path)
    return time.perf_counter() - start, frame


def main():
    times = {"pandas": [], "moot": [], "moot, one thread": []}
    peak = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        write_table(path)
        print(f"{path.stat().st_size / 1e6:.0f} MB, pandas {pd.__version__}, best of {REPEATS}")
        for _ in range(REPEATS):
            seconds, frame = run_pandas(path)
            times["pandas"].append(seconds)
            for name, flags in [("moot", []), ("moot, one thread", ["--threads", "1"])]:
                seconds, memory, found = run_moot(path, *flags)
                times[name].append(seconds)
                peak = max(peak, memory)

    ranges = [column["range"] for column in found["columns"]]
    np.testing.assert_allclose(ranges, frame.iloc[:, :-1].agg(["min", "max"]).T, rtol=1e-14)
    assert found["rows"] == ROWS
    best = {name: min(seconds) for name, seconds in times.items()}
    for name, seconds in best.items():
        print(f"{name:18}{seconds:5.2f} s  {best['pandas'] / seconds:.1f}x")
    table = ROWS * (8 * COLUMNS + 4)
    print(f"peak memory {peak / 1e6:.0f} MB, {peak / table:.2f}x the table's {table / 1e6:.0f} MB")
    if best["pandas"] < 2 * best["moot"] or peak >= 2 * table:
        sys.exit("expected twice the speed of pandas, in under twice the table's memory")


if __name__ == "__main__":
    main()
