"""Turn a folder of PocketSphinx lattices into OpenGrm's input, lattices.far, at a scale of 0.1."""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BRIDGED = {"!NULL", "!SENT_START", "!SENT_END"}
# With fstpush's default delta the counts are 0.3% off.
STEPS = [
    "fstcompile --acceptor --arc_type=log64 --isymbols=symbols --keep_isymbols",
    "fstpush --delta=1e-12 --push_weights --remove_total_weight",
    "fstmap --map_type=to_std",
]


def acceptor(path: Path, symbols: dict[str, int]) -> str:
    """The lattice as OpenFst text, with the start state's arcs first."""
    header: dict[str, str] = {}
    words: dict[str, str] = {}
    links: list[dict[str, str]] = []
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        if line.startswith("#"):
            continue
        fields = dict(field.split("=", 1) for field in line.split())
        if "I" in fields:
            words[fields["I"]] = "<epsilon>" if fields["W"] in BRIDGED else fields["W"]
            symbols.setdefault(words[fields["I"]], len(symbols))
        elif "J" in fields:
            links.append(fields)
        else:
            header |= fields
    links.sort(key=lambda link: link["S"] != header["start"])
    arcs = [f"{x['S']} {x['E']} {words[x['E']]} {-0.1 * float(x['a'])}\n" for x in links]
    return "".join(arcs) + header["end"] + "\n"


def main() -> None:
    start = time.perf_counter()
    symbols = {"<epsilon>": 0}
    texts = [acceptor(path, symbols) for path in sorted(Path(sys.argv[1]).iterdir())]
    names = [f"{index:05}.fst" for index in range(len(texts))]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        Path(folder, "symbols").write_text("".join(f"{word} {i}\n" for word, i in symbols.items()))
        for name, text in zip(names, texts, strict=True):
            data = text.encode()
            for step in STEPS:
                data = subprocess.check_output(step.split(), input=data, cwd=folder)
            Path(folder, name).write_bytes(data)
        subprocess.run(["farcreate", *names, "lattices.far"], cwd=folder, check=True)
        Path(folder, "lattices.far").rename("lattices.far")
    print(json.dumps({"seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
