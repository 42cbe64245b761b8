use std::collections::HashMap;
use std::path::Path;

use phonoprint_corpus::*;
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::in_memory::*;
use crate::transcripts::SHORT_GRID;

const ID: &str = "[ab01'\"=+@,;|#é.-]([ab01'\"=+@,;|#é \t.-]{0,3}[ab01'\"=,;é])?";

fn samples() -> Vec<Vec<u8>> {
    let texts = [
        "utt,side,speaker,start\nu,\"a\",é,1.5\nv,a,é,2\n",
        "model\tside\tscore\tlabel\nm\ta\t1.5\ttarget\nm\tb\t-2\tnontarget\n",
        "1 m a 0,5\n0 m b 1\n",
        "u A 0.1 0.2 é\\;;x 0.5\nu A * * <ALT>\n",
        "#!MLF!#\n\"*/é\\303\\251.lab\"\n0 100 'a-b+c'\n.\n",
        r#"{"segments":[{"text":"é","start":0}],"words":[{"word":"a","start":0,"end":1}]}"#,
        "SPEAKER r 1 0.5 1 <NA> <NA> a <NA>\n",
        "1 1:0.5 3:2 # a\n",
        "a [ 1 2\n3 4 ]\n",
        SHORT_GRID,
    ];
    texts
        .map(Vec::from)
        .into_iter()
        .chain([crate::vectors::npy("<i2", "True", "2, 1", &[1; 4])])
        .collect()
}

/// The plain reading of a word, for text without accents.
pub fn plain_words(text: &str) -> Vec<String> {
    let chars: Vec<_> = format!(" {text} ").to_lowercase().chars().collect();
    let keep = |w: &[char]| {
        w[1].is_alphanumeric()
            || "'-".contains(w[1]) && w[0].is_alphanumeric() && w[2].is_alphanumeric()
    };
    let kept: String = chars
        .windows(3)
        .map(|w| if keep(w) { w[1] } else { ' ' })
        .collect();
    kept.split_whitespace().map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn mutated_input_never_panics(
        mut bytes in select(samples()),
        edits in vec((any::<Index>(), 0..4usize, vec(select(&b"\n\t ,;:\"'\\[]09-.e\xc3"[..]), 0..3)), 1..4),
    ) {
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + removed).min(bytes.len()), inserted);
        }
        let mut errors = vec![
            parse_manifest(&bytes).err(),
            parse_kaldi_directory(Path::new(""), &[("utt2spk", &bytes), ("wav.scp", &bytes)]).err(),
            parse_labelled_scores(&bytes, None, None).err(),
            parse_labelled_scores(&bytes, Some(&bytes), Some("3")).err(),
            parse_enrolments(&bytes).err(),
            parse_side_list(&bytes).err(),
            parse_segments(&bytes, &SegmentChoice::default()).err(),
            parse_vectors(&bytes).err(),
        ];
        for format in TranscriptFormat::ALL {
            let options = TranscriptOptions { format: Some(*format), words: true, centre_phones: true, ..Default::default() };
            errors.push(parse_transcript(&bytes, &options).err());
        }
        prop_assert!(errors.iter().flatten().all(|error| !error.cause().is_empty() && !error.remedy().is_empty()));
    }

    #[test]
    fn scores_come_back_exactly(rows in btree_map((ID, ID), (prop::num::f64::NORMAL, any::<bool>()), 1..6)) {
        let mut bytes = Vec::new();
        let mut writer = ScoreWriter::new(&mut bytes, true)?;
        for ((model, side), (score, label)) in &rows {
            writer.write(&IdCell::new(model)?, &IdCell::new(side)?, *score, Some(*label))?;
        }
        let ScoreFile { trials, scores, .. } = parse_scores(&bytes, None)?;
        let read = trials.iter().zip(scores).map(|(trial, score)| ((trial.model.to_owned(), trial.side.to_owned()), (score, trial.label.unwrap())));
        prop_assert_eq!(read.collect::<Vec<_>>(), Vec::from_iter(rows));
    }

    #[test]
    fn lists_and_manifests_come_back_exactly(model in ID, sides in btree_set(ID, 1..6)) {
        let ids = |listed: &[ListedSide]| listed.iter().map(|side| side.id.clone()).collect();
        let (mut background, mut enrolment, mut table) = (Vec::new(), Vec::new(), Vec::new());
        write_side_list(&mut background, sides.iter().map(String::as_str))?;
        prop_assert_eq!(&sides, &ids(&parse_side_list(&background)?));
        write_pairs(&mut enrolment, [(&model, &sides)])?;
        let read = parse_enrolments(&enrolment)?;
        prop_assert_eq!((&model, &sides), (&read[0].model, &ids(&read[0].sides)));
        let manifest = Manifest::from_rows(&["side", "speaker"], sides.iter().map(|side| vec![side.clone(), model.clone()]))?;
        write_manifest(&mut table, &manifest)?;
        prop_assert_eq!(parse_manifest(&table)?, manifest);
    }

    #[test]
    fn the_join_agrees_with_a_hash_map(
        rows in btree_map((0..5, 0..8), any::<Option<bool>>(), 0..30).prop_map(Vec::from_iter).prop_shuffle(),
    ) {
        let rows = [rows, vec![((9, 0), Some(true)), ((9, 1), Some(false))]].concat();
        let scores: String = rows.iter().enumerate().map(|(at, ((model, side), _))| format!("m{model} s{side} {at}.5\n")).collect();
        let key: HashMap<_, _> = rows.iter().filter_map(|(pair, label)| Some((*pair, (*label)?))).collect();
        let mut lines: Vec<_> = key.iter().map(|((model, side), label)| format!("{} m{model} s{side}\n", u8::from(*label))).collect();
        lines.sort();
        let read = parse_labelled_scores(scores.as_bytes(), Some(lines.concat().as_bytes()), None)?;
        prop_assert_eq!((read.scores.len(), read.not_in_key), (key.len(), rows.len() - key.len()));
        for ((score, label), (model, side)) in read.scores.iter().zip(&read.labels).zip(&read.pairs) {
            let pair = rows[*score as usize].0;
            prop_assert_eq!(key[&pair], *label);
            prop_assert_eq!((&read.models[*model as usize], &read.sides[*side as usize]), (&format!("m{}", pair.0), &format!("s{}", pair.1)));
        }
    }

    #[test]
    fn vectors_come_back_exactly(rows in vec(vec(prop::num::f32::NORMAL, 3), 1..4)) {
        let (mut dense, mut sparse) = (Vec::new(), Vec::new());
        let mut writer = NpyWriter::new(&mut dense, rows.len(), 3)?;
        for row in &rows {
            writer.write_row(row)?;
            write_svmlight_row(&mut sparse, 1, Row::Dense(row).entries(), None)?;
        }
        writer.finish()?;
        prop_assert_eq!(parse_npy(&dense)?.values, rows.concat());
        for (read, values) in parse_vectors(&sparse)?.rows().zip(&rows) {
            prop_assert_eq!(read, Row::Sparse { indices: &[1, 2, 3], values });
        }
    }

    #[test]
    fn ctm_comes_back_exactly(labels in vec(("[aé1;,\"\\\\]{1,4}", 0..2000u32), 1..6)) {
        let mut now = 0;
        let tokens = labels.iter().map(|(label, length)| {
            now += length;
            Token { label: label.as_str().into(), start: Some(f64::from(now - length) / 1e3), end: Some(f64::from(now) / 1e3) }
        });
        let utterance = Utterance { key: Some("7".into()), channel: Some("A".into()), speaker: None, line: 1, tokens: tokens.collect() };
        let mut bytes = Vec::new();
        write_ctm(&mut bytes, &utterance)?;
        prop_assert_eq!(parse_transcript(&bytes, &TranscriptOptions::default())?.utterances, [utterance]);
    }

    #[test]
    fn words_follow_the_plain_definition(text in "[aBé1 '.,_:-]{0,20}") {
        prop_assert_eq!(split_words(&text), plain_words(&text));
    }
}
