"""Reads one table of numbers as CSV, JSON Lines and Parquet, beside pandas and pyarrow.

Each reads in a new process. Moot's time is that of the whole `moot inspect`; a peer has that of its
whole process, and that of its one call. Parquet needs `./run optional`.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from process import measured

ROWS, COLUMNS, REPEATS = 1_055_000, 20, 5


def peer(name, module, call, path):
    script = f"""
import sys, time, {module}
start = time.perf_counter()
{module}.{call}
print(time.perf_counter() - start)
"""
    start = time.perf_counter()
    seconds = float(subprocess.check_output([sys.executable, "-c", script, path]))
    return {name: time.perf_counter() - start, f"{name}'s call": seconds}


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
        best = pd.DataFrame(
            {
                "CSV": moot(csv),
                "CSV, one thread": moot(csv, "--threads", "1"),
                "JSON Lines": moot(lines),
                "Parquet": moot(columnar),
                **peer("pandas", "pandas", "read_csv(sys.argv[1])", csv),
                **peer("pyarrow", "pyarrow.parquet", "ParquetFile(sys.argv[1]).read()", columnar),
            }
            for _ in range(REPEATS)
        ).min()

    print(f"Seconds, the best of {REPEATS}:", best.round(2).to_string(), sep="\n")
    for ours, other in [
        ("CSV", "pandas"),
        ("CSV", "pandas's call"),
        ("JSON Lines", "CSV"),
        ("Parquet", "pyarrow"),
        ("Parquet", "pyarrow's call"),
    ]:
        print(f"{ours} takes {best[ours] / best[other]:.2f} of the time of {other}")
    print(f"CSV's peak memory is {max(peaks) / (ROWS * (8 * COLUMNS + 4)):.2f} of the table's")


if __name__ == "__main__":
    main()
