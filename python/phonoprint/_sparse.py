"""Matrices on their way to and from the native module."""

from typing import Any

import numpy as np
from scipy import sparse


def to_native(matrix: Any) -> dict[str, Any]:
    rows = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    return {
        "data": rows.data,
        "indices": rows.indices.astype(np.uint32),
        "indptr": rows.indptr.astype(np.uintp),
        "columns": rows.shape[1],
    }


def from_native(native: dict[str, Any]) -> sparse.csr_array:
    # Most of scikit-learn takes only 32-bit indices.
    index = np.int32 if len(native["data"]) <= np.iinfo(np.int32).max else np.int64
    arrays = (native["data"], native["indices"].astype(index), native["indptr"].astype(index))
    rows = sparse.csr_array(arrays, shape=(len(native["indptr"]) - 1, native["columns"]))
    rows.sort_indices()
    return rows
