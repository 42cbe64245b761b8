"""embed.py AUDIO OUT: Resemblyzer's voice embedding of each recording in AUDIO, as OUT/NAME.npy."""

import sys
from pathlib import Path

import numpy as np
from resemblyzer import VoiceEncoder, preprocess_wav


def main() -> None:
    audio, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    encoder = VoiceEncoder("cpu", verbose=False)
    for recording in sorted(audio.iterdir()):
        np.save(out / f"{recording.stem}.npy", encoder.embed_utterance(preprocess_wav(recording)))


if __name__ == "__main__":
    main()
