//! Manifests, Kaldi data files, lists, keys, scores and segments.
//!
//! The first byte picks the parser. A form feed separates the files of one that takes several.
#![no_main]

use std::path::Path;

use phonoprint_corpus::*;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, bytes)) = data.split_first() else {
        return;
    };
    let mut files = bytes.split(|byte| *byte == b'\x0c');
    let mut next_text = || files.next().and_then(|bytes| str::from_utf8(bytes).ok());
    match choice % 16 {
        0 => manifest(
            next_text().unwrap_or_default().as_bytes(),
            next_text().unwrap_or("{utt}"),
        ),
        1 => {
            let names = [
                "utt2spk",
                "wav.scp",
                "segments",
                "spk2gender",
                "reco2file_and_channel",
                "text",
            ];
            let files: Vec<_> = names.into_iter().zip(files).collect();
            let _ = read_kaldi_directory(Path::new("data"), |wanted| {
                let (_, bytes) = files.iter().find(|(name, _)| *name == wanted)?;
                Some(file(bytes))
            });
        }
        2 => drop((read_side_list(file(bytes)), read_speakers(file(bytes)))),
        3 => drop(read_enrolments(file(bytes))),
        4 => trials(bytes),
        5 => drop(read_scores(
            file(next_text().unwrap_or_default().as_bytes()),
            next_text(),
        )),
        6 => {
            if let Ok(read) = read_labelled_scores(
                file(files.next().unwrap_or_default()),
                files.next().map(file),
                None,
            ) {
                assert_eq!(read.scores.len(), read.labels.len());
                assert!(read.scores.iter().all(|score| score.is_finite()));
            }
        }
        8 => drop(read_cases(file(bytes))),
        _ => {
            let text = next_text().unwrap_or_default();
            let choice = SegmentChoice {
                speaker: next_text().map(str::to_owned),
                tier: next_text().map(str::to_owned),
                recording: next_text().map(str::to_owned),
            };
            let segments = read_segments(file(text.as_bytes()), &choice).unwrap_or_default();
            assert!(
                segments
                    .iter()
                    .all(|segment| segment.start < segment.end && segment.end.is_finite())
            );
            assert!(segments.windows(2).all(|pair| pair[0].end < pair[1].start));
        }
    }
});

fn file(bytes: &[u8]) -> DataFile {
    DataFile::in_memory("input", bytes)
}

fn manifest(bytes: &[u8], pattern: &str) {
    let Ok(manifest) = read_manifest(file(bytes)) else {
        return;
    };
    let _ = SideIndex::new(&manifest).find(pattern);
    if let Ok(pattern) = PathPattern::new(pattern, &manifest) {
        let _ = pattern.fill(&manifest.sides[0].utterances[0]);
    }
}

/// What was read can be written, and is then read the same.
fn trials(bytes: &[u8]) {
    let Ok(trials) = read_trials(file(bytes)) else {
        return;
    };
    let mut written = Vec::new();
    let mut writer = TrialWriter::new(&mut written, trials.labels.is_some()).unwrap();
    if trials
        .iter()
        .all(|trial| writer.write(trial.model, trial.side, trial.label).is_ok())
    {
        let again = read_trials(file(&written)).unwrap();
        assert_eq!(
            (again.models, again.sides, again.pairs, again.labels),
            (trials.models, trials.sides, trials.pairs, trials.labels)
        );
    }
}
