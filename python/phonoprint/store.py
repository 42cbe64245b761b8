"""A trained system with its enrolled speakers."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from . import _native
from ._work import Progress, StrPath, work
from .measures import Costs, native_costs
from .records import Answer, PagedAnswer, Record
from .speech import Speech, is_list, native_side


class Verdict(Answer):
    """The answer to one claim, with every field of `verify --json`. It is true only if it accepts."""

    speaker: str
    score: float
    llr: float
    """The natural log of the likelihood ratio."""
    llr_interval: list[float] | None
    likelihood_ratio: float
    verbal: str | None
    accept: bool
    notes: list[str]
    """Caveats. Show them with the ratio."""

    def __bool__(self) -> bool:
        return self.accept


class Identification(Answer):
    """The ranking of everyone enrolled, with every field of `identify --json`. It is true only if it names one."""

    speaker: str | None
    ranking: list[Record]

    def __bool__(self) -> bool:
        return self.speaker is not None


class CaseReport(Verdict, PagedAnswer):
    """A verdict with its material, its validation and its evidence."""


class Store:
    """An open store, which threads may share. A case that gets no sound ratio raises `RefusedError`.

    A store runs a program of its own only if `allow_commands` has the token that its refusal shows. The other
    keywords are those of `run`.
    """

    def __init__(
        self,
        folder: StrPath,
        *,
        allow_commands: Sequence[str] = (),
        cache: bool | StrPath = True,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.folder = Path(folder).absolute()
        self._native = _native.Store(self.folder, allow_commands)
        self._reopen = partial(
            Store, self.folder, allow_commands=allow_commands, cache=cache, threads=threads
        )
        self._work = work(cache, threads, progress)
        self._uncached = work(False, threads, progress)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"Store({str(self.folder)!r})"

    @property
    def conditions(self) -> list[str]:
        """The conditions that it covers, the background's own first."""
        return self._native.conditions()

    def speakers(self) -> list[Record]:
        """Each enrolled `speaker`, with their `group` and number of `sides`."""
        speakers: list[Record] = json.loads(self._native.speakers(), object_hook=Record)
        return speakers

    def enrol(self, speaker: str, speech: Speech, *, group: str | None = None) -> Record:
        """Adds one side to a speaker, who may be new, and is compared with the background's `group`."""
        return Record._from_json(self._native.enrol(speaker, native_side(speech), group, self._work))

    def remove(self, speaker: str) -> None:
        """Deletes a speaker from the store and from the cache."""
        self._native.remove(speaker, self._work)

    def verify(self, speaker: str, speech: Speech, *, costs: Costs | None = None) -> Verdict:
        """Judges the claim that the speech is an enrolled speaker's."""
        keys = native_costs(costs)
        return Verdict._from_native(self._native.verify(speaker, native_side(speech), keys, self._work))

    def identify(self, speech: Speech, *, costs: Costs | None = None) -> Identification:
        """Gives a `ranking` of all the enrolled speakers, and names one `speaker` or None."""
        keys = native_costs(costs, Costs(p_target=0.5, c_miss=1, c_fa=1))
        return Identification._from_native(self._native.identify(native_side(speech), keys, self._work))

    def explain(self, speaker: str, speech: Speech, *, top: int | None = 10) -> PagedAnswer:
        """Gives the `top` n-grams `["for"]` a claim and those `["against"]` it, or with None all."""
        if top is not None and top < 0:
            raise ValueError("top must be 0 or more, or None for all")
        most = sys.maxsize if top is None else top
        return PagedAnswer._from_native(self._native.explain(speaker, native_side(speech), most, self._work))

    def compare(
        self,
        known: Speech | Sequence[Speech],
        questioned: Speech,
        *,
        group: str | None = None,
        costs: Costs | None = None,
    ) -> Verdict:
        """Compares known and questioned speech, storing and caching nothing.

        A list of `known` has an entry for each side, which may in turn be a list of that side's parts.
        """
        case = _case(known, questioned, group, costs)
        return Verdict._from_native(self._native.compare(case, self._uncached))

    def report(
        self,
        known: Speech | Sequence[Speech],
        questioned: Speech,
        *,
        group: str | None = None,
        costs: Costs | None = None,
        title: str | None = None,
        population: str | None = None,
        clips: bool = True,
    ) -> CaseReport:
        """Compares, and gives the case report as the verdict's `page`. Its `clips` are personal data."""
        case = _case(known, questioned, group, costs)
        return CaseReport._from_native(
            self._native.report(case, title, population, not clips, self._uncached)
        )

    def validate(self) -> PagedAnswer:
        """Gives the store's own error rates, for each condition and length that it covers."""
        return PagedAnswer._from_native(self._native.validate(self._work))


def _case(
    known: Speech | Sequence[Speech], questioned: Speech, group: str | None, costs: Costs | None
) -> dict[str, Any]:
    sides: Any = known if is_list(known) else [known]
    return {
        "known": [native_side(side) for side in sides],
        "questioned": native_side(questioned),
        "group": group,
        "costs": native_costs(costs),
    }
