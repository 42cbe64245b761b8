use std::path::{Path, PathBuf};
use std::process::Command;

use serde::de::DeserializeOwned;
use speech_features::{FRAME_SECONDS, FrameSettings, Mfcc, frame_time, track_pitch};

#[test]
#[ignore = "needs PHONOPRINT_SHARED, sox, and PHONOPRINT_PYTHON with kaldi-native-fbank"]
fn cepstra_match_kaldi() {
    let wide = FrameSettings {
        deltas: 0,
        ..FrameSettings::default()
    };
    let narrow = FrameSettings {
        cepstra: 13,
        filters: 23,
        low_hz: 300.0,
        high_hz: 3400.0,
        deltas: 0,
    };
    for (samples, settings) in recordings(4).zip([wide, narrow].iter().cycle()) {
        let arguments = [
            settings.cepstra as f32,
            settings.filters as f32,
            settings.low_hz,
            settings.high_hz,
        ];
        let theirs: Vec<f32> = peer("kaldi_mfcc.py", &samples, &arguments);
        let ours = Mfcc::new(settings).unwrap().compute(&samples).unwrap();
        assert_eq!(ours.len(), theirs.len());
        let worst = ours
            .iter()
            .zip(&theirs)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max);
        println!(
            "largest difference over {} coefficients: {worst}",
            ours.len()
        );
        assert!(worst < 5e-3);
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, sox, and PHONOPRINT_PYTHON with praat-parselmouth"]
fn pitch_matches_praat() {
    let (mut frames, mut same_voicing, mut voiced, mut close) = (0, 0, 0, 0);
    for mut samples in recordings(12) {
        // Praat centres its frames in the sound; at this length they fall on ours.
        samples.truncate((samples.len() - 80) / 160 * 160 + 80);
        let ours = track_pitch(&samples).unwrap();
        let theirs: Vec<(f64, f32)> = peer("praat_pitch.py", &samples, &[]);
        for (time, hz) in theirs {
            let own = ours[((time - frame_time(0)) / FRAME_SECONDS).round() as usize];
            frames += 1;
            same_voicing += u32::from(own.is_some() == (hz > 0.0));
            voiced += u32::from(hz > 0.0);
            close += u32::from(own.is_some_and(|own| (own - hz).abs() < 0.01 * hz));
        }
    }
    println!("same voicing: {same_voicing} of {frames}; within 1%: {close} of {voiced} voiced");
    assert!(voiced > 1000 && close * 100 >= voiced * 95 && same_voicing * 100 >= frames * 95);
}

/// Recordings spread over the corpus's speakers.
fn recordings(count: usize) -> impl Iterator<Item = Vec<f32>> {
    let folder = variable("PHONOPRINT_SHARED").join("corpora/speechocean/audio");
    let mut paths: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let step = paths.len() / count;
    paths
        .into_iter()
        .step_by(step)
        .take(count)
        .map(|path| decode(&path))
}

/// A recording as mono samples at 16 kHz.
pub fn decode(path: &Path) -> Vec<f32> {
    let bytes = output(
        Command::new("sox")
            .arg(path)
            .args(["-r", "16000", "-c", "1", "-t", "f32", "-"]),
    );
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_ne_bytes)
        .collect()
}

fn peer<T: DeserializeOwned>(script: &str, samples: &[f32], arguments: &[f32]) -> T {
    let audio = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &audio,
        samples
            .iter()
            .flat_map(|x| x.to_ne_bytes())
            .collect::<Vec<_>>(),
    )
    .unwrap();
    let mut command = Command::new(variable("PHONOPRINT_PYTHON"));
    command.arg(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/peers")
            .join(script),
    );
    command
        .arg(audio.path())
        .args(arguments.iter().map(f32::to_string));
    serde_json::from_slice(&output(&mut command)).unwrap()
}

pub fn variable(name: &str) -> PathBuf {
    std::env::var_os(name)
        .unwrap_or_else(|| panic!("set {name}"))
        .into()
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}
