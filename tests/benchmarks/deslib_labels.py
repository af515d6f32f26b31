"""Counts the labels on which Moot and DESlib differ, with the same fitted pools.

Where they do, DESlib is run again with the one step changed that docs/selection.md blames, and no
difference may remain. It needs DESlib on PYTHONPATH, in the peers' environment of `./run bench`.
"""

import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np
from deslib import dcs, des
from deslib.base import BaseDS
from deslib.des.base import BaseDES
from deslib.des.probabilistic import deskl
from deslib.util import KNNE
from package import moot
from scipy.stats import entropy
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

ROWS = 400
METHODS = {
    "ola": dcs.OLA,
    "knora-u": des.KNORAU,
    "knora-e": des.KNORAE,
    "des-p": des.DESP,
    "meta-des": des.METADES,
    "des-kl": des.DESKL,
}
# DESlib's arguments, and Moot's settings.
OPTIONS = {
    "plain": ({}, {}),
    "knne": ({"knne": True}, {"confidence.balanced": True}),
    "DFP": ({"DFP": True}, {"aggregator.prune": "frienemy"}),
    "with_IH": ({"with_IH": True, "safe_k": 7}, {"aggregator.hardness": 0.3}),
}


def cases() -> Iterator[tuple[Any, np.ndarray, np.ndarray, np.ndarray]]:
    """A pool, the validation rows, their labels and the queries. The members' outputs vary
    smoothly, so that no two profiles tie."""
    for classes in (2, 3):
        X, y = make_classification(
            3 * ROWS, 6, n_informative=6, n_redundant=0, n_classes=classes, random_state=classes
        )
        for pool in (
            BaggingClassifier(GaussianNB(), 11, max_samples=30, max_features=3, random_state=0),
            RandomForestClassifier(21, min_samples_leaf=5, random_state=0),
            AdaBoostClassifier(GaussianNB(), n_estimators=7, algorithm="SAMME", random_state=0),
        ):
            yield pool.fit(X[:ROWS], y[:ROWS] + 1), X[ROWS:-ROWS], y[ROWS:-ROWS] + 1, X[-ROWS:]


def nearest_first() -> Any:
    """Sorts the balanced neighbours by distance. A validation row is left out before the classes
    take their turns, and not after."""

    def kneighbors(self: KNNE, X: Any, n_neighbors: int, return_distance: bool = True) -> Any:
        distances = np.linalg.norm(X[:, None] - self.fit_X_, axis=2)
        turns = np.zeros(distances.shape)
        for label in self.classes_:
            own = distances[:, self.fit_y_ == label]
            turns[:, self.fit_y_ == label] = own.argsort().argsort() - (own == 0).any(1)[:, None]
        chosen = np.lexsort((distances, turns))[:, :n_neighbors]
        rows = np.take_along_axis(chosen, np.take_along_axis(distances, chosen, 1).argsort(), 1)
        return np.take_along_axis(distances, rows, 1), rows

    return patch.object(KNNE, "kneighbors", kneighbors)


def plain_profiles() -> Any:
    """META-DES finds the nearest profiles without regard to their classes."""
    original = des.METADES._fit_OP

    def fit(self: Any, X: Any, y: Any) -> None:
        with patch.object(self, "knn_class_", KNeighborsClassifier):
            original(self, X, y)

    return patch.object(des.METADES, "_fit_OP", fit)


def pruned_stay_out() -> Any:
    """If no member that pruning has kept is selected, all of those vote, and no others."""
    original = BaseDES.predict_proba_with_ds

    def answer(self: Any, votes: Any, degrees: Any, rows: Any, distances: Any, kept: Any) -> Any:
        select = self.select
        with patch.object(self, "select", lambda competences: select(competences) & (kept > 0)):
            return original(self, votes, degrees, rows, distances, kept)

    return patch.object(BaseDES, "predict_proba_with_ds", answer)


def seven_frienemies() -> Any:
    """A probabilistic method prunes by the 7 nearest rows, and not by all."""
    original = BaseDS._get_DFP_mask
    return patch.object(BaseDS, "_get_DFP_mask", lambda self, rows: original(self, rows[:, :7]))


def no_shortcut_for_agreement() -> Any:
    return patch.object(
        BaseDS, "_all_classifier_agree", staticmethod(lambda votes: np.zeros(len(votes), bool))
    )


def signed_divergence() -> Any:
    def source(classes: int, degrees: Any, hits: Any) -> Any:
        return (1 - entropy(degrees, axis=1) / np.log(classes)) * (2 * hits - 1)

    return patch.object(deskl, "entropy_func", source)


CAUSES = {
    "plain": [],
    "knne": [nearest_first, plain_profiles],
    "DFP": [pruned_stay_out, seven_frienemies],
    "with_IH": [no_shortcut_for_agreement],
}


def differences(method: str, option: str) -> tuple[int, int, int]:
    """Of labels: how many there are, how many differ, and how many still do after the changes."""
    arguments, settings = OPTIONS[option]
    settings = settings | {"validation": "training", "scale": "none"}
    if method == "des-kl":
        settings["confidence.bandwidth"] = 1
    counts = np.zeros(3, int)
    for pool, X, y, queries in cases():
        ours = (
            moot.Classifier(method, settings=settings | {"team": pool}).fit(X, y).predict(queries)
        )
        peer = METHODS[method](pool, n_jobs=1, **arguments)
        theirs = peer.fit(X, y).predict(queries)
        with ExitStack() as changes:
            for change in (signed_divergence, *CAUSES[option]):
                changes.enter_context(change())
            changed = peer.fit(X, y).predict(queries)
        counts += len(ours), (ours != theirs).sum(), (ours != changed).sum()
    return tuple(counts)


def main() -> None:
    warnings.simplefilter("ignore")
    print("| method | " + " | ".join(OPTIONS) + " |\n" + "|---" * (1 + len(OPTIONS)) + "|")
    unexplained = 0
    for method in METHODS:
        cells = []
        for option in OPTIONS:
            if (method, option) == ("des-kl", "knne"):  # Neither has it.
                cells.append("")
                continue
            labels, differing, left = differences(method, option)
            cells.append(f"{differing}" + f" ({left} unexplained)" * bool(left))
            unexplained += left
        print(f"| `{method}` | " + " | ".join(cells) + " |", flush=True)
    print(f"of {labels} labels each")
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main()
