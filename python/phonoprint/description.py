"""What a phonetician would measure of some recordings."""

from __future__ import annotations

from . import _native
from ._work import Progress, work
from .records import PagedAnswer, Record
from .speech import Samples, native_samples


class Description(PagedAnswer):
    """The measures of each of the `samples`, with every field of `describe --json`."""

    samples: list[Record]
    csv: str
    """A table with a row for each figure."""
    textgrids: dict[str, str]
    """The text of each recording's Praat TextGrid, by its file name."""


def describe(
    samples: Samples, *, clips: bool = True, threads: int | None = None, progress: Progress | None = None
) -> Description:
    """Measures pitch, formants, sibilants, timing and the recording. The page's `clips` are personal data."""
    native = _native.describe(native_samples(samples), clips, work(False, threads, progress))
    description = Description._from_native(native["answer"])
    description.csv, description.textgrids = native["csv"], native["textgrids"]
    return description
