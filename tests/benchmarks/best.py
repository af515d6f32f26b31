"""`best` on the TabArena sets, and beside the installed AutoGluon at an equal time limit.

Usage: best.py tabarena|autogluon [SECONDS [SET...]]. Needs MOOT_DATA_DIR. The error is TabArena's:
1 - AUC for two classes, and log loss for more. It is given over the published one of AutoGluon
1.4's best preset, which had four hours.
"""

import io
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from peers import THREADS
from process import measured
from sklearn.metrics import roc_auc_score
from tables import read, scores

#: Takes the training and test files; gives a column of probabilities for each class, and seconds.
Run = Callable[[Path, Path], tuple[pd.DataFrame, float]]


def moot(system: str, *flags: object) -> Run:
    def run(training: Path, test: Path) -> tuple[pd.DataFrame, float]:
        seconds = measured("fit", system, training, "-o", "m.moot", "--threads", THREADS, *flags)[0]
        answers = pd.read_csv(io.BytesIO(measured("predict", "m.moot", test)[2]))
        return answers.filter(regex="^p_").rename(columns=lambda name: name[2:]), seconds

    return run


def autogluon(limit: int) -> Run:
    from autogluon.tabular import TabularPredictor

    def run(training: Path, test: Path) -> tuple[pd.DataFrame, float]:
        rows, labels = read(training)
        metric = "roc_auc" if labels.nunique() == 2 else "log_loss"
        with tempfile.TemporaryDirectory() as folder:
            model = TabularPredictor("class", eval_metric=metric, path=folder, verbosity=0)
            start = time.perf_counter()
            table = rows.assign(**{"class": labels})
            model.fit(table, presets="best", time_limit=limit, num_cpus=THREADS)
            seconds = time.perf_counter() - start
            return model.predict_proba(read(test)[0]), seconds

    return run


def error_of(probabilities: pd.DataFrame, truth: pd.Series) -> float:
    if probabilities.shape[1] > 2:
        return float(scores(probabilities, truth)[0])
    return float(1 - roc_auc_score(truth == probabilities.columns[1], probabilities.iloc[:, 1]))


def compare(systems: dict[str, Run], names: Sequence[str]) -> None:
    folder = Path(os.environ["MOOT_DATA_DIR"]).resolve() / "tabarena"
    peers = pd.read_csv(folder / "peers.csv").pivot(index="dataset", columns="method")["error"]
    published = peers["AutoGluon 1.4 (best, 4h)"]
    ratios: dict[str, list[float]] = {system: [] for system in systems}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in names or published.index:
            training, test = folder / f"{name}-train.csv", folder / f"{name}-test.csv"
            for system, run in systems.items():
                probabilities, seconds = run(training, test)
                ratios[system].append(error_of(probabilities, read(test)[1]) / published[name])
                print(f"{name}: {system} {ratios[system][-1]:.3f} in {seconds:.0f} s", flush=True)
    for system, own in ratios.items():
        print(f"{system}: geometric mean {np.exp(np.log(own).mean()):.3f},", end=" ")
        print(f"median {np.median(own):.3f}")


def report_tabarena(limit: int = 120, names: Sequence[str] = ()) -> None:
    compare({"auto": moot("auto"), "best": moot("best", "--time-limit", limit)}, names)


def report_autogluon(limit: int = 120, names: Sequence[str] = ()) -> None:
    compare({"best": moot("best", "--time-limit", limit), "AutoGluon": autogluon(limit)}, names)


if __name__ == "__main__":
    report = {"tabarena": report_tabarena, "autogluon": report_autogluon}[sys.argv[1]]
    report(*map(int, sys.argv[2:3]), names=sys.argv[3:])
