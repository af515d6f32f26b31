"""SciPy's matrices. A wide and sparse one reaches the library as one sparse column."""

import ctypes
from typing import Any

import numpy as np

from ._library import BadInput, SparseMatrix, encode

# The name of that column says where its indices start.
FROM_ZERO, FROM_ONE = "x0:sparse", "x1:sparse"
# The library's limit on a dense table.
_MOST_CELLS = 500_000_000


def is_sparse(data: Any) -> bool:
    return hasattr(data, "toarray")


def is_one_matrix(names: list[str]) -> bool:
    return names in ([FROM_ZERO], [FROM_ONE])


def stays_sparse(X: Any) -> bool:
    """The rule that the library has for LIBSVM files."""
    return X.ndim == 2 and X.shape[1] > 1000 and bool(10 * X.nnz < np.prod(X.shape, dtype=float))


def as_dense(X: Any) -> Any:
    if np.prod(X.shape, dtype=float) > _MOST_CELLS:
        raise BadInput(
            f"X is sparse with the shape {X.shape}, but this system needs it dense, with at most "
            f"{_MOST_CELLS} cells; select or hash its columns, or reduce them with TruncatedSVD"
        )
    return X.toarray()


def as_rows(X: Any) -> Any:
    """Compressed rows in which no index comes twice. It shares X's memory where it can."""
    from scipy.sparse import csr_matrix

    if X.shape[1] >= 2**32:
        raise BadInput(f"X has {X.shape[1]} columns, past the limit of {2**32 - 1}")
    rows = csr_matrix(X, dtype=np.float64)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def described_matrix(name: str, rows: Any) -> Any:
    """A pointer for `moot_table.sparse`. It keeps alive the arrays that it points to."""
    indices = rows.indices + 1 if name == FROM_ONE else rows.indices
    arrays: list[Any] = [
        np.ascontiguousarray(rows.indptr, np.int64),
        np.ascontiguousarray(indices, np.int32 if indices.itemsize == 4 else np.uint32),
        np.ascontiguousarray(rows.data),
    ]
    matrix = SparseMatrix(encode(name), rows.shape[1], *(array.ctypes.data for array in arrays))
    matrix.arrays = arrays
    return ctypes.pointer(matrix)
