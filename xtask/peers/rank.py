"""Rank normalisation with NumPy's sort and searchsorted. Transposing is not timed."""

import json
import time

import numpy as np

BACKGROUND = 4171


def main() -> None:
    columns = np.ascontiguousarray(np.load("vectors/vectors.npy").T)
    start = time.perf_counter()
    tables = np.sort(columns[:, :BACKGROUND], axis=1)
    for table, column in zip(tables, columns, strict=True):
        column[:] = np.searchsorted(table, column) / BACKGROUND
    seconds = time.perf_counter() - start
    smaller = sum(float(np.rint(column * BACKGROUND).sum(dtype=np.float64)) for column in columns)
    print(json.dumps({"seconds": seconds, "smaller": smaller}))


if __name__ == "__main__":
    main()
