"""What ten times the validation rows cost `forest-elm`, with exact and approximate neighbours.

Times are of the processor, not of the clock. A prediction's time is that of a process which scores
all queries on one thread, less that of one which only loads the model and scores one row.
"""

import json
import resource
import subprocess
import tempfile
from statistics import median

from process import MOOT

SIZES, QUERIES, ROUNDS = (50_000, 500_000), 50_000, 3
NEIGHBOURHOODS = "nearest", "approximate"
MOST_GROWTH, MOST_POINTS = 2, 0.2


def run(folder, *words):
    """Returns the processor's seconds and the output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output([MOOT, *map(str, words)], cwd=folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def measure(folder):
    """Returns the median of each figure, by neighbourhood and size. The models take turns in every
    round, so that a busy spell of the machine does not fall on one of them alone."""
    run(folder, "generate", "waveform", "--rows", QUERIES, "--seed", 1, "-o", "queries.csv")
    run(folder, "generate", "waveform", "--rows", 1, "--seed", 1, "-o", "one.csv")
    figures = {}
    for rows in SIZES:
        run(folder, "generate", "waveform", "--rows", rows, "--seed", 0, "-o", "rows.csv")
        for name in NEIGHBOURHOODS:
            flags = ["-o", f"{name}{rows}", "--ignore", "x21", "--set", f"neighbourhood={name}"]
            seconds, _ = run(folder, "fit", "forest-elm", "rows.csv", *flags)
            figures[name, rows] = {"fit": [seconds], "load": [], "row": [], "error": []}
    for _ in range(ROUNDS):
        for (name, rows), own in figures.items():
            model = [f"{name}{rows}", "--threads", 1]
            load, _ = run(folder, "predict", *model, "one.csv")
            seconds, output = run(folder, "evaluate", *model, "queries.csv", "--json", "-")
            own["load"].append(load)
            own["row"].append(1e6 * (seconds - load) / QUERIES)
            own["error"].append(100 * json.loads(output)["results"][0]["error"])
    return {key: {k: median(v) for k, v in own.items()} for key, own in figures.items()}


def report():
    with tempfile.TemporaryDirectory() as folder:
        figures = measure(folder)

    def show(*cells):
        print("| " + " | ".join(cells) + " |", flush=True)

    print()
    show("forest-elm on 20 features", *NEIGHBOURHOODS, "target")
    show(*["---"] * 4)
    titles = {"fit": "fit, s", "load": "load, s", "row": "a prediction, µs", "error": "error, %"}
    for figure, title in titles.items():
        for rows in SIZES:
            cells = (f"{figures[name, rows][figure]:.2f}" for name in NEIGHBOURHOODS)
            show(f"{title}, {rows:,} rows", *cells, "")
    few, many = SIZES
    growths = [figures[name, many]["row"] / figures[name, few]["row"] for name in NEIGHBOURHOODS]
    target = f"at most {MOST_GROWTH}x" + " MISSED" * (growths[1] > MOST_GROWTH)
    show("cost of ten times the rows", *(f"{growth:.2f}x" for growth in growths), target)
    for rows in SIZES:
        exact, approximate = (figures[name, rows]["error"] for name in NEIGHBOURHOODS)
        target = f"under {MOST_POINTS}" + " MISSED" * (approximate - exact >= MOST_POINTS)
        show(f"rise in error, points, {rows:,} rows", "", f"{approximate - exact:+.3f}", target)
