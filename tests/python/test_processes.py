"""Threads, signals and other processes."""

import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest

import moot


def fit_and_answer(model, X, y):
    return model.predict_proba(X), moot.Classifier("forest-elm").fit(X, y).predict_proba(X)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_fits_and_predicts(data):
    X, y = np.tile(data[0], (4, 1)), np.tile(data[1], 4)
    model = moot.Classifier("forest-elm").fit(X, y)
    expected = model.predict_proba(X)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    # The child inherits the model, and the library's threads as they stand.
    child = context.Process(target=lambda: theirs.send(fit_and_answer(model, X, y)), daemon=True)
    child.start()
    assert ours.poll(120)
    assert all((answer == expected).all() for answer in ours.recv())
    child.join()


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblib_gives_the_same_answers(data, backend):
    model = moot.Classifier("forest-elm").fit(*data)
    jobs = (joblib.delayed(fit_and_answer)(model, *data) for _ in range(4))
    answers = np.array(joblib.Parallel(2, backend=backend)(jobs))
    assert (answers == model.predict_proba(data[0])).all()


def test_threads_share_a_model(data):
    X = data[0]
    model = moot.Classifier("qda-elm").fit(*data)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda row: model.predict_proba(row[None])[0], X))
    assert (np.array(rows) == model.predict_proba(X)).all()


# Left alone, this fit would take many minutes. The thread that announces it can run only if the fit
# has released the GIL.
LONG_FIT = """
import signal, threading, time
import numpy as np
import moot

signal.signal(signal.SIGINT, signal.default_int_handler)
random = np.random.default_rng(0)
X, y = random.normal(size=(20_000, 30)), random.integers(0, 2, 20_000)
model = moot.Classifier({"team": [{"classifier": "tree", "count": 10_000}], "aggregator": "mean"})

def announce(start=time.process_time()):
    while time.process_time() < start + 1:
        time.sleep(0.02)
    print("working", flush=True)

threading.Thread(target=announce).start()
try:
    model.fit(X, y)
except KeyboardInterrupt:
    print("stopped", hasattr(model, "classes_"))
print(moot.Classifier("qda-mean").fit(X[:3000], y[:3000]).predict(X).shape)
"""


def test_a_long_fit_releases_the_gil_and_stops_at_ctrl_c():
    with subprocess.Popen(
        [sys.executable, "-c", LONG_FIT], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            assert run.stdout.readline() == "working\n"
            run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=120)[0] == "stopped False\n(20000,)\n"
        finally:
            run.kill()
