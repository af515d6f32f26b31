"""Hundreds of restarts of `stream` and `serve` on one checkpoint, against what must be kept.

The runs read growing files, replaced files and pipes under changing flags, and are killed or find
the disk full. The system is a Gaussian classifier that forgets nothing. It does not depend on the
order of its labels, so it must end as one that was taught each label once.
"""

import csv
import io
import os
import random
import resource
import subprocess
import time

import numpy as np
import pytest
from program import MOOT, Table
from serving import Server

SYSTEM = {"team": [{"classifier": {"type": "qda", "forgetting": 1}}], "aggregator": "hedge"}
HEADER = "key,a,b,y\n"
OUTPUTS = ["first.csv", "second.csv"]
RESTARTS = 200


class World:
    """The rows that exist, and what has been promised of them."""

    def __init__(self, moot, seed, has_ids):
        self.moot, self.random, self.has_ids = moot, random.Random(seed), has_ids
        self.rows = {}
        self.late = set()
        #: Rows of the server, and labels that were sent late, for which there was a promise.
        self.observed, self.acknowledged = [], set()
        self.written = dict.fromkeys(OUTPUTS, b"")
        self.log, self.log_labels = self.new_lines(0), ""
        self.log_shown = len(HEADER)
        self.endings = {"whole": 0, "killed": 0, "full": 0}
        moot.write("train.csv", self.new_lines(60, late=0))
        moot("fit", moot.write("s.json", SYSTEM), "train.csv", "--ignore", "key", "-o", "m.moot")
        self.rows.clear()

    def new_row(self):
        key, label = f"r{self.random.getrandbits(60)}", self.random.choice(["normal", "alarm"])
        centre = 1 if label == "alarm" else -1
        self.rows[key] = [round(self.random.gauss(centre, 1), 5) for _ in "ab"] + [label]
        return key

    def new_lines(self, count, late=0.4):
        lines = [HEADER]
        for _ in range(count):
            key = self.new_row()
            a, b, label = self.rows[key]
            if self.has_ids and self.random.random() < late:
                self.late.add(key)
            lines.append(f"{key},{a},{b},{'' if key in self.late else label}\n")
        return "".join(lines)

    def answered(self):
        """No output ever loses a byte."""
        keys = []
        for name, before in self.written.items():
            path = self.moot.folder / name
            self.written[name] = now = path.read_bytes() if path.exists() else b""
            assert now.startswith(before)
            whole = now[: now.rfind(b"\n") + 1].decode()
            keys += [row["key"] for row in csv.DictReader(io.StringIO(whole))]
        return keys

    def unlabelled(self):
        return sorted(self.late & {*self.answered(), *self.observed} - self.acknowledged)

    def some_labels(self):
        keys = self.unlabelled()
        return self.random.sample(keys, min(len(keys), self.random.randrange(30)))

    def label_lines(self, keys):
        return "".join(f"{key},{self.rows[key][2]}\n" for key in keys)

    def stream_words(self, data, output):
        words = ["stream", "m.moot", data, "-o", output, "--checkpoint", "c.moot", "--resume"]
        return words + (["--id", "key"] if self.has_ids else ["--keep", "key"])

    def some_flags(self):
        choices = [["--checkpoint-every", 7], ["--events", "e.jsonl"], ["--weights", "w.csv"]]
        choices += [["--max-pending", 50_000], ["--delay", self.random.choice([0, 5])]]
        return [word for words in choices if self.random.random() < 0.4 for word in words]

    def full_disk(self):
        """A limit on the size of a file, which lies near that of one that is written."""
        path = self.moot.folder / self.random.choice([*OUTPUTS, "c.moot"])
        most = (path.stat().st_size if path.exists() else 0) + self.random.randrange(-500, 2000)
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max(most, 1000),) * 2)

    def stream(self):
        kind = self.random.choice(["log.csv", "daily.csv", "-"])
        text = self.new_lines(self.random.randrange(1, 60))
        if kind == "log.csv":
            self.log += text[len(HEADER) :]
            self.log_shown = len(self.log) - self.random.choice([0, self.random.randrange(25)])
            text = self.log[: self.log_shown]
        if kind != "-":
            os.replace(self.moot.write("new.csv", text), self.moot.folder / kind)
        words = self.stream_words(kind, self.random.choice(OUTPUTS)) + self.some_flags()
        labels = self.some_labels() if self.has_ids and self.random.random() < 0.6 else []
        if labels and self.random.random() < 0.5:
            self.log_labels += self.label_lines(labels)
            words += ["--labels", self.moot.write("log-labels.csv", self.log_labels)]
        elif labels:
            words += ["--labels", self.moot.write("daily-labels.csv", self.label_lines(labels))]

        fate = self.random.choice(["whole", "killed", "killed", "full"])
        with subprocess.Popen(
            [MOOT, *map(str, words)],
            cwd=self.moot.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=self.full_disk() if fate == "full" else None,
        ) as process:
            if kind == "-":
                os.write(process.stdin.fileno(), text.encode())
            if fate == "killed":
                self.wait_a_little(process)
                process.kill()
            complaint = process.communicate()[1].decode()
        if process.returncode != 0:
            assert fate == "killed" or "cannot write" in complaint, complaint
            assert "error" not in complaint or fate == "full", complaint
            self.endings[fate] += 1
            return
        self.endings["whole"] += 1
        self.acknowledged.update(labels)
        given = {line.split(",")[0] for line in text.splitlines(True)[1:] if line.endswith("\n")}
        assert kind == "log.csv" or given <= set(self.answered())

    def wait_a_little(self, process):
        """Until it has its checkpoint, and then a moment, however fast the machine is."""
        lock = self.moot.folder / "c.moot.lock"
        while process.poll() is None and not lock.exists():
            time.sleep(0.0005)
        time.sleep(self.random.uniform(0, 0.04))

    def serve(self):
        limit = self.full_disk() if self.random.random() < 0.3 else None
        words = [
            "m.moot",
            "--checkpoint",
            "c.moot",
            "--checkpoint-every",
            self.random.choice([9, 999]),
        ]
        with Server(self.moot.folder, *words, preexec_fn=limit) as server:
            for _ in range(self.random.randrange(4)):
                keys = [self.new_row() for _ in range(self.random.randrange(1, 25))]
                rows = [dict(zip("ab", self.rows[key], strict=False)) for key in keys]
                assert len(server.predict(rows)) == len(rows)
                status = server.request("/observe", {"rows": rows, "ids": keys})[0]
                assert status == 200 or (limit and status == 503)
                if status == 200:
                    self.observed += keys
                    self.late.update(keys)
                labels = self.some_labels()
                body = [{"id": key, "label": self.rows[key][2]} for key in labels]
                if server.request("/learn", {"labels": body})[0] == 200:
                    self.acknowledged.update(labels)
            if not limit and self.random.random() < 0.3:
                server.terminate()

    def finish(self):
        """Gives every output its due, and sends the labels that were never acknowledged."""
        self.moot.write("log.csv", self.log)
        for output in OUTPUTS:
            self.moot(*self.stream_words("log.csv", output))
        with Server(self.moot.folder, "m.moot", "--checkpoint", "c.moot") as server:
            server.learn((key, self.rows[key][2]) for key in self.unlabelled())
        # The classifier takes up its latest labels only now and then, so the last come in order.
        last = self.moot.write("last.csv", self.new_lines(40, late=0))
        self.moot(*self.stream_words(last, OUTPUTS[0]), "--delay", 0)


@pytest.mark.parametrize(("seed", "has_ids"), [(1, True), (2, False)], ids=["ids", "no ids"])
def test_every_row_and_label_counts_exactly_once(moot, seed, has_ids):
    world = World(moot, seed + int(os.environ.get("MOOT_TEST_SEED", 0)), has_ids)
    for _ in range(RESTARTS):
        world.serve() if world.random.random() < 0.25 else world.stream()
        world.answered()
    world.finish()
    assert (
        world.endings["whole"] > 20 and world.endings["killed"] > 10 and world.endings["full"] > 5
    )

    answered = world.answered()
    assert len(answered) == len(set(answered))
    assert {line.split(",")[0] for line in world.log.splitlines()[1:]} <= set(answered)
    state = moot.json("inspect", "c.moot")
    assert (state["steps"], state["open_tickets"]) == (len(answered) + len(world.observed), 0)
    assert not [name for name in os.listdir(moot.folder) if name.startswith("c.moot.")]

    def probabilities(model):
        return Table(moot("predict", model, "train.csv")).numbers("p_")

    def taught(keys):
        lines = [",".join(map(str, [key, *world.rows[key]])) + "\n" for key in keys]
        moot(
            "stream",
            "m.moot",
            moot.write("once.csv", HEADER + "".join(lines)),
            "--checkpoint",
            "o.moot",
        )
        return probabilities("o.moot")

    last = list(world.rows)[-40:]
    keys = [*{*answered, *world.observed} - set(last), *last]
    assert np.abs(probabilities("c.moot") - taught(keys)).max() < 1e-9
    assert np.abs(probabilities("c.moot") - taught(keys[1:])).max() > 1e-7
