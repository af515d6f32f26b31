"""The benchmarks of Python components and members. Both sides run in this process."""

import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from jobs import Job, Split
from package import moot
from peers import THREADS
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def python_elm(name: str) -> Job:
    """Fitting and predicting with `qda-elm`. The target of 0.2 is five times as long."""
    data = Split(f"batch/{name}.csv")
    components = runpy.run_path(str(Path(__file__).parents[1] / "python/components.py"))

    def run(threads: int, settings: dict[str, Any]) -> tuple[float, np.ndarray]:
        model = moot.Classifier("qda-elm", settings=settings, n_jobs=threads)
        start = time.perf_counter()
        answers = model.fit(data.x, data.y).predict_proba(data.query_x)
        return time.perf_counter() - start, answers

    def agree(ours: np.ndarray, theirs: np.ndarray) -> str:
        gap = np.abs(ours - theirs).max()
        assert gap <= 1e-12, gap
        return f"within {gap:.0e}"

    return Job(
        lambda threads: run(threads, {"confidence": components["LocalMatch"]}),
        "bundled",
        lambda: run(THREADS, {})[1],
        agree,
        0.2,
    )


def folds_of(system: dict[str, Any], data: Split) -> np.ndarray:
    """Each training row's fold in the system's validation. They follow from the seed and labels."""
    found = []

    class Folds(moot.plugin.Aggregator):
        def fit(self, block: Any) -> None:
            found.append(block.folds)

        def combine(self, block: Any) -> np.ndarray:
            return block.degrees[:, 0]

    probe = system | {"team": [{"classifier": "lda"}], "aggregator": Folds}
    moot.Classifier(probe).fit(data.x, data.y)
    return max(found, key=len)


def stacking(name: str) -> Job:
    """The fit alone. Each member has one thread on both sides, and the peer's processes are kept
    from one round to the next."""
    from lightgbm import LGBMClassifier

    data = Split(f"batch/{name}.csv")
    team = [
        RandomForestClassifier(random_state=0),
        LGBMClassifier(random_state=0, n_jobs=1, verbose=-1),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ]
    stacker = {"type": "stacking", "classifier": LogisticRegression()}
    system = {"team": team, "validation": {"folds": 5}, "aggregator": stacker}
    peer = StackingClassifier(
        [(str(i), member) for i, member in enumerate(team)],
        LogisticRegression(),
        cv=PredefinedSplit(folds_of(system, data)),
        n_jobs=THREADS,
    ).fit(data.x, data.y)

    def run(threads: int) -> tuple[float, np.ndarray]:
        start = time.perf_counter()
        model = moot.Classifier(system, n_jobs=threads).fit(data.x, data.y)
        return time.perf_counter() - start, model.predict(data.query_x)

    def agree(ours: np.ndarray, theirs: StackingClassifier) -> str:
        same = np.mean(ours == theirs.predict(data.query_x))
        assert same > 0.99, same
        return f"{same:.2%} of labels equal"

    return Job(run, "StackingClassifier", lambda: peer.fit(data.x, data.y), agree, 1, batch=False)


JOBS: dict[str, Callable[[], Job]] = {
    "python-elm": lambda: python_elm("satimage"),
    "python-stacking": lambda: stacking("satimage"),
}
