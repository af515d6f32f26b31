"""The benchmarks of the Python package. Both sides run in this process."""

import os
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jobs import Job, Split
from package import moot
from peers import THREADS
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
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


def one_row(form: str) -> Job:
    """`auto` and CatBoost's default model, fitted on adult, answer 1,000 rows one at a time. Each
    row is a data frame, or a list of its cells."""
    from catboost import CatBoostClassifier

    folder = Path(os.environ["MOOT_DATA_DIR"]) / "tables"
    x, queries = (pd.read_csv(folder / f"adult-{part}.csv") for part in ("train", "test"))
    y, truth = x.pop("class"), queries.pop("class")[:1000]
    # CatBoost refuses a missing category.
    gaps = dict.fromkeys(x.select_dtypes(exclude="number"), "missing")
    x, queries = x.fillna(gaps), queries[: len(truth)].fillna(gaps)
    model = moot.Classifier("auto").fit(x, y)
    peer = CatBoostClassifier(verbose=0, thread_count=THREADS, allow_writing_files=False)
    peer.fit(x, y, cat_features=list(gaps))
    rows = [queries[r : r + 1] for r in range(len(queries))]
    rows = rows if form == "frame" else [row.to_numpy().tolist() for row in rows]

    def run(_: int) -> tuple[float, np.ndarray]:
        start = time.perf_counter()
        answers = [model.predict_proba(row) for row in rows]
        return time.perf_counter() - start, np.concatenate(answers)

    def run_peer() -> np.ndarray:
        return np.concatenate([peer.predict_proba(row, thread_count=1) for row in rows])

    def agree(ours: np.ndarray, theirs: np.ndarray) -> str:
        assert np.array_equal(ours, model.predict_proba(queries))
        loss, peer_loss = log_loss(truth, ours), log_loss(truth, theirs)
        assert loss < 1.05 * peer_loss
        return f"log loss {loss:.3f} / {peer_loss:.3f}"

    return Job(run, "CatBoost", run_peer, agree, 1, batch=False)


JOBS: dict[str, Callable[[], Job]] = {
    "python-one-row-frame": lambda: one_row("frame"),
    "python-one-row-list": lambda: one_row("list"),
    "python-elm": lambda: python_elm("satimage"),
    "python-stacking": lambda: stacking("satimage"),
}
