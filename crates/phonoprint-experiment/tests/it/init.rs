//! What `init` takes a folder to be.

use phonoprint_config::Config;
use phonoprint_experiment::{Corpus, Initialised, init};
use phonoprint_extract::Result;

use crate::{Folder, fails, has_note};

fn of_files(names: &[&str]) -> Folder {
    Folder::with(&Vec::from_iter(names.iter().map(|&name| (name, ""))))
}

fn corpus(folder: &Folder, data: &[&str], anonymised: &[&str]) -> Corpus {
    Corpus {
        data: data.iter().map(|name| folder.path(name)).collect(),
        anonymised: anonymised.iter().map(|name| folder.path(name)).collect(),
        is_session_per_file: false,
    }
}

fn init_in(folder: &Folder, corpus: &Corpus) -> Result<Initialised> {
    let made = init(corpus, &folder.path("out"))?;
    Config::read(&made.config).expect("the config is valid");
    Ok(made)
}

/// The cells of one column.
fn column(made: &Initialised, name: &str) -> String {
    let rows = made.manifest.utterances();
    Vec::from_iter(rows.map(|row| row.get(name).unwrap_or("-"))).join(" ")
}

#[test]
fn each_recording_is_a_side_and_no_session_is_invented() {
    let folder = of_files(&[
        "data/ann/1.ctm",
        "data/ann/1.txt",
        "data/ann/2.ctm",
        "data/bob/may/1.ctm.gz",
        "data/bob/.hidden.ctm",
        "data/loose.ctm",
    ]);
    let made = init_in(&folder, &corpus(&folder, &["data"], &[])).unwrap();
    assert_eq!(column(&made, "side"), "ann/1 ann/2 bob/may/1");
    assert_eq!(column(&made, "speaker"), "ann ann bob");
    assert_eq!(column(&made, "session"), "- - -");
    assert_eq!(column(&made, "text"), "- - -");
    assert!(has_note(&made.notes, "2 files are not used"));
}

#[test]
fn sessions_are_subfolders_or_what_the_user_states() {
    let folder = of_files(&["data/ann/may/1.txt", "data/ann/may/2.txt"]);
    let made = init_in(&folder, &corpus(&folder, &["data"], &[])).unwrap();
    assert_eq!(column(&made, "session"), "ann/may ann/may");

    let folder = of_files(&["data/ann/1.txt", "data/ann/2.txt", "data/ann/3.txt"]);
    let mut stated = corpus(&folder, &["data"], &[]);
    stated.is_session_per_file = true;
    let made = init_in(&folder, &stated).unwrap();
    assert_eq!(column(&made, "session"), "ann/1 ann/2 ann/3");
    let config = folder.read("out/experiment.toml");
    assert!(config.contains("enrol_sides = [1, 2]"));
}

#[test]
fn an_existing_manifest_is_kept_and_nothing_is_written_beside_it() {
    let folder = Folder::with(&[("data/ann/1.txt", ""), ("out/manifest.tsv", "theirs")]);
    let refused = init_in(&folder, &corpus(&folder, &["data"], &[]));
    fails(refused, &["exists already"]);
    assert_eq!(folder.read("out/manifest.tsv"), "theirs");
    assert!(!folder.path("out/experiment.toml").exists());
}

#[test]
fn a_copy_is_found_by_its_place_or_by_a_name_that_is_its_own() {
    let folder = of_files(&[
        "data/ann/1.ctm",
        "data/bob/1.ctm",
        "data/bob/2.ctm",
        "anon/1.ctm",
        "anon/2.ctm",
        "anon/ann/1.ctm",
    ]);
    let audited = corpus(&folder, &["data"], &["anon"]);
    fails(init_in(&folder, &audited), &[r#""bob/1" has none"#]);
    folder.write("anon/bob/1.ctm", "");
    let made = init_in(&folder, &audited).unwrap();
    let anon = folder.path("anon").canonicalize().unwrap();
    let copies = column(&made, "anonymised_ctm").replace(anon.to_str().unwrap(), "");
    assert_eq!(copies, "/ann/1.ctm /bob/1.ctm /2.ctm");
}

#[test]
fn copies_must_lie_apart_from_the_originals() {
    let folder = of_files(&["data/ann/1.ctm", "data/anon/1.ctm"]);
    let inside = corpus(&folder, &["data"], &["data/anon"]);
    fails(init_in(&folder, &inside), &["keep the two apart"]);
}

#[test]
fn kaldi_directories_are_joined_and_speakers_enrol_on_their_untested_sides() {
    let folder = Folder::with(&[
        ("train/utt2spk", "1-2-0001 1-2\n1-3-0001 1-3\n"),
        ("train/text", "1-2-0001 so\n1-3-0001 well\n"),
        ("test/utt2spk", "a1 ann\na2 ann\na3 ann\nb1 bob\n"),
        ("test/text", "a1 one\na2 two\na3 three\nb1 four\n"),
        ("test/spk2gender", "ann f\nbob m\n"),
        ("test/trials", "ann a2 target\nann b1 nontarget\n"),
    ]);
    let made = init_in(&folder, &corpus(&folder, &["train", "test"], &[])).unwrap();
    // The background's chapters of one reader are one speaker.
    assert_eq!(column(&made, "speaker"), "1 1 ann ann ann bob");
    let enrolment = folder.read("out/enrolment.tsv");
    assert_eq!(enrolment, "model\tside\nann\ta1\nann\ta3\n");
    assert!(has_note(&made.notes, "have `spk2gender`"));
}
