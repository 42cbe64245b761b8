"""Measures ratios with references, and both errors of each guard on them.

    reference_checks.py PHONOPRINT ready-made WORK    the ready-made model, on speakers that it was not fitted on
    reference_checks.py PHONOPRINT words WORK         a store of Switchboard, on meetings and on itself
    reference_checks.py PHONOPRINT lattices WORK      a store of clean lattices, on those of GSM calls

Each row pools several draws of twelve references. It needs what the reference data's casework.py needs.
"""

import csv
import importlib
import json
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(os.environ["PHONOPRINT_SHARED"], "tools")))
casework, populations = importlib.import_module("casework"), importlib.import_module("populations")
conditions, mismatch, CORPORA = casework.conditions, casework.mismatch, casework.mismatch.CORPORA

REFERENCES, TRIED, DRAWS = 12, 24, 3
REASONS = {
    "a party": "seems to be the speaker",
    "unlike": "unlike the case",
    "content": "unlike the background",
}

Row = dict[str, str]
Side = list[Path]
Change = Callable[[Side], Side]


@dataclass
class Group:
    """Speakers who are compared with each other. Each has a side from each of their sessions."""

    speakers: list[list[Side]]
    known: Change = list
    questioned: Change = list
    references: Change = list
    others: list[list[Side]] | None = None
    """Whom the references are drawn from, if not from these."""
    has_party: bool = False
    """Whether the first speaker, who is then the only one enrolled, is among the references."""


def speakers_of(rows: Iterable[Row], pattern: Path) -> list[list[Side]]:
    sessions: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        sessions[row["speaker"]][row.get("session", row["side"])].append(row)

    def first_side(rows: list[Row]) -> Side:
        return [Path(str(pattern).format(**row)) for row in rows if row["side"] == rows[0]["side"]]

    return [[first_side(rows) for rows in own.values()] for own in sessions.values()]


class Bench:
    def __init__(self, program: str, work: Path) -> None:
        self.program, self.work = program, work

    def call(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        environment = {"PHONOPRINT_CACHE": str(self.work / "cache"), **os.environ}
        command = [self.program, "--quiet", *map(str, arguments)]
        return subprocess.run(command, check=False, capture_output=True, text=True, env=environment)

    def cases(self, sides: list[Side]) -> Path:
        with (self.work / "cases.csv").open("w") as table:
            rows = [[number, number, file] for number, side in enumerate(sides) for file in side]
            csv.writer(table).writerows([["case", "speaker", "file"], *rows])
        return self.work / "cases.csv"

    def draw(self, start: list[Path], group: Group, seed: int, adapts: bool) -> tuple[Path, list[list[Side]]]:
        """A new store, and the speakers to try on it. Those of one session are the first to be references."""
        rng, store, folder = np.random.default_rng(seed), self.work / "store", self.work / "references"
        speakers = [group.speakers[at] for at in rng.permutation(len(group.speakers))]
        speakers.sort(key=lambda sides: len(sides) > 1)
        tried = [sides for sides in speakers[REFERENCES:] if len(sides) > 1][:TRIED]
        others = (
            speakers
            if group.others is None
            else [group.others[at] for at in rng.permutation(len(group.others))]
        )
        references = [sides[0] for sides in others[:REFERENCES]]
        if group.has_party:
            tried = tried[seed % len(tried) :][:2]
            references[0] = tried[0][1]
        for path in (store, folder):
            shutil.rmtree(path, ignore_errors=True)
        for number, side in enumerate(references):
            (folder / str(number)).mkdir(parents=True)
            for file in group.references(side):
                shutil.copy(file, folder / str(number))
        if not adapts:
            shutil.copytree(start[0], store)
        elif problem := self.call("adapt", *start, "--references", folder, "--out", store).stderr:
            print(f"  {problem.strip()[:160]}", file=sys.stderr)
        return store, tried

    def measure(
        self, name: str, start: list[Path], groups: list[Group], *options: str, adapts: bool = True
    ) -> bool:
        trials: dict[bool, list[Any]] = {True: [], False: []}
        reasons: Counter[str] = Counter()
        for group in groups:
            for seed in range(DRAWS):
                store, tried = self.draw(start, group, seed, adapts)
                self.call("enrol", store, "--cases", self.cases([group.known(sides[0]) for sides in tried]))
                cases = self.cases([group.questioned(sides[1]) for sides in tried])
                answers = json.loads(
                    self.call("identify", store, "--cases", cases, "--json", *options).stdout or "[]"
                )
                for number, answer in enumerate(answers or [{}] * len(tried)):
                    llrs = {int(own["speaker"]): own["llr"] for own in answer.get("ranking", [])}
                    for known in range(len(tried)):
                        trials[known == number].append(llrs.get(known))
                    for reason, words in REASONS.items():
                        for note in (note for note in answer.get("notes", []) if words in note):
                            reasons[reason] += (
                                note.split("]")[0].count('"') // 2 if "ratio for [" in note else len(llrs)
                            )
        same, different = (np.array(trials[kind], float) for kind in (True, False))
        holds: bool = mismatch.judge(name, mismatch.Case("", "", 1, must_answer=False), same, different)
        shares = (f"{reason} {count / (len(same) + len(different)):.1%}" for reason, count in reasons.items())
        print(f"{'':14} withheld for: {', '.join(shares) or 'nothing'}", flush=True)
        return holds

    def parties(self, name: str, start: list[Path], groups: list[Group], draws: int) -> None:
        """How often a reference who is the known speaker, on another occasion, is found."""
        found = 0
        for group in groups:
            group.has_party = True
            for seed in range(draws):
                store, tried = self.draw(start, group, seed, True)
                known, questioned = group.known(tried[0][0]), group.questioned(tried[-1][-1])
                found += (
                    REASONS["a party"]
                    in self.call("compare", store, "--known", *known, "--questioned", *questioned).stderr
                )
        print(
            f"{name:14} {found} of {draws * len(groups)} parties among the references are found", flush=True
        )

    def through(self, condition: str) -> Change:
        corpus = casework.recordings()
        suffix, change = corpus.suffixes.get(condition, ".wav"), corpus.conditions[condition]
        return lambda side: [
            conditions.apply(change, file, self.work / condition / (file.stem + suffix)) for file in side
        ]


def learners(group: str) -> list[list[Side]]:
    rows = populations.table(CORPORA / "speechocean/manifest-audio.tsv")
    return speakers_of(
        (row for row in rows if row["group"] == group), CORPORA / "speechocean/audio/{utt}.ogg"
    )


def ready_made(bench: Bench) -> list[bool]:
    rows = [row for row in populations.table(CORPORA / "librispeech/manifest.tsv") if row["fold"] == "2"]
    pattern = CORPORA / "librispeech/audio/{side}.ogg"
    women, men = (speakers_of((row for row in rows if row["group"] == sex), pattern) for sex in "fm")

    def readers(*names: str) -> list[Group]:
        known, questioned, references = map(bench.through, names)
        return [Group(own, known, questioned, references) for own in (women, men)]

    gsm = bench.through("gsm")
    cases = {
        "clean": readers("clean", "clean", "clean"),
        "device": readers("device", "device", "device"),
        "memo/note": readers("memo", "note", "note"),
        "memo/call": readers("memo", "call", "call"),
        "call": readers("call", "call", "call"),
        "learners, men": [Group(learners("adult-m"), gsm, gsm, gsm)],
        "call by clean": readers("call", "call", "clean"),
        "other sex": [Group(women, others=men), Group(men, others=women)],
        "by readers": [Group(learners("adult-m"), gsm, gsm, others=men)],
    }
    results = [bench.measure(name, [], groups) for name, groups in cases.items()]
    bench.parties("clean", [], readers("clean", "clean", "clean"), 10)
    bench.parties("call", [], readers("call", "call", "call"), 10)
    return results


def words(bench: Bench) -> list[bool]:
    mismatch.Bench(bench.program, mismatch.words(), bench.work)
    start, rows = [bench.work / "trained"], populations.table(CORPORA / "switchboard/manifest.tsv")
    rows = [row for row in rows if row["fold"] == "2" and row["group"] == "f"]
    calls = speakers_of(rows, CORPORA / "switchboard/sides/{side}.txt")
    meetings = speakers_of(populations.table(CORPORA / "ami/manifest.tsv"), CORPORA / "ami/sides/{side}.txt")
    results = [
        bench.measure("calls alone", start, [Group(calls)], adapts=False),
        bench.measure("meetings alone", start, [Group(meetings)], adapts=False),
        bench.measure("calls", start, [Group(calls)]),
        bench.measure("meetings", start, [Group(meetings)]),
        bench.measure("by calls", start, [Group(meetings, others=calls)]),
        bench.measure("by meetings", start, [Group(calls, others=meetings)]),
    ]
    bench.parties("meetings", start, [Group(meetings)], 20)
    return results


def lattices(bench: Bench) -> list[bool]:
    """The background is the clean lattices of every speaker but the women, whose calls are decoded as those were."""
    root, start, gsm = CORPORA / "speechocean", [bench.work / "trained"], bench.through("gsm")
    rows = [row for row in populations.table(root / "manifest.tsv") if row["group"] != "adult-f"]
    lines = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    (bench.work / "manifest.tsv").write_text("\n".join(lines) + "\n")
    config = f'corpus.manifest = "manifest.tsv"\nstreams.s.lattices = "{root}/lattices/{{utt}}.slf.gz"\nsystems.x.stream = "s"\n'
    (bench.work / "train.toml").write_text(config)
    shutil.rmtree(start[0], ignore_errors=True)
    bench.call("train", bench.work / "train.toml", "--out", start[0]).check_returncode()
    speakers = [sides[:2] for sides in learners("adult-f")]
    calls = [file for sides in speakers for side in sides for file in gsm(side)]
    if not (bench.work / "decoded").exists():
        bench.call(
            "tokenize", *calls, "--tokenizer", "pocketsphinx", "--out", bench.work / "decoded"
        ).check_returncode()

    def decoded(side: Side) -> Side:
        return [bench.work / f"decoded/{file.stem}.slf" for file in side]

    group = [Group(speakers, decoded, decoded, decoded)]
    # The statement is false here, so this row shows what is guarded against.
    bench.measure("stated", start, group, "--same-conditions", adapts=False)
    return [
        bench.measure("by default", start, group, adapts=False),
        bench.measure("references", start, group),
    ]


if __name__ == "__main__":
    work = Path(sys.argv[3]).resolve()
    work.mkdir(parents=True, exist_ok=True)
    check = {"ready-made": ready_made, "words": words, "lattices": lattices}[sys.argv[2]]
    sys.exit(not all(check(Bench(sys.argv[1], work))))
