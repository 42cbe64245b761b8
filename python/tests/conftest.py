"""The tests run against the installed package, in folders of their own."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
COMMAND = Path(sysconfig.get_path("scripts"), "phonoprint")
VOICES = ["en-us+m1", "en-gb+f2", "en-gb-scotland+m3", "en-029+f4", "de+m7", "es+f1", "fr+m2", "it+f3"]
VOICES += ["nl+m5", "sv+f5", "cs+m6", "pt+f2", "ro+m4", "hu+f3", "fi+m1", "da+f4"]
SENTENCES = [
    "the small boat drifted past the old stone bridge",
    "please bring fresh water and three yellow apples",
    "we walked home together after the music stopped",
    "nobody knew why the kitchen window was open",
]


def command(*words):
    done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode in ((0, 3) if words[0] == "verify" else (0,)), done.stderr
    return done.stdout


def command_json(*words):
    return json.loads(command(*words, "--json"))


def lattices(*numbers):
    return [f"data-samples/lattices/001200{number:03}.slf.gz" for number in numbers]


@pytest.fixture(scope="session")
def spoken(tmp_path_factory):
    """Synthetic voices in `recordings`, a pitch-shifted copy in `anonymised`, and one more voice in `new`."""
    folder = tmp_path_factory.mktemp("spoken")
    for number, voice in enumerate([*VOICES, "pl+m4"]):
        for take in range(4):
            name = f"recordings/v{number}/{take}.wav" if voice in VOICES else f"new/{take}.wav"
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            text = ". ".join(SENTENCES[(take + step) % 4] for step in range(2))
            speed = str(150 + 6 * take)
            subprocess.run(["espeak-ng", "-v", voice, "-s", speed, "-w", folder / name, text], check=True)
            if voice in VOICES:
                copy = folder / name.replace("recordings", "anonymised")
                copy.parent.mkdir(parents=True, exist_ok=True)
                cents = str(150 * (take + number % 3) - 375)
                subprocess.run(
                    ["sox", "-V1", "-R", folder / name, copy, "norm", "-6", "pitch", cents], check=True
                )
    return folder


@pytest.fixture(autouse=True)
def own_folder(tmp_path, tmp_path_factory, monkeypatch):
    for name in ("configs", "data-samples"):
        (tmp_path / name).symlink_to(REPOSITORY / name)
    # No test downloads the voice model, or finds one unless it names it.
    monkeypatch.setenv("PHONOPRINT_VOICE_MODEL", str(tmp_path / "absent.espdl"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PHONOPRINT_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
