"""How long `/predict` takes while a server learns 10,000 labels in one request."""

import http.client
import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from process import MOOT
from serve import running

LABELS, TARGET_MILLISECONDS = 10_000, 20


def post(link, path, **body):
    """Returns the seconds that it took."""
    text, start = json.dumps(body).encode(), time.perf_counter()
    link.request("POST", path, text)
    reply = link.getresponse()
    answer = reply.read()
    assert reply.status == 200, answer
    return time.perf_counter() - start


def measure(system, table):
    subprocess.run(
        [MOOT, "fit", system, "start.csv", "-o", "m.moot"], check=True, capture_output=True
    )
    rows = table.drop(columns="class").to_dict("records")
    labels = [{"id": i, "label": label} for i, label in enumerate(table["class"])]
    command = [MOOT, "serve", "m.moot", "--checkpoint", f"{system}.moot", "--port", "0"]
    with (
        running([*command, "--max-body", "16000000"], "serving") as (url, _),
        ThreadPoolExecutor(1) as pool,
    ):
        teacher, client = (http.client.HTTPConnection(urlsplit(url).netloc) for _ in range(2))
        post(teacher, "/observe", rows=rows, ids=list(range(LABELS)))
        learning, times = pool.submit(post, teacher, "/learn", labels=labels), []
        while not learning.done():
            times.append(post(client, "/predict", rows=[rows[len(times) % LABELS]]))
        return learning.result(), 1000 * np.array(times)


def report():
    print(
        "\n| during /learn | its seconds | predictions | median, ms | 99th percentile |"
        + " longest | target |\n"
        + "|---" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        generate = [MOOT, "generate", "waveform", "--rows", str(2000 + LABELS), "-o", "all.csv"]
        subprocess.run(generate, check=True)
        table = pd.read_csv("all.csv", dtype={"class": str})
        table[:2000].to_csv("start.csv", index=False)
        for system in "stream-auto", "auto":
            seconds, times = measure(system, table[2000:])
            middle, high = np.percentile(times, [50, 99])
            print(
                f"| {system} | {seconds:.2f} | {len(times):,} | {middle:.2f} | {high:.2f} |"
                f" {times.max():.1f} | {TARGET_MILLISECONDS}"
                f"{' MISSED' * bool(high > TARGET_MILLISECONDS)} |"
            )
