"""Measures what a case report claims, on the reference corpora.

    case_checks.py PHONOPRINT words|phones|audio interval WORK [DRAWS]
        How often the interval from a draw of fold 1's speakers holds the ratio from all of them.
    case_checks.py PHONOPRINT words|audio validation WORK
        The Cllr that reports give, against that measured on fold 2.

WORK keeps the cache between runs, and can be that of mismatch.py. It needs PHONOPRINT_SHARED.
"""

import csv
import importlib
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(os.environ["PHONOPRINT_SHARED"], "tools")))
mismatch = importlib.import_module("mismatch")

Row = dict[str, str]

LEAST_COVERAGE = 0.85
MOST_CLLR_DIFFERENCE = 0.15
# Draws take these shares of the speakers, by turns.
SHARES = (0.5, 0.75)
ENROLLED = 40
REPORTS = 12
STREAMS = {
    "words": ("switchboard", "text", "sides/{side}.txt", 'tokens = "words"'),
    "phones": ("speechocean", "lattices", "lattices/{utt}.slf.gz", ""),
    "audio": ("librispeech", "audio", "audio/{side}.ogg", ""),
}


def write_table(path: Path, rows: list[Row]) -> Path:
    with path.open("w") as table:
        writer = csv.DictWriter(table, list(rows[0]), delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    return path


class Draws:
    """Stores of some of fold 1's speakers, each asked the same claims about fold 2's."""

    def __init__(self, program: str, kind: str, work: Path) -> None:
        self.program, self.work = program, work
        name, key, self.pattern, more = STREAMS[kind]
        self.root = mismatch.CORPORA / name
        with (self.root / "manifest.tsv").open() as manifest:
            rows = list(csv.DictReader(manifest, delimiter="\t"))
        self.background = [row for row in rows if row["fold"] == "1"]
        (work / "draw.toml").write_text(
            f'[corpus]\nroot = "{self.root}"\nmanifest = "{work / "draw.tsv"}"\n'
            f'[streams.s]\n{key} = "{self.pattern}"\n{more}\n[systems.default]\nstream = "s"\n'
        )
        self.write_cases([row for row in rows if row["fold"] == "2"])

    def write_cases(self, rows: list[Row]) -> None:
        """Each questioned side is claimed for its own speaker and for another of their group."""
        speakers: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            speakers[row["speaker"]][row.get("session", row["side"])].append(row)
        pairs = [list(own.values())[:2] for own in speakers.values() if len(own) > 1]
        pairs = pairs[:: max(1, len(pairs) // ENROLLED)][:ENROLLED]
        pairs.sort(key=lambda pair: pair[0][0]["group"])

        def files(session: list[Row], speaker: Row, case: str) -> list[Row]:
            side = [row for row in session if row["side"] == session[0]["side"]]
            paths = [str(self.root / self.pattern.format(**row)) for row in side]
            return [{"case": case, "speaker": speaker["speaker"], "file": path} for path in paths]

        known, claims = [], []
        for number, (first, second) in enumerate(pairs):
            own, other = first[0], pairs[number - 1][0][0]
            known += [row | {"group": own["group"]} for row in files(first, own, str(number))]
            claims += files(second, own, f"same {number}")
            if other["group"] == own["group"]:
                claims += files(second, other, f"different {number}")
        write_table(self.work / "known.tsv", known)
        write_table(self.work / "claims.tsv", claims)

    def call(self, *arguments: object, check: bool = False) -> str:
        environment = {**os.environ, "PHONOPRINT_CACHE": str(self.work / "cache")}
        command = [self.program, "--quiet", *map(str, arguments)]
        done = subprocess.run(command, check=False, capture_output=True, text=True, env=environment)
        if check and done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    def verdicts(self, rows: list[Row]) -> dict[str, Any]:
        store = self.work / "drawn"
        shutil.rmtree(store, ignore_errors=True)
        write_table(self.work / "draw.tsv", rows)
        self.call("train", self.work / "draw.toml", "--out", store, check=True)
        self.call("enrol", store, "--cases", self.work / "known.tsv")
        answers = self.call(
            "verify", store, "--cases", self.work / "claims.tsv", "--json", "--same-conditions"
        )
        return {answer["case"]: answer for answer in json.loads(answers) if answer.get("llr") is not None}

    def draw(self, share: float, seed: int) -> list[Row]:
        speakers = sorted({row["speaker"] for row in self.background})
        drawn = set(np.random.default_rng(seed).permutation(speakers)[: int(share * len(speakers))])
        return [row for row in self.background if row["speaker"] in drawn]


def interval(program: str, kind: str, work: Path, count: int) -> bool:
    draws = Draws(program, kind, work)
    full = draws.verdicts(draws.background)
    covered: dict[float, list[bool]] = defaultdict(list)
    for seed in range(count):
        share = SHARES[seed % len(SHARES)]
        verdicts = draws.verdicts(draws.draw(share, seed))
        cases = [case for case in verdicts if case in full]
        low, high = np.array([verdicts[case]["llr_interval"] for case in cases]).T
        ratios = np.array([full[case]["llr"] for case in cases])
        inside = (low <= ratios) & (ratios <= high)
        covered[share] += list(inside)
        width = np.exp(np.median(high - low) / 2)
        print(f"{share:.0%} of speakers: {inside.mean():.0%} of {len(cases)}, ×/÷ {width:.1f}")
    for share, inside in covered.items():
        print(f"{kind}, {share:.0%} of speakers: {np.mean(inside):.1%} of {len(inside)} covered")
    widths = [np.diff(verdict["llr_interval"]) / 2 for verdict in full.values()]
    print(f"with all the speakers, the median interval is ×/÷ {np.exp(np.median(widths)):.1f}")
    return bool(np.mean(np.concatenate(list(covered.values()))) >= LEAST_COVERAGE)


def validation(program: str, kind: str, work: Path) -> bool:
    corpus = getattr(mismatch, kind)()
    bench = mismatch.Bench(program, corpus, work)
    holds = True
    for name in {"words": ["clean", "tidied"], "audio": ["clean", "gsm", "clean/gsm"]}[kind]:
        case = corpus.cases[name]
        same, different = (np.nan_to_num(ratios) for ratios in bench.ratios(case))
        measured = sum(np.logaddexp(0, llr).mean() for llr in (-same, different)) / np.log(4)
        known, questioned = mismatch.samples(corpus, case)
        reported = []
        for sides in known[:REPORTS]:
            test = next(test for test in questioned if test[0]["speaker"] == sides[0]["speaker"])
            files = ["--known", *bench.files(case.known, sides)]
            files += ["--questioned", *bench.files(case.questioned, test)]
            done = bench.call("compare", bench.work / "trained", *files, "--json")
            if done.returncode == 0:
                reported.append(json.loads(done.stdout)["validation"]["cllr"])
        middle = np.median(reported)
        print(
            f"{name}: fold 2 has Cllr {measured:.2f}; {len(reported)} reports give {middle:.2f}, "
            f"from {min(reported):.2f} to {max(reported):.2f}"
        )
        holds &= abs(middle - measured) <= MOST_CLLR_DIFFERENCE
    return holds


def main(program: str, kind: str, check: str, folder: str, draws: str = "8") -> bool:
    work = Path(folder).resolve()
    work.mkdir(parents=True, exist_ok=True)
    if check == "interval":
        return interval(program, kind, work, int(draws))
    return validation(program, kind, work)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
