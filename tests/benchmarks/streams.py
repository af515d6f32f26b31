"""Accuracy and log loss on the public streams, with a tenth of each as the warm-up.

Usage: streams.py [SYSTEM...], with the data in MOOT_DATA_DIR.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from process import MOOT

REAL = ["elec2", "weather", "keystroke", "chess", "covtype", "kdd99", "eeg", "football"]
GENERATED = ["sea_abrupt", "agrawal_abrupt", "rbf"]
SYSTEMS = ["stream-auto", "arf", "srp", "dwm", "learn-nse"]
DELAY = 48
LIVE_TARGETS = {"weather": 0.415, "elec2": 0.38, "covtype": 0.72}


def path_of(name):
    return Path(os.environ["MOOT_DATA_DIR"], "streams", f"{name}.csv")


def results_of(*words):
    command = [MOOT, "stream", *map(str, words), "--json", "-"]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def report(systems=SYSTEMS):
    print("| stream | " + " | ".join([*systems, "no change"]) + " |")
    print("|---" + "|---:" * (len(systems) + 1) + "|")
    for name, delay in [(name, 0) for name in REAL + GENERATED] + [(name, DELAY) for name in REAL]:
        run = results_of(*systems, path_of(name), "--warmup", "10%", "--delay", delay)
        cells = [f"{100 * r['accuracy']:.1f} / {r['log_loss']:.3f}" for r in run["results"]]
        cells.append(f"{100 * run['no_change_accuracy']:.1f}")
        print(f"| {name}{', late' * bool(delay)} | " + " | ".join(cells) + " |", flush=True)


def report_peers():
    """CapyMOA's accuracies. With its ensembles of 100 trees, this takes hours."""
    import pandas as pd
    from stream_peers import PEERS, accuracies, instances_of

    print("| stream | " + " | ".join(PEERS) + " |\n|---" + "|---:" * len(PEERS) + "|")
    for name in REAL + GENERATED:
        schema, rows = instances_of(pd.read_csv(path_of(name)))
        scores = [
            accuracies(peer(schema), rows, len(rows) // 10, [0, DELAY]) for peer in PEERS.values()
        ]
        cells = [f"{100 * prompt:.1f}, late {100 * late:.1f}" for prompt, late in scores]
        print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


def report_live():
    """`auto`, fitted on the first 2,000 rows, on the next 8,000 with late labels."""
    print("\n| stream | auto | without its key live | target |\n|---|---:|---:|---:|")
    for name, target in LIVE_TARGETS.items():
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as start:
            start.writelines(path_of(name).read_text().splitlines(keepends=True)[:10_001])
            start.flush()
            words = ["auto", start.name, "--warmup", 2000, "--delay", DELAY]
            live, frozen = (
                results_of(*words, *more)["results"][0]["log_loss"]
                for more in ([], ["--set", "live=null"])
            )
        print(f"| {name} | {live:.3f} | {frozen:.3f} | {target}{' MISSED' * (live > target)} |")


if __name__ == "__main__":
    report(sys.argv[1:] or SYSTEMS)
