"""Measures `describe` and `link` on LibriSpeech: phonetic_checks.py PHONOPRINT CHECK WORK

The checks:
  praat      pitch and long-term formants of 40 sides beside Praat's, which also opens the TextGrids
  variation  each measure's variation within and between speakers, and its EER alone
  link       the groups of the voice notes of casework.py, whose WORK folder this must be given
  fusion     the held-out Cllr of those notes' ratios, with and without the measures; WORK likewise
"""

import csv
import io
import itertools
import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

PROGRAM, CHECK, WORK = sys.argv[1], sys.argv[2], Path(sys.argv[3])
CORPUS = Path(os.environ["PHONOPRINT_SHARED"]) / "corpora/librispeech"
ROWS = {row["side"]: row for row in csv.DictReader((CORPUS / "manifest.tsv").open(), delimiter="\t")}
MOST_DIFFERENCE = {"Pitch, median": 0.02, "Long-term F1": 0.04, "Long-term F2": 0.04, "Long-term F3": 0.04}
MEASURES = [
    *("Pitch, median", "Pitch, baseline", "Pitch, 5th percentile", "Pitch, 95th percentile"),
    *(f"Long-term F{number}" for number in (1, 2, 3, 4)),
    *("Centre of /s/", "Centre of /ʃ/", "Articulation rate", "Pause length", "Pause rate"),
    "Cepstral peak prominence",
]


def call(*arguments: object) -> str:
    return subprocess.run(
        [PROGRAM, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def describe(files: list[Path], *options: object) -> dict[str, dict[str, float]]:
    """The values of each measure, by side."""
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for row in csv.DictReader(io.StringIO(call("describe", *files, "--csv", *options))):
        if row["value"]:
            values[row["measure"]][Path(row["sample"]).stem] = float(row["value"])
    return values


def of_praat(file: Path, group: str) -> list[float]:
    """With Praat's standard settings, and the ceiling that it advises for the speaker's sex."""
    sound = parselmouth.Sound(*soundfile.read(file))
    pitch = sound.to_pitch()
    hertz = pitch.selected_array["frequency"]
    formants = sound.to_formant_burg(maximum_formant=5500 if group == "f" else 5000)
    tracks = [
        [formants.get_value_at_time(number, time) for time in pitch.xs()[hertz > 0]] for number in (1, 2, 3)
    ]
    return [float(np.nanmedian(track)) for track in (hertz[hertz > 0], *tracks)]


def praat() -> bool:
    sides = list(ROWS)[:: len(ROWS) // 40][:40]
    files = [CORPUS / f"audio/{side}.ogg" for side in sides]
    ours = describe(files, "--textgrid", WORK / "grids")
    theirs = np.array([of_praat(file, ROWS[file.stem]["group"]) for file in files])
    grids = [parselmouth.read(str(grid)) for grid in (WORK / "grids").iterdir()]
    holds = len(grids) == 40 and all(
        parselmouth.praat.call(grid, "Get number of intervals", 1) > 50 for grid in grids
    )
    for (measure, most), column in zip(MOST_DIFFERENCE.items(), theirs.T, strict=True):
        differences = abs(np.array([ours[measure][side] for side in sides]) / column - 1)
        print(f"{measure}: median difference {np.median(differences):.2%}, greatest {differences.max():.1%}")
        holds &= bool(np.median(differences) < most)
    return holds


def is_same(one: str, other: str) -> bool:
    return ROWS[one]["speaker"] == ROWS[other]["speaker"]


def is_trial(one: str, other: str) -> bool:
    """Whether two sides are of one sex and of two sessions."""
    return ROWS[one]["group"] == ROWS[other]["group"] and ROWS[one]["session"] != ROWS[other]["session"]


def variation() -> bool:
    values = describe([CORPUS / f"audio/{side}.ogg" for side in ROWS])
    for measure in [*MEASURES, *(f"F{number} of /{vowel}/" for vowel in "iæɑ" for number in (1, 2))]:
        logs = {side: np.log(value) for side, value in values[measure].items() if value > 0}
        pairs = [pair for pair in itertools.combinations(logs, 2) if is_trial(*pair)]
        gaps = np.array([logs[one] - logs[other] for one, other in pairs])
        same = np.array([is_same(*pair) for pair in pairs])
        within, total = (np.mean(gaps[kind] ** 2) / 2 for kind in (same, ~same))
        false, true, _ = roc_curve(same, -abs(gaps))
        between, eer = max(total - within, 0), false[np.argmin(abs(1 - true - false))]
        print(f"| {measure} | {len(logs)} | {within**0.5:.1%} | {between**0.5:.1%} | {eer:.0%} |")
    return True


def notes() -> list[Path]:
    return sorted(file for file in (WORK / "note").iterdir() if ROWS[file.stem]["fold"] == "2")


def link() -> bool:
    groups = json.loads(call("link", WORK / "trained", *notes(), "--json"))["groups"]
    group_of = {Path(file).stem: number for number, group in enumerate(groups) for file in group}
    joined = defaultdict(list)
    for one, other in itertools.combinations(group_of, 2):
        joined[is_same(one, other)].append(group_of[one] == group_of[other])
    for same, name in ((True, "same-speaker"), (False, "other")):
        print(
            f"{sum(joined[same])} of {len(joined[same])} {name} pairs are joined, among {len(group_of)} files"
        )
    return bool(np.mean(joined[True]) >= 0.8 and np.mean(joined[False]) <= 0.01)


def held_out_cllr(features: NDArray[np.float64], same: NDArray[np.bool_], folds: NDArray[np.int64]) -> float:
    """`folds` has the fold of each pair's two speakers. A pair is rated by a fit that saw neither."""
    llrs = np.zeros(len(same))
    for held in itertools.combinations_with_replacement(np.unique(folds), 2):
        fitted, rated = ~np.isin(folds, held).any(axis=1), (np.sort(folds) == held).all(axis=1)
        model = LogisticRegression(class_weight="balanced", C=0.1).fit(features[fitted], same[fitted])
        llrs[rated] = model.decision_function(features[rated])
    return float(np.logaddexp(0, -llrs[same]).mean() + np.logaddexp(0, llrs[~same]).mean()) / math.log(4)


def fusion() -> bool:
    values, rows, speakers = describe(notes()), [], []
    for pair in json.loads(call("link", WORK / "trained", *notes(), "--json"))["pairs"]:
        one, other = (Path(file).stem for file in pair["files"])
        if pair["llr"] is not None and is_trial(one, other):
            ratios = [values[name].get(one, np.nan) / values[name].get(other, np.nan) for name in MEASURES]
            rows.append([pair["score"], *abs(np.log(ratios))])
            speakers.append([ROWS[one]["speaker"], ROWS[other]["speaker"]])
    numbers = np.unique(speakers, return_inverse=True)[1].reshape(-1, 2)
    table = np.array(rows)[:, ~np.isnan(rows).all(axis=0)]
    features = np.nan_to_num((table - np.nanmean(table, axis=0)) / np.nanstd(table, axis=0))
    features[:, 0] = table[:, 0]
    for name, own in (("score", features[:, :1]), ("measures", features[:, 1:]), ("both", features)):
        print(f"{name}: Cllr {held_out_cllr(own, numbers[:, 0] == numbers[:, 1], numbers % 8):.3f}")
    return True


if __name__ == "__main__":
    sys.exit(not {"praat": praat, "variation": variation, "link": link, "fusion": fusion}[CHECK]())
