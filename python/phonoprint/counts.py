"""Lattices, transcripts and CTC posteriors as SciPy matrices of n-gram counts."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native
from ._work import StrPath
from .speech import Text, is_list

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Counts:
    """A row for each side, and a column for each n-gram."""

    matrix: csr_array
    ngrams: list[str] = field(repr=False)
    """Each with spaces between its tokens."""

    def frequencies(self) -> csr_array:
        """Each count over its side's total for the columns of the same order, as a system has it."""
        import numpy as np

        orders = np.array([ngram.count(" ") for ngram in self.ngrams], dtype=np.intp)
        entries = self.matrix.tocoo()
        totals = np.zeros((entries.shape[0], orders.max(initial=0) + 1))
        np.add.at(totals, (entries.row, orders[entries.col]), entries.data)
        entries.data = entries.data / totals[entries.row, orders[entries.col]]
        return entries.tocsr()


def count(
    sides: Iterable[StrPath | Text | Sequence[StrPath | Text]],
    *,
    orders: Sequence[int] = (2,),
    ngrams: Sequence[str] | None = None,
    acoustic_scale: float | None = None,
    one_best: bool = False,
    words: bool = False,
) -> Counts:
    """The expected counts of lattices, or the plain counts of transcripts. A side is one file or a list of them.

    The columns are `ngrams`, such as a background's, or else all that are seen of the `orders`.
    `words` reads text as prose.
    """
    if isinstance(sides, str | os.PathLike | Text):
        raise TypeError("give a list with an entry for each side")
    sources = [[_source(part) for part in _as_list(side)] for side in sides]
    return _counted(sources, orders, ngrams, acoustic_scale=acoustic_scale, one_best=one_best, words=words)


def count_posteriors(
    sides: Iterable[ArrayLike | StrPath | list[ArrayLike | StrPath]],
    tokens: Sequence[str] | Mapping[str, int],
    *,
    blank: str | int,
    orders: Sequence[int] = (2,),
    ngrams: Sequence[str] | None = None,
    one_best: bool = False,
) -> Counts:
    """The expected counts of a CTC model's output.

    An utterance is an array or a `.npy` file of frames by `tokens`: probabilities, their logs or logits. A side
    is one utterance or a list of them. `blank` is the blank's label or its column.
    `tokens` are the columns' labels in order, or a dict from each label to its column.
    """
    if isinstance(tokens, Mapping):
        if sorted(tokens.values()) != list(range(len(tokens))):
            raise ValueError("the tokens' columns must count from 0, without gaps")
        tokens = sorted(tokens, key=tokens.__getitem__)
    tokens = ["<space>" if token.isspace() else token for token in tokens]
    if blank not in (tokens if isinstance(blank, str) else range(len(tokens))):
        raise ValueError(f"the blank {blank!r} is not among the {len(tokens)} tokens")
    column = tokens.index(blank) if isinstance(blank, str) else blank
    sources = [[_npy(utterance) for utterance in _as_list(side)] for side in sides]
    return _counted(sources, orders, ngrams, one_best=one_best, tokens=tokens, blank=column)


def _as_list(side: Any) -> list[Any]:
    return list(side) if is_list(side) else [side]


def _source(part: StrPath | Text) -> StrPath | bytes:
    if isinstance(part, str | os.PathLike):
        return part
    if not isinstance(part, Text) or not part._is_whole():
        raise TypeError("count takes a path or Text(string), without labels, tiers or other choices")
    return part.text.encode()


def _npy(utterance: ArrayLike | StrPath) -> StrPath | bytes:
    import numpy as np

    if isinstance(utterance, str | os.PathLike):
        return utterance
    frames = np.asarray(utterance, dtype=np.float32)
    if frames.ndim != 2:
        raise ValueError(f"an utterance is an array of frames by tokens, not of the shape {frames.shape}")
    file = io.BytesIO()
    np.save(file, frames)
    return file.getvalue()


def _counted(
    sources: list[list[StrPath | bytes]],
    orders: Sequence[int],
    ngrams: Sequence[str] | None,
    **chosen: object,
) -> Counts:
    from ._sparse import from_native

    if not all(sources):
        raise ValueError("a side has no files")
    if isinstance(ngrams, str):
        raise TypeError('ngrams are a list, as in ["a b"]')
    if isinstance(orders, int) or not all(order >= 1 for order in orders):
        raise ValueError("orders are a list of whole numbers from 1, as in [1, 2]")
    if ngrams is not None:
        ngrams = list(ngrams)
        if len(set(ngrams)) < len(ngrams):
            raise ValueError("an n-gram is listed twice")
        orders = sorted({ngram.count(" ") + 1 for ngram in ngrams})
    keys = {"acoustic_scale": None, "words": False, "tokens": None, "blank": 0, **chosen}
    counted = _native.count(sources, {"orders": list(orders), "ngrams": ngrams, **keys})
    return Counts(from_native(counted["rows"]), counted["ngrams"])
