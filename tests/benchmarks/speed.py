"""Runs Moot and its peers in turn on the same data with two threads, and prints medians and ratios.

Usage: speed.py [JOB...]. Fails if answers disagree; a missed target is only marked. The jobs
among REPORTS come last, and print tables of their own.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from statistics import median

import best
import neighbours
import numpy as np
import python_jobs
import serve
import serve_learning
import small
import streams
import tables
import text
from jobs import JOBS
from peers import THREADS
from process import BUILD
from threadpoolctl import threadpool_limits

JOBS |= python_jobs.JOBS
REPORTS = {
    "serve": serve.report,
    "serve-learning": serve_learning.report,
    "streams": streams.report,
    "live": streams.report_live,
    "tables": tables.report,
    "small": small.report,
    "text": text.report,
    "neighbours": neighbours.report,
    "tabarena": best.report_tabarena,
    "autogluon": best.report_autogluon,
    "stream-peers": streams.report_peers,
}
#: These take half an hour or more, so they run only when they are named.
SLOW = {"tabarena", "autogluon", "stream-peers"}
#: These reports make their own data.
GENERATED = {"serve", "serve-learning", "neighbours"}
ROUNDS, MOST_SECONDS = 15, 25


def run_moot(words, threads):
    if callable(words):
        return words(threads)
    command = [BUILD / "benchmarks" / "timed", *map(str, [threads, *words])]
    return float(subprocess.check_output(command)), np.fromfile("answers.bin")


def measure(job):
    """A row of the table."""
    ours, alone, theirs = [], [], []
    started = time.perf_counter()
    while len(ours) < ROUNDS and time.perf_counter() - started < MOST_SECONDS:
        start = time.perf_counter()
        expected = job.peer()
        theirs.append((time.perf_counter() - start) * job.peer_scale)
        # The peers' worker threads spin for a while after their work.
        time.sleep(0.3)
        seconds, answers = run_moot(job.moot, THREADS if not job.rows else 1)
        ours.append(seconds)
        if job.batch:
            seconds, same = run_moot(job.moot, 1)
            alone.append(seconds)
            assert np.array_equal(answers, same), "the answers depend on the thread count"
    figure = (job.rows or median(theirs)) / median(ours)
    form = "{:,.0f} rows/s" if job.rows else "{:.1f}x"
    target = form.format(job.target) + (" MISSED" * (figure < job.target)) if job.target else ""
    return [
        f"{median(ours):.4f}",
        "" if job.rows else f"{job.peer_name} {median(theirs):.3f}",
        form.format(figure),
        target,
        f"{median(alone) / median(ours):.2f}x" if alone else "",
        job.agree(answers, expected),
    ]


def main():
    if unknown := set(sys.argv[1:]) - {*JOBS, *REPORTS}:
        sys.exit(f"no job {', '.join(unknown)}; there are {', '.join([*JOBS, *REPORTS])}")
    warnings.simplefilter("ignore")
    os.environ["PYTHONWARNINGS"] = "ignore"  # for the peers' worker processes
    print(
        "| job | Moot, s | peer, s | ratio | target | 2 threads / 1 | answers |\n"
        + "|---" * 7
        + "|"
    )
    wanted = sys.argv[1:] or [name for name in [*JOBS, *REPORTS] if name not in SLOW]
    for name in (name for name in wanted if name in JOBS):
        with tempfile.TemporaryDirectory() as folder, threadpool_limits(THREADS):
            os.chdir(folder)
            try:
                row = measure(JOBS[name]())
            except ModuleNotFoundError as absent:
                row = [f"skipped: {absent.name} is not installed"]
            except KeyError as absent:
                if absent.args != ("MOOT_DATA_DIR",):
                    raise
                row = ["skipped: needs the public data sets in MOOT_DATA_DIR"]
            print("| " + " | ".join([name, *row]) + " |", flush=True)
            os.chdir(BUILD)
    for name in (name for name in REPORTS if name in wanted):
        if name in GENERATED or "MOOT_DATA_DIR" in os.environ:
            REPORTS[name]()
        else:
            print(f"{name}: skipped: needs the public data sets in MOOT_DATA_DIR")


if __name__ == "__main__":
    main()
