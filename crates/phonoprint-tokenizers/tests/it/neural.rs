//! The network against Python's `transformers`.

use std::fs;
use std::path::Path;
use std::process::Command;

use ngram_counts::{CtcGreedy, CtcOptions};
use phonoprint_tokenizers::{NeuralSettings, Tokenizer, Wav2Vec2};

use crate::fixtures::{save, speech, tone};

const BASE: &str = "facebook/wav2vec2-base-960h";

fn load(model: &str) -> Wav2Vec2 {
    Wav2Vec2::load(&NeuralSettings {
        model: model.to_owned(),
        ..Default::default()
    })
    .unwrap()
}

/// Has Python write `logits.f32` for `samples` into `folder`; see the script for `model`.
fn run_reference(model: &str, samples: &[f32], folder: &Path) {
    let bytes: Vec<u8> = samples
        .iter()
        .flat_map(|sample| sample.to_le_bytes())
        .collect();
    fs::write(folder.join("samples.f32"), bytes).unwrap();
    let python = std::env::var_os("PHONOPRINT_TORCH_PYTHON")
        .expect("PHONOPRINT_TORCH_PYTHON names a Python");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference_logits.py");
    assert!(
        Command::new(python)
            .args([script, model])
            .arg(folder)
            .status()
            .unwrap()
            .success()
    );
}

fn assert_agrees(ours: &[f32], folder: &Path) {
    let bytes = fs::read(folder.join("logits.f32")).unwrap();
    let theirs: Vec<f32> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes))
        .collect();
    assert_eq!(ours.len(), theirs.len());
    assert!(theirs.iter().any(|logit| logit.abs() > 1.0));
    let worst = ours
        .iter()
        .zip(theirs)
        .map(|(a, b)| (a - b).abs())
        .max_by(f32::total_cmp)
        .unwrap();
    println!("largest difference in a logit: {worst:e}");
    assert!(worst < 1e-3);
}

#[test]
#[ignore = "needs the Hugging Face hub, espeak-ng, and Python with torch and transformers"]
fn the_base_model_agrees_with_transformers_and_spells_speech() {
    let folder = tempfile::tempdir().unwrap();
    let samples = speech("good morning my friend");
    let model = load(BASE);
    run_reference(BASE, &samples, folder.path());
    assert_agrees(&model.logits(&samples).unwrap(), folder.path());

    let batch = [
        save(&folder.path().join("a.wav"), &samples),
        save(&folder.path().join("b.wav"), &tone(0.01)),
    ];
    let results: Vec<_> = model
        .decode(&batch)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let posteriors = results[0][0].posteriors.as_ref().unwrap();
    let mut greedy = CtcGreedy::new(&posteriors.tokens, &CtcOptions::default()).unwrap();
    greedy.push(&posteriors.log_probs).unwrap();
    let spelt: String = greedy.finish().iter().map(|token| &*token.label).collect();
    assert!(spelt.contains("|MY|FRIEND"), "{spelt}");
    assert_eq!(
        (posteriors.tokens.len(), posteriors.frame_shift),
        (29, 0.02)
    );
    assert_eq!(results[1][0].posteriors, None);
}

#[test]
#[ignore = "needs Python with torch and transformers"]
fn a_random_model_of_the_large_layout_agrees_in_both_file_formats() {
    let folder = tempfile::tempdir().unwrap();
    let samples: Vec<f32> = tone(1.0)
        .iter()
        .enumerate()
        .map(|(n, x)| x * (n % 701) as f32 / 700.0 + 0.1)
        .collect();
    run_reference("random", &samples, folder.path());
    for name in ["safetensors", "pickle"] {
        let model = load(folder.path().join(name).to_str().unwrap());
        assert_agrees(&model.logits(&samples).unwrap(), folder.path());
    }
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let settings = NeuralSettings {
        model: folder.path().to_str().unwrap().to_owned(),
        ..Default::default()
    };
    for (file, text, message) in [
        ("notes.txt", "", "has no config.json"),
        ("config.json", r#"{"model_type": "whisper"}"#, "whisper"),
        (
            "config.json",
            r#"{"num_attention_heads": 0}"#,
            "sizes contradict",
        ),
        (
            "config.json",
            r#"{"vocab_size": 2}"#,
            "has no preprocessor_config.json",
        ),
        ("preprocessor_config.json", "{}", "has no vocab.json"),
        (
            "vocab.json",
            r#"{"a": 1}"#,
            "model.safetensors or pytorch_model.bin",
        ),
        (
            "model.safetensors",
            "junk",
            "does not hold a wav2vec 2.0 model",
        ),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
        let error = settings.build().err().unwrap().to_string();
        assert!(error.contains(message), "{error:?} lacks {message:?}");
    }
}
