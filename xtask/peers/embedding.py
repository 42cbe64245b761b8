"""embedding.py SHARED: the voice model's embeddings, by kaldi-native-fbank and onnxruntime on one thread.

The weights come from the reference data's `tools/voice.py`. Loading the model, decoding the recordings and turning
their samples into lists are not timed. The samples and the embeddings are left in files, for our side of the race.
"""

import importlib
import json
import sys
import time
from pathlib import Path

import kaldi_native_fbank
import numpy as np
import onnx
import onnx.parser
import onnxruntime
import soundfile
from numpy.typing import NDArray

RECORDINGS, RATE, SECONDS = 100, 16_000, 20
FRAME_LAYERS = 5
# Loud enough that no filter's energy reaches the floor of the logarithm.
GAIN = 32_768_000


def network(shared: Path) -> onnxruntime.InferenceSession:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(shared / "tools"))
    voice = importlib.import_module("voice")
    steps, arrays = [], {}
    for at, layer in enumerate(voice.LAYERS):
        weights, arrays[f"bias{at}"] = voice.parameters(layer)
        arrays[f"weights{at}"] = weights.transpose(2, 1, 0)
        source = "pooled" if at == FRAME_LAYERS else f"rows{at}"
        steps.append(f"sums{at} = Conv<dilations = [{layer.dilation}]>({source}, weights{at}, bias{at})")
        steps.append(f"rows{at + 1} = Relu(sums{at})")
    steps.insert(
        2 * FRAME_LAYERS,
        """mean = GlobalAveragePool(rows5)
        centred = Sub(rows5, mean)
        squares = Mul(centred, centred)
        variance = GlobalAveragePool(squares)
        deviation = Sqrt(variance)
        pooled = Concat<axis = 1>(mean, deviation)""",
    )
    model = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 14]> voice (float[1, 80, T] rows0) => (float[1, 512, 1] sums6) {'
        + "\n".join(steps[:-1])
        + "}"
    )
    for name, values in arrays.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(values.astype(np.float32), name))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def embed(session: onnxruntime.InferenceSession, samples: list[float]) -> NDArray[np.float32]:
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0
    options.frame_opts.window_type = "hamming"
    options.mel_opts.num_bins = 80
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(RATE, samples)
    energies = np.array([bank.get_frame(frame) for frame in range(bank.num_frames_ready)], dtype=np.float32)
    vector = session.run(None, {"rows0": (energies - energies.mean(axis=0)).T[None]})[0].ravel()
    return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)


def main() -> None:
    shared = Path(sys.argv[1])
    paths = sorted((shared / "corpora/librispeech/audio").iterdir())
    paths = [path for path in paths if soundfile.info(path).duration >= SECONDS][:RECORDINGS]
    recordings = np.array([soundfile.read(path, frames=SECONDS * RATE, dtype="float32")[0] for path in paths])
    session, embeddings, seconds = network(shared), [], 0.0
    for recording in recordings:
        samples = (GAIN * recording).tolist()
        start = time.perf_counter()
        embeddings.append(embed(session, samples))
        seconds += time.perf_counter() - start
    np.save("recordings.npy", recordings)
    np.save("embeddings.npy", np.array(embeddings))
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
