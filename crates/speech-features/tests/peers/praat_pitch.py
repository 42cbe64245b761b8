"""Print Praat's pitch of raw 16 kHz float32 audio as JSON pairs of seconds and Hz (0 if unvoiced)."""

import json
import sys

import numpy as np
import parselmouth  # type: ignore[import-untyped, import-not-found, unused-ignore]


def main() -> None:
    """Take the audio's path."""
    samples = np.fromfile(sys.argv[1], dtype=np.float32).astype(np.float64)
    pitch = parselmouth.Sound(samples, sampling_frequency=16000).to_pitch_ac(time_step=0.01)
    frequencies = pitch.selected_array["frequency"]
    json.dump(np.column_stack([pitch.xs(), frequencies]).tolist(), sys.stdout)


if __name__ == "__main__":
    main()
