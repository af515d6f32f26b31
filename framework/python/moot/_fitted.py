"""A model with what only Python knows of it: its labels, its table's columns and its members."""

import ctypes
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._calls import warn
from ._cells import LONG_CODE, Cells, as_numbers, as_text, per_level, text_of
from ._dataset import Extras, MemoryDataset, columns_of
from ._definitions import Definition
from ._description import Description, Settings, make_system
from ._host import Adjustments, FilePath
from ._labels import Labels, read_labels
from ._library import BadInput, WrongCall, encode
from ._members import Member, member_columns, refuse_model_file
from ._model import Block, Model
from ._parts import Parts
from ._table import Table, as_table, conform, has_default_names, is_frame

_DOUBLE = np.dtype(np.float64)


class Fitted:
    # Those of the frame that it was fitted on, for its Python members in a stream.
    dtypes: Mapping[str, Any] = {}

    def __init__(self, model: Model, features: list[str], named: bool, members: list[Member]):
        self.model = model
        self.features = features
        self.named = named
        self.members = members
        # In the model's order.
        self.labels = read_labels(model.classes, model.label_type())
        # A row of numbers is then what the model reads, as it stands.
        self.direct = model.inputs == features and not model.text_inputs and not model.date_inputs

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
        time_limit: float | None,
    ) -> "Fitted":
        parts = Parts()
        system, members = make_system(description, settings, parts), parts.members
        columns = columns_of(table, members)
        given = [*labels.distinct, *classes]
        check_classes(members, given)
        parts.note(table, given)
        data = MemoryDataset("X", columns, labels, extras, how)
        fitted = Fitted(
            Model.fit(system, data, seed, map(text_of, given), time_limit),
            table.names,
            table.named,
            members,
        )
        if any(isinstance(label, str) for label in given):
            fitted.labels = list(fitted.model.classes)
        fitted.adopt(given)
        fitted.dtypes = table.dtypes() if members else {}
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
        inputs = set(model.inputs)
        features = [name for name in model.header() if name in inputs]
        return Fitted(model, features, not has_default_names(features), [])

    def save(self, path: FilePath) -> None:
        refuse_model_file(self.members)
        self.model.save(path)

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
        table = conform(as_table(X), self.features, self.named, self.model.inputs)
        if self.direct and table.is_numeric_array:
            return Block(np.require(table.data, _DOUBLE, ["C", "A"]))
        if len(table) == 1 and not self.members and (row := self._plain_row(table)):
            return row
        return self._gather(table.columns() | member_columns(self.members, table), len(table))

    def _plain_row(self, table: Table) -> Block | None:
        """One row, taken cell by cell, since to open a column costs more than to predict. None if
        a cell needs more reading than a number or a text that stands for itself."""
        if is_frame(table.data):
            row = table.data.to_numpy(object)[0]
        elif isinstance(table.data, np.ndarray) and table.data.dtype == object:
            row = table.data[0]
        else:
            return None
        model, cells = self.model, dict(zip(table.names, row, strict=True))
        values = [np.nan] * len(model.inputs)
        texts = (ctypes.c_char_p * len(values))()
        for i, name in enumerate(model.inputs):
            cell = cells[name]
            if cell is None or (type(cell) is float and math.isnan(cell)):
                continue
            is_whole = type(cell) is int and abs(cell) < LONG_CODE
            if name in model.text_inputs and (type(cell) is str or is_whole):
                texts[i] = encode(str(cell)) or None
            elif name in model.text_inputs or name in model.date_inputs:
                return None
            elif type(cell) is float or is_whole:
                values[i] = cell
            else:
                return None
        pointers = np.frombuffer(texts, np.uintp)[None] if model.text_inputs else None
        return Block(np.array([values], _DOUBLE), pointers, texts)

    def _gather(self, columns: dict[str, Any], count: int) -> Block:
        inputs = self.model.inputs
        values = np.full((count, len(inputs)), np.nan)
        texts = None
        owners = []
        for i, name in enumerate(inputs):
            is_text = name in self.model.text_inputs
            cells: Cells | None = None if is_text else as_numbers(name, columns[name])
            # Numbers such as 20210403, given for dates, are read as they would be in a file.
            if cells is not None and (cells.is_date or name not in self.model.date_inputs):
                values[:, i] = cells.values
                continue
            cells = as_text(name, columns[name])
            levels = cells.levels or []
            if not is_text:
                values[:, i] = per_level(cells, self.model.read_cells(i, levels), np.nan)
                if name not in self.model.spelled_inputs:
                    continue
            texts = np.zeros(values.shape, np.uintp) if texts is None else texts
            owners.append((ctypes.c_char_p * len(levels))(*map(encode, levels)))
            texts[:, i] = per_level(cells, np.frombuffer(owners[-1], np.uintp), 0)
        return Block(values, texts, owners)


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
