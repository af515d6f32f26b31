"""The data sets of a study: files, data frames with a target column, and pairs (X, y)."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._dataset import MemoryDataset, columns_of
from ._fitted import check_classes
from ._host import Dataset, FileDataset, FileOptions, match_columns
from ._labels import Labels, as_classes, as_labels
from ._library import BadInput, WrongCall
from ._members import Member
from ._table import Table, as_table, conform, is_frame


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


@dataclass
class Reading:
    target: str | None
    ignore: Sequence[str]
    group: Any
    test: Any
    file_options: FileOptions

    def __post_init__(self) -> None:
        self.ignore = [self.ignore] if isinstance(self.ignore, str) else [*map(str, self.ignore)]

    def read(self, name: str, source: Any, members: list[Member]) -> tuple[Dataset, Dataset | None]:
        """The data, and the test rows if there are any."""
        if self.test is not None and is_path(self.test) != is_path(source):
            raise BadInput(
                f"{name}: the data and the test set must both be files, or both in memory"
            )
        if is_path(source):
            return self._read_files(name, os.fspath(source), members)
        if self.file_options != FileOptions():
            raise WrongCall(f"{name}: is in memory, so the options for reading files do not apply")
        table, labels, groups = self._split(name, source, self.target)
        check_classes(members, labels.distinct)
        columns = columns_of(table, members)
        codes = None if groups is None else as_labels(groups, len(table), "group").codes
        data = MemoryDataset(name, columns, labels, codes)
        if self.test is None:
            return data, None
        rows, truth, _ = self._split("test", self.test, labels.name if is_frame(source) else None)
        rows = conform(rows, table.names, table.named, table.names)
        return data, MemoryDataset("test", columns_of(rows, members, like=columns), truth)

    def _read_files(
        self, name: str, path: str, members: list[Member]
    ) -> tuple[Dataset, Dataset | None]:
        if members or not (self.group is None or isinstance(self.group, str)):
            raise BadInput(f"{path}: Python members and arrays of groups need the data in memory")
        options = ((str(self.target or ""), self.ignore, self.group or ""), self.file_options)
        data = FileDataset(path, name, *options)
        if self.test is None:
            return data, None
        return data, FileDataset(os.fspath(self.test), os.fspath(self.test), *options, data)

    def _split(self, name: str, source: Any, target: str | None) -> tuple[Table, Labels, Any]:
        """The features, the labels and the groups."""
        if isinstance(source, tuple) and len(source) == 2:
            X, y = source
        elif is_frame(source):
            by_name = {str(column): column for column in source.columns}
            if target is not None and str(target) not in by_name:
                raise BadInput(f"{name}: has no column {target!r}, only {', '.join(by_name)}")
            column = source.columns[-1] if target is None else by_name[str(target)]
            X, y = source.drop(columns=column), source[column]
        else:
            raise TypeError(f"{name}: a data set is a path, a data frame or a tuple (X, y)")
        table, groups = as_table(X), self.group
        dropped = [*self.ignore, groups] if isinstance(groups, str) else list(self.ignore)
        if source is not self.test:
            places = match_columns(dropped, dropped, table.names)
            dropped = [table.names[place] for place in places]
        if isinstance(groups, str):
            groups = table.columns()[dropped[-1]]
        kept = [column for column in table.names if column not in dropped]
        return table.select(kept), as_classes(y, len(table)), groups
