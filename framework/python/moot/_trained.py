"""What a fitted estimator knows of the table that it was trained on, whatever wraps it."""

import functools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._cells import Doubles, as_text, per_level, text_of
from ._library import BadInput

BOOSTERS = ("lightgbm", "xgboost", "catboost")

# Where scikit-learn's wrappers keep what they wrap. A fitted copy comes before its template.
_WRAPPED = (
    "best_estimator_",
    "calibrated_classifiers_",
    "estimators_",
    "estimator_",
    "steps",
    "estimator",
)


def library_of(estimator: Any) -> str:
    """That of a gradient booster, also for a subclass of its estimator; else the class's own."""
    libraries = [cls.__module__.partition(".")[0] for cls in type(estimator).__mro__]
    return next((name for name in libraries if name in BOOSTERS), libraries[0])


def unwrapped(estimator: Any, step: int = 0) -> Iterator[Any]:
    """The estimator, what it wraps, and so on inwards. Of a pipeline, it follows the one `step`."""
    while estimator is not None:
        yield estimator
        own = vars(estimator) if library_of(estimator) == "sklearn" else {}
        estimator = next((own[name] for name in _WRAPPED if own.get(name) is not None), None)
        if isinstance(estimator, list):
            parts = (part[1] if isinstance(part, tuple) else part for part in estimator)
            working = [part for part in parts if not isinstance(part, str | None)]
            estimator = working[step] if working else None


def is_booster(estimator: Any) -> bool:
    """True if a gradient booster is the first to get its rows."""
    *_, first = unwrapped(estimator)
    return library_of(first) in BOOSTERS or isinstance(first, NativeBooster)


def trained_names(estimator: Any) -> list[str] | None:
    """None if it was trained on an array, or not at all."""
    for part in unwrapped(estimator):
        is_catboost = library_of(part) == "catboost"
        names = getattr(part, "feature_names_" if is_catboost else "feature_names_in_", None)
        if names is not None:
            # LightGBM and CatBoost make up names for the columns of an array.
            is_made_up = all(re.fullmatch(f"(Column_)?{i}", name) for i, name in enumerate(names))
            return None if is_made_up and is_booster(part) else list(names)
    return None


def in_trained_types(estimator: Any, frame: Any) -> Any:
    """A booster refuses its categorical columns in any type but its own."""
    *_, first = unwrapped(estimator)
    if library_of(first) == "catboost":
        frame = frame.copy()
        for name in frame.columns[first.get_cat_feature_indices()]:
            cells = as_text(name, frame[name])
            frame[name] = per_level(cells, np.array(cells.levels, object), "nan")
        return frame
    if not is_booster(first):
        return frame
    import pandas

    places, categories = _trained_categories(_booster_of(first))
    if len(places) < len(categories):
        # LightGBM keeps an ordered column's categories, but not its place.
        places = sorted({*places, *(i for i, t in enumerate(frame.dtypes) if t.kind == "O")})
    if categories and len(places) != len(categories):
        raise BadInput(
            f"{type(first).__name__} does not tell which categories it was trained on; give it a "
            "frame that has them, or start the stream from a Classifier fitted on one"
        )
    dtypes = {}
    for name, levels in zip(frame.columns[places], categories, strict=False):
        if levels is not None:
            dtypes[name] = pandas.CategoricalDtype(levels)
        elif frame[name].dtype.name != "category":
            raise BadInput(
                f"{type(first).__name__} cannot tell the categories of column {name!r}; give that "
                "column the category dtype that it was trained on"
            )
    return with_categories(frame, dtypes)


def with_categories(frame: Any, dtypes: Mapping[Any, Any]) -> Any:
    """Cells are matched by their texts, in any case. One that names no category is missing."""
    import pandas

    frame = frame.copy() if dtypes else frame
    for name, dtype in dtypes.items():
        cells = as_text(name, frame[name])
        code_of = {text_of(category): code for code, category in enumerate(dtype.categories)}
        folded = {text.casefold(): code for text, code in code_of.items()}
        folded = folded if len(folded) == len(code_of) else {}
        found = [code_of.get(text, folded.get(text.casefold(), -1)) for text in cells.levels or ()]
        codes = np.array(found, np.intp)
        frame[name] = pandas.Categorical.from_codes(per_level(cells, codes, -1), dtype=dtype)
    return frame


def _booster_of(estimator: Any) -> Any:
    return estimator.get_booster() if library_of(estimator) == "xgboost" else estimator.booster_


def _trained_categories(booster: Any) -> tuple[list[int], list[Any]]:
    """The places of the categorical columns, and the categories of each, if it knows them."""
    if library_of(booster) == "lightgbm":
        categories = booster.pandas_categorical or []
        return list(booster.params.get("categorical_column", [])) if categories else [], categories
    places = [i for i, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    if not places or not hasattr(booster, "get_categories"):
        return [], []
    listed = booster.get_categories(export_to_arrow=True).to_arrow()
    return places, [_if_intact(levels) for _, levels in listed if levels is not None]


def _if_intact(levels: Any) -> list[Any] | None:
    """Some versions of XGBoost cut its stored texts at the wrong bytes if any is beyond ASCII."""
    texts = levels.cast("binary").to_pylist() if "string" in str(levels.type) else []
    is_intact = all(text.isascii() for text in texts) or _xgboost_keeps_unicode()
    return list(levels.to_pylist()) if is_intact else None


@functools.cache
def _xgboost_keeps_unicode() -> bool:
    import pandas
    import xgboost

    matrix = xgboost.DMatrix(
        pandas.DataFrame({"c": ["é"]}, dtype="category"), enable_categorical=True
    )
    ((_, levels),) = matrix.get_categories(export_to_arrow=True).to_arrow()
    return bool(levels.cast("binary").to_pylist() == ["é".encode()])


class NativeBooster:
    """What `lightgbm.train` or `xgboost.train` returns, as a classifier of the labels 0, 1, ..."""

    def __init__(self, booster: Any) -> None:
        self.booster_ = booster
        if library_of(booster) == "lightgbm":
            objective = booster.dump_model(num_iteration=1).get("objective", "custom")
            names, count = booster.feature_name(), booster.num_model_per_iteration()
            names = None if names[0] == "Column_0" else names
        else:
            learner = json.loads(booster.save_config())["learner"]
            objective, names = learner["objective"]["name"], booster.feature_names
            count = int(learner["learner_model_param"]["num_class"])
        if not objective.startswith(("binary", "multi", "cross_entropy", "reg:logistic")):
            raise BadInput(f"a booster with the objective {objective!r} is no classifier")
        self.classes_ = np.arange(max(count, 2))
        if names is not None:
            self.feature_names_in_ = names

    @staticmethod
    def around(estimator: Any) -> Any:
        """Any other estimator stays as it is."""
        is_native = library_of(estimator) in ("lightgbm", "xgboost") and not hasattr(
            estimator, "fit"
        )
        return NativeBooster(estimator) if is_native else estimator

    def decision_function(self, X: Any) -> Doubles:
        if library_of(self.booster_) == "xgboost":
            return np.asarray(self.booster_.inplace_predict(X, predict_type="margin"))
        found = self.booster_.predict(X)
        found = np.column_stack([1 - found, found]) if found.ndim == 1 else found
        return np.asarray(np.log(np.maximum(found, 1e-300)))
