//! Each fault is named with its place and a remedy.

use phonoprint_config::Config;
use phonoprint_corpus::Argument;

use crate::{STREAMS, config, try_config};

#[test]
fn a_bad_key_is_named_with_its_line_and_what_it_should_be() {
    for (keys, expected) in [
        ("scalng = 'rank'", "did you mean `scaling`?"),
        ("scaling = 'tflr'", "did you mean \"tfllr\"?"),
        ("c = -1", "is -1, but must be a number above 0"),
        ("c = nan", "is nan, but must be a number above 0"),
        ("orders = [0]", "a whole number from 1 to 12"),
        ("orders = 1.5", "a whole number from 1 to 12"),
        ("orders = []", "is empty"),
        ("top = 'auto'", "a whole number from 1"),
        ("gamma = 1", "has no effect"),
        ("cap = 3\nscaling = 'rank'", "has no effect"),
        (
            "exponent = 1\nscaling = 'weight'\ngrowth = 'log'",
            "no effect",
        ),
        ("cohort = 9\nnorm = 's'", "has no effect"),
        ("durations = [0.2, 0.1]", "must rise"),
        ("c = [1, 1]", "lists 1 twice"),
        ("parts = [{ orderz = 1 }]", "`systems.x.parts.0.orderz`"),
        ("recipe = 'best'", "one of \"default\", \"classic\""),
    ] {
        let error = try_config(&format!("[systems.x]\nstream = 'lattice'\n{keys}")).unwrap_err();
        assert!(error.message.contains(expected), "{keys}: {error}");
        assert_eq!(error.line, Some(8), "{keys}: {error}");
    }
}

#[test]
fn names_of_streams_and_systems_are_checked() {
    for (systems, expected) in [
        ("x.stream = 'latice'", "did you mean \"lattice\"?"),
        ("x.model = 'llr'", "`systems.x.stream` is missing"),
        (
            "x = { stream = 'words', model = 'gmm' }",
            "needs a stream of audio",
        ),
        ("x.fuse = ['y']\ny.fuse = ['x']", "loop"),
        (
            "a = { stream = 'words', c = [1, 2] }\nx.fuse = ['a']",
            "is swept",
        ),
        (
            "a.stream = 'words'\nx = { fuse = ['a'], weights = [1, 2] }",
            "2 weights for 1",
        ),
        (
            "a.stream = 'words'\nx = { fuse = ['a'], recipe = 'default' }",
            "no effect",
        ),
        ("x.stream = 'words'\nX.stream = 'words'", "twice"),
    ] {
        let error = try_config(systems).unwrap_err();
        assert!(error.message.contains(expected), "{systems}: {error}");
    }
}

#[test]
fn spelling_that_leaves_no_doubt_is_accepted() {
    let odd = config(
        "x = { stream = 'words', model = ' SVM', orders = 2.0, transforms = 'Center', scaling = 'tempered_log', c = 'AUTO' }",
    );
    let plain = config(
        "x = { stream = 'words', model = 'svm', orders = [2], transforms = ['centre'], scaling = 'tempered-log', c = 'auto' }",
    );
    assert_eq!(odd.filled, plain.filled);
}

#[test]
fn an_override_is_blamed_for_its_own_fault_and_a_file_for_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("e.toml");
    std::fs::write(
        &path,
        format!("{STREAMS}[systems.x]\nstream = 'words'\nc = 0"),
    )
    .unwrap();
    let error = Config::read(&path).unwrap_err();
    assert_eq!((error.path.as_ref(), error.line), (Some(&path), Some(7)));
    assert!(Config::read_with(&path, &["systems.x.c=2"]).is_ok());
    let error = Config::read_with(&path, &["systems.x.c=high"]).unwrap_err();
    assert_eq!(error.argument, Some(Argument::Override));
    assert!(!error.message.contains("--"), "{error}");
    // The file knows nothing of a system that only an override names.
    let error = Config::read_with(&path, &["systems.x.c=2", "systems.y.model=svm"]).unwrap_err();
    assert_eq!(
        (error.argument, error.line),
        (Some(Argument::Override), None)
    );
    let error = Config::read_with(&path, &["systems.x.model=svm"]).unwrap_err();
    assert_eq!(error.line, Some(7));
}
