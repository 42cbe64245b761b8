"""Runs the reference data's mismatch.py, casework.py and populations.py in two more forms.

    unlike_cases.py PHONOPRINT quick     a few of their cases, with fewer speakers
    unlike_cases.py PHONOPRINT unseen    other conditions, for the default store and one of phones

It needs PHONOPRINT_SHARED, sox and ffmpeg.
"""

import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(os.environ["PHONOPRINT_SHARED"], "tools")))
mismatch = importlib.import_module("mismatch")
casework = importlib.import_module("casework")
populations = importlib.import_module("populations")

SMALL_BACKGROUND_COSTS = 0.15

Condition = Callable[[Path, Path, Any], None]


def codec(options: str, ending: str, rate: int) -> Condition:
    def condition(source: Path, out: Path, _: Any) -> None:
        coded = out.with_suffix(ending)
        ffmpeg = ["ffmpeg", "-v", "error", "-y", "-i"]
        subprocess.run([*ffmpeg, source, "-ar", str(rate), *options.split(), coded], check=True)
        subprocess.run([*ffmpeg, coded, "-ar", str(rate), out], check=True)
        coded.unlink()

    return condition


def effect(words: str) -> Condition:
    def condition(source: Path, out: Path, _: Any) -> None:
        sox = ["sox", "-V1", "-R", str(source), "-b", "16", str(out), "norm", "-6"]
        subprocess.run([*sox, *words.split()], check=True)

    return condition


def sox_codec(ending: str) -> Condition:
    def condition(source: Path, out: Path, _: Any) -> None:
        coded = out.with_suffix(ending)
        subprocess.run(["sox", "-V1", "-R", source, "-r", "8000", coded, "norm", "-6"], check=True)
        subprocess.run(["sox", "-V1", "-R", coded, "-b", "16", out], check=True)
        coded.unlink()

    return condition


UNSEEN = {
    "echo": effect("echo 0.8 0.7 90 0.5"),
    "fast": effect("tempo -s 1.3"),
    "radio": effect("sinc 500-2500 overdrive 20"),
    "flange": effect("flanger"),
    "hall": effect("reverb 40 80 30 bass 10"),
    "g723": codec("-c:a g723_1 -b:a 6300", ".coded.wav", 8000),
    "wma": codec("-c:a wmav2 -b:a 24k", ".wma", 22050),
    "cellar": effect("reverb 85 30 60 lowpass 3000"),
    # These were chosen after the design was fixed.
    "cvsd": sox_codec(".cvsd"),
    "nellymoser": codec("-c:a nellymoser", ".flv", 16000),
    "lpc10": sox_codec(".lpc10"),
    "stairwell": effect("reverb 70 10 100 100 25 highpass 120"),
}


def hold(bench: Any, cases: list[str]) -> bool:
    results = [bench.holds(name) for name in cases]
    return all(results)


def unseen(program: str, work: Path) -> bool:
    corpus = mismatch.audio()
    corpus.conditions |= UNSEEN
    corpus.cases = {name: mismatch.Case(name, name, 1, must_answer=False) for name in UNSEEN}
    kinds = [casework.DefaultBench, mismatch.Bench]
    results = [hold(kind(program, corpus, work), list(UNSEEN)) for kind in kinds]
    return all(results)


def with_small_background(work: Path) -> Any:
    """The audio corpus with one side of each of the background's sessions."""
    whole = mismatch.audio()
    one_each = {(row["speaker"], row["session"]): row for row in whole.rows if row["fold"] == "1"}
    rows = [*one_each.values(), *(row for row in whole.rows if row["fold"] != "1")]
    lines = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    (work / "manifest.tsv").write_text("\n".join(lines) + "\n")
    (work / "audio").symlink_to(whole.root / "audio")
    return casework.recordings(work)


def quick(program: str, work: Path) -> bool:
    words, audio = mismatch.words(), with_small_background(work)
    audio.speakers = 12
    cases = ["memo/call", "hold", "interview", "clean/shift", "music"]
    # The limits on Cllr are for a background three times the size.
    for name in ("memo/call", "hold", "clean/shift"):
        audio.cases[name].most_cllr += SMALL_BACKGROUND_COSTS
    of_words = mismatch.Bench(program, words, work / "words")
    of_audio = casework.DefaultBench(program, audio, work / "recordings")
    results = [hold(of_words, ["tidied", "same-topic"]), hold(of_audio, cases)]
    failed = populations.failures(of_words, "meetings", populations.of_words(work)["meetings"], False)
    failed += populations.failures(of_audio, "persian", populations.of_audio(work)["persian"], True)
    return all(results) and not failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        form = {"quick": quick, "unseen": unseen}[sys.argv[2]]
        sys.exit(not form(sys.argv[1], Path(folder)))
