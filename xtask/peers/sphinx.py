"""One call of pocketsphinx_batch on the recordings in audio.tsv. Making its input is not timed."""

import json
import math
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np

MODEL = Path("/usr/share/pocketsphinx/model/en-us")
OPTIONS = (
    "-lw 2 -bestpathlw 2 -wip 0.65 -fwdflat no -beam 1e-22 -pbeam 1e-22 -lpbeam 1e-22 -lponlybeam 1e-22 "
    "-wbeam 1e-10 -outlatfmt htk -outlatbeam 1e-30 -remove_silence no "
    "-dict dict -lm lm -ctl ctl -cepdir . -cepext .raw -adcin yes -outlatdir . -logfn log"
)
BYTES_A_SECOND = 32_000


def gflops() -> float:
    """The best rate of a large single-precision matrix product."""
    size = 2048
    matrix, other = np.ones((2, size, size), np.float32)
    return 2 * size**3 / min(timeit.repeat(lambda: matrix @ other, number=1)) / 1e9


def main() -> None:
    names = [row.split("\t")[0] for row in Path("audio.tsv").read_text().splitlines()[1:]]
    entries = (MODEL / "cmudict-en-us.dict").read_text().splitlines()
    phones = sorted({phone for entry in entries for phone in entry.split()[1:]})
    words = ["<s>", "</s>", *phones]
    unigrams = "".join(f"{-math.log10(len(words)):.4f} {word}\n" for word in words)
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = Path(name)
        (folder / "dict").write_text("".join(f"{phone} {phone}\n" for phone in phones))
        (folder / "lm").write_text(f"\\data\\\nngram 1={len(words)}\n\n\\1-grams:\n{unigrams}\n\\end\\\n")
        (folder / "ctl").write_text("\n".join(names) + "\n")
        for utterance in names:
            recording = Path(sys.argv[1], f"{utterance}.ogg")
            subprocess.run(["sox", "-V1", recording, "-b", "16", folder / f"{utterance}.raw"], check=True)
        start = time.perf_counter()
        subprocess.run(
            ["pocketsphinx_batch", "-hmm", MODEL / "en-us", *OPTIONS.split()], cwd=folder, check=True
        )
        seconds = time.perf_counter() - start
        answer = {
            "seconds": seconds,
            "lattices": len(list(folder.glob("*.lat"))),
            "audio_seconds": sum(file.stat().st_size for file in folder.glob("*.raw")) / BYTES_A_SECOND,
            "gflops": gflops(),
        }
        print(json.dumps(answer))


if __name__ == "__main__":
    main()
