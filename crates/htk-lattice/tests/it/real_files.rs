//! Other people's files, in `$PHONOPRINT_SHARED`, and Kaldi's own programs.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use htk_lattice::{ErrorKind, Format, Lattice, ReadOptions, Weights, parse, read};

use crate::{best, lattice, written};

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PHONOPRINT_SHARED").expect("PHONOPRINT_SHARED is set"))
        .join(path)
}

/// Runs a Kaldi program from standard input to standard output.
fn kaldi(command: &str, input: &[u8]) -> Vec<u8> {
    let words: Vec<&str> = command.split(' ').collect();
    let mut child = Command::new(words[0])
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Kaldi is on PATH");
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input).unwrap());
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{command}");
    output.stdout
}

#[test]
#[ignore = "needs the shared formats"]
fn real_lattices_are_read_and_written_back() {
    let mut cyclic = 0;
    let files = ["slf", "kaldi-lattice"]
        .iter()
        .flat_map(|folder| shared("formats").join(folder).read_dir().unwrap());
    for path in files
        .map(|entry| entry.unwrap().path())
        .chain([shared("formats/not-slf/kaldi-binary.lat.1.gz")])
    {
        if Format::detect(&std::fs::read(&path).unwrap()).is_none() {
            htk_lattice::SymbolTable::read(&path).unwrap();
            continue;
        }
        match read(&path, &ReadOptions::default()) {
            Ok(lattices) => lattices
                .iter()
                .for_each(|read| assert_eq!(written(&lattice(written(read))), written(read))),
            Err(error) if matches!(error.kind(), ErrorKind::Cyclic(_)) => cyclic += 1,
            Err(error) => panic!("{error}"),
        }
    }
    assert_eq!(cyclic, 3);
}

#[test]
#[ignore = "needs the shared formats"]
fn look_alikes_are_refused_by_name_and_other_formats_left_alone() {
    for (file, name) in [
        ("sphinx3-native.lat", "Sphinx native"),
        ("cued-confusion-net.scf.gz", "confusion network"),
    ] {
        let error = read(
            shared("formats/not-slf").join(file),
            &ReadOptions::default(),
        )
        .unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    for folder in ["mlf", "ctm", "textgrid", "whisper", "scores"] {
        for path in shared("formats")
            .join(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            assert_eq!(
                Format::detect(&std::fs::read(&path).unwrap()),
                None,
                "{}",
                path.display()
            );
        }
    }
}

#[test]
#[ignore = "needs the shared corpora"]
fn pocketsphinx_times_agree_with_the_decoders_own() {
    let mut ctm = String::new();
    let file = std::fs::File::open(shared("corpora/speechocean/open-loop.ctm.gz")).unwrap();
    flate2::read::GzDecoder::new(file)
        .read_to_string(&mut ctm)
        .unwrap();
    let rows: Vec<Vec<&str>> = ctm.lines().map(|line| line.split(' ').collect()).collect();
    let (mut phones, mut found) = (0, 0);
    for rows in rows.chunk_by(|a, b| a[0] == b[0]).take(200) {
        let path = shared(&format!(
            "corpora/speechocean/lattices/{}.slf.gz",
            rows[0][0]
        ));
        let read = read(path, &ReadOptions::default()).unwrap().remove(0);
        for row in rows.iter().filter(|row| !row[4].starts_with(['<', '['])) {
            let (start, length): (f64, f64) = (row[2].parse().unwrap(), row[3].parse().unwrap());
            let mut spans = read
                .links()
                .iter()
                .filter(|link| read.word(link) == row[4])
                .filter_map(|link| read.span(link));
            found +=
                usize::from(spans.any(|span| {
                    (span.start - start).abs() + (span.end - start - length).abs() < 1e-6
                }));
            phones += 1;
        }
    }
    println!("{found} of {phones} phones are links with the same times");
    assert!(found * 100 > phones * 95, "{found} of {phones}");
}

/// Each frame's posterior for each word, keyed by utterance, frame and word.
type FramePosteriors = BTreeMap<(String, usize, String), f64>;

fn frame_posteriors(lattices: &[Lattice], weights: &Weights) -> FramePosteriors {
    let mut frames = FramePosteriors::new();
    for read in lattices {
        for (link, posterior) in read
            .links()
            .iter()
            .zip(read.posteriors(weights).unwrap().links)
        {
            let span = read.span(link).unwrap();
            for frame in (span.start * 100.0).round() as usize..(span.end * 100.0).round() as usize
            {
                *frames
                    .entry((read.name().unwrap().into(), frame, read.word(link).into()))
                    .or_default() += posterior;
            }
        }
    }
    frames
}

#[test]
#[ignore = "needs the shared formats and Kaldi"]
fn posteriors_agree_with_lattice_to_post() {
    // Kaldi reports the ids in the alignments, so each is replaced by its arc's word plus one.
    let archive =
        std::fs::read_to_string(shared("formats/kaldi-lattice/ami-compact.lat.sym")).unwrap();
    let relabel = |line: &str| match line.trim().rsplit_once(',') {
        Some((head, ids)) if !ids.is_empty() => {
            let word = line
                .split_whitespace()
                .nth(2)
                .map_or(0, |word| word.parse().unwrap());
            format!(
                "{head},{}\n",
                vec![(word + 1u32).to_string(); ids.split('_').count()].join("_")
            )
        }
        _ => format!("{line}\n"),
    };
    let text: String = archive.lines().map(relabel).collect();
    let output = kaldi(
        "lattice-to-post --acoustic-scale=0.1 ark:- ark,t:-",
        text.as_bytes(),
    );
    let mut theirs = FramePosteriors::new();
    for line in String::from_utf8(output).unwrap().lines() {
        let (key, frames) = line.split_once(" [").unwrap();
        for (frame, pairs) in frames.split('[').enumerate() {
            for pair in pairs.split_whitespace().collect::<Vec<_>>().chunks_exact(2) {
                let word = if pair[0] == "1" {
                    "!NULL".into()
                } else {
                    (pair[0].parse::<u32>().unwrap() - 1).to_string()
                };
                theirs.insert((key.trim().into(), frame, word), pair[1].parse().unwrap());
            }
        }
    }
    let weights = Weights {
        lmscale: Some(10.0),
        ..Weights::scaled(0.1)
    };
    for bytes in [
        kaldi("lattice-copy ark:- ark:-", text.as_bytes()),
        text.into_bytes(),
    ] {
        let ours = frame_posteriors(&parse(&bytes, &ReadOptions::default()).unwrap(), &weights);
        let difference =
            |key| (ours.get(key).unwrap_or(&0.0) - theirs.get(key).unwrap_or(&0.0)).abs();
        let worst = ours
            .keys()
            .chain(theirs.keys())
            .map(difference)
            .fold(0.0, f64::max);
        println!(
            "{} posteriors, differing by at most {worst:e}",
            theirs.len()
        );
        assert!(theirs.len() > 1000 && worst < 1e-4, "{worst}");
    }
}

#[test]
#[ignore = "needs the shared formats and Kaldi"]
fn kaldis_plain_forms_hold_the_same_paths() {
    let compact = std::fs::read(shared("formats/kaldi-lattice/ami-compact.lat.sym")).unwrap();
    let expected = parse(&compact, &ReadOptions::default()).unwrap();
    for form in ["ark:-", "ark,t:-"] {
        let plain = parse(
            &kaldi(
                &format!("lattice-copy --write-compact=false ark:- {form}"),
                &compact,
            ),
            &ReadOptions::default(),
        )
        .unwrap();
        assert_eq!(plain.len(), expected.len());
        for (plain, compact) in plain.iter().zip(&expected) {
            let total = |of: &Lattice| of.posteriors(&Weights::default()).unwrap().log_total;
            assert!((total(plain) - total(compact)).abs() < 1e-3);
            let path = compact.best_path(&Weights::default()).unwrap();
            let words: Vec<&str> = path
                .words()
                .map(|(word, _)| word)
                .filter(|&word| word != "!NULL")
                .collect();
            assert_eq!(best(plain), words.join(", "));
        }
    }
}
