use std::path::{Path, PathBuf};
use std::process::Command;

use voice_embedding::{MODEL_BYTES, Network, SpeechBuilder};

pub fn variable(name: &str) -> PathBuf {
    std::env::var_os(name).expect(name).into()
}

/// Runs Python with the reference's folder as its working directory, and reads its output as floats.
fn floats_from_python(expression: &str, recording: &Path) -> Vec<f32> {
    let script = format!(
        "import sys, soundfile, voice; samples = soundfile.read(sys.argv[1])[0]; \
         sys.stdout.buffer.write(({expression}).astype('<f4').tobytes())"
    );
    let mut python = Command::new(variable("PHONOPRINT_PYTHON"));
    python.current_dir(variable("PHONOPRINT_SHARED").join("tools"));
    let output = python
        .args(["-B", "-c", &script])
        .arg(recording)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    output
        .stdout
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes)
        .collect()
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, and PHONOPRINT_PYTHON with soundfile"]
fn the_model_gives_the_embeddings_of_the_reference() {
    let shared = variable("PHONOPRINT_SHARED").canonicalize().unwrap();
    let file = std::fs::read(shared.join("models/sv_tdnn_tiny_6s.espdl")).unwrap();
    assert_eq!(file.len(), MODEL_BYTES);
    let network = Network::from_espressif(&file).unwrap();
    for side in ["1088-134315-1", "1650-157641-1", "1650-173552-1"] {
        let path = shared.join(format!("corpora/librispeech/audio/{side}.ogg"));
        let mut builder = SpeechBuilder::default();
        builder.add(&floats_from_python("samples", &path)).unwrap();
        let ours = network.embed(&builder.finish_whole()).unwrap();
        // At the scale of 16-bit samples, the reference's floor under the energies is Kaldi's.
        let theirs = floats_from_python("voice.embed(32768 * samples)", &path);
        let worst = ours
            .iter()
            .zip(&theirs)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max);
        println!("{side}: the largest difference is {worst}");
        assert!(ours.len() == theirs.len() && worst < 1e-4);
    }
}
