//! Ordinary files that once gave one person another's words.

use std::path::PathBuf;

use phonoprint_corpus::*;

use crate::layouts::{ANN, BO, read, words_by};
use crate::{fails, resaved};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "misread", name]
        .iter()
        .collect()
}

/// A text file as each system saves it.
fn saved(name: &str) -> Vec<Vec<u8>> {
    resaved(&read_text(path(name)).unwrap())
}

#[test]
fn each_speaker_has_their_own_words() {
    for (name, ann, bo) in [
        ("interview-third.txt", "DC LEE", "SUSPECT"),
        ("zoom-org.vtt", "Ann Lee", "Bo Park | Acme"),
        ("teams-2022.txt", "Ann Lee", "Bo Park"),
        ("revai.txt", "Speaker 0", "Speaker 1"),
        ("f4.txt", "I", "B"),
        ("otter.txt", "Ann Lee", "Bo Park"),
    ] {
        for bytes in saved(name) {
            let transcript = read(bytes).unwrap();
            assert_eq!(
                [ann, bo].map(|own| words_by(&transcript, Some(own))),
                [ANN, BO],
                "{name}"
            );
        }
    }
    for bytes in saved("fast-whisper-speakers.json") {
        assert_eq!(
            words_by(&read(bytes).unwrap(), Some("SPEAKER_01")),
            "at home mostly"
        );
    }
}

#[test]
fn turns_that_cannot_be_attributed_are_refused() {
    for (name, parts) in [
        ("escaped-turns.vtt", &["line 3", "who speaks", "`NAME:`"]),
        ("dashes.srt", &["line 2", "who speaks", "`NAME:`"]),
        ("unnamed-turns.txt", &["line 1", "who speaks", "`NAME:`"]),
        ("chat.cha", &["line 1", "CHAT", "export"]),
    ] {
        for bytes in saved(name) {
            fails(read(bytes), parts);
        }
    }
    let numbered = read_bytes(path("numbered-labels.docx")).unwrap();
    fails(
        read(numbered),
        &["line 1", "automatic numbering", "plain text"],
    );
}

#[test]
fn each_word_is_read_once_and_whole() {
    for (name, words) in [
        (
            "rolling.srt",
            "so we went down to the old pier no no no no and came back",
        ),
        ("cpp-split.json", "我 们 喝 茶"),
        ("turkish.txt", "iyi iyi"),
    ] {
        let transcript = read(read_bytes(path(name)).unwrap()).unwrap();
        assert_eq!(words_by(&transcript, None), words);
    }
    fails(
        read(b"{\"transcription\":[{\"text\":\"caf\xe9\"}]}"),
        &["not UTF-8"],
    );
}

#[test]
fn a_tier_of_ids_is_not_taken_for_speech() {
    let read = |tier: Option<&str>| {
        let options = TranscriptOptions {
            tier: tier.map(str::to_owned),
            tier_speaker: Some("Bo".to_owned()),
            words: true,
            ..Default::default()
        };
        read_transcript(path("ref.eaf"), &options)
    };
    assert_eq!(read(None).unwrap_err().argument(), Some(Argument::Tier));
    assert_eq!(words_by(&read(Some("tx@Bo")).unwrap(), Some("Bo")), BO);
}

#[test]
fn segments_are_one_speakers_alone() {
    let read = |name, speaker: Option<&str>| {
        let speaker = speaker.map(str::to_owned);
        let spans = read_segments(
            path(name),
            &SegmentChoice {
                speaker,
                ..Default::default()
            },
        );
        spans.map(|spans| Vec::from_iter(spans.iter().map(|span| [span.start, span.end])))
    };
    assert_eq!(
        read("overlap.rttm", Some("ann")).unwrap(),
        [[0.0, 0.5], [25.5, 26.0]]
    );
    fails(read("overlap.rttm", Some("bo")), &["another speaker"]);
    fails(read("speaker-1.txt", None), &["`Speaker 1`, `Speaker 2`"]);
    assert_eq!(
        read("speaker-1.txt", Some("Speaker 2")).unwrap(),
        [[3.0, 5.0]]
    );
}
