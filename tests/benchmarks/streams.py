"""Accuracy and log loss on the public streams, with a tenth of each as the warm-up.

Usage: streams.py [SYSTEM...], with the data in MOOT_DATA_DIR.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from process import MOOT

REAL = ["elec2", "weather", "keystroke", "chess", "covtype", "kdd99", "eeg", "football"]
GENERATED = ["sea_abrupt", "agrawal_abrupt", "rbf"]
SYSTEMS = ["stream-auto", "arf", "srp", "dwm", "learn-nse"]


def report(systems=SYSTEMS):
    print("| stream | " + " | ".join([*systems, "no change"]) + " |")
    print("|---" + "|---:" * (len(systems) + 1) + "|")
    for name, delay in [(name, 0) for name in REAL + GENERATED] + [(name, 48) for name in REAL]:
        path = Path(os.environ["MOOT_DATA_DIR"], "streams", f"{name}.csv")
        words = [MOOT, "stream", *systems, path, "--warmup", "10%", "--delay", str(delay)]
        run = json.loads(
            subprocess.check_output([*words, "--json", "-"], stderr=subprocess.DEVNULL)
        )
        cells = [f"{100 * r['accuracy']:.1f} / {r['log_loss']:.3f}" for r in run["results"]]
        cells.append(f"{100 * run['no_change_accuracy']:.1f}")
        print(f"| {name}{', late' * bool(delay)} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    report(sys.argv[1:] or SYSTEMS)
