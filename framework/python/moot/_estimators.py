"""Unfitted scikit-learn estimators as classifiers, which the host trains like any other."""

import contextlib
import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from . import plugin
from ._blocks import Setup, values_of
from ._cells import Doubles, text_of
from ._frames import Originals, as_categories, read_columns, restored
from ._library import BadInput, Rows
from ._members import degrees_of
from ._native_threads import openmp_on_one_thread
from ._table import as_table
from ._trained import BOOSTERS, library_of, trained_names

_TO_NUMBERS = ["date_parts", "first_number", "words"]


def _parts(estimator: Any) -> list[Any]:
    """The estimator and those within it."""
    inner = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else ()
    return [estimator, *(p for p in inner if hasattr(p, "fit") and not isinstance(p, type))]


def _reads_categories(estimator: Any) -> bool:
    return library_of(estimator) in BOOSTERS or hasattr(estimator, "categorical_features")


def _takes_gaps(estimator: Any) -> bool:
    if hasattr(sklearn.utils, "get_tags"):
        return bool(sklearn.utils.get_tags(estimator).input_tags.allow_nan)
    return bool(estimator._get_tags()["allow_nan"])


def _weight_argument(estimator: Any) -> str | None:
    """The name under which its fit takes row weights."""
    if not isinstance(estimator, Pipeline):
        return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
    name, last = estimator.steps[-1]
    inner = _weight_argument(last)
    is_routed = sklearn.get_config().get("enable_metadata_routing")
    return f"{name}__{inner}" if inner and not is_routed else None


class EstimatorMember(plugin.Classifier):
    """A scikit-learn estimator."""

    _derived: Collection[str] = ()

    def __init__(self, estimator: Any, config: dict[str, Any]) -> None:
        """`config` is scikit-learn's, which is otherwise a matter of the thread."""
        self.estimator, self.config = estimator, config
        parts = _parts(estimator)
        self._libraries = frozenset(map(library_of, parts))
        # scikit-learn's own estimators read only numbers, so the host encodes the other columns.
        self._needs_numbers = (
            all(type(part).__module__.startswith("sklearn.") for part in parts)
            and not any(isinstance(part, Pipeline) for part in parts)
            and not _reads_categories(estimator)
            # It may wrap a frozen estimator, which has been fitted on a frame.
            and trained_names(estimator) is None
        )
        self.typed = not self._needs_numbers or _takes_gaps(estimator)
        with sklearn.config_context(**config):
            self._weight_argument = _weight_argument(estimator) or ""
        self.takes_weights = bool(self._weight_argument)

    @classmethod
    def of(cls, estimator: Any, changes: dict[str, Any]) -> "EstimatorMember":
        copy = clone(estimator, safe=False)
        if changes:
            copy.set_params(**{k.replace(".", "__"): v for k, v in changes.items()})
        return cls(copy, sklearn.get_config())

    def default_transforms(self) -> list[str] | None:
        """They leave complete numbers as they are: scaling is the estimator's business."""
        return [*_TO_NUMBERS, *["one_hot"] * self.typed] if self._needs_numbers else None

    def _recall(self, setup: Setup, originals: Originals) -> None:
        self._seed = setup.seed
        self._labels = originals.labels_for(setup.classes)
        self._dtypes = [originals.dtype_for(column) for column in setup.inputs]
        # The seconds of a date would dwarf every other feature, and the caller never gave them.
        self._times = [
            i
            for i, column in enumerate(setup.inputs)
            if self._needs_numbers
            and column.name.endswith(":time")
            and column.name not in originals.dtypes
        ]
        # The library derives these from columns that the estimator is given in full.
        self._derived = {
            column.name
            for column in setup.inputs
            if column.name.endswith((":rank", ":local")) and column.name not in originals.dtypes
        }
        self._has_names = not self._needs_numbers and any(
            c.type != "number" or c.name in originals.dtypes or not re.fullmatch(r"x\d+", c.name)
            for c in setup.inputs
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "estimator"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["typed"] != self.typed:
            raise BadInput("the model was saved with another estimator; give them in their order")
        vars(self).update(state)

    def __reduce__(self) -> tuple[Any, ...]:
        return EstimatorMember, (self.estimator, self.config)

    def _read(self, rows: Rows, setup: Setup) -> Any:
        if not self._has_names:
            return values_of(rows)
        import pandas

        as_booster = _reads_categories(self.estimator)
        frame = {}
        every = zip(setup.inputs, read_columns(rows, setup.inputs), self._dtypes, strict=True)
        for column, cells, dtype in every:
            if column.name in self._derived:
                continue
            if not as_booster:
                frame[column.name] = restored(cells, column, dtype)
            elif column.type == "category" and "catboost" in self._libraries:
                frame[column.name] = pandas.Categorical([cell or "" for cell in cells])
            elif column.type == "category":
                is_declared = dtype is not None and dtype.name == "category"
                dtype = dtype if is_declared else pandas.CategoricalDtype(column.levels)
                frame[column.name] = as_categories(cells, dtype)
            elif column.type != "text":
                # LightGBM allows no colon in a name.
                frame[column.name.replace(":second", "_second")] = cells
        whole, names = pandas.DataFrame(frame), trained_names(self.estimator)
        return as_table(whole).select(names).data if names else whole

    def fit(self, X: Any, y: NDArray[np.int32], weights: Doubles) -> None:
        if not weights.all():
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        present, codes = np.unique(y, return_inverse=True)
        # XGBoost wants its classes counted from 0. The others may name them, as in class_weight.
        labels = np.array(self._labels)[present]
        labels = np.arange(len(present)) if "xgboost" in self._libraries else labels
        self._places, self._fitted = present, None
        # Few estimators take a single class, and its answer needs none.
        if len(present) == 1:
            return
        if self._times:
            times = X[:, self._times]
            self._earliest = np.fmin.reduce(times)
            self._span = np.fmax(np.fmax.reduce(times) - self._earliest, 1)
        fitted = self._fresh(X)
        extra = {} if (weights == 1).all() else {self._weight_argument: weights}
        with self._running():
            fitted.fit(self._with_short_times(X), labels[codes], **extra)
        self._fitted = fitted
        self._known = np.asarray(getattr(fitted, "classes_", np.sort(labels))).tolist()
        place_of = dict(zip(map(text_of, labels.tolist()), present, strict=True))
        self._places = np.array([place_of[text_of(label)] for label in self._known])

    def predict(self, X: Any) -> Doubles:
        degrees = np.zeros((len(X), len(self._labels)))
        if self._fitted is None:
            degrees[:, self._places] = 1
            return degrees
        with self._running():
            degrees[:, self._places] = degrees_of(
                self._fitted, self._with_short_times(X), self._known
            )
        return degrees

    def add_class(self, label: str) -> None:
        self._labels = [*self._labels, label]

    def _with_short_times(self, X: Any) -> Any:
        """From 0 to 1 on the training rows. X is this call's own copy."""
        if self._times:
            X[:, self._times] = (X[:, self._times] - self._earliest) / self._span
        return X

    def _fresh(self, X: Any) -> Any:
        """A clone. What the user left open is set so that it repeats itself, and leaves the threads
        to the host."""
        estimator = clone(self.estimator, safe=False)
        random = np.random.default_rng(self._seed)
        categories = [n for n, t in getattr(X, "dtypes", {}).items() if t.name == "category"]
        for part in _parts(estimator):
            given = part.get_params(deep=False) if hasattr(part, "set_params") else {}
            seed, library = int(random.integers(2**31)), library_of(part)
            wanted: dict[str, Any] = {"random_state": seed} if "random_state" in given else {}
            if library in ("lightgbm", "xgboost"):
                wanted["n_jobs"] = 1
            if library == "catboost":
                # Its copies would all write to the same folder and the same terminal.
                wanted |= {"thread_count": 1, "allow_writing_files": False}
                if not given.keys() & {"verbose", "silent", "logging_level"}:
                    wanted["verbose"] = False
                if "random_seed" not in given:
                    wanted["random_state"] = seed
                if part is estimator and categories:
                    wanted["cat_features"] = categories
            changes = {name: value for name, value in wanted.items() if given.get(name) is None}
            if library == "xgboost" and categories:
                changes["enable_categorical"] = True
            if changes:
                part.set_params(**changes)
        return estimator

    @contextlib.contextmanager
    def _running(self) -> Iterator[None]:
        with sklearn.config_context(**self.config), openmp_on_one_thread(self._libraries):
            yield
