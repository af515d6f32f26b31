"""The members of a fitted scikit-learn ensemble, as members of a team."""

from typing import Any

import numpy as np

from ._cells import Doubles
from ._library import BadInput
from ._members import degrees_of


class PoolMember:
    """It takes the ensemble's columns, and answers in the ensemble's labels."""

    def __init__(self, ensemble: Any, number: int, is_coded: bool) -> None:
        self.estimator = ensemble.estimators_[number]
        subsets = getattr(ensemble, "estimators_features_", None)
        self.columns = slice(None) if subsets is None else subsets[number]
        own = np.asarray(self.estimator.classes_)
        self.classes_ = ensemble.classes_[own.astype(np.intp)] if is_coded else own
        self.n_features_in_ = ensemble.n_features_in_
        if hasattr(ensemble, "feature_names_in_"):
            self.feature_names_in_ = ensemble.feature_names_in_

    def predict_proba(self, X: Any) -> Doubles:
        cells = np.asarray(X)
        if cells.shape[1] != self.n_features_in_:
            raise BadInput(f"a pool reads {self.n_features_in_} columns, not {cells.shape[1]}")
        return degrees_of(self.estimator, cells[:, self.columns], list(self.estimator.classes_))


def pool(ensemble: Any) -> list[PoolMember]:
    """The members of a fitted ``BaggingClassifier``, random forest, extra trees or AdaBoost, for a
    ``team``. Each keeps its subset of the features, and answers in the ensemble's labels."""
    from sklearn import ensemble as kinds

    # These train their members on the places of the labels in classes_.
    coding = (kinds.BaggingClassifier, kinds.RandomForestClassifier, kinds.ExtraTreesClassifier)
    name = type(ensemble).__name__
    if not isinstance(ensemble, (*coding, kinds.AdaBoostClassifier)):
        raise BadInput(
            f"a pool is a bagging, a forest or an AdaBoost, not {name}; as one member, put it in "
            "a list"
        )
    if not hasattr(ensemble, "estimators_"):
        raise BadInput(f"{name} must be fitted to be a pool; as one member, put it in a list")
    is_coded = isinstance(ensemble, coding)
    return [PoolMember(ensemble, i, is_coded) for i in range(len(ensemble.estimators_))]
