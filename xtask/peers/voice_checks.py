"""How often `turns` hears two voices where there is one, and one where there are two.

    voice_checks.py PHONOPRINT WORK

Its speakers are fold 2 of the reference data's librispeech, and Common Voice. It needs what casework.py needs.
"""

import csv
import importlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(os.environ["PHONOPRINT_SHARED"], "tools")))
casework = importlib.import_module("casework")
conditions, RATE = casework.conditions, casework.RATE
SIDES = 100
TURNS = 6

Turns = list[tuple[float, float, str]]
Row = dict[str, str]


def turns_of(program: str, recording: Path) -> Turns:
    """There are none if no speech is heard."""
    done = subprocess.run([program, "turns", recording], capture_output=True, text=True, check=False)
    if "no speech is heard" not in done.stderr:
        done.check_returncode()
    rows = (line.split() for line in done.stdout.splitlines())
    return [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]


def has_several(turns: Turns) -> bool:
    return len({speaker for _, _, speaker in turns}) > 1


def sides_of(corpus: str) -> list[Row]:
    root = casework.mismatch.CORPORA / corpus
    with (root / "manifest.tsv").open() as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    rows = [row for row in rows if corpus != "librispeech" or row["fold"] == "2"]
    return [
        row | {"path": str(root / f"audio/{row['side']}.ogg")} for row in rows[:: max(1, len(rows) // SIDES)]
    ]


def one_speaker(
    program: str, sides: list[Row], condition: Callable[[Path, Path, Any], None], out: Path
) -> str:
    sources = [Path(side["path"]) for side in sides]
    files = [
        conditions.apply(condition, source, out.with_stem(f"{out.stem}-{source.stem}")) for source in sources
    ]
    turns = [turns_of(program, file) for file in files]
    several, silent = sum(map(has_several, turns)), turns.count([])
    return f"{several} of {len(files)} are taken for several, and {silent} for no speech"


def interviews(program: str, sides: list[Row], share: float, out: Path) -> str:
    """Two speakers of one group take turns on one device. The second has this share of the time."""
    rng, found, right, heard = np.random.default_rng(1), 0, 0.0, 0.0
    for side in sides:
        others = [
            other
            for other in sides
            if other["speaker"] != side["speaker"] and other["group"] == side["group"]
        ]
        first, second = (
            casework.read(Path(row["path"])) for row in (side, others[rng.integers(len(others))])
        )
        second = second[: int(len(first) * share / (1 - share))]
        pairs = zip(*(np.array_split(voice / voice.std(), TURNS) for voice in (first, second)), strict=True)
        parts = [part for pair in pairs for part in pair]
        conditions.write(out, casework.on_some_device(np.concatenate(parts), rng))
        truth = np.concatenate([np.full(len(part), at % 2) for at, part in enumerate(parts)])
        turns = turns_of(program, out)
        found += has_several(turns)
        seconds: dict[str, Any] = {}
        for start, end, speaker in turns:
            own = np.bincount(truth[int(start * RATE) : int(end * RATE)], minlength=2)
            seconds[speaker] = seconds.get(speaker, 0) + own
        table = [*seconds.values(), np.zeros(2)]
        right += max(one[0] + other[1] for one in table for other in table if one is not other)
        heard += np.sum(table)
    return f"{found} of {len(sides)} are found, and {right / heard:.1%} of the time goes to the right speaker"


def main(program: str, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    recordings = casework.recordings()
    for corpus in ("librispeech", "commonvoice"):
        sides = sides_of(corpus)
        for name in ("clean", "device", "note", "call", "pauses", "hold"):
            out = work / (name + recordings.suffixes.get(name, ".wav"))
            print(
                f"{corpus}, {name}: {one_speaker(program, sides, recordings.conditions[name], out)}",
                flush=True,
            )
        for share in (0.5, 0.2):
            print(
                f"{corpus}, {share:.0%} another's: {interviews(program, sides, share, work / 'two.wav')}",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
