"""A model with what only Python knows of it: its labels, its table's columns and its members."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._calls import warn
from ._cells import Cells, Doubles, as_categories_or_codes, as_numbers, as_text, text_of
from ._dataset import Column, Extras, MemoryDataset, answer_columns, columns_of, described_table
from ._definitions import Definition
from ._description import Description, Settings, make_system
from ._host import Adjustments, Dataset, FilePath
from ._labels import Labels, read_labels
from ._library import BadInput, WrongCall
from ._members import Member, refuse_model_file
from ._model import Block, Model
from ._one_row import OneRow
from ._parts import Parts
from ._sparse import is_one_matrix, is_sparse
from ._table import Table, as_table, conform, has_default_names
from ._training import Fitting, Training

_DOUBLE = np.dtype(np.float64)
# A larger training table is not kept for a report, since that would hold too much memory.
_MOST_KEPT_CELLS = 20_000_000


class Fitted:
    # Those of the frame that it was fitted on, for its Python members in a stream.
    dtypes: Mapping[str, Any] = {}
    # Of a loaded model, the columns of its training table, of which it may read only some.
    header: Sequence[str] = ()
    # The columns of the sparse matrix that it was fitted on, if it was.
    width = 0
    # The training table is kept until the report has been made from it. Both have the user's cells,
    # so a pickle has neither.
    _table_or_report: Dataset | str | None = None

    def __init__(self, model: Model, features: list[str], named: bool, members: list[Member]):
        self.model = model
        self.features = features
        self.named = named
        self.members = members
        # In the model's order.
        self.labels = read_labels(model.classes, model.label_type())
        # A row of numbers is then what the model reads, as it stands.
        self.direct = model.inputs == features and not model.text_inputs and not model.read_inputs

    @staticmethod
    def fit(
        description: Description,
        settings: Settings,
        table: Table,
        labels: Labels,
        seed: int,
        classes: Iterable[Any],
        extras: Extras,
        how: Adjustments,
        fitting: Fitting,
    ) -> "Fitted":
        parts = Parts()
        system, members = make_system(description, settings, parts), parts.members
        table = table.dense() if parts.has_classifiers() or system.needs_spellings() else table
        columns = columns_of(table, members)
        given = [*labels.distinct, *classes]
        check_classes(members, given)
        parts.note(table, given)
        data = MemoryDataset("X", columns, labels, extras, how)
        training = Training(system, data, seed, [text_of(label) for label in given])
        fitted = Fitted(training.fit(fitting), table.names, table.named, members)
        if any(isinstance(label, str) for label in given):
            fitted.labels = list(fitted.model.classes)
        fitted.adopt(given)
        fitted.width = table.data.shape[1] if is_sparse(table.data) else 0
        fitted.dtypes = table.dtypes() if members else {}
        cells = table.data.nnz if is_sparse(table.data) else len(table) * len(columns)
        if cells <= _MOST_KEPT_CELLS:
            data.let_go_of_source()
            fitted._table_or_report = data
        return fitted

    @staticmethod
    def load(path: FilePath, definitions: Sequence[Definition] = ()) -> "Fitted":
        try:
            model = Model.load(path, definitions)
        except BadInput as problem:
            needs, found, _ = str(problem).partition(", registered by the program that saved it")
            if found:
                raise BadInput(f"{needs}; pass it to load() in components=[...]") from None
            raise
        inputs, header = set(model.inputs), model.header()
        features = [name for name in header if name in inputs]
        fitted = Fitted(
            model, features, not (has_default_names(header) or is_one_matrix(header)), []
        )
        fitted.header = header
        return fitted

    def save(self, path: FilePath) -> None:
        refuse_model_file(self.members)
        self.model.save(path)

    def distil(
        self, X: Any, student: Description, settings: Settings, made_rows: int, seed: int
    ) -> "Fitted":
        self.refuse_python_members("distilled form")
        parts = Parts()
        system = make_system(student, settings, parts)
        if parts.members:
            raise WrongCall(
                f"{parts.members[0]} is already fitted, so it cannot learn from a teacher"
            )
        made = Fitted(
            self.model.distil(self.block(X), system, made_rows, seed), self.features, self.named, []
        )
        made.labels, made.header, made.width = list(self.labels), self.header, self.width
        return made

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("_table_or_report", "_one_row")
        }

    def report_json(self) -> str:
        kept = self._table_or_report
        if not isinstance(kept, str):
            kept = self._table_or_report = self.model.report_json(kept, not self.members)
        return kept

    def update(self, block: Block, labels: Labels, row_weights: Doubles | None) -> None:
        """Learns from more rows, after which the training table no longer describes the model."""
        self._table_or_report = None
        self.model.update(block, labels, row_weights)

    def adopt(self, labels: Iterable[Any]) -> None:
        """Answers with these values from now on, for the classes that they name."""
        self.labels += self.model.classes[len(self.labels) :]
        for label in labels:
            if (k := self.model.find_class(text_of(label))) >= 0:
                self.labels[k] = label

    def refuse_python_members(self, purpose: str) -> None:
        """Their answers reach the model as columns, which would not follow a changed cell."""
        if self.members:
            raise WrongCall(f"{self.members[0]} is a Python object, so this model has no {purpose}")

    def block(self, X: Any) -> Block:
        if (
            self.direct
            and type(X) is np.ndarray
            and X.dtype is _DOUBLE
            and X.shape[1:] == (len(self.features),)
            and X.flags.c_contiguous
            and X.flags.aligned
        ):
            return Block(X)
        if not self.members and (row := self._one_row.block(X, self._conformed, self.model)):
            return row
        table = self._conformed(as_table(X))
        if is_sparse(table.data):
            return self.model.bind(described_table("X", columns_of(table, []), len(table)))
        if self.direct and table.is_numeric_array:
            return Block(np.require(table.data, _DOUBLE, ["C", "A"]))
        columns = self._columns(table) | answer_columns(self.members, table)
        return self.model.bind(described_table("X", columns, len(table)))

    @functools.cached_property
    def _one_row(self) -> OneRow:
        return OneRow()

    def _conformed(self, table: Table) -> Table:
        """The columns of training."""
        if len(table.names) == len(self.header) > len(self.features):
            table = conform(table, list(self.header), self.named, self.model.inputs)
            return table.select(self.features)
        return conform(table, self.features, self.named, self.model.inputs)

    def _columns(self, table: Table) -> dict[str, Column]:
        """Those that the model reads, as numbers or as texts."""
        model, given = self.model, table.columns()
        # An input such as "paid:local" is derived from "paid", whose numbers would not hold it.
        origins = {name.rpartition(":")[0] for name in model.read_inputs if name not in given}

        def cells(name: str, column: Any) -> Cells:
            if name in origins and not isinstance(column, Cells):
                return as_text(name, column)
            if name in model.text_inputs:
                return as_categories_or_codes(name, column)
            return as_numbers(name, column) or as_text(name, column)

        read = origins.union(model.inputs)
        return {
            name: Column(cells(name, column), keep=True)
            for name, column in given.items()
            if name in read
        }


def check_classes(members: list[Member], labels: list[Any]) -> None:
    """Catches a member that was fitted on encoded labels."""
    known = set(map(text_of, labels))
    for member in members if labels else ():
        extra = [label for label in member.classes if text_of(label) not in known]
        if extra and member.classes == list(range(len(known))):
            raise BadInput(
                f"{member} has the classes {member.classes}, which are codes for the labels "
                f"{sorted(labels, key=text_of)}; for the members of an ensemble, use "
                "moot.pool(ensemble)"
            )
        if len(extra) == len(member.classes):
            raise BadInput(f"{member} has the classes {extra}, but y has {labels}")
        if extra:
            warn(f"{member} has classes that y lacks: {extra}")
