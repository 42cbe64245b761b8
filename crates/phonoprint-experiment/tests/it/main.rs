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
