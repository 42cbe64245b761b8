//! Standard Unix programs stand in for recognisers.

use std::fs;

use phonoprint_audio::Clip;
use phonoprint_corpus::DataFile;
use phonoprint_tokenizers::{CommandFormat, CommandSettings, DecodedPiece, Request, Settings};

use crate::fixtures::{save, span, tone};

fn command(words: &[&str]) -> CommandSettings {
    CommandSettings::new(
        words.iter().map(|&word| word.to_owned()).collect(),
        CommandFormat::Ctm,
    )
}

#[test]
fn the_program_gets_a_wav_file_and_its_output_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let request = save(&folder.path().join("a b.wav"), &tone(1.0));
    let wav = fs::read(request.clip.file.path()).unwrap();
    let in_memory = Request::new(Clip::new(DataFile::in_memory("a", wav.clone())));
    let echo = command(&["cat", "{audio}"]).build().unwrap();
    assert!(
        echo.decode(&[in_memory])[0].as_ref().unwrap()[0]
            .ctm
            .as_ref()
            == Some(&wav)
    );
    for words in [
        &["cp", "{audio}", "{out}"][..],
        &["cat", "{audio}"],
        &["dd", "if={audio}", "of={out}"],
    ] {
        let pieces = command(words)
            .build()
            .unwrap()
            .decode(std::slice::from_ref(&request))
            .remove(0)
            .unwrap();
        assert!(
            pieces
                == [DecodedPiece {
                    duration: 1.0,
                    ctm: Some(wav.clone()),
                    ..Default::default()
                }]
        );
        assert!(
            serde_json::from_slice::<Vec<DecodedPiece>>(&serde_json::to_vec(&pieces).unwrap())
                .unwrap()
                == pieces
        );
    }
}

#[test]
fn each_span_is_a_piece_and_arguments_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = save(&folder.path().join("a.wav"), &tone(3.0));
    request.clip.spans = Some(vec![span(0.5, 1.0), span(2.0, 3.0)]);
    let settings = CommandSettings {
        format: CommandFormat::Slf,
        ..command(&["printf", "$HOME; *%.0s", "{audio}"])
    };
    let pieces = settings
        .build()
        .unwrap()
        .decode(&[request])
        .remove(0)
        .unwrap();
    let found: Vec<_> = pieces
        .iter()
        .map(|piece| (piece.offset, piece.duration, piece.slf.as_deref()))
        .collect();
    let text = Some(&b"$HOME; *"[..]);
    assert_eq!(found, [(0.5, 0.5, text), (2.0, 1.0, text)]);
}

#[test]
fn a_failure_names_the_clip_the_status_and_the_last_of_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    let batch: [Request; 1] = [save(&folder.path().join("call.wav"), &tone(0.1))];
    let failure = |words| {
        command(words)
            .build()
            .unwrap()
            .decode(&batch)
            .remove(0)
            .unwrap_err()
            .to_string()
    };
    let message = failure(&["sh", "-c", "seq 70000 >&2; exit 3", "{audio}"]);
    assert!(
        message.contains("call.wav") && message.contains("exit status: 3"),
        "{message}"
    );
    assert!(
        message.ends_with("69999\n  70000") && message.len() < 400,
        "{message}"
    );
    assert!(failure(&["true", "{audio}", "{out}"]).contains("did not write {out}"));
}

#[test]
fn the_fingerprint_follows_content_and_not_place() {
    let fingerprint = |script: &str, model: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("model")).unwrap();
        fs::write(folder.path().join("model/weights"), model).unwrap();
        fs::write(folder.path().join("run.sh"), script).unwrap();
        let own = CommandSettings {
            depends_on: vec!["model".into()],
            ..command(&["sh", "run.sh", "{audio}"])
        };
        let mut settings = Settings::Command(own);
        settings.anchor(folder.path());
        settings.build().unwrap().fingerprint().to_owned()
    };
    assert_eq!(fingerprint("a", "b"), fingerprint("a", "b"));
    assert_ne!(fingerprint("a", "b"), fingerprint("c", "b"));
    assert_ne!(fingerprint("a", "b"), fingerprint("a", "c"));
}
