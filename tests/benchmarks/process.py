"""The time and peak memory of the whole `moot` process."""

import os
import subprocess
import sys
from pathlib import Path

BUILD = Path(os.environ.get("MOOT_BUILD_DIR", Path(__file__).resolve().parents[2] / "build"))
BUILD = BUILD.resolve()
MOOT = BUILD / "bin" / "moot"

# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024, file=sys.stderr)
sys.exit(status != 0)
"""


def measured(*words, **options):
    """Seconds, peak bytes, and standard output."""
    command = [sys.executable, "-S", "-c", MEASURE, MOOT, *map(str, words)]
    done = subprocess.run(command, capture_output=True, check=True, **options)
    seconds, peak = map(float, done.stderr.splitlines()[-1].split())
    return seconds, peak, done.stdout
