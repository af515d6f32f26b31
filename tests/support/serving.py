"""A `moot serve` of the test's own, on a free port of the loopback address."""

import contextlib
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time

from program import MOOT


def wait_until(condition):
    """Returns its first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return value


class Server:
    def __init__(self, folder, *words, token=None, environment=(), program=MOOT, **options):
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        descriptor, self._log = tempfile.mkstemp(".log", dir=folder)
        variables = {k: v for k, v in os.environ.items() if k != "MOOT_TOKEN"} | dict(environment)
        command = [program, "serve", *map(str, words), "--port", "0"]
        self.process = subprocess.Popen(
            command, cwd=folder, stderr=descriptor, env=variables, **options
        )
        os.close(descriptor)
        self.port = int(self.await_log(r"serving .* on http://127\.0\.0\.1:(\d+)\n")[1])

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(120) == 0, self.log()

    def log(self):
        with open(self._log, errors="replace", newline="") as log:
            return log.read()

    def await_log(self, pattern):
        def found():
            has_ended = self.process.poll() is not None
            match = re.search(pattern, self.log())
            assert match or not has_ended, self.log()
            return match

        return wait_until(found)

    def request(self, path, body=None, headers=(), method=None):
        """The status and the reply, which is parsed if it is JSON."""
        if isinstance(body, dict | list):
            body = json.dumps(body)
        method = method or ("GET" if body is None else "POST")
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        with contextlib.closing(connection):
            connection.request(method, path, body, self.headers | dict(headers))
            return parsed(connection.getresponse())

    def __call__(self, path, body=None, **options):
        status, reply = self.request(path, body, **options)
        assert status == 200, reply
        return reply

    def refuses(self, status, path, body=None, **options):
        """Returns the message."""
        answered, reply = self.request(path, body, **options)
        assert (answered, list(reply)) == (status, ["error"]), reply
        return reply["error"]

    def predict(self, rows):
        return self("/predict", {"rows": rows})["predictions"]

    def observe(self, rows, ids):
        return self("/observe", {"rows": rows, "ids": list(ids)})["predictions"]

    def learn(self, labels):
        """Takes pairs of an id and a label."""
        return self("/learn", {"labels": [{"id": i, "label": label} for i, label in labels]})

    def metric(self, name):
        return float(re.search(rf"^moot_{re.escape(name)} (\S+)$", self("/metrics"), re.M)[1])

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=120)


def parsed(response):
    text = response.read().decode()
    is_json = response.getheader("Content-Type") == "application/json"
    return response.status, json.loads(text) if is_json and text else text


def read_reply(client):
    """The next one on a bare socket."""
    response = http.client.HTTPResponse(client)
    response.begin()
    return parsed(response)


def as_rows(features):
    return [{f"x{j + 1}": value for j, value in enumerate(row)} for row in features.tolist()]


def as_answers(table):
    """The output of `moot predict` or `moot stream`, as the server words it."""
    classes = [name[2:] for name in table.header if name.startswith("p_")]
    answers = [
        {"prediction": label or None, "probabilities": dict(zip(classes, row, strict=True))}
        for label, row in zip(table["prediction"], table.numbers("p_").tolist(), strict=True)
    ]
    for i, labels in enumerate(table["set"] if "set" in table.header else []):
        answers[i]["set"] = labels.split("|") if labels else []
    return answers
