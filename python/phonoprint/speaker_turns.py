"""Who speaks when in a recording."""

from dataclasses import dataclass

from . import _native
from ._work import StrPath, work


@dataclass(frozen=True)
class Turn:
    """A stretch in which one speaker talks, from `start` to `end` seconds."""

    speaker: str
    start: float
    end: float


def turns(path: StrPath, *, speakers: int | None = None, channel: str | int | None = None) -> list[Turn]:
    """Proposes who speaks when, by the voice model. Check the turns by ear before you rely on them.

    `speakers` is how many people speak, if you know. One speaker's turns are the `spans` of a `File`.
    """
    if speakers is not None and speakers < 1:
        raise ValueError("speakers must be 1 or more, or None to have their number estimated")
    named = None if channel is None else str(channel)
    return [Turn(**fields) for fields in _native.turns(path, named, speakers, work(False, None, None))]
