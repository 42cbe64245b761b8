"""Write the logits that transformers gives for FOLDER/samples.f32 to FOLDER/logits.f32.

Usage: reference_logits.py MODEL FOLDER

MODEL is a name on the hub, or "random" for a tiny model of the large layout. That one is
saved twice: in FOLDER/safetensors with the new names for weight normalisation, and in
FOLDER/pickle with the old ones.

The model runs in double precision. In single precision, PyTorch's own rounding moves the
base model's logits by more than 1e-3.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

# Imported by name, so that checking this file's types does not need them installed.
numpy: Any = importlib.import_module("numpy")
safetensors: Any = importlib.import_module("safetensors.torch")
torch: Any = importlib.import_module("torch")
transformers: Any = importlib.import_module("transformers")


def random_model(folder: Path) -> tuple[Any, Any]:
    """Make and save a model in which no weight has a value that could hide a mistake."""
    torch.manual_seed(1)
    tokens = ["<pad>", "<s>", "</s>", "<unk>", "a", "tʃ", "ə"]
    config = transformers.Wav2Vec2Config(
        vocab_size=len(tokens),
        conv_dim=[12, 10, 14],
        conv_kernel=[10, 3, 2],
        conv_stride=[5, 4, 2],
        conv_bias=True,
        feat_extract_norm="layer",
        do_stable_layer_norm=True,
        hidden_size=24,
        intermediate_size=40,
        num_attention_heads=3,
        num_hidden_layers=2,
        num_conv_pos_embeddings=7,
        num_conv_pos_embedding_groups=4,
    )
    model = transformers.Wav2Vec2ForCTC(config)
    for parameter in model.parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    extractor = transformers.Wav2Vec2FeatureExtractor()
    for name in ["safetensors", "pickle"]:
        config.save_pretrained(folder / name)
        extractor.save_pretrained(folder / name)
        vocabulary = {token: index for index, token in enumerate(tokens)}
        (folder / name / "vocab.json").write_text(json.dumps(vocabulary))

    state = model.state_dict()
    safetensors.save_file(state, folder / "safetensors" / "model.safetensors")
    prefix = "wav2vec2.encoder.pos_conv_embed.conv."
    for index, old in enumerate(["weight_g", "weight_v"]):
        new = f"parametrizations.weight.original{index}"
        state[prefix + old] = state.pop(prefix + new)
    torch.save(state, folder / "pickle" / "pytorch_model.bin")
    return model, extractor


def main(name: str, folder: Path) -> None:
    """Run the model on the samples."""
    if name == "random":
        model, extractor = random_model(folder)
    else:
        model = transformers.Wav2Vec2ForCTC.from_pretrained(name)
        extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(name)
    samples = numpy.fromfile(folder / "samples.f32", dtype="<f4")
    inputs = extractor(samples, sampling_rate=16_000, return_tensors="pt")
    with torch.no_grad():
        logits = model.double().eval()(inputs.input_values.double()).logits
    logits.numpy().astype("<f4").tofile(folder / "logits.f32")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
