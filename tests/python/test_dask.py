"""A real cluster of two worker processes on loopback."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from optional import need
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

import moot

from .components import LocalMatch

distributed = need("distributed")
dask_frames = need("dask.dataframe")


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **loopback) as cluster,
        distributed.Client(cluster) as connected,
    ):
        yield connected


def untimed(value):
    if isinstance(value, dict):
        return {key: untimed(item) for key, item in value.items() if "seconds" not in key}
    return [untimed(item) for item in value] if isinstance(value, list) else value


class CountsLoads(GaussianNB):
    def __setstate__(self, state):
        super().__setstate__(state)
        with open(self.log, "a") as log:
            print(os.getpid(), file=log)


class DiesOnce(distributed.WorkerPlugin):
    """Kills the first worker that starts such a task after it has finished two."""

    def __init__(self, marker, task):
        self.marker, self.task, self.finished = marker, task, 0

    def transition(self, key, start, finish, **_):
        if self.task not in str(key):
            return
        self.finished += finish == "memory"
        if finish == "executing" and self.finished >= 2:
            try:
                Path(self.marker).touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


def test_a_comparison_equals_the_single_process_one(client, data, frame, cli):
    sets = {"arrays": data, "frame": frame, "file": cli.write_csv("data.csv", *data)}
    study = {"systems": ["qda-elm", "forest-mean"], "data": sets, "folds": 4, "repeats": 2}
    spread = moot.compare(**study, client=client)
    assert untimed(spread.details) == untimed(moot.compare(**study).details)
    logs = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert min(logs.values()) > 0 and sum(logs.values()) >= 24


def test_a_study_equals_the_single_process_one_and_keeps_its_folds(client, data, cli):
    def executed():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    mine = {"name": "mine", "system": "qda-elm", "set": {"confidence": LocalMatch}}
    plan = {"systems": ["qda-mean", mine], "data": cli.write_csv("data.csv", *data), "folds": 6}
    before = executed()
    spread = moot.study(plan, output=cli.folder / "spread", client=client)
    after = executed()
    assert after >= before + 6
    assert untimed(spread.details) == untimed(moot.study(plan, output=cli.folder / "one").details)
    assert moot.study(plan, output=cli.folder / "spread", client=client).details == spread.details
    assert executed() == after


@pytest.mark.parametrize("system", ["auto", "forest-elm", "meta-des", "stream-auto"])
def test_a_fit_on_the_cluster_equals_the_single_process_one(client, frame, system, tmp_path):
    def executed():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    before = executed()
    spread = clone(moot.Classifier(system, client=client)).fit(X, y)
    assert executed() > before + 1
    spread.save(tmp_path / "spread.moot")
    moot.Classifier(system).fit(X, y).save(tmp_path / "alone.moot")
    assert (tmp_path / "spread.moot").read_bytes() == (tmp_path / "alone.moot").read_bytes()
    assert spread.client is client and pickle.loads(pickle.dumps(spread)).client is None


def test_a_fit_on_the_cluster_takes_no_time_limit(client, data):
    with pytest.raises(ValueError, match="takes no time_limit"):
        moot.Classifier(client=client, time_limit=5).fit(*data)


def test_a_failure_on_a_worker_keeps_its_message(client, data):
    twins = {"team": [{"classifier": "lda", "swap_labels": True}], "aggregator": "mean"}
    with pytest.raises(moot.Error, match="swap_labels: is for two classes"):
        moot.compare(twins, data, client=client)


def test_a_frame_is_scored_by_partition_with_one_load_per_worker(client, frame, tmp_path):
    X, y = frame.drop(columns="paid"), frame["paid"]
    member = CountsLoads().fit(X[["member"]], y)
    member.log = tmp_path / "loads"
    team = [member, {"classifier": "tree", "count": 5, "rows": "bootstrap"}]
    model = moot.Classifier({"team": team, "confidence": "elm", "aggregator": "dynamic_weighted"})
    model.fit(X, y)
    parts = dask_frames.from_pandas(X, npartitions=20)
    probabilities = model.predict_proba(parts).compute()
    assert list(probabilities.columns) == ["no", "yes"]
    assert probabilities.index.equals(X.index)
    assert (probabilities.to_numpy() == model.predict_proba(X)).all()
    assert (np.asarray(model.predict(parts).compute()) == model.predict(X)).all()
    loads = member.log.read_text().split()
    assert len(loads) == len(set(loads))
    assert set(map(int, loads)) <= set(client.run(os.getpid).values())
    with pytest.raises(moot.Error, match="lacks the columns income"):
        model.predict(parts.drop(columns="income"))


def test_python_components_and_estimators_travel(client, frame):
    team = [GaussianNB(), {"classifier": "lda"}]
    system = {"team": team, "confidence": LocalMatch(5), "aggregator": "dynamic_weighted"}
    study = {"systems": [system, GaussianNB()], "data": frame, "folds": 3}
    spread = moot.compare(**study, client=client)
    assert untimed(spread.details) == untimed(moot.compare(**study).details)


def test_probabilities_write_to_parquet_whatever_the_labels(client, data, tmp_path):
    pandas = need("pandas")
    X, y = pandas.DataFrame(data[0], columns=list("abcdef")), (data[1] == "ash") * 7
    model = moot.Classifier("qda-mean").fit(X, y)
    probabilities = model.predict_proba(dask_frames.from_pandas(X, npartitions=2))
    assert (probabilities[7].compute() == model.predict_proba(X)[:, 1]).all()
    probabilities.to_parquet(tmp_path / "p")
    written = pandas.read_parquet(tmp_path / "p")
    assert list(written.columns) == ["0", "7"]
    assert (written.to_numpy() == model.predict_proba(X)).all()


THREADS_BESIDE_A_CLUSTER = """
import threading, time
import distributed

def threads_used():
    import moot, numpy
    seen = set()

    class Spy(moot.plugin.Classifier):
        def fit(self, X, y):
            seen.add(threading.get_native_id())
            time.sleep(0.01)

        def predict(self, X):
            return numpy.ones((len(X), 2))

    team = [{"classifier": Spy, "count": 50}]
    moot.Classifier({"team": team, "aggregator": "mean"}).fit([[0], [1]], [0, 1])
    return len(seen)

with distributed.Client(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
    on_worker = client.submit(threads_used)
    print(threads_used(), on_worker.result())
"""


def test_a_local_cluster_caps_its_workers_but_not_the_caller():
    environment = {key: value for key, value in os.environ.items() if key != "OMP_NUM_THREADS"}
    words = [sys.executable, "-c", THREADS_BESIDE_A_CLUSTER]
    here, there = map(int, subprocess.check_output(words, env=environment).split())
    assert here >= min(2, need("joblib").cpu_count()) and there == 1


def test_results_survive_a_killed_worker(client, data, tmp_path):
    member = GaussianNB().fit(*data)
    mixed = {"team": [member, {"classifier": "knn"}], "aggregator": "mean"}
    study = {"systems": ["forest-elm", mixed], "data": data, "repeats": 3}
    before = set(client.run(os.getpid).values())
    client.register_plugin(DiesOnce(tmp_path / "killed", "score_split"))
    spread = moot.compare(**study, client=client)
    assert (tmp_path / "killed").exists()
    assert len(before & set(client.run(os.getpid).values())) == 1
    assert untimed(spread.details) == untimed(moot.compare(**study).details)


def test_a_fit_survives_a_killed_worker(client, data, tmp_path):
    team = [GaussianNB(), "lda", "knn", "gbdt", "forest"]
    members = [{"classifier": member} for member in team]
    system = {"team": members, "validation": {"folds": 5}, "aggregator": "logistic"}
    client.wait_for_workers(2)
    client.register_plugin(DiesOnce(tmp_path / "killed", "fit_part"))
    spread = moot.Classifier(system, client=client).fit(*data)
    assert (tmp_path / "killed").exists()
    alone = moot.Classifier(system).fit(*data)
    np.testing.assert_array_equal(spread.predict_proba(data[0]), alone.predict_proba(data[0]))
