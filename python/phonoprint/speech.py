"""One side's speech: files, NumPy audio or text."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

from ._work import StrPath

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class _Part:
    _: KW_ONLY
    stream: str | None = None
    """The one stream that it is for, where a store's streams read different files."""
    channel: str | int | None = None
    """1, 2, "A", "B" or "mix"."""
    spans: Sequence[tuple[float, float]] | None = None
    """The stretches to take, each a start and an end in seconds."""
    speaker_label: str | None = None
    """The speaker, as a transcript names them."""
    tier: str | int | None = None
    """A transcript's tier, by its name or its number from 1."""

    def _is_whole(self) -> bool:
        return all(
            own is None for own in (self.stream, self.channel, self.spans, self.speaker_label, self.tier)
        )

    def _with_source(self, **source: object) -> dict[str, Any]:
        spans = None
        if self.spans is not None:
            if any(isinstance(span, Real) for span in self.spans):
                raise TypeError("spans are a list of pairs, as in [(0, 9.5)]")
            spans = sorted([float(start), float(end)] for start, end in self.spans)
            overlap = any(earlier[1] > later[0] for earlier, later in pairwise(spans))
            if not spans or overlap or not all(0 <= start < end for start, end in spans):
                raise ValueError(
                    "spans must be one pair or more of a start and a later end, which do not overlap"
                )
        channel, tier = (None if own is None else str(own) for own in (self.channel, self.tier))
        return {
            "source": source,
            "stream": self.stream,
            "channel": channel,
            "spans": spans,
            "speaker_label": self.speaker_label,
            "tier": tier,
        }


@dataclass(frozen=True, eq=False)
class File(_Part):
    """A file, of which the keywords choose one speaker's speech. Without them, a path will do."""

    path: StrPath

    def _native(self) -> dict[str, Any]:
        if isinstance(self.path, str) and _reads_as_words(self.path):
            raise ValueError("a plain string is a path, and there is no such file; give words as Text(...)")
        return self._with_source(path=self.path)


@dataclass(frozen=True, eq=False)
class Text(_Part):
    """A transcript, or a lattice as text."""

    text: str = field(repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError('Text takes one string; for a list of words, give " ".join(words)')

    def _native(self) -> dict[str, Any]:
        return self._with_source(text=self.text)


@dataclass(frozen=True, eq=False)
class Audio(_Part):
    """One channel's samples, at `rate` a second: floats with full scale at 1, or 16-bit or 32-bit integers."""

    samples: ArrayLike = field(repr=False)
    rate: int

    def _floats(self) -> NDArray[np.float32]:
        import numpy as np

        samples = np.asarray(self.samples).squeeze()
        if samples.ndim != 1:
            raise ValueError(f"the samples have the shape {samples.shape}; give the speaker's channel alone")
        if samples.dtype in (np.int16, np.int32):
            samples = samples / -float(np.iinfo(samples.dtype).min)
        if samples.dtype.kind != "f":
            raise TypeError(f"samples of {samples.dtype} have no known full scale; give floats from -1 to 1")
        if not (0 < self.rate < 2**31 and self.rate == int(self.rate)):
            raise ValueError(f"the rate must be a whole number of samples a second, not {self.rate!r}")
        if not np.isfinite(samples).all():
            raise ValueError("some samples are NaN or infinite; check what made them")
        return np.ascontiguousarray(samples, dtype=np.float32)

    def _native(self) -> dict[str, Any]:
        return self._with_source(samples=self._floats(), rate=int(self.rate))


def _reads_as_words(path: str) -> bool:
    has_ending = os.path.splitext(path)[1][1:].isalnum()
    return " " in path and not has_ending and not os.path.exists(path)


Part: TypeAlias = "StrPath | File | Text | Audio | tuple[ArrayLike, int]"
Speech: TypeAlias = "Part | Sequence[Part]"
Samples: TypeAlias = "Speech | Sequence[Speech] | Mapping[str, Speech]"
"""Separate samples: a list, in which a file is named by its path and anything else by its number, or a dict by name."""


def is_list(given: Any) -> bool:
    """Whether it holds several things. A pair of samples and a rate is one, and so is an array of numbers."""
    if hasattr(given, "dtype"):
        return given.dtype.kind in "OU" and given.ndim == 1
    return isinstance(given, list | tuple) and not _is_audio_pair(given)


def _is_audio_pair(given: object) -> bool:
    return isinstance(given, list | tuple) and len(given) == 2 and isinstance(given[1], Real)


def parts(speech: Speech) -> list[File | Text | Audio]:
    """The parts of one side. A pair of samples and a rate is audio, as `soundfile.read` gives it."""
    if isinstance(speech, File | Text | Audio):
        return [speech]
    if isinstance(speech, str | os.PathLike):
        return [File(speech)]
    given: Any = speech
    if _is_audio_pair(given):
        return [Audio(*given)]
    if is_list(given) and len(given):
        return [part for each in given for part in parts(each)]
    raise TypeError(
        "speech is a path, File(path), Text(string), Audio(samples, rate), or a list of one side's parts"
    )


def native_side(speech: Speech) -> list[dict[str, Any]]:
    return [part._native() for part in parts(speech)]


def native_samples(samples: Samples) -> list[tuple[str, list[dict[str, Any]]]]:
    """Each sample's name and parts."""
    if isinstance(samples, Mapping):
        return [(str(name), native_side(speech)) for name, speech in samples.items()]
    listed: Any = samples if is_list(samples) else [samples]
    named: dict[str, list[dict[str, Any]]] = {}
    for number, speech in enumerate(listed, 1):
        side = native_side(speech)
        name = os.fspath(side[0]["source"].get("path", f"sample {number}"))
        if name in named:
            raise ValueError(f"{name} is there twice; to take two parts of it, give a dict that names them")
        named[name] = side
    return list(named.items())
