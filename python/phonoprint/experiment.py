"""Experiments and privacy audits."""

from __future__ import annotations

import html
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from . import _native
from ._work import Config, Progress, StrPath, read_config, work
from .measures import Metrics
from .records import Page, Plot, Record

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Result(Metrics):
    """One system at one enrolment size, with every field that `metrics.json` has."""

    system: str
    enrol_sides: int | None
    calibrated: bool
    intervals: Record | None
    groups: list[Record]
    tuned: Record


class Outcome:
    """The results, scores, plots and report of a run."""

    results: list[Result]
    comparisons: list[Record]
    notes: list[str]
    """Caveats. Show them with the results."""
    skipped: list[Record]
    plots: dict[str, Plot]
    """By the names of their files, without folder and ending: `det`, `cllr` and so on."""
    report: Page

    def __init__(self, native: _native.Outcome) -> None:
        self._native: _native.Outcome | None = native
        self._table = native.table()
        files = native.files()
        self._metrics = Record._from_json(files["metrics.json"])
        self.results = [Result(result) for result in self._metrics.results]
        self.comparisons = self._metrics.comparisons
        self.notes = self._metrics.notes
        self.skipped = self._metrics.skipped
        self.plots = {
            PurePosixPath(name).stem: Plot(text) for name, text in files.items() if name.endswith(".svg")
        }
        self.report = Page(files["report.html"])

    @cached_property
    def scores(self) -> dict[str, NDArray[Any]]:
        """Every score, as columns for `pandas.DataFrame`.

        They are `system`, `enrol_sides`, `model`, `side` and `score`; with a key, `label`; and in an audit,
        `attacker`.
        """
        import numpy as np

        native = self._held().scores()
        names = np.array(native["names"], dtype=object)
        columns: dict[str, NDArray[Any]] = {}
        for column in ("system", "attacker", "enrol_sides", "model", "side", "score", "label"):
            values = native[column]
            if column in ("enrol_sides", "score"):
                columns[column] = values
            elif (values >= 0).all():
                columns[column] = names[values]
        return columns

    def write(self, folder: StrPath) -> None:
        """Writes what the command would, and never over a file that phonoprint did not write."""
        self._held().write(folder)

    def _held(self) -> _native.Outcome:
        if self._native is None:
            raise ValueError(
                "a pickled outcome cannot be written; write it where it was run, or give run `out`"
            )
        return self._native

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "scores": self.scores, "_native": None}

    def __repr__(self) -> str:
        return "\n".join([self._table, *(note for note in self.notes if note not in self._table)])

    def _repr_html_(self) -> str:
        figure = self.plots["det"].svg if "det" in self.plots else ""
        return f'<pre>{html.escape(repr(self))}</pre><div style="overflow-x:auto">{figure}</div>'


class Audit(Outcome):
    """A privacy audit. Each of its `results` has an `attacker` and rates of `identification`."""

    strongest: Result
    original: list[Result]
    """The same systems on speech that is not anonymised."""
    speakers: list[Record]
    """The most exposed first."""

    def __init__(self, native: _native.Outcome) -> None:
        super().__init__(native)
        self.strongest = Result(self._metrics.strongest)
        self.original = [Result(result) for result in self._metrics.original]
        self.speakers = self._metrics.speakers


def run(
    config: Config,
    *,
    out: StrPath | None = None,
    overrides: Mapping[str, Any] | None = None,
    cache: bool | StrPath = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Runs every system of a config, which is a TOML file or a dict of the same keys.

    The results are written only if there is a folder `out`. `overrides` change a file's keys, as in
    `{"corpus.root": "/data"}`. `cache` is the command's, another folder, or False. `progress` is called with a
    task's name, the items done and their total.
    """
    return Outcome(read_config(config, overrides).run(False, out, work(cache, threads, progress)))


def privacy(
    config: Config,
    *,
    out: StrPath | None = None,
    overrides: Mapping[str, Any] | None = None,
    cache: bool | StrPath = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Attacks the `anonymised` speech of a config's streams. The arguments are those of `run`."""
    return Audit(read_config(config, overrides).run(True, out, work(cache, threads, progress)))


def check(config: Config, *, overrides: Mapping[str, Any] | None = None) -> Record:
    """Checks a config, its lists and every file, without the long work."""
    return Record._from_json(read_config(config, overrides).check(work(False, None, None)))


def init(
    data: StrPath | Sequence[StrPath],
    *,
    anonymised: StrPath | Sequence[StrPath] = (),
    session_per_file: bool = False,
    out: StrPath | None = None,
) -> Path:
    """Describes a folder of speakers, or Kaldi data directories. Returns the path of the new config.

    The manifest and the config go into `out`, or else into the first folder.
    """
    folders, copies = (
        [own] if isinstance(own, str | os.PathLike) else list(own) for own in (data, anonymised)
    )
    if not folders:
        raise ValueError("give a folder of speakers, or Kaldi data directories")
    return _native.init(folders, copies, session_per_file, folders[0] if out is None else out)
