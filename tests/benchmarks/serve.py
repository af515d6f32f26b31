"""Single rows on loopback, timed by wrk: `moot serve` against scikit-learn behind uvicorn.

Usage: serve.py. Fails if a request fails or the accuracies differ; a missed target is only marked.
"""

import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median

import pandas as pd
from process import MOOT
from sklearn.ensemble import RandomForestClassifier

ROUNDS, SECONDS, CONNECTIONS, WORKERS = 5, 4, 8, 2
TARGET, MEMORY_REQUESTS, MOST_GROWTH = 10, 1_000_000, 1.05

# Each request is another row, so that no branch predictor learns one path through the trees.
SCRIPT = """
local requests, n = {}, 0
function init()
  for body in io.lines("bodies.jsonl") do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  n = n % #requests + 1
  return requests[n]
end
"""


def prepare() -> tuple[list[dict], list[str]]:
    """Fits both forests, and returns the other rows and their labels."""
    subprocess.run([MOOT, "generate", "waveform", "--rows", "7000", "-o", "all.csv"], check=True)
    table = pd.read_csv("all.csv", dtype={"class": str})
    training, queries = table[:5000], table[5000:]
    training.to_csv("training.csv", index=False)
    fit = [MOOT, "fit", "forest-mean", "training.csv", "-o", "forest.moot"]
    subprocess.run(fit, check=True, capture_output=True)
    columns = list(table.columns.drop("class"))
    forest = RandomForestClassifier(100, max_features="sqrt", random_state=0)
    forest.fit(training[columns].to_numpy(), training["class"])
    Path("forest.pickle").write_bytes(pickle.dumps((columns, forest)))
    rows = queries[columns].to_dict("records")
    Path("bodies.jsonl").write_text("".join(json.dumps({"rows": [row]}) + "\n" for row in rows))
    Path("rows.lua").write_text(SCRIPT)
    return rows, list(queries["class"])


@contextmanager
def running(command: list, ready: str, times: int = 1) -> Iterator[tuple[str, int]]:
    """Gives the server's URL and its process id, once its log has said `ready` that many times."""
    with tempfile.NamedTemporaryFile("w") as log, subprocess.Popen(command, stderr=log) as server:
        try:
            while (text := Path(log.name).read_text()).count(ready) < times:
                assert server.poll() is None, text
                time.sleep(0.1)
            yield re.findall(r"http://127\.0\.0\.1:\d+", text)[0] + "/predict", server.pid
        finally:
            server.terminate()


def accuracy(url: str, rows: list[dict], labels: list[str]) -> float:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, json.dumps({"rows": rows}).encode()) as reply:
        answers = [row["prediction"] for row in json.load(reply)["predictions"]]
    return sum(a == b for a, b in zip(answers, labels, strict=True)) / len(labels)


def load(url: str) -> tuple[int, float]:
    """The number of requests that were answered, and their rate."""
    flags = ["-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "--timeout=30s", "--script=rows.lua"]
    text = subprocess.check_output(["wrk", *flags, url], text=True)
    assert "Non-2xx" not in text and "Socket errors" not in text, text
    (count,) = re.findall(r"(\d+) requests in", text)
    (rate,) = re.findall(r"Requests/sec: *(\S+)", text)
    return int(count), float(rate)


def resident_megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def report() -> None:
    uvicorn = [sys.executable, "-m", "uvicorn", "serve_peer:app", "--host=127.0.0.1", "--port=0"]
    uvicorn += [f"--app-dir={Path(__file__).resolve().parent}", f"--workers={WORKERS}"]
    uvicorn += ["--loop=uvloop", "--http=httptools", "--lifespan=off", "--no-access-log"]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        rows, labels = prepare()
        with (
            running([MOOT, "serve", "forest.moot", "--port", "0"], "serving") as (ours, pid),
            running(uvicorn, "Started server process", WORKERS) as (theirs, _),
        ):
            rounds = [(load(ours)[1], load(theirs)[1]) for _ in range(ROUNDS)]
            memory, requests = [resident_megabytes(pid)], 0
            while requests < MEMORY_REQUESTS:
                requests += load(ours)[0]
                memory.append(resident_megabytes(pid))
            scores = [accuracy(url, rows, labels) for url in (ours, theirs)]
    assert abs(scores[0] - scores[1]) < 0.015, f"the accuracies are {scores}"
    rate, peer_rate = map(median, zip(*rounds, strict=True))
    ratio, growth = rate / peer_rate, max(memory) / memory[0]
    print(
        "\n| serve | Moot | scikit-learn, uvicorn | ratio | target |\n|---|---|---|---|---|\n"
        f"| requests/s | {rate:,.0f} | {peer_rate:,.0f} | {ratio:.1f}x |"
        f" {TARGET}x{' MISSED' * (ratio < TARGET)} |\n"
        f"| accuracy | {scores[0]:.3f} | {scores[1]:.3f} | | |\n"
        f"| resident MB, before and at most over {requests:,} requests |"
        f" {memory[0]:.1f}, {max(memory):.1f} | | {growth:.3f}x |"
        f" {MOST_GROWTH}x{' MISSED' * (growth > MOST_GROWTH)} |"
    )


if __name__ == "__main__":
    report()
