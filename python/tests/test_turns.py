import os
from pathlib import Path

import numpy as np
import phonoprint
import pytest
import soundfile
from conftest import command


def test_a_file_that_is_not_the_voice_model_is_named(spoken, monkeypatch):
    monkeypatch.setenv("PHONOPRINT_VOICE_MODEL", "configs/sample.toml")
    with pytest.raises(phonoprint.SetupError, match="SHA-256"):
        phonoprint.turns(spoken / "new/0.wav")


@pytest.mark.skipif("PHONOPRINT_SHARED" not in os.environ, reason="needs the voice model and real speech")
def test_turns_are_the_commands(monkeypatch):
    shared = Path(os.environ["PHONOPRINT_SHARED"])
    monkeypatch.setenv("PHONOPRINT_VOICE_MODEL", str(shared / "models/sv_tdnn_tiny_6s.espdl"))
    sides = [shared / f"corpora/librispeech/audio/{side}.ogg" for side in ("1088-134315-1", "1650-157641-1")]
    soundfile.write("talk.wav", np.concatenate([soundfile.read(side)[0] for side in sides]), 16000)
    found = phonoprint.turns("talk.wav")
    printed = [line.split() for line in command("turns", "talk.wav").splitlines()]
    assert [turn.speaker for turn in found] == [fields[7] for fields in printed]
    assert [turn.start for turn in found] == pytest.approx([float(fields[3]) for fields in printed], abs=1e-3)
    assert (found[0].speaker, found[-1].speaker) == ("voice1", "voice2")
