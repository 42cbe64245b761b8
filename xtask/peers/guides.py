"""Run the commands that the guides show, and check the links of every page.

    guides.py PHONOPRINT [GUIDE]...

Each guide runs in an empty folder that holds `configs` and `data-samples`. `xtask/guides/GUIDE.sh`, if there
is one, first makes the files that the guide takes its reader to have. Then the guide's blocks are taken in
order. A block whose first line is a comment with a file's name, such as `# words.toml`, is saved under that
name. Every other `sh` block is run, and must succeed.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
# These guides' commands are run by crates/phonoprint/tests/it/case_report.rs and python/tests/test_docs.py.
RUN_ELSEWHERE = {"reports", "python"}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_guide(program: Path, guide: Path) -> None:
    """Run one guide's blocks in one shell, so that its variables last from block to block."""
    preparation = REPOSITORY / "xtask/guides" / f"{guide.stem}.sh"
    script = [f"bash -eu '{preparation}'"] if preparation.exists() else []
    for language, text in BLOCK.findall(guide.read_text()):
        if named := re.match(r"[#%] (\S+\.\w+)\n", text):
            script.append(f"cat > '{named[1]}' <<'END_OF_BLOCK'\n{text}END_OF_BLOCK")
        elif language == "sh":
            script.append(text)
    with tempfile.TemporaryDirectory() as scratch:
        folder, commands = Path(scratch, "work"), Path(scratch, "bin")
        folder.mkdir()
        commands.mkdir()
        (commands / "phonoprint").symlink_to(program)
        for name in ("configs", "data-samples"):
            (folder / name).symlink_to(REPOSITORY / name)
        environment = os.environ | {
            "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
            "PHONOPRINT_VOICE_MODEL": f"{os.environ['PHONOPRINT_SHARED']}/models/sv_tdnn_tiny_6s.espdl",
        }
        environment.setdefault("PHONOPRINT_CACHE", str(Path(scratch, "cache")))
        done = subprocess.run(
            ["bash", "-euxo", "pipefail", "-c", "\n".join(script)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\n{guide.name} ended with status {done.returncode}")


def anchors(page: Path) -> set[str]:
    """Give the names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links() -> list[str]:
    """Give each link between the project's files that leads to no file or no heading."""
    broken = []
    for pattern in ("*.md", "docs/**/*.md", "*/README.md", "crates/*/README.md"):
        for page in REPOSITORY.glob(pattern):
            for path, anchor in re.findall(
                r"\]\(([^)#:\s]*)(?:#([^)]*))?\)", BLOCK.sub("", page.read_text())
            ):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.relative_to(REPOSITORY)}: {path}#{anchor}")
    return broken


def main() -> None:
    """Run the named guides, or all of them, and then check the links."""
    program, names = Path(sys.argv[1]).resolve(), sys.argv[2:]
    for guide in sorted((REPOSITORY / "docs/guides").glob("*.md")):
        if guide.stem in names or not (names or guide.stem in RUN_ELSEWHERE):
            start = time.monotonic()
            run_guide(program, guide)
            print(f"{guide.name} ran in {time.monotonic() - start:.0f} s", flush=True)
    if broken := broken_links():
        sys.exit("These links lead nowhere:\n" + "\n".join(broken))


if __name__ == "__main__":
    main()
