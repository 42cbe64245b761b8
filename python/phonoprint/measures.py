"""The metrics of any detector's scores."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from . import _native
from .records import Record

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Costs:
    """The prior of a target and the costs of both errors, for a decision or a detection cost."""

    p_target: float = 0.01
    c_miss: float = 10.0
    c_fa: float = 1.0


class Metrics(Record):
    """Rates are fractions. `cllr` and `actual_dcf` take scores for natural-log likelihood ratios."""

    eer: float
    hull_eer: float
    min_dcf: float
    actual_dcf: float
    cllr: float | None
    """None if it is infinite."""
    min_cllr: float
    linkability: float | None
    """None for fewer than 20 targets."""
    zebra: Record
    targets: int
    nontargets: int
    looks_inverted: bool
    costs: Record


def metrics(targets: ArrayLike, nontargets: ArrayLike, *, costs: Costs | None = None) -> Metrics:
    """Measures the scores of same-speaker trials against those of different speakers. Higher means "same"."""
    import numpy as np

    classes = [np.asarray(scores) for scores in (targets, nontargets)]
    if any(scores.ndim != 1 for scores in classes):
        raise ValueError("give each class as a one-dimensional array of scores")
    is_binary = [set(np.unique(scores).tolist()) == {0, 1} for scores in classes]
    if len(classes[0]) == len(classes[1]) and sum(is_binary) == 1:
        raise ValueError(
            "one array looks like labels; give metrics(scores[labels == 1], scores[labels == 0])"
        )
    same, different = (np.ascontiguousarray(scores, dtype=np.float64) for scores in classes)
    return Metrics._from_json(_native.metrics(same, different, asdict(costs or Costs())))
