"""One call of pocketsphinx_batch on the recordings in audio.tsv. Making its input is not timed."""

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MODEL = Path("/usr/share/pocketsphinx/model/en-us")
OPTIONS = (
    "-lw 2 -bestpathlw 2 -wip 0.65 -fwdflat no -beam 1e-22 -pbeam 1e-22 -lpbeam 1e-22 -lponlybeam 1e-22 "
    "-wbeam 1e-10 -outlatfmt htk -outlatbeam 1e-30 -remove_silence no "
    "-dict dict -lm lm -ctl ctl -cepdir . -cepext .raw -adcin yes -outlatdir . -logfn log"
)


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
        print(json.dumps({"seconds": seconds, "lattices": len(list(folder.glob("*.lat")))}))


if __name__ == "__main__":
    main()
