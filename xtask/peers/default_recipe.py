"""The default recipe for phones under the jackknife, as an expert would write it for OpenBLAS.

Everything is single precision and in place. WCCN has the rank and the randomised fit that ours has,
and is applied to inner products, so that no vector is whitened. Loading is not timed.
"""

import json
import sys
import time

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular

Matrix = NDArray[np.float32]

SIDES_PER_SPEAKER = 8
WEIGHTS = (1.0, 0.4, 1.0)
KNEE, EXPONENT, EMPHASIS, RIDGE = 1.0, 0.35, 1.5, 0.0015
RANK, LEADING_COLUMNS, COHORT, HIGHEST = 250, 8388, 1000, 200


def deviations(rows: Matrix) -> Matrix:
    """Each row less its speaker's mean."""
    by_speaker = rows.reshape(-1, SIDES_PER_SPEAKER, rows.shape[1])
    return np.asarray(by_speaker - by_speaker.mean(1, keepdims=True)).reshape(rows.shape)


def within_scatter(rows: Matrix, squares: Matrix) -> Matrix:
    """Each column's scatter within speakers, from its sum of squares."""
    sums = rows.reshape(-1, SIDES_PER_SPEAKER, rows.shape[1]).sum(1)
    return np.asarray(squares - np.einsum("ij,ij->j", sums, sums) / SIDES_PER_SPEAKER)


def scale(rows: Matrix, size: int, weight: float) -> Matrix:
    """Scales and centres one part by its first `size` rows, and returns its columns' variances."""
    background = rows[:size]
    frequencies = background.mean(0)
    rows *= np.divide(1, KNEE * frequencies, np.zeros_like(frequencies), where=frequencies > 1e-30)
    np.log1p(rows, out=rows)
    rows -= background.mean(0)
    tempering = frequencies**EXPONENT
    squares = np.einsum("ij,ij->j", background, background)
    freedom = size - size // SIDES_PER_SPEAKER
    total = squares / (size - 1) * tempering**2
    within = within_scatter(background, squares) / freedom * tempering**2
    power = EMPHASIS * freedom / (freedom + 300)
    emphasis = ((total + total.mean()) / (within + total.mean())) ** power
    variances = total * emphasis**2
    factor = weight / variances.sum()
    rows *= tempering * emphasis * np.sqrt(factor)
    return np.asarray(variances * factor)


def orthonormal(rows: Matrix) -> Matrix:
    factor = cholesky((rows @ rows.T).astype(np.float64), lower=True)
    inverse = solve_triangular(factor, np.eye(len(rows)), lower=True)
    return np.asarray(inverse.astype(np.float32) @ rows)


def whitening(rows: Matrix, size: int, variances: Matrix) -> Matrix:
    """For each row u, such that the whitened product of two rows is x·y - u·v, up to a factor."""
    leading = rows.take(np.sort(np.argsort(-variances)[:LEADING_COLUMNS]), axis=1)
    within = deviations(leading[:size])
    noise = np.random.default_rng(0).standard_normal((RANK, size), np.float32)
    directions = orthonormal(orthonormal((noise @ within) @ within.T) @ within)
    along = leading @ directions.T
    inside = deviations(along[:size])
    values, axes = np.linalg.eigh(inside.T @ inside)
    squares = np.einsum("ij,ij->j", rows[:size], rows[:size])
    ridge = RIDGE * within_scatter(rows[:size], squares).sum()
    return np.asarray(along @ (axes * np.sqrt(values / (values + ridge))))


def fold_scores(rows: Matrix, widths: list[int], size: int) -> Matrix:
    """The normalised cosines among the rows after the first `size`, which are the background."""
    parts = np.split(rows, np.cumsum(widths)[:-1], axis=1)
    variances = [scale(part, size, weight) for part, weight in zip(parts, WEIGHTS, strict=True)]
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    removed = whitening(rows, size, np.concatenate(variances))
    lengths = np.sqrt(1 - np.einsum("ij,ij->i", removed, removed))

    def cosines(others: slice) -> Matrix:
        products = rows[size:] @ rows[others].T
        products -= removed[size:] @ removed[others].T
        products /= lengths[size:, None]
        products /= lengths[others]
        return np.asarray(products)

    cohort = cosines(slice(0, size, size // COHORT))
    highest = np.partition(cohort, -HIGHEST, axis=1)[:, -HIGHEST:]
    scores = cosines(slice(size, None))
    scores -= highest.mean(1)
    scores /= 2 * highest.std(1)
    return np.asarray(scores + scores.T)


def main() -> None:
    parts = [np.load(f"{sys.argv[1]}/{part}/vectors.npy") for part in range(len(WEIGHTS))]
    counts = np.hstack(parts)
    folds = np.arange(len(counts)) // SIDES_PER_SPEAKER % 2
    size = len(counts) // 2
    start = time.perf_counter()
    widths = [part.shape[1] for part in parts]
    orders = [np.argsort(folds == fold, kind="stable") for fold in (0, 1)]
    scores = np.array([fold_scores(counts[order], widths, size) for order in orders])
    seconds = time.perf_counter() - start

    speakers = np.arange(size) // SIDES_PER_SPEAKER
    same = speakers[:, None] == speakers
    targets = np.sort(scores[:, same & ~np.eye(size, dtype=bool)], axis=None)
    nontargets = np.sort(scores[:, ~same], axis=None)
    misses = np.arange(len(targets)) / len(targets)
    false_alarms = 1 - np.searchsorted(nontargets, targets) / len(nontargets)
    print(json.dumps({"seconds": seconds, "eer": float(np.maximum(misses, false_alarms).min())}))


if __name__ == "__main__":
    main()
