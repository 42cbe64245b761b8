use std::path::Path;

use phonoprint_corpus::*;

use crate::in_memory::*;
use crate::{fails, resaved};

fn rows(manifest: &Manifest) -> Vec<String> {
    manifest
        .utterances()
        .map(|row| row.cells().join(" "))
        .collect()
}

fn kaldi(files: &[(&str, &str)]) -> Result<Manifest> {
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (*name, text.as_bytes()))
        .collect();
    parse_kaldi_directory(Path::new("data"), &files)
}

#[test]
fn every_saved_form_gives_the_same_sides() {
    for text in [
        "utt\tside\tspeaker\tend\n01\t0001\tann\t1.5\n02\t1\tbo\t\n03\t0001\tann\t2\n",
        "Speaker and side list\n\nUTT, Side, Speaker, End\n01, 0001, ann, \"1,5\"\n,,,\n02,1,bo\n03,0001,\"ann\",2,,\n",
        "sep=;\nMy corpus;;;\n;utt;side;speaker;end\n;01;0001;ann;1,5\n;02;1;bo;\n;utt;side;speaker;end\n;03;0001;ann;2\n",
        "Speaker and side list\n# utt  side speaker end\n01  0001\tann 0:01.5\n 02 1 bo 9\n03 0001 ann 2\n",
    ] {
        for bytes in resaved(text) {
            let sides = parse_manifest(&bytes).unwrap().sides;
            let names: Vec<_> = sides
                .iter()
                .map(|side| {
                    (
                        &*side.identity.id,
                        &*side.identity.speaker,
                        side.utterances.len(),
                    )
                })
                .collect();
            assert_eq!(names, [("0001", "ann", 2), ("1", "bo", 1)], "{text}");
            assert_eq!(
                (&*sides[0].utterances[0].id, sides[0].utterances[0].end),
                ("01", Some(1.5))
            );
        }
    }
}

#[test]
fn quoted_cells_hold_separators_and_lines() {
    let manifest = parse_manifest(
        b"side,speaker,note\na,\"Lee, J\",\"two\n\"\"lines\"\"\"\nb,bo,\"so\" he said\n",
    )
    .unwrap();
    assert_eq!(
        rows(&manifest),
        ["a Lee, J two \"lines\" a", "b bo \"so\" he said b"]
    );
    assert_eq!(manifest.sides[1].line, 4);
    fails(
        parse_manifest(b"side,speaker\na,\"ann\nb,bo\n"),
        &["line 2", "never closed"],
    );
}

#[test]
fn problems_are_reported_together() {
    let text = "utt,side,speaker,fold\nu1,a,ann,1\nu2,b,ann,2\nu3,a,bo,1\nu1,c,cy,1\nu5,d,,1\nu6,e,di,\nu7,f,ed,1,x\n";
    let parts = [
        "line 3: speaker `ann` has two folds",
        "line 4: side `a` has two speakers",
        "line 5: utterance `u1` is also on line 2",
        "line 6: the `speaker` cell is empty",
        "line 7: the `fold` cell is empty",
        "line 8: the row has 5 cells",
    ];
    fails(parse_manifest(text.as_bytes()), &parts);
}

#[test]
fn a_bad_table_says_why() {
    fails(parse_manifest(b""), &["empty"]);
    fails(parse_manifest(b"side,speaker\n"), &["no rows"]);
    fails(
        parse_manifest(b"side,talker\na,b\n"),
        &["`talker`", "`speaker`"],
    );
    fails(
        parse_manifest(b"side,speaker,Side\na,b,c\n"),
        &["two columns"],
    );
    fails(
        parse_manifest(b"a,ann\nside,speaker\nz,bo\n"),
        &["line 1", "move the header"],
    );
    fails(
        parse_manifest(b"side,speaker,start,end\na,b,5,2\n"),
        &["line 2", "not a duration"],
    );
}

#[test]
fn patterns_are_filled_from_columns() {
    let manifest = parse_manifest(b"side,speaker,Folder\na,ann,x\nb,bo,\n").unwrap();
    let pattern = PathPattern::new("{{{folder}}}/{UTT}.lat", &manifest).unwrap();
    assert_eq!(
        pattern.fill(&manifest.sides[0].utterances[0]).unwrap(),
        "{x}/a.lat"
    );
    fails(
        pattern.fill(&manifest.sides[1].utterances[0]),
        &["line 3", "`folder`"],
    );
    fails(
        PathPattern::new("{speeker}.lat", &manifest),
        &["the nearest is `speaker`"],
    );
    fails(PathPattern::new("{side.lat", &manifest), &["unmatched"]);
}

#[test]
fn a_kaldi_directory_has_a_side_per_speaker_and_recording() {
    let manifest = kaldi(&[
        ("utt2spk", "u1 ann\nu2 bo\nu3 ann\n7 ann\n"),
        ("segments", "u1 r1 0 1.5\nu2 r1 2 3\nu3 r1 4 -1\n7 r2 0 1\n"),
        (
            "wav.scp",
            "r1 a b.wav\nr2 /bin/sph2pipe -f wav -p -c 2 c.sph |\n",
        ),
        ("spk2gender", "ann f\nbo m\n"),
        ("reco2file_and_channel", "r1 call1 B\nr2 call2 B\n"),
        ("text", "u1 hello there\n"),
    ])
    .unwrap();
    assert_eq!(
        manifest.columns.join(" "),
        "utt side speaker recording group audio channel start end file file_channel text"
    );
    let expected = [
        "u1 ann-r1 ann r1 f a b.wav  0 1.5 call1 B hello there",
        "u3 ann-r1 ann r1 f a b.wav  4  call1 B ",
        "u2 bo-r1 bo r1 m a b.wav  2 3 call1 B ",
        "7 r2 ann r2 f c.sph 2 0 1 call2 B ",
    ];
    assert_eq!(rows(&manifest), expected);
}

#[test]
fn kaldi_faults_are_named() {
    fails(kaldi(&[]), &["no `utt2spk`"]);
    fails(
        kaldi(&[("utt2spk", "u1 a\nu2 b\n"), ("wav.scp", "u1 x.wav\n")]),
        &["utt2spk:2", "`u2` has no line in `wav.scp`"],
    );
    fails(
        kaldi(&[("utt2spk", "u1 a\n"), ("segments", "u1 r 0 x\n")]),
        &["segments:1", "not a time"],
    );
    let manifest = kaldi(&[
        ("utt2spk", "u1 a\n"),
        ("wav.scp", "u1 sox x.mp3 -t wav - speed 1.1 |\n"),
    ])
    .unwrap();
    fails(
        PathPattern::new("{audio}", &manifest)
            .unwrap()
            .fill(&manifest.sides[0].utterances[0]),
        &["never run"],
    );
}

#[test]
fn a_folder_is_read_as_a_kaldi_directory() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("utt2spk"), "u1 ann\n").unwrap();
    assert_eq!(
        rows(&read_manifest(folder.path()).unwrap()),
        ["u1 u1 ann u1"]
    );
}

#[test]
fn nist_names_find_their_sides() {
    let manifest = parse_manifest(b"side,speaker\nx,s\ny-A,s\ny-B,s\nzB,s\nx.wav,s\n").unwrap();
    let index = SideIndex::new(&manifest);
    let found =
        ["x.sph:A", "x:B", "y", "y.sph:b", "z:B", "z", "x.wav"].map(|name| index.find(name));
    assert_eq!(
        found,
        [Some(0), None, Some(1), Some(2), Some(3), None, Some(4)]
    );
}
