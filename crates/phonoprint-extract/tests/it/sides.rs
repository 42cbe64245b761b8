//! Counts worked by hand, and whose speech goes into them.

use std::path::Path;

use phonoprint_corpus::{DataFile, NpyWriter, read_manifest};
use phonoprint_extract::{ErrorKind, Extractor, Needs, Workspace, locate};
use serde_json::json;

use crate::{count, counts, extract, in_memory, streams, text_stream};

#[test]
fn a_text_gives_its_counts_and_those_of_its_first_half_and_last_quarter() {
    let text = in_memory("a b\na c\nb b\nc\n");
    let side = extract(&text_stream(), text, &Workspace::default()).unwrap();
    assert_eq!(count(&side, &["b"]), 3.0);
    assert_eq!(count(&side, &["<s>", "a"]), 2.0);
    assert_eq!(count(&side, &["b", "a"]), 0.0, "n-grams do not cross lines");
    let needs = Needs::of(counts(), 2);
    let half = side.half(&needs).unwrap();
    assert_eq!([count(half, &["a"]), count(half, &["b"])], [2.0, 1.0]);
    assert_eq!(side.quarter(&needs).unwrap().speech(&counts()), 1.0);
}

#[test]
fn a_lattice_is_counted_by_its_paths_probabilities() {
    let streams = streams(json!({"lattices": ""}), Path::new("."));
    // At the default acoustic scale of 0.1, the two paths weigh 1/10 and 1/100.
    let lattice = "base=10\nN=2 L=2\nJ=0 S=0 E=1 W=x a=-10\nJ=1 S=0 E=1 W=y a=-20\n";
    let side = extract(&streams, in_memory(lattice), &Workspace::default()).unwrap();
    assert!((count(&side, &["x"]) - 10.0 / 11.0).abs() < 1e-6);
}

#[test]
fn posteriors_are_counted_with_any_form_of_token_list() {
    let folder = tempfile::tempdir().unwrap();
    let mut npy = Vec::new();
    let mut writer = NpyWriter::new(&mut npy, 2, 3).unwrap();
    writer.write_row(&[0.0, 1.0, 0.0]).unwrap();
    writer.write_row(&[0.25, 0.25, 0.5]).unwrap();
    writer.finish().unwrap();
    for list in [
        "_\r\n1\r\nb\r\n",
        "b 2\n_ 0\n1\t1\n",
        r#"{"b": 2, "_": 0, "1": 1}"#,
    ] {
        std::fs::write(folder.path().join("tokens"), list).unwrap();
        let streams = streams(
            json!({"posteriors": "", "token_list": "tokens"}),
            folder.path(),
        );
        let file = DataFile::in_memory("x.npy", npy.clone());
        let side = extract(&streams, file, &Workspace::default()).unwrap();
        assert!((count(&side, &["1"]) - 1.0).abs() < 1e-6, "{list}");
        assert!((count(&side, &["1", "b"]) - 0.5).abs() < 1e-6, "{list}");
    }
}

#[test]
fn sides_that_share_a_file_take_their_own_channel_and_stretch() {
    let folder = tempfile::tempdir().unwrap();
    let ctm = "call A 0 1 yes\ncall B 1 1 no\ncall A 2 1 well\ncall A 9 1 late\n";
    std::fs::write(folder.path().join("all.ctm"), ctm).unwrap();
    let rows = "side,speaker,recording,channel,start,end\na,ann,call,1,0,5\nb,bo,call,B,0,5\n";
    let manifest = read_manifest(in_memory(rows)).unwrap();
    let streams = streams(json!({"ctm": "all.ctm"}), folder.path());
    let needs = Needs::of(counts(), 2);
    let inputs = locate(&manifest, &[0, 1], &streams, &needs).unwrap();
    let extracted = Extractor::new(&streams, &Workspace::default()).extract(&inputs, &needs);
    let sides: Vec<_> = extracted.unwrap().sides.into_iter().flatten().collect();
    assert_eq!(sides[0].speaker, "ann");
    assert_eq!(count(&sides[0], &["yes", "well"]), 1.0);
    assert_eq!(
        [sides[0].speech(&counts()), sides[1].speech(&counts())],
        [2.0, 1.0]
    );
}

#[test]
fn material_is_recognised_in_another_layout() {
    let words: Vec<String> = (0..200)
        .map(|number| format!("w{}", number * number % 97))
        .collect();
    let hashes = |text: String| {
        let side = extract(&text_stream(), in_memory(&text), &Workspace::default());
        side.unwrap().hashes().clone()
    };
    let known = hashes(words.join(" "));
    assert!(hashes(words[20..150].join("\r\n")).is_among(&known));
    assert!(!hashes(words.join(" and ")).is_among(&known));
}

#[test]
fn a_fault_has_its_kind_file_and_line() {
    let streams = streams(json!({"lattices": ""}), Path::new("."));
    let file = DataFile::in_memory("bad.slf", *b"N=2 L=1\nJ=0 S=0 E=one W=x\n");
    let error = extract(&streams, file, &Workspace::default())
        .err()
        .unwrap();
    assert_eq!(error.kind, ErrorKind::BadFile);
    assert_eq!((error.path, error.line), (Some("bad.slf".into()), Some(2)));
    let absent = extract(&streams, DataFile::at("absent.slf"), &Workspace::default());
    assert_eq!(absent.err().unwrap().kind, ErrorKind::Missing);
}
