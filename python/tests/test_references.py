import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import phonoprint
import pytest
from conftest import COMMAND, REPOSITORY, command_json, lattices


def test_references_give_lattices_a_ratio_as_the_command_does():
    store = phonoprint.train("configs/sample.toml", "store", system="default", exclude_fold=2)
    known, test = lattices(15, 16, 50, 81), lattices(126, 145, 146, 159)
    rows = pd.read_csv("data-samples/manifest-sample.tsv", sep="\t", dtype=str)
    rows = rows[(rows.fold == "2") & (rows.speaker != "s0120") & rows.side.str.endswith("1")]
    references = {
        name: [f"data-samples/lattices/{utt}.slf.gz" for utt in own.utt]
        for name, own in rows.groupby("speaker")
    }
    for name, files in references.items():
        Path("others", name).mkdir(parents=True)
        for file in files:
            shutil.copy(file, Path("others", name))

    verdict = store.compare([known], test, one_sample=True, references=references)
    printed = command_json(
        "compare", "store", "--known", *known, "--questioned", *test, "--one-sample", "--references", "others"
    )
    assert verdict.llr == printed["llr"] > 0 and [own.name for own in verdict.references] == list(references)
    store.enrol("ann", known)
    assert phonoprint.adapt("others", "adapted", store=store).verify("ann", test).llr == verdict.llr
    with pytest.raises(phonoprint.RefusedError, match="10 references"):
        store.compare([known], test, one_sample=True, references=known)


@pytest.mark.skipif("PHONOPRINT_SHARED" not in os.environ, reason="needs the voice model and real speech")
def test_the_installed_package_takes_two_recordings_to_a_report_as_the_docs_say(monkeypatch):
    shared = Path(os.environ["PHONOPRINT_SHARED"])
    monkeypatch.setenv("PHONOPRINT_VOICE_MODEL", str(shared / "models/sv_tdnn_tiny_6s.espdl"))
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=os.pathsep)
    audio = shared / "corpora/commonvoice/audio"
    for side, name in (("en02-1", "interview.m4a"), ("en02-2", "note.opus")):
        subprocess.run(["ffmpeg", "-v", "error", "-i", audio / f"{side}.ogg", name], check=True)
    Path("others").mkdir()
    for number in range(30, 42):
        shutil.copy(audio / f"en{number}-1.ogg", "others")

    page = (REPOSITORY / "docs/guides/casework.md").read_text()
    shell, python = (re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL)[0] for kind in ("sh", "python"))
    assert shell in (REPOSITORY / "README.md").read_text()
    printed = subprocess.run(["bash", "-ec", shell], check=True, capture_output=True, text=True).stdout
    assert "support for the same speaker" in printed and "The references" in Path("case.html").read_text()
    assert "should not be relied on" not in Path("case.html").read_text()
    names = {}
    exec(python, names)  # noqa: S102
    assert str(names["verdict"]) == printed
