"""A system as a scikit-learn classifier."""

import contextlib
import copy
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted

from ._calls import jobs, warn
from ._cells import text_of
from ._dataset import Extras
from ._description import Description, Settings, copy_sharing_members, leaves, merged, with_objects
from ._fitted import Fitted
from ._host import Adjustments, FilePath, system_keys, whole_number
from ._labels import Labels, as_classes, as_labels
from ._library import BadInput, WrongCall
from ._pages import in_a_frame, page_of
from ._parts import Parts, is_sampler
from ._progress import progress_line
from ._sparse import is_one_matrix, is_sparse
from ._table import as_table, is_frame, require_same_order
from ._times import as_times
from ._training import Fitting
from ._weights import ClassWeight, as_row_weights, class_weight_texts, warn_if_weights

if TYPE_CHECKING:
    import pandas

Self = TypeVar("Self", bound="Classifier")

# A sparse matrix that must be made dense is scored in parts of this many cells.
_DENSE_CELLS = 10_000_000


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A team of classifiers, their confidence measures and an aggregator.

    Parameters
    ----------
    system : str, path or dict
        The name of a shipped config, a JSON file, or a description. A dict may hold components of
        `moot.plugin`, unfitted estimators, and fitted ones, which are never refitted.
    settings : dict, optional
        Changes to the description by dotted path, as ``--set`` makes them: ``{"confidence.k": 5}``.
        ``set_params(confidence__k=5)`` adds to these.
    random_state : int, RandomState or None
        An int is the command line's ``--seed``.
    class_weight : "balanced" or dict, optional
        How much the rows of each class count in the fit, times any `sample_weight`.
    date_order : "dmy", "mdy" or "ymd", optional
        For strings such as "03/04/2021", in a column that does not settle it.
    time_limit : float or str, optional
        The time for `fit`: seconds, or "90s", "10m" or "1h". Rows and members that do not fit in
        it are left out.
    n_jobs : int, optional
        The most threads to use; -1 is all cores. By default, as many as the process may use.
    client : distributed.Client, optional
        Fits the members on its cluster. The model is that of one process. A pickle leaves it out.
    out_of_fold : bool
        Whether a system with folds scores itself, as in ``moot fit``. On up to 1,000 rows, or with
        ``tune``, that takes five more fits. False saves those.
    verbose : bool
        Shows the progress of `fit` on standard error.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted; the columns of ``predict_proba``.
    n_features_in_ : int
        Absent if the model was loaded from a file and reads one sparse matrix.
    feature_names_in_ : ndarray
        Present if X had column names.
    members_ : DataFrame
        A row for each member, numbered from 1: its `name` and `state`, and where the system has
        folds its `log_loss` and `error` out of fold, and its mean `weight`.
    out_of_fold_ : dict or None
        The whole system's `log_loss` and `error` out of fold. None if it has no folds.
    """

    # With scikit-learn's metadata routing, the groups of an outer split serve the inner folds too.
    __metadata_request__fit = {"groups": True}

    # For a pickle from before these parameters.
    class_weight: ClassWeight = None
    date_order: str | None = None
    time_limit: float | str | None = None
    n_jobs: int | None = None
    client: Any = None
    out_of_fold: bool = True
    verbose: bool = False

    def __init__(
        self,
        system: Description = "auto",
        *,
        settings: Settings = None,
        random_state: Any = 0,
        class_weight: ClassWeight = None,
        date_order: str | None = None,
        time_limit: float | str | None = None,
        n_jobs: int | None = None,
        client: Any = None,
        out_of_fold: bool = True,
        verbose: bool = False,
    ) -> None:
        self.system = system
        self.settings = settings
        self.random_state = random_state
        self.class_weight = class_weight
        self.date_order = date_order
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.client = client
        self.out_of_fold = out_of_fold
        self.verbose = verbose

    def fit(
        self: Self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        time: str | ArrayLike | None = None,
    ) -> Self:
        """Rows of one of the `groups` stay on one side of each of the system's own folds. Without
        any, Moot looks for rows that belong together, unless ``groups="none"``. With `time`, a
        column of X or one date or number per row, folds train on earlier rows and test on later."""
        return self._fit(X, y, (), groups, sample_weight, time)

    def partial_fit(
        self: Self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """The first call fits, expecting `classes` besides those of y. Later calls, and those after
        `fit`, take their rows as a stream, for the parts of the system that learn online."""
        if not self.__sklearn_is_fitted__():
            return self._fit(
                X, y, () if classes is None else np.asarray(classes).tolist(), None, sample_weight
            )
        require_same_order(X, y=y, sample_weight=sample_weight)
        block = self._fitted.block(X)
        labels = _checked_labels(y, len(block.values))
        if not self._fitted.model.learns():
            warn("no part of this system learns online, so partial_fit changes nothing")
        weights = as_row_weights(sample_weight, len(labels.codes))
        if self.class_weight == "balanced":
            raise WrongCall("after the first call, partial_fit needs class_weight as a dict")
        if isinstance(self.class_weight, Mapping):
            of_class = np.array(
                [self.class_weight.get(label, 1.0) for label in labels.distinct], float
            )
            weights = of_class[labels.codes] * (1 if weights is None else weights)
        try:
            self._fitted.update(block, labels, weights)
        finally:
            self._fitted.adopt(labels.distinct)
            self._take(self._fitted)
        return self

    def predict_proba(self, X: Any) -> Any:
        """An array of rows x ``classes_``. For a Dask frame, a lazy Dask frame."""
        if "_fitted" not in self.__dict__:
            check_is_fitted(self)
        if hasattr(X, "map_partitions"):
            from ._dask import score_partitions

            return score_partitions(self, X)
        if (
            is_sparse(X)
            and X.ndim == 2
            and not is_one_matrix(self._fitted.features)
            and X.shape[0] > (step := 1 + _DENSE_CELLS // max(1, X.shape[1]))
        ):
            rows = X.tocsr()
            parts = [rows[first : first + step] for first in range(0, X.shape[0], step)]
            return np.concatenate([self.predict_proba(part) for part in parts])
        block = self._fitted.block(X)
        if self.n_jobs is None:
            probabilities = self._fitted.model.predict(block)
        else:
            with jobs(self.n_jobs):
                probabilities = self._fitted.model.predict(block)
        return probabilities if self._order is None else probabilities[:, self._order]

    def predict(self, X: Any) -> Any:
        """An array of labels, by the system's ``decision``; None where it rejects a row. For a Dask
        frame, a lazy Dask series."""
        probabilities = self.predict_proba(X)
        if isinstance(probabilities, np.ndarray):
            return self._answers(probabilities)
        from ._dask import answer_partitions

        return answer_partitions(self, probabilities)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of right answers. A rejected row is wrong."""
        require_same_order(X, y=y, sample_weight=sample_weight)
        answers = np.asarray(self.predict(X))
        if answers.dtype != object:
            return float(accuracy_score(y, answers, sample_weight=sample_weight))
        return float(
            np.average(
                answers == column_or_1d(y),
                weights=np.asarray(sample_weight) if sample_weight is not None else None,
            )
        )

    def decide(
        self, X: Any, *, reject_below: float | None = None, loss: Any = None
    ) -> NDArray[Any]:
        """As ``moot predict --reject-below --loss``: the label of least expected loss, or None if
        no class reaches `reject_below`. `loss` has a row for each true class and a column for each
        answer. It is a file, a data frame with the labels, or an array in the order of
        ``classes_``."""
        probabilities = self._in_model_order(self.predict_proba(X))
        if loss is not None and not isinstance(loss, str | os.PathLike):
            loss = self._loss_matrix(loss)
        answers = self._fitted.model.decide(probabilities, reject_below=reject_below, loss=loss)
        return np.array([*self._fitted.labels, None], dtype=object)[answers]

    def predict_sets(
        self, X: Any, coverage: float | None = None, *, by_class: bool = False
    ) -> NDArray[np.bool_]:
        """As ``moot predict --coverage``: rows x ``classes_``, True for the classes in a row's
        prediction set. The coverage defaults to the system's ``decision.coverage``."""
        probabilities = self._in_model_order(self.predict_proba(X))
        sets = np.empty(probabilities.shape, np.bool_)
        self._fitted.model.decide(probabilities, coverage=coverage, by_class=by_class, sets=sets)
        return sets if self._order is None else sets[:, self._order]

    def reasons(self, X: Any, count: int = 3) -> "pandas.DataFrame":
        """As ``moot predict --reasons``: ``reason_<i>``, the columns that most moved each row's
        answer, and ``effect_<i>``, by how much they raised its probability. For free text,
        ``words_<i>`` has the words that did."""
        import pandas

        check_is_fitted(self)
        fitted = self._fitted
        fitted.refuse_python_members("reasons")
        with jobs(self.n_jobs):
            inputs, effects, words = fitted.model.reasons(fitted.block(X), count)
        names = np.array(fitted.model.inputs, dtype=object)
        columns: dict[str, Any] = {}
        for i in range(inputs.shape[1]):
            columns |= {f"reason_{i + 1}": names[inputs[:, i]], f"effect_{i + 1}": effects[:, i]}
            if words:
                columns[f"words_{i + 1}"] = words[i :: inputs.shape[1]]
        return pandas.DataFrame(columns, index=X.index if is_frame(X) else None)

    def explain(self, X: Any, *, names: bool = False) -> "pandas.DataFrame":
        """The columns of ``moot predict --explain``: ``prediction``, ``p_<label>``, and each
        member's ``vote_<i>`` (missing if it abstained), ``confidence_<i>``, ``weight_<i>`` and
        probabilities, ``member_<i>_<label>``. With `names`, a member's name stands in place of
        ``<i>``, followed by its number if other members share that name."""
        import pandas

        check_is_fitted(self)
        fitted = self._fitted
        with jobs(self.n_jobs):
            found = fitted.model.explain(fitted.block(X))
        probabilities = found.probabilities[:, np.argsort(fitted.labels)]
        columns = {"prediction": self._answers(probabilities)}
        for label, column in zip(fitted.model.classes, found.probabilities.T, strict=True):
            columns[f"p_{label}"] = column
        keys = _member_keys(fitted.model.member_names(), names)
        for m, key in enumerate(keys):
            columns[f"vote_{key}"] = pandas.Categorical.from_codes(found.votes[:, m], fitted.labels)
            columns[f"confidence_{key}"] = found.confidences[:, m]
            columns[f"weight_{key}"] = found.weights[:, m]
        for key, degrees in zip(keys, found.degrees.transpose(1, 2, 0), strict=True):
            for label, column in zip(fitted.model.classes, degrees, strict=True):
                columns[f"member_{key}_{label}"] = column
        return pandas.DataFrame(columns, index=X.index if is_frame(X) else None)

    @property
    def members_(self) -> "pandas.DataFrame":
        check_is_fitted(self)
        import pandas

        team = self._fitted.model.contents()["team"]
        scores = dict.fromkeys(("log_loss", "error", "weight"), float)
        numbers = pandas.RangeIndex(1, len(team) + 1, name="member")
        return pandas.DataFrame(team, numbers, ["name", "state", *scores]).astype(scores)

    @property
    def out_of_fold_(self) -> dict[str, float] | None:
        check_is_fitted(self)
        scores: dict[str, float] | None = self._fitted.model.contents().get("out_of_fold")
        return scores

    def report(self, path: FilePath | None = None) -> str:
        """The page that ``moot fit --report`` writes; with `path` it is also saved. The first call
        takes about as long as the fit. A model that was loaded or unpickled no longer has its
        training rows, so its page has only its members and scores."""
        check_is_fitted(self)
        with jobs(self.n_jobs):
            return page_of(self._fitted.report_json(), path)

    def save(self, path: FilePath) -> None:
        """Writes a model file, as ``moot fit`` does."""
        check_is_fitted(self)
        self._fitted.save(path)

    def distil(
        self: Self,
        X: Any,
        *,
        system: Description = "small",
        settings: Settings = None,
        rows: int | None = None,
    ) -> Self:
        """As ``moot distil``: a new, fitted classifier that imitates this one on X, which is
        usually the training table, and on `rows` rows that are made near those of X."""
        check_is_fitted(self)
        made_rows = 0 if rows is None else whole_number("rows", rows, 1, 10_000_000)
        student = type(self)(
            system, settings=settings, random_state=self.random_state, n_jobs=self.n_jobs
        )
        with jobs(self.n_jobs), progress_line(self.verbose):
            return student._take(self._fitted.distil(X, system, settings, made_rows, self._seed()))

    def export(self, path: FilePath) -> None:
        """Writes one ONNX graph, as ``moot export`` does."""
        check_is_fitted(self)
        self._fitted.refuse_python_members("ONNX graph")
        self._fitted.model.export(path)

    @classmethod
    def load(cls: type[Self], path: FilePath, *, components: Iterable[Any] = ()) -> Self:
        """Reads a model file. Its labels have the type that they were given in.

        `components` are the Python components and the unfitted estimators of its description. What
        they learnt is stored as pickles, so pass them only for a file that you trust.
        """
        parts = Parts()
        objects = {}
        for given in components:
            component = parts.resampler_around(given) if is_sampler(given) else given
            objects[parts.define(component, {})[0].name] = given
        fitted = Fitted.load(path, parts.definitions)
        return cls(with_objects(fitted.model.description(), objects))._take(fitted)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also every value of the description, such as ``confidence__k``."""
        params: dict[str, Any] = super().get_params(deep=False)
        # A mistake in the description is for fit to report.
        with contextlib.suppress(ValueError, TypeError, AttributeError):
            nested = leaves(self.system, self.settings) if deep else {}
            params.update((path.replace(".", "__"), value) for path, value in nested.items())
        return params

    def set_params(self: Self, **params: Any) -> Self:
        """Also takes paths into the description: ``confidence__k=5``, ``team__knn__rows=500``."""
        nested = {}
        for key, value in params.items():
            path = key.removeprefix("system__").split("__")
            if key in self._get_param_names():
                setattr(self, key, value)
            elif path[0] in system_keys():
                nested[".".join(path)] = value
            else:
                valid = sorted({*self._get_param_names(), *system_keys()})
                raise ValueError(f"Invalid parameter {key!r}. Valid parameters are: {valid}")
        if nested:
            self.settings = merged(self.settings, nested)
        return self

    def _fit(
        self: Self, X: Any, y: Any, classes: Any, groups: Any, sample_weight: Any, time: Any = None
    ) -> Self:
        require_same_order(X, y=y, groups=groups, sample_weight=sample_weight, time=time)
        table = as_table(X)
        shape = table.data.shape
        if 0 in shape:
            lacking = "sample" if shape[0] == 0 else "feature"
            raise BadInput(
                f"X has 0 {lacking}(s) (shape={shape}) while a minimum of 1 is required."
            )
        labels = _checked_labels(y, len(table))
        how = Adjustments(class_weight_texts(self.class_weight), time=as_times(time, len(table)))
        if isinstance(groups, str) and groups == "none":
            groups, how.finds_groups = None, False
        codes = None if groups is None else as_labels(groups, len(table), "groups").codes
        if groups is not None and sample_weight is None:
            warn_if_weights(groups, labels.codes)
        extras = Extras(codes, as_row_weights(sample_weight, len(table)), self.date_order)
        fitting = Fitting(self.time_limit, self.client, self.out_of_fold)
        arguments = (table, labels, self._seed(), classes, extras, how, fitting)
        with jobs(self.n_jobs), progress_line(self.verbose):
            return self._take(Fitted.fit(self.system, self.settings, *arguments))

    def _seed(self) -> int:
        seed = self.random_state
        if not isinstance(seed, numbers.Integral):
            seed = check_random_state(seed).randint(2**31)
        return whole_number("the seed", int(seed), 0, 2**64 - 1)

    def _loss_matrix(self, loss: Any) -> NDArray[np.float64]:
        """In the model's order of classes."""
        count = len(self.classes_)
        costs = np.asarray(None if isinstance(loss, Mapping) else loss, dtype=np.float64)
        if costs.shape != (count, count) or not np.isfinite(costs).all():
            raise WrongCall(f"loss must be a file, or {count} x {count} finite numbers")
        if not is_frame(loss):
            return np.ascontiguousarray(self._in_model_order(self._in_model_order(costs).T).T)
        find = self._fitted.model.find_class
        rows, columns = ([find(text_of(label)) for label in axis] for axis in loss.axes)
        if not sorted(rows) == sorted(columns) == list(range(count)):
            raise WrongCall(f"the index and the columns of loss must be {self.classes_.tolist()}")
        return np.ascontiguousarray(costs[np.ix_(np.argsort(rows), np.argsort(columns))])

    def _in_model_order(self, by_class: Any) -> NDArray[np.float64]:
        """From columns in the order of ``classes_``."""
        columns: NDArray[np.float64] = np.asarray(by_class)
        return columns if self._order is None else columns[:, np.argsort(self._order)]

    def _answers(self, probabilities: NDArray[np.float64]) -> NDArray[Any]:
        labels: NDArray[Any] = self.classes_
        if not self._fitted.model.decides:
            answers: NDArray[Any] = probabilities.argmax(axis=1)
        else:
            answers = self._fitted.model.decide(self._in_model_order(probabilities))
            labels = labels if self._order is None else labels[np.argsort(self._order)]
            if (answers < 0).any():
                labels = np.array([*labels.tolist(), None], dtype=object)
        chosen: NDArray[Any] = labels[answers]
        return chosen

    def _take(self: Self, fitted: Fitted) -> Self:
        self._fitted = fitted
        # The library sorts "9" before "10", and appends new classes; scikit-learn's metrics rely on
        # NumPy's order.
        labels = np.array(fitted.labels)
        if labels.dtype.kind == "f" and all(isinstance(label, int) for label in fitted.labels):
            labels = np.array(fitted.labels, np.uint64 if min(fitted.labels) >= 0 else object)
        order = np.argsort(labels)
        self._order = None if (np.diff(order) == 1).all() else order
        self.classes_: NDArray[Any] = labels[order]
        for attribute in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(attribute, None)
        if width := fitted.width if is_one_matrix(fitted.features) else len(fitted.features):
            self.n_features_in_ = width
        if fitted.named:
            self.feature_names_in_ = np.array(fitted.features, dtype=object)
        return self

    def _repr_html_inner(self) -> str:
        """scikit-learn's ``_repr_html_`` gives this method, unless its diagrams are turned off."""
        if self.__sklearn_is_fitted__():
            return in_a_frame(self.report())
        return str(super()._repr_html_inner())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        if "text/html" in bundle and self.__sklearn_is_fitted__():
            bundle["text/html"] = self._repr_html_inner()
        return bundle

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in self.__dict__

    def __sklearn_clone__(self: Self) -> Self:
        """scikit-learn's own clone would replace fitted members by unfitted ones."""
        bare = copy.copy(self)
        bare.system, bare.settings, bare.client = "", None, None
        twin: Self = BaseEstimator.__sklearn_clone__(bare)
        twin.system = copy_sharing_members(self.system)
        twin.settings = copy_sharing_members(self.settings)
        twin.client = self.client
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "client": None}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, bool]:
        """For scikit-learn before 1.6."""
        return {"allow_nan": True}


def _member_keys(names: list[str], by_name: bool) -> list[str]:
    """What stands for each member in the names of columns."""
    if not by_name:
        return [str(number) for number in range(1, len(names) + 1)]
    keys = [name if names.count(name) == 1 else f"{name} {i}" for i, name in enumerate(names, 1)]
    # A name with a number added may still be that of another member.
    return keys if len(set(keys)) == len(keys) else _member_keys(keys, by_name)


def _checked_labels(y: Any, rows: int) -> Labels:
    if y is None:
        raise BadInput("Classifier requires y to be passed, but the target y is None")
    if np.asarray(y).ndim != 1:
        y = column_or_1d(y, warn=True)
    return as_classes(y, rows)
