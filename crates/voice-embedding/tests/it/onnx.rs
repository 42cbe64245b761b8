use std::path::Path;
use std::process::Command;

use voice_embedding::{OnnxNetwork, SpeechBuilder, Window};

use crate::model::variable;

const DIMENSIONS: usize = 24;

fn peer(words: [&str; 3], paths: &[&Path]) -> Vec<f32> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/onnx_peer.py");
    let mut python = Command::new(variable("PHONOPRINT_PYTHON"));
    let output = python.arg(script).args(words).args(paths).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let (floats, _) = output.stdout.as_chunks();
    floats.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, and PHONOPRINT_PYTHON with onnx, onnxruntime and kaldi-native-fbank"]
fn embeddings_are_those_of_kaldis_filter_bank_and_onnxruntime() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.onnx");
    let recording =
        variable("PHONOPRINT_SHARED").join("corpora/librispeech/audio/1650-157641-1.ogg");
    for (kind, name, window) in [
        ("resnet", "hamming", Window::Hamming),
        ("tdnn", "povey", Window::Povey),
    ] {
        peer(["make", kind, "1"], &[&model]);
        let printed = peer(["embed", name, model.to_str().unwrap()], &[&recording]);
        let (theirs, samples) = printed.split_at(DIMENSIONS);
        let network = OnnxNetwork::new(std::fs::read(&model).unwrap()).unwrap();
        let embed = |copies: usize| {
            let mut builder = SpeechBuilder::with_window(window);
            (0..copies).for_each(|_| builder.add(samples).unwrap());
            network.embed(&builder.finish_whole()).unwrap()
        };
        // Two copies of 20 seconds are embedded one at a time.
        for ours in [embed(1), embed(2)] {
            let worst = ours
                .iter()
                .zip(theirs)
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f32::max);
            println!("{kind}: the largest difference is {worst}");
            assert!(ours.len() == DIMENSIONS && worst < 1e-4);
        }
    }
    peer(["make", "transposed", "1"], &[&model]);
    let refusal = OnnxNetwork::new(std::fs::read(&model).unwrap())
        .err()
        .unwrap();
    assert!(
        refusal.to_string().contains("frames by 80 filters"),
        "{refusal}"
    );
}

#[test]
fn other_files_are_errors() {
    for file in [&b""[..], b"not a model", &[8, 8, 58, 200, 1]] {
        assert!(OnnxNetwork::new(file.to_vec()).is_err());
    }
}
