//! A results folder is replaced whole, and the user's files in it are left alone.

use std::path::Path;
use std::{fs, io};

use phonoprint_experiment::Output;
use phonoprint_extract::Result;

/// A file without content fails as on a full disk.
fn publish(folder: &Path, files: &[(&str, Option<&'static str>)]) -> Result<()> {
    let mut output = Output::new(folder);
    for &(name, content) in files {
        output.add(name, move |out| {
            out.write_all(content.ok_or(io::ErrorKind::StorageFull)?.as_bytes())
        });
    }
    output.publish()
}

#[test]
fn a_result_is_replaced_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap_or("absent".into());
    publish(
        folder.path(),
        &[("a", Some("old")), ("scores/b", Some("old"))],
    )
    .unwrap();
    publish(folder.path(), &[("a", Some("new")), ("c", None)]).unwrap_err();
    assert_eq!(["a", "scores/b", "c"].map(read), ["old", "old", "absent"]);
    publish(folder.path(), &[("a", Some("new"))]).unwrap();
    assert_eq!(["a", "scores/b"].map(read), ["new", "absent"]);
}

#[test]
fn files_that_the_user_wrote_or_edited_stay() {
    let folder = tempfile::tempdir().unwrap();
    publish(folder.path(), &[("a", Some("ours")), ("b", Some("ours"))]).unwrap();
    for name in ["b", "c"] {
        fs::write(folder.path().join(name), "theirs").unwrap();
        let error = publish(folder.path(), &[(name, Some("ours"))]).unwrap_err();
        assert!(error.message.contains("not be overwritten"));
    }
    publish(folder.path(), &[("a", Some("new"))]).unwrap();
    assert_eq!(
        fs::read_to_string(folder.path().join("b")).unwrap(),
        "theirs"
    );
}

#[test]
fn an_addition_leaves_a_runs_files_and_outlives_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let add = |name: &str| {
        let mut output = Output::new(folder.path());
        output.add_bytes(name, "added");
        output.add_to_folder()
    };
    publish(folder.path(), &[("a", Some("run"))]).unwrap();
    assert!(add("a").unwrap_err().message.contains("a run's result"));
    add("b").unwrap();
    publish(folder.path(), &[("c", Some("run"))]).unwrap();
    let exists = |name| folder.path().join(name).exists();
    assert_eq!(["a", "b", "c"].map(exists), [false, true, true]);
}

#[test]
fn a_damaged_ledger_makes_every_file_the_users() {
    let folder = tempfile::tempdir().unwrap();
    publish(folder.path(), &[("a", Some("old"))]).unwrap();
    fs::write(folder.path().join(".phonoprint-written"), "{").unwrap();
    let error = publish(folder.path(), &[("a", Some("new"))]).unwrap_err();
    assert!(error.message.contains("did not write this file"));
}

#[test]
fn a_ledger_removes_nothing_outside_its_folder() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("results");
    publish(&folder, &[("a", Some("old"))]).unwrap();
    fs::copy(folder.join("a"), parent.path().join("a")).unwrap();
    let ledger = folder.join(".phonoprint-written");
    let entries = fs::read_to_string(&ledger).unwrap();
    assert!(entries.contains("\"a\""));
    fs::write(&ledger, entries.replace("\"a\"", "\"../a\"")).unwrap();
    publish(&folder, &[("b", Some("new"))]).unwrap();
    assert!(parent.path().join("a").exists());
}
