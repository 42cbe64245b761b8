"""Print Kaldi's MFCCs of raw 16 kHz float32 audio as a JSON list, one frame after another."""

import json
import sys
from array import array
from pathlib import Path

import kaldi_native_fbank as knf  # type: ignore[import-untyped, unused-ignore]


def main() -> None:
    """Take the audio's path, then the cepstra, filters, and low and high edges in Hz."""
    path, cepstra, filters, low, high = sys.argv[1:]
    options = knf.MfccOptions()
    options.frame_opts.dither = 0.0
    options.frame_opts.window_type = "hamming"
    options.mel_opts.num_bins = int(filters)
    options.mel_opts.low_freq = float(low)
    options.mel_opts.high_freq = float(high)
    options.num_ceps = int(cepstra)
    options.use_energy = False
    options.cepstral_lifter = 0.0
    mfcc = knf.OnlineMfcc(options)
    mfcc.accept_waveform(16000, [32768 * x for x in array("f", Path(path).read_bytes())])
    mfcc.input_finished()
    frames = (mfcc.get_frame(t) for t in range(mfcc.num_frames_ready))
    json.dump([float(value) for frame in frames for value in frame], sys.stdout)


if __name__ == "__main__":
    main()
