"""A trained system with its enrolled speakers."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._work import Progress, StrPath, work
from .errors import RefusedError
from .measures import Costs, native_costs
from .records import Answer, PagedAnswer, Record
from .speech import Samples, Speech, is_list, native_samples, native_side

References: TypeAlias = "StrPath | Sequence[StrPath] | Mapping[str, Speech]"
"""Speakers like the case: a folder with a file or a subfolder for each, their files, or their speech by name."""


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
    references: list[Record] | None
    """Each reference's `name`, with their `known_llr` and `questioned_llr`."""
    notes: list[str]
    """Caveats. Show them with the ratio."""

    def __bool__(self) -> bool:
        return self.accept


class Verdicts(list[Verdict]):
    """A verdict for each questioned sample, whose name is its `case`. One without a ratio has an `error`."""

    def __bool__(self) -> bool:
        raise TypeError("there is a verdict for each questioned sample; test each, or give one_sample=True")


class Identification(Answer):
    """The ranking of everyone enrolled, with every field of `identify --json`. It is true only if it names one."""

    speaker: str | None
    ranking: list[Record]

    def __bool__(self) -> bool:
        return self.speaker is not None


class CaseReport(Verdict, PagedAnswer):
    """A verdict with its material, its validation and its evidence."""


@dataclass(frozen=True, kw_only=True)
class Examiner:
    """What the examiner adds to a case report."""

    instructions: str | None = None
    """What they were asked to do, and by whom."""
    sources: str | None = None
    """Where the background and the references came from."""
    findings: str | None = None
    exhibits: Mapping[Any, str] = field(default_factory=dict)
    """The exhibit number of each file, by its path."""


class Linking(PagedAnswer):
    """Which samples are one speaker's, with every field of `link --json`. Its `page` has the heat map."""

    pairs: list[Record]
    """Each pair's `files`, `score` and `llr`."""
    groups: list[list[str]]
    refused: list[Record]
    notes: list[str]


class Store:
    """An open store, which threads may share. A case that gets no sound ratio raises `RefusedError`.

    A store runs a program of its own only if `allow_commands` has the token that its refusal shows. The other
    keywords are those of `run`.

    A store of lattices, phones, posteriors or vectors cannot check how speech was recorded. It gives a ratio only
    with references, or where a call states `same_conditions`: that the samples came as the background's did.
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
        self._opening = _opening(self.folder, allow_commands)
        self._native = _native.Store(self._opening)
        self._reopen = partial(
            Store, self.folder, allow_commands=allow_commands, cache=cache, threads=threads
        )
        self._work = work(cache, threads, progress)
        self._uncached = work(False, threads, progress)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"Store({str(self.folder)!r})"

    @cached_property
    def _in_same_conditions(self) -> _native.Store:
        return _native.Store({**self._opening, "same_conditions": True})

    def _judge(self, same_conditions: bool, references: References | None = None) -> _native.Store:
        if references is not None:
            return _native.Store.with_references(self._opening, _references(references), self._uncached)
        return self._in_same_conditions if same_conditions else self._native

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

    def verify(
        self, speaker: str, speech: Speech, *, costs: Costs | None = None, same_conditions: bool = False
    ) -> Verdict:
        """Judges the claim that the speech is an enrolled speaker's."""
        keys = native_costs(costs)
        return Verdict._from_native(
            self._judge(same_conditions).verify(speaker, native_side(speech), keys, self._work)
        )

    def identify(
        self, speech: Speech, *, costs: Costs | None = None, same_conditions: bool = False
    ) -> Identification:
        """Gives a `ranking` of all the enrolled speakers, and names one `speaker` or None."""
        keys = native_costs(costs, Costs(p_target=0.5, c_miss=1, c_fa=1))
        return Identification._from_native(
            self._judge(same_conditions).identify(native_side(speech), keys, self._work)
        )

    def explain(
        self, speaker: str, speech: Speech, *, top: int | None = 10, same_conditions: bool = False
    ) -> PagedAnswer:
        """Gives the `top` n-grams `["for"]` a claim and those `["against"]` it, or with None all."""
        if top is not None and top < 0:
            raise ValueError("top must be 0 or more, or None for all")
        most = sys.maxsize if top is None else top
        return PagedAnswer._from_native(
            self._judge(same_conditions).explain(speaker, native_side(speech), most, self._work)
        )

    def compare(
        self,
        known: Speech | Sequence[Speech],
        questioned: Samples,
        *,
        one_sample: bool = False,
        group: str | None = None,
        costs: Costs | None = None,
        references: References | None = None,
        same_conditions: bool = False,
    ) -> Verdict | Verdicts:
        """Compares known and questioned speech, storing and caching nothing.

        A list of `known` has an entry for each side, which may in turn be a list of that side's parts.
        Several `questioned` get a verdict each, unless they are stated to be the parts of `one_sample`.
        """
        cases = _cases(known, questioned, one_sample, group, costs)
        judge = self._judge(same_conditions, references)
        return _each(cases, lambda case: Verdict._from_native(judge.compare(case, self._uncached)))

    def link(
        self, samples: Samples, *, references: References | None = None, same_conditions: bool = False
    ) -> Linking:
        """Compares every pair of the samples and groups them by speaker, storing and caching nothing."""
        judge = self._judge(same_conditions, references)
        return Linking._from_native(judge.link(native_samples(samples), self._uncached))

    def report(
        self,
        known: Speech | Sequence[Speech],
        questioned: Samples,
        *,
        one_sample: bool = False,
        group: str | None = None,
        costs: Costs | None = None,
        references: References | None = None,
        same_conditions: bool = False,
        title: str | None = None,
        population: str | None = None,
        examiner: Examiner | None = None,
        clips: bool = True,
    ) -> Verdict | Verdicts:
        """Compares, and gives the case report as the verdict's `page`. Its `clips` are personal data."""
        cases = _cases(known, questioned, one_sample, group, costs)
        keys = _report_keys(title, population, examiner, clips)
        judge = self._judge(same_conditions, references)
        return _each(cases, lambda case: CaseReport._from_native(judge.report(case, keys, self._uncached)))

    def validate(self) -> PagedAnswer:
        """Gives the store's own error rates, for each condition and length that it covers."""
        return PagedAnswer._from_native(self._native.validate(self._work))


def adapt(
    references: References,
    out: StrPath,
    *,
    store: Store | StrPath | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Store:
    """Makes a store in the new folder `out` whose population is the references', and opens that.

    It has the model and the enrolled speakers of `store`, or else the ready-made model for recordings.
    """
    opening = store._opening if isinstance(store, Store) else _opening(store)
    _native.adapt(opening, _references(references), out, work(False, threads, progress))
    return Store(out, allow_commands=opening["allowed_commands"], threads=threads, progress=progress)


def compare(
    known: Speech | Sequence[Speech],
    questioned: Samples,
    *,
    one_sample: bool = False,
    references: References,
    costs: Costs | None = None,
    title: str | None = None,
    population: str | None = None,
    examiner: Examiner | None = None,
    clips: bool = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Verdict | Verdicts:
    """Compares recordings by the ready-made model, as `Store.report` does. Nothing is stored or cached."""
    cases, uncached = _cases(known, questioned, one_sample, None, costs), work(False, threads, progress)
    store = _native.Store.with_references(_opening(None), _references(references), uncached)
    keys = _report_keys(title, population, examiner, clips)
    return _each(cases, lambda case: CaseReport._from_native(store.report(case, keys, uncached)))


def _report_keys(
    title: str | None, population: str | None, examiner: Examiner | None, clips: bool
) -> dict[str, Any]:
    own = examiner or Examiner()
    exhibits = {os.fspath(file): number for file, number in own.exhibits.items()}
    return {**vars(own), "exhibits": exhibits, "title": title, "population": population, "clips": clips}


def _opening(folder: StrPath | None, allowed_commands: Sequence[str] = ()) -> dict[str, Any]:
    return {"folder": folder, "allowed_commands": allowed_commands, "same_conditions": False}


def _references(references: References) -> dict[str, Any]:
    if isinstance(references, Mapping):
        return {
            "paths": [],
            "named": native_samples(references),
        }
    return {
        "paths": [references] if isinstance(references, str | os.PathLike) else list(references),
        "named": [],
    }


def _cases(
    known: Speech | Sequence[Speech],
    questioned: Any,
    one_sample: bool,
    group: str | None,
    costs: Costs | None,
) -> dict[str, dict[str, Any]]:
    """A case for each questioned sample, by its name. Parts that are each for another stream are one sample."""
    sides: Any = known if is_list(known) else [known]
    shared = {
        "known": [native_side(side) for side in sides],
        "group": group,
        "costs": native_costs(costs),
        "decides": costs is not None,
    }
    streams = [getattr(own, "stream", None) for own in questioned] if is_list(questioned) else [None]
    if one_sample or (None not in streams and len(set(streams)) == len(streams)):
        questioned = {"questioned": questioned}
    return {name: {**shared, "questioned": sample} for name, sample in native_samples(questioned)}


def _each(cases: dict[str, dict[str, Any]], judge: Callable[[dict[str, Any]], Verdict]) -> Verdict | Verdicts:
    if len(cases) == 1:
        return judge(*cases.values())
    verdicts = Verdicts()
    for name, case in cases.items():
        try:
            verdict = judge(case)
        except RefusedError as refusal:
            verdict = Verdict(error=str(refusal), score=refusal.score, llr=None, accept=False)
            verdict._text = f"{refusal}\n"
        verdict["case"] = name
        verdicts.append(verdict)
    return verdicts
