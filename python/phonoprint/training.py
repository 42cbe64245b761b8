"""Training a store, on a config or on speech in memory."""

from __future__ import annotations

import csv
import logging
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from ._work import Config, Progress, StrPath, read_config, work
from .errors import Error
from .records import Record
from .speech import Audio, Speech, Text, parts
from .store import Store


@dataclass(frozen=True, eq=False)
class Side:
    """One side of a background that is in memory. Its speech is `Audio` or `Text`, or a list of either."""

    speaker: str
    speech: Speech
    _: KW_ONLY
    session: str | None = None
    """The occasion of recording. Without sessions, ratios may be overstated and are not put in words."""
    group: str | None = None

    def __post_init__(self) -> None:
        for label in (self.speaker, self.session, self.group):
            if not isinstance(label, str | Integral | None) or label == "":
                raise ValueError(
                    f"a speaker, session or group must be a name or a whole number, not {label!r}"
                )


def train(
    background: Config | Iterable[Side],
    out: StrPath,
    *,
    system: str | None = None,
    exclude_fold: str | int | None = None,
    like: Sequence[StrPath] = (),
    enrolled_from: StrPath | None = None,
    model_from: StrPath | None = None,
    overrides: Mapping[str, Any] | None = None,
    cache: bool | StrPath = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Store:
    """Fits a system and its calibration into the new folder `out`, and opens that.

    The background is a config, or `Side`s. Those pass through a private temporary folder, and have the systems
    `phones` and `traits` for audio, or `words`. The keywords are the options of the command, and those of `run`.
    """
    keys = {
        "system": system,
        "exclude_fold": None if exclude_fold is None else str(exclude_fold),
        "enrolled_from": enrolled_from,
        "model_from": model_from,
        "like": like,
    }
    how = work(cache, threads, progress)
    if isinstance(background, str | os.PathLike | Mapping):
        native = read_config(background, overrides).train(out, keys, how)
    else:
        with tempfile.TemporaryDirectory(prefix="phonoprint-") as folder:
            try:
                native = read_config(_write_corpus(background, Path(folder)), overrides).train(out, keys, how)
            except Error as error:
                # The files are about to go, and their names say which sides they were.
                error.args = (str(error).replace(folder + os.sep, ""),)
                raise
    for left in Record._from_json(native).get("left_behind", []):
        logging.getLogger("phonoprint").warning("left behind %r: %s", left.speaker, left.reason)
    return Store(out, cache=cache, threads=threads, progress=progress)


def _write_corpus(sides: Iterable[Side], folder: Path) -> dict[str, Any]:
    """Writes the sides' files and their manifest, and returns the config."""
    rows, kinds = [], set()
    for number, side in enumerate(sides):
        if not isinstance(side, Side):
            raise TypeError("a background in memory is a list of Side(speaker, speech, session=, group=)")
        for index, part in enumerate(parts(side.speech)):
            name = f"side-{number}-part-{index}"
            kinds.add(_write_part(part, folder / name))
            labels = {"speaker": side.speaker, "session": side.session, "group": side.group}
            rows.append({"side": f"side-{number}", "utt": name, **labels})
    if len(kinds) != 1:
        raise ValueError("the background needs sides, and they must be all audio or all text")
    columns = [column for column in rows[0] if any(row[column] is not None for row in rows)]
    for row in rows:
        if lacking := [column for column in columns if row[column] is None]:
            raise ValueError(f"{row['side']} has no {lacking[0]}; give every side one, or none")
    with open(folder / "manifest.tsv", "w", encoding="utf-8", newline="") as manifest:
        writer = csv.DictWriter(manifest, columns, extrasaction="ignore", delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    streams = {"words": {"text": "{utt}", "tokens": "words"}}
    if kinds == {"audio"}:
        streams = {"phones": {"audio": "{utt}"}, "traits": {"audio": "{utt}", "features": "traits"}}
    systems = {name: {"stream": name, "preferred": name != "traits"} for name in streams}
    return {"corpus": {"root": folder}, "streams": streams, "systems": systems}


def _write_part(part: object, path: Path) -> str:
    """Returns its kind."""
    from scipy.io import wavfile

    if not isinstance(part, Audio | Text):
        raise TypeError("a Side holds Audio or Text; for files, give train the config that init writes")
    if not part._is_whole():
        raise ValueError("a Side holds one speaker's speech as it is, without spans, labels or other choices")
    if isinstance(part, Text):
        path.write_text(part.text, encoding="utf-8")
        return "text"
    samples = part._floats()
    wavfile.write(path, int(part.rate), samples)
    return "audio"
