"""Threads, signals and other processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from optional import lacking, need
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

import moot
from moot import plugin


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


ENDLESS_COMPONENT = """
import signal
import numpy as np
import moot

signal.signal(signal.SIGINT, signal.default_int_handler)

class Endless(moot.plugin.Classifier):
    def predict(self, X):
        if len(X) < 3:
            print("working", flush=True)
            while True:
                pass
        return np.ones((len(X), 2))

X = np.random.default_rng(0).normal(size=(50, 2))
model = moot.Classifier(Endless).fit(X, X[:, 0] > 0)
# One row is answered on this thread, and two on another.
for rows in (1, 2):
    try:
        model.predict(X[:rows])
    except KeyboardInterrupt:
        pass
print("stopped", len(model.predict(X)))
"""


def test_ctrl_c_interrupts_a_python_component():
    words = [sys.executable, "-c", ENDLESS_COMPONENT]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            for _ in range(2):
                assert run.stdout.readline() == "working\n"
                run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=120) == ("stopped 50\n", "")
        finally:
            run.kill()


SIGNALS_AT_ANY_MOMENT = """
import signal
import numpy as np
import moot

class Sure(moot.plugin.Classifier):
    def predict(self, X):
        return np.tile([0, 1], (len(X), 1))

def alarm(*_):
    raise TimeoutError

signal.signal(signal.SIGALRM, alarm)
X = np.random.default_rng(0).normal(size=(50, 2))
model = moot.Classifier({"team": [{"classifier": Sure, "count": 9}], "aggregator": "mean"})
model.fit(X, X[:, 0] > 0)

# In Python 3.13.5, an exception at a loop's jump back can escape a `try` of the same frame.
def predict_until_the_alarm():
    for _ in range(100_000):
        assert model.predict_proba(X[:1]).tolist() == [[0, 1]]
    raise AssertionError("the alarm was lost")

for i in range(1000):
    try:
        signal.setitimer(signal.ITIMER_REAL, 1e-5 + i * 1e-6)
        predict_until_the_alarm()
    except TimeoutError:
        pass
"""


def test_a_signals_exception_is_never_lost_in_a_callback():
    words = [sys.executable, "-c", SIGNALS_AT_ANY_MOMENT]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def in_child(work):
    """What `work` returns in a forked child, which must not hang."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(work()))
    child.start()
    try:
        assert ours.poll(120)
        return ours.recv()
    finally:
        child.kill()
        child.join()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_children_forked_amid_other_threads_calls_never_hang(data):
    X, y = np.tile(data[0], (4, 1)), np.tile(data[1], 4)
    model = moot.Classifier("qda-elm", settings={"confidence.window": 500}).fit(X, y)
    expected = model.predict_proba(X)
    stream, row = moot.Stream(model), dict(zip(model._fitted.features, X[0], strict=True))
    done = threading.Event()

    def repeat(work):
        while not done.is_set():
            work()

    def use_both():
        answers = model.predict_proba(X)
        model.partial_fit(X[:2], y[:2])
        stream.learn_one(row, y[0])
        return answers

    with ThreadPoolExecutor(2) as pool:
        works = (lambda: model.predict(X), lambda: stream.learn_one(row, y[0]))
        running = [pool.submit(repeat, work) for work in works]
        try:
            assert all((in_child(use_both) == expected).all() for _ in range(40))
        finally:
            done.set()
    assert [thread.exception() for thread in running] == [None, None]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_model_that_was_changing_at_the_fork_is_refused_in_the_child(data):
    learning, go_on = threading.Event(), threading.Event()

    class Slow(plugin.Classifier):
        def predict(self, X):
            return np.ones((len(X), 3))

        def learn(self, x, y):
            learning.set()
            go_on.wait()

    def refusal():
        with pytest.raises(moot.WrongCall) as caught:
            model.predict(data[0])
        return str(caught.value)

    model = moot.Classifier(Slow).fit(*data)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(model.partial_fit, *data)
        try:
            assert learning.wait(120)
            assert "when the process forked" in in_child(refusal)
        finally:
            go_on.set()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_trains_a_member_that_uses_openmp(data):
    def work():
        return moot.Classifier(booster).fit(*data).predict_proba(data[0])

    booster = HistGradientBoostingClassifier(max_iter=3)
    expected = HistGradientBoostingClassifier(max_iter=3).fit(*data).predict_proba(data[0])
    np.testing.assert_allclose(in_child(work), expected, atol=1e-12)


def test_blas_has_one_thread_in_a_member_and_its_own_count_afterwards(data):
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    class Watching(LogisticRegression):
        def fit(self, X, y):
            seen.update(counts())
            return super().fit(X, y)

    seen = set()
    with threadpool_limits(2, "blas"):
        if not (before := counts()):
            lacking("a BLAS that has threads")
        moot.Classifier({"team": [Watching(), Watching(C=9)], "aggregator": "logistic"}).fit(*data)
        assert seen == {1}
        assert counts() == before


def test_worker_processes_get_components_that_pickle_cannot_name(data):
    class Local(plugin.Aggregator):
        def fit(self, block):
            self.link = lambda degrees: degrees**2

        def combine(self, block):
            return self.link(block.degrees).sum(axis=1)

    model = moot.Classifier("qda-mean", settings={"aggregator": Local}).fit(*data)
    answers = joblib.Parallel(2)(joblib.delayed(model.predict_proba)(data[0]) for _ in range(2))
    assert (np.array(answers) == model.predict_proba(data[0])).all()


def test_n_jobs_limits_the_threads_of_its_own_calls(data):
    threads = set()

    class Spy(plugin.Classifier):
        def fit(self, X, y):
            threads.add(threading.get_native_id())
            time.sleep(0.002)

        def predict(self, X):
            return np.ones((len(X), 3))

    system = {"team": [{"classifier": Spy, "count": 40}], "aggregator": "mean"}
    for n_jobs, most in [(1, 1), (2, 2), (-os.cpu_count(), 1)]:
        threads.clear()
        moot.Classifier(system, n_jobs=n_jobs).fit(*data)
        assert 1 <= len(threads) <= most
    need("pandas")
    threads.clear()
    moot.compare(system, data, folds=2, n_jobs=1)
    assert len(threads) == 1
    with pytest.raises(moot.WrongCall, match="n_jobs"):
        moot.Classifier(system, n_jobs=0).fit(*data)
