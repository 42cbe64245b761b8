//! A stream's keys, and its settings as a store keeps them.

use std::path::{Path, PathBuf};

use phonoprint_extract::{SourceSpec, StreamSpec};
use serde_json::{Value, json};

fn stream(keys: Value, root: &Path) -> Result<StreamSpec, String> {
    StreamSpec::from_value("s", &keys, root).map_err(|error| error.message)
}

#[test]
fn a_stream_takes_only_the_keys_of_its_source() {
    for (keys, expected) in [
        (json!({}), "needs one of `lattices`"),
        (
            json!({"text": "a", "ctm": "b"}),
            "cannot stand beside `text`",
        ),
        (json!({"text": "a", "acoustic_scale": 1}), "no effect"),
        (json!({"audio": "a", "revision": "main"}), "no effect"),
        (
            json!({"audio": "a", "command": ["x"]}),
            "`s.format` is missing",
        ),
        (
            json!({"audio": "a", "features": "cepstral", "mfcc": {"ceps": 3}}),
            "`cepstra`",
        ),
        (
            json!({"audio": "a", "features": "cepstral", "mfcc": {"cepstra": "a"}}),
            "`s.mfcc`",
        ),
        (
            json!({"posteriors": "a", "token_list": "absent"}),
            "cannot be used",
        ),
    ] {
        let message = stream(keys.clone(), Path::new(".")).unwrap_err();
        assert!(message.contains(expected), "{keys}: {message}");
    }
}

#[test]
fn a_table_of_settings_keeps_the_defaults_that_it_leaves_out() {
    let keys = json!({"audio": "a", "features": "cepstral", "mfcc": {"high_hz": 3400.0}});
    let stream = stream(keys, Path::new(".")).unwrap();
    let mfcc = &stream.filled["mfcc"];
    assert_eq!(
        (mfcc["high_hz"].as_float(), mfcc["cepstra"].as_integer()),
        (Some(3400.0), Some(20))
    );
    assert!(stream.gives::<speech_features::SideFrames>());
}

#[test]
fn portable_settings_name_no_path_and_list_the_files_to_copy() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("corpus");
    std::fs::create_dir_all(root.join("tools")).unwrap();
    for name in ["tools/run.sh", "final.mdl", "../words.txt"] {
        std::fs::write(root.join(name), "").unwrap();
    }
    let keys = json!({
        "audio": root.join("{utt}.wav"),
        "test": "/telephone/{utt}.wav",
        "command": [root.join("tools/run.sh"), "--model=final.mdl", "../words.txt", "{audio}"],
        "format": "ctm",
    });
    let portable = stream(keys, &root).unwrap().to_portable("s", None);
    let command =
        r#"["./tools/run.sh", "--model=./final.mdl", "./outside-2/words.txt", "{audio}"]"#;
    assert!(portable.settings.contains(command), "{}", portable.settings);
    assert!(!portable.settings.contains("\"/"), "{}", portable.settings);
    let copies = portable.files.iter().map(|file| file.to.clone());
    assert!(copies.eq(["tools/run.sh", "final.mdl", "outside-2/words.txt"].map(PathBuf::from)));
}

#[test]
fn a_symbol_table_travels_with_its_stream() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("phones.txt");
    std::fs::write(&table, "AH 7\n").unwrap();
    let first = stream(json!({"lattices": "a", "symbols": table}), folder.path()).unwrap();
    drop(folder);
    let settings = first.to_portable("s", None).settings;
    let second = StreamSpec::from_portable("s", &settings, first.attachments, Path::new("/"));
    let SourceSpec::Lattices(options) = second.unwrap().source else {
        panic!("not lattices");
    };
    assert_eq!(options.symbols.unwrap().get(7), Some("AH"));
    assert!(!settings.contains("phones.txt"));
}

#[test]
fn the_phone_loop_is_the_default_and_pocketsphinx_must_be_named() {
    let read = |mut keys: serde_json::Value| {
        keys["audio"] = "a".into();
        stream(keys, Path::new("."))
    };
    for keys in [
        json!({}),
        json!({"model": "m", "max_seconds": 9, "acoustic_scale": 1}),
    ] {
        assert!(read(keys).unwrap().has_soft_counts());
    }
    let traits = read(json!({"features": "traits", "mfcc": {"high_hz": 3400}}));
    assert!(traits.unwrap().gives::<speech_features::SideTraits>());
    for mut keys in [
        json!({"task": "phones"}),
        json!({"options": {"wbeam": 1e-16}}),
        json!({"lmscale": 3}),
    ] {
        let refused = read(keys.clone()).unwrap_err().to_string();
        assert!(refused.contains("add `tokenizer = \"pocketsphinx\"`"));
        keys["tokenizer"] = "pocketsphinx".into();
        assert!(matches!(
            read(keys).unwrap().recogniser(),
            Some(phonoprint_tokenizers::Settings::PocketSphinx(_))
        ));
    }
    let refused = read(json!({"features": "traits", "tokenizer": "pocketsphinx"})).unwrap_err();
    assert!(refused.to_string().contains("only with the phone loop"));
}
