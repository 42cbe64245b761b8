//! Other people's files, from the folder that `PHONOPRINT_SHARED` names.

use std::path::{Path, PathBuf};

use phonoprint_corpus::*;

use crate::properties::plain_words;
use crate::{fails, sentences};

fn read_transcript(path: &Path, options: &TranscriptOptions) -> Result<Transcript> {
    parse_transcript(&read_bytes(path)?, options).map_err(|error| error.in_file(path))
}

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PHONOPRINT_SHARED").expect("PHONOPRINT_SHARED is set"))
        .join(path)
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn transcripts_give_their_tokens_and_times() {
    for (file, tier, format, count, first, end) in [
        ("ctm/kaldi-phones-intids.ctm", "", "ctm", 89, "1", 1.13),
        ("ctm/sctk-arabic.ctm", "", "ctm", 204, "%أه", 1.16),
        ("ctm/sctk-lvc_hyp.ctm", "", "ctm", 1725, "THEY", 0.29),
        ("ctm/sctk-lvc_hypc.ctm", "", "ctm", 400, "THEY", 0.29),
        ("ctm/sctk-rover.ctm", "", "ctm", 323, "b", 0.1),
        ("mlf/htk-chinese.mlf", "", "mlf", 54, "关闭", 0.75),
        ("mlf/htk-triphone-align.mlf", "", "mlf", 594, "sil", 0.15),
        ("mlf/htk-words-decode.mlf", "", "mlf", 282, "BRIAN", 0.6),
        ("mlf/phnrec-en.rec", "", "lab", 33, "pau", 0.34),
        ("mlf/phnrec-hu.rec", "", "lab", 52, "pau", 0.69),
        ("mlf/phnrec-ru.rec", "", "lab", 63, "spk", 0.67),
        (
            "textgrid/mfa-long-ipa.TextGrid",
            "phones",
            "textgrid",
            18,
            "m",
            0.11,
        ),
        (
            "textgrid/mfa-two-speakers.TextGrid",
            "Speaker2 - phones",
            "textgrid",
            18,
            "AE",
            0.082,
        ),
        (
            "textgrid/mfa_input-short.TextGrid",
            "sickmichael",
            "textgrid",
            64,
            "uh",
            39.529,
        ),
        (
            "textgrid/mfa_input-utf16be.TextGrid",
            "talker",
            "textgrid",
            16,
            "ở",
            0.725,
        ),
        (
            "textgrid/praatio-short-phones.TextGrid",
            "phone",
            "textgrid",
            14,
            "m",
            0.385,
        ),
        (
            "textgrid/praatio-utf16be-phones.TextGrid",
            "phone",
            "textgrid",
            14,
            "m",
            0.385,
        ),
        (
            "whisper/timestamped-apollo11.words.json",
            "",
            "whisper",
            116,
            "I'm",
            0.82,
        ),
        (
            "whisper/timestamped-arabic.words.json",
            "",
            "whisper",
            26,
            "حبّي",
            4.26,
        ),
        (
            "whisper/whisperx-output.json",
            "",
            "whisper",
            360,
            "Ja",
            0.9,
        ),
    ] {
        let options = TranscriptOptions {
            tier: Some(tier.to_owned()),
            ..Default::default()
        };
        let transcript = read_transcript(&shared("formats").join(file), &options).unwrap();
        let tokens: Vec<_> = transcript
            .utterances
            .iter()
            .flat_map(|utterance| &utterance.tokens)
            .collect();
        assert_eq!(
            (transcript.format.name(), tokens.len(), &*tokens[0].label),
            (format, count, first),
            "{file}"
        );
        assert!((tokens[0].end.unwrap() - end).abs() < 1e-3, "{file}");
    }
    for file in [
        "sphinx3-native.lat",
        "cued-confusion-net.scf.gz",
        "kaldi-binary.lat.1.gz",
    ] {
        fails(
            read_transcript(
                &shared("formats/not-slf").join(file),
                &TranscriptOptions::default(),
            ),
            &[file],
        );
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn score_files_give_their_trials_or_their_fault() {
    let scores = |file: &str, column| {
        read_labelled_scores(shared("formats/scores").join(file), None, column)
    };
    fails(
        scores("bob-2col-dev-1.txt", None),
        &["bob-2col-dev-1.txt:26:", "`nan`"],
    );
    fails(
        scores("asvspoof5-dev_scores_label.csv", None),
        &["`asv_score`, `cm_score`"],
    );
    fails(
        scores("asvspoof5-dev_scores_label.csv", Some("asv_score")),
        &["no non-target"],
    );
    assert_eq!(
        scores("bt4vt-scores.csv", None).unwrap().labels,
        [true, false, true, false]
    );
    for (set, scores, key, targets, nontargets) in [
        (
            "voxsrc2021",
            "scores.txt.gz",
            "trials.txt.gz",
            29_969,
            30_031,
        ),
        (
            "csrep",
            "cos_score.score.original.gz",
            "trials.gz",
            18_802,
            18_809,
        ),
    ] {
        let folder = shared("formats/scored").join(set);
        let read =
            read_labelled_scores(folder.join(scores), Some(folder.join(key).into()), None).unwrap();
        let count = |class| read.labels.iter().filter(|label| **label == class).count();
        assert_eq!(
            (count(true), count(false), read.not_in_key),
            (targets, nontargets, 0)
        );
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn switchboard_words_follow_the_plain_definition() {
    let manifest = read_manifest(shared("corpora/switchboard/manifest.tsv")).unwrap();
    assert_eq!(manifest.sides.len(), 1555);
    let pattern = PathPattern::new("corpora/switchboard/sides/{side}.txt", &manifest).unwrap();
    for row in manifest.utterances() {
        let path = shared(&pattern.fill(row).unwrap());
        let text = std::fs::read_to_string(&path).unwrap();
        let expected: Vec<_> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| plain_words(line).join(" "))
            .collect();
        let read = read_transcript(
            &path,
            &TranscriptOptions {
                words: true,
                ..Default::default()
            },
        )
        .unwrap();
        assert_eq!(sentences(&read), expected, "{}", row.id);
    }
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn speechocean_has_a_ctm_utterance_for_each_row() {
    let manifest = read_manifest(shared("corpora/speechocean/manifest.tsv")).unwrap();
    let ctm = read_transcript(
        &shared("corpora/speechocean/open-loop.ctm.gz"),
        &TranscriptOptions::default(),
    )
    .unwrap();
    assert_eq!(
        (manifest.sides.len(), ctm.utterances.len()),
        (850, manifest.utterances().count())
    );
}

/// The files with this ending in a folder and below it, outside hidden and build folders.
fn files_below(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() && !name.starts_with('.') && name != "target" {
            files.extend(files_below(&path, ending));
        } else if name.ends_with(ending) {
            files.push(path);
        }
    }
    files
}

/// A text as one paragraph, wrapped at 72 columns.
fn wrapped(text: &str) -> String {
    let (mut lines, mut column) = (String::new(), 0);
    for word in text.split_whitespace() {
        let is_full = column + word.len() >= 72;
        column = word.len() + if is_full { 0 } else { column + 1 };
        lines.extend([if is_full { "\n" } else { " " }, word]);
    }
    lines
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED"]
fn under_one_in_a_hundred_texts_of_real_prose_is_refused() {
    let texts = |folder: &Path, ending| {
        Vec::from_iter(
            files_below(folder, ending)
                .iter()
                .map(|path| read_text(path).unwrap()),
        )
    };
    let sides = ["corpora/switchboard/sides", "corpora/ami/sides"]
        .map(|own| texts(&shared(own), ".txt"))
        .concat();
    let changed = |change: fn(&str) -> String| Vec::from_iter(sides.iter().map(|own| change(own)));
    for (name, texts) in [
        (
            "documents",
            texts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), ".md"),
        ),
        ("sides", changed(str::to_owned)),
        ("wrapped sides", changed(wrapped)),
        (
            "sides without punctuation",
            changed(|text| text.replace(['.', ',', '?', '!'], "")),
        ),
        (
            "sides with a word on each line",
            changed(|text| text.replace(' ', "\n")),
        ),
        (
            "first six lines",
            changed(|text| text.split_inclusive('\n').take(6).collect()),
        ),
    ] {
        let outcomes = texts.iter().map(|text| TranscriptFormat::recognise(text));
        let refused = Vec::from_iter(outcomes.filter(|own| *own != Ok(TranscriptFormat::TEXT)));
        println!(
            "{name}: {} of {} are not read as prose",
            refused.len(),
            texts.len()
        );
        assert!(refused.len() * 100 < texts.len(), "{refused:?}");
    }
}
