"""The `by` of a comparison or an evaluation: columns whose values are scored apart."""

from collections.abc import Mapping
from typing import Any

from ._cells import cell_values, is_missing, text_of
from ._library import BadInput, WrongCall
from ._table import as_table, is_frame


def names_in(by: Any) -> list[str]:
    """`by` is a column, a list of them, or a dict from a name to one value for each row."""
    if by is None or isinstance(by, str):
        return [] if by is None else [by]
    if not isinstance(by, Mapping | list | tuple):
        raise WrongCall(
            "by is a column, a list of columns, or a dict from a name to each row's value"
        )
    return [*map(str, by)]


def cells_in(by: Any, data: Any) -> list[list[str]]:
    """For each of those, the cell of every row of the data, as a file would hold it."""
    if isinstance(by, Mapping):
        columns = list(by.values())
    else:
        columns = [_column(data, name) for name in names_in(by)]
    return [["" if is_missing(cell) else text_of(cell) for cell in column] for column in columns]


def _column(data: Any, name: str) -> Any:
    if is_frame(data):
        known = {str(column): data[column] for column in data.columns}
        if name in known:
            return known[name]
    table = as_table(data)
    if name not in table.names:
        raise BadInput(f"by: the data has no column {name!r}, only {', '.join(table.names[:30])}")
    return cell_values(table.columns()[name])
