"""Makes small ONNX embeddings, and runs them with kaldi-native-fbank and onnxruntime.

onnx_peer.py make resnet|tdnn|transposed SEED FILE
onnx_peer.py embed hamming|povey FILE RECORDING    prints the embedding and then the samples
"""

import sys

import kaldi_native_fbank
import numpy as np
import onnx
import onnx.parser
import onnxruntime
import soundfile

POOLING = """
    mean = ReduceMean<axes = [-1], keepdims = 1>(frames)
    centred = Sub(frames, mean)
    squares = Mul(centred, centred)
    variance = ReduceMean<axes = [-1], keepdims = 1>(squares)
    deviation = Sqrt(variance)
    both = Concat<axis = 1>(mean, deviation)
    pooled = Flatten(both)
    embedding = Gemm(pooled, output, bias)
"""
# Two-dimensional convolutions with a residual, as in WeSpeaker's ResNets.
RESNET = """
    by_filter = Transpose<perm = [0, 2, 1]>(feats)
    axis = Constant<value = int64[1] {1}>()
    image = Unsqueeze(by_filter, axis)
    strided = Conv<kernel_shape = [3, 3], pads = [1, 1, 1, 1], strides = [2, 2]>(image, first)
    rectified = Relu(strided)
    residual = Conv<kernel_shape = [3, 3], pads = [1, 1, 1, 1]>(rectified, second)
    added = Add(rectified, residual)
    frames = Relu(added)
"""
# Dilated convolutions with batch normalisation and a gate, as in ECAPA and CAM++.
TDNN = """
    by_filter = Transpose<perm = [0, 2, 1]>(feats)
    dilated = Conv<kernel_shape = [3], dilations = [2]>(by_filter, first)
    one = Constant<value = float[8] {1, 2, 1, 2, 1, 2, 1, 2}>()
    normal = BatchNormalization(dilated, one, shift, shift, one)
    context = AveragePool<kernel_shape = [5], strides = [1], pads = [2, 2]>(normal)
    mixed = Conv<kernel_shape = [1]>(context, second)
    gate = Sigmoid(mixed)
    frames = Mul(normal, gate)
"""


def make(kind: str, seed: str, path: str) -> None:
    if kind == "resnet":
        body, shapes = RESNET, {"first": (4, 1, 3, 3), "second": (4, 4, 3, 3), "output": (320, 24)}
    else:
        body = TDNN
        shapes = {"first": (8, 80, 3), "second": (8, 8, 1), "shift": (8,), "output": (16, 24)}
    feats = "float[B, 80, T]" if kind == "transposed" else "float[B, T, 80]"
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 14]> voice ({feats} feats) => (float[B, 24] embedding)'
        f"{{ {body} {POOLING} }}"
    )
    random = np.random.default_rng(int(seed))
    for name, shape in {**shapes, "bias": (24,)}.items():
        weights = random.normal(0, 0.2, shape).astype(np.float32)
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights, name))
    onnx.save(model, path)


def embed(window: str, path: str, recording: str) -> None:
    samples, rate = soundfile.read(recording, frames=20 * 16000, dtype="float32")
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0
    options.frame_opts.window_type = window
    options.mel_opts.num_bins = 80
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(rate, (32768 * samples).tolist())
    bank.input_finished()
    energies = np.array([bank.get_frame(frame) for frame in range(bank.num_frames_ready)])
    feats = (energies - energies.mean(axis=0))[None].astype(np.float32)
    embedding = onnxruntime.InferenceSession(path).run(None, {"feats": feats})[0][0]
    both = np.concatenate([embedding / np.linalg.norm(embedding), samples])
    sys.stdout.buffer.write(both.astype("<f4").tobytes())


if __name__ == "__main__":
    {"make": make, "embed": embed}[sys.argv[1]](*sys.argv[2:])
