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
    """The prior of a target and the costs of both errors, for a decision or a detection cost.

    One that is not set is the command's: 0.01, 10 and 1, or for `identify` 0.5, 1 and 1.
    """

    p_target: float | None = None
    c_miss: float | None = None
    c_fa: float | None = None


USUAL_COSTS = Costs(p_target=0.01, c_miss=10, c_fa=1)


def native_costs(costs: Costs | None, usual: Costs = USUAL_COSTS) -> dict[str, float]:
    if not isinstance(costs, Costs | None):
        raise TypeError("give costs as Costs(p_target=, c_miss=, c_fa=)")
    chosen = asdict(costs or usual)
    return asdict(usual) | {key: value for key, value in chosen.items() if value is not None}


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

    if any(np.ma.is_masked(scores) for scores in (targets, nontargets)):
        raise ValueError("some scores are masked; give scores.compressed()")
    classes = [np.asarray(scores) for scores in (targets, nontargets)]
    if any(scores.ndim != 1 for scores in classes):
        raise ValueError("give each class as a one-dimensional array of scores")
    is_binary = [set(np.unique(scores).tolist()) == {0, 1} for scores in classes]
    if len(classes[0]) == len(classes[1]) and sum(is_binary) == 1:
        raise ValueError(
            "one array looks like labels; give metrics(scores[labels == 1], scores[labels == 0])"
        )
    same, different = (np.ascontiguousarray(scores, dtype=np.float64) for scores in classes)
    return Metrics._from_json(_native.metrics(same, different, native_costs(costs)))
