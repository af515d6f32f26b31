"""The data sets of a study: files, data frames with a target column, and pairs (X, y)."""

import numbers
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._cells import cell_values, text_of
from ._dataset import Extras, MemoryDataset, columns_of
from ._fitted import check_classes
from ._host import Adjustments, Dataset, FileDataset, FileOptions, Roles, match_columns
from ._labels import Labels, as_classes, as_labels
from ._library import BadInput, WrongCall
from ._members import Member
from ._parts import Parts
from ._segments import cells_in, names_in
from ._splits import splits_by_column, splits_by_splitter
from ._table import Table, as_table, conform, is_arrow, is_frame, require_same_order
from ._times import as_times
from ._weights import ClassWeight, as_row_weights, class_weight_texts


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


@dataclass
class Reading:
    target: str | None
    ignore: Sequence[str]
    group: Any
    test: Any
    file_options: FileOptions
    sample_weight: Any = None
    class_weight: ClassWeight = None
    group_duplicates: bool = False
    positive: Any = None
    fold_column: Any = None
    time: Any = None
    finds_groups: bool = True
    # A scikit-learn splitter, or pairs of training and test rows.
    splitter: Any = None
    by: Any = None

    def __post_init__(self) -> None:
        self.ignore = [self.ignore] if isinstance(self.ignore, str) else [*map(str, self.ignore)]
        self.group, self.sample_weight, self.fold_column, self.time = (
            str(role) if isinstance(role, numbers.Integral) else role
            for role in (self.group, self.sample_weight, self.fold_column, self.time)
        )
        if isinstance(self.group, str) and self.group == "none":
            self.group, self.finds_groups = None, False

    def read(
        self, name: str, source: Any, parts: Parts, spellings: bool
    ) -> tuple[Dataset, Dataset | None]:
        """The data, and the test rows if there are any."""
        members = parts.members
        if self.test is not None and is_path(self.test) != is_path(source):
            raise BadInput(
                f"{name}: the data and the test set must both be files, or both in memory"
            )
        if is_path(source):
            return self._read_files(name, os.fspath(source), members, spellings)
        if self.file_options != FileOptions(date_order=self.file_options.date_order):
            raise WrongCall(f"{name}: is in memory, so the options for reading files do not apply")
        table, labels, extras, folds = self._split(name, source, self.target)
        table = table.dense() if parts.has_classifiers() or spellings else table
        check_classes(members, labels.distinct)
        parts.note(table, labels.distinct)
        how = self._adjustments()
        how.time = as_times(self._time_of(name, source), len(table))
        if folds is not None:
            how.splits = splits_by_column(as_labels(folds, len(table), "fold_column"))
        elif self.splitter is not None:
            how.splits = splits_by_splitter(self.splitter, table.data, labels, extras.groups)
        data = MemoryDataset(name, columns_of(table, members), labels, extras, how)
        if self.test is None:
            return data, None
        is_pair = isinstance(source, tuple)
        rows, truth, extras, _ = self._split("test", self.test, None if is_pair else labels.name)
        columns = columns_of(conform(rows, table.names, table.named, table.names), members)
        return data, MemoryDataset("test", columns, truth, extras, self._adjustments(data))

    def cells_to_score_by(self, source: Any) -> list[list[str]]:
        """The library reads those of a file for itself."""
        tested = source if self.test is None else self.test
        if is_path(tested) and not isinstance(self.by, Mapping):
            return []
        return cells_in(self.by, tested[0] if isinstance(tested, tuple) else tested)

    def _time_of(self, name: str, source: Any) -> Any:
        """The library finds a column by its name, unless it is ignored and never gets there."""
        if not isinstance(self.time, str) or self.time not in self.ignore:
            return self.time
        table, _ = _features_and_labels(name, source, self.target)
        return cell_values(table.columns().get(self.time))

    def _adjustments(self, training: Dataset | None = None) -> Adjustments:
        positive = "" if self.positive is None else text_of(self.positive)
        weights = class_weight_texts(self.class_weight)
        return Adjustments(
            weights, self.group_duplicates, training, positive, (), self.finds_groups
        )

    def _read_files(
        self, name: str, path: str, members: list[Member], spellings: bool
    ) -> tuple[Dataset, Dataset | None]:
        given = (self.group, self.sample_weight, self.fold_column, self.time)
        if (
            members
            or self.splitter is not None
            or not all(isinstance(r, str | None) for r in given)
        ):
            raise BadInput(
                f"{path}: fitted Python members, splitters, and arrays of groups, weights, folds "
                "or times need the data in memory"
            )
        roles = Roles(
            str(self.target or ""),
            self.ignore,
            self.group or "",
            self.sample_weight or "",
            spellings,
            self.fold_column or "",
            self.time or "",
            [] if isinstance(self.by, Mapping) else names_in(self.by),
        )
        data = FileDataset(path, name, roles, self.file_options, self._adjustments())
        if self.test is None:
            return data, None
        test = os.fspath(self.test)
        return data, FileDataset(test, test, roles, self.file_options, self._adjustments(data))

    def _split(
        self, name: str, source: Any, target: str | None
    ) -> tuple[Table, Labels, Extras, Any]:
        """The last is each row's fold, or None."""
        table, labels = _features_and_labels(name, source, target)
        is_test = source is self.test
        roles = (self.group, self.sample_weight, self.fold_column)
        columns = [role for role in roles if isinstance(role, str)]
        dropped = [*self.ignore, *columns]
        if not is_test:
            require_same_order(
                table.data,
                group=self.group,
                sample_weight=self.sample_weight,
                fold_column=self.fold_column,
                time=self.time,
            )
        if target is None and not isinstance(source, tuple):
            _require_sure_target(name, labels.name, [c for c in table.names if c not in dropped])
        if is_frame(table.data):
            # Columns 0, 1 and so on have become x1, x2.
            renamed = dict(zip(map(str, table.data.columns), table.names, strict=True))
            dropped = [renamed.get(column, column) for column in dropped]
        if not is_test:
            dropped = [table.names[place] for place in match_columns(dropped, dropped, table.names)]
        found = dict(zip(reversed(columns), reversed(dropped), strict=False))

        def values_of(role: Any) -> Any:
            """Test rows can have weights only as a column of their own."""
            if isinstance(role, str):
                return cell_values(table.columns().get(found[role]))
            return None if is_test else role

        groups = values_of(self.group)
        extras = Extras(
            None if groups is None else as_labels(groups, len(table), "group").codes,
            as_row_weights(values_of(self.sample_weight), len(table)),
            self.file_options.date_order,
        )
        return (
            table.select([column for column in table.names if column not in dropped]),
            labels,
            extras,
            values_of(self.fold_column),
        )


def _require_sure_target(name: str, last: str, others: list[str]) -> None:
    named = [c for c in (*others, last) if c.lower() in ("class", "label", "target")]
    if named and named[-1] != last:
        raise BadInput(
            f"{name}: the classes may be in column {named[0]!r} or in {last!r}; pass "
            f"target={named[0]!r} or target={last!r}"
        )


def _features_and_labels(name: str, source: Any, target: str | None) -> tuple[Table, Labels]:
    if isinstance(source, tuple) and len(source) == 2:
        require_same_order(source[0], y=source[1])
        table = as_table(source[0])
        return table, as_classes(source[1], len(table))
    if not is_frame(source) and not is_arrow(source):
        raise TypeError(f"{name}: a data set is a path, a data frame or a tuple (X, y)")
    whole = None if is_frame(source) else as_table(source)
    by_name = {str(column): column for column in (source.columns if whole is None else whole.names)}
    if target is not None and str(target) not in by_name:
        raise BadInput(f"{name}: has no column {target!r}, only {', '.join(by_name)}")
    column = by_name[list(by_name)[-1] if target is None else str(target)]
    if whole is None:
        table, y = as_table(source.drop(columns=column)), source[column]
    else:
        table = whole.select([other for other in whole.names if other != column])
        y = cell_values(whole.columns()[column])
    return table, as_classes(y, len(table))._replace(name=str(column))
