//! Settings that cannot work are refused before any audio is read.

use phonoprint_tokenizers::{CommandSettings, NeuralSettings, Settings, SphinxSettings};
use schemars::schema_for;

#[test]
fn mistakes_are_named() {
    for (json, message) in [
        (
            r#"{"tokenizer": "pocketsphinx", "max_seconds": 0}"#,
            "from 2 to 300",
        ),
        (
            r#"{"tokenizer": "pocketsphinx", "options": {"dither": 1}}"#,
            "not a search option",
        ),
        (
            r#"{"tokenizer": "pocketsphinx", "options": {"beam": 0}}"#,
            "positive number",
        ),
        (
            r#"{"tokenizer": "pocketsphinx", "dictionary": "x"}"#,
            "uses no dictionary",
        ),
        (
            r#"{"tokenizer": "pocketsphinx", "program": "./absent"}"#,
            "apt-get install pocketsphinx",
        ),
        (
            r#"{"tokenizer": "command", "command": [], "format": "ctm"}"#,
            "{audio}",
        ),
        (
            r#"{"tokenizer": "command", "command": ["./absent", "{audio}"], "format": "ctm"}"#,
            "not found",
        ),
        (
            r#"{"tokenizer": "neural", "model": "./absent"}"#,
            if cfg!(feature = "neural") {
                "neither a folder"
            } else {
                "--features neural"
            },
        ),
    ] {
        let error = match serde_json::from_str::<Settings>(json) {
            Ok(settings) => settings.build().err().unwrap().to_string(),
            Err(error) => error.to_string(),
        };
        assert!(error.contains(message), "{error:?} lacks {message:?}");
    }
}

#[test]
fn schemas_give_the_ranges_defaults_and_choices() {
    let sphinx = schema_for!(SphinxSettings).to_value();
    let neural = schema_for!(NeuralSettings).to_value();
    let command = schema_for!(CommandSettings).to_value();
    for (schema, key, expected) in [
        (&sphinx, "max_seconds", [2.0, 30.0, 300.0]),
        (&neural, "max_seconds", [2.0, 20.0, 120.0]),
        (&command, "max_seconds", [2.0, 600.0, 7_200.0]),
        (&command, "sample_rate", [1_000.0, 16_000.0, 768_000.0]),
    ] {
        let number = |name: &str| schema["properties"][key][name].as_f64().unwrap();
        assert_eq!(["minimum", "default", "maximum"].map(number), expected);
    }
    assert_eq!(sphinx["$defs"]["SphinxTask"]["oneOf"][2]["const"], "align");
    assert_eq!(
        command["$defs"]["CommandFormat"]["oneOf"][0]["const"],
        "slf"
    );
    assert!(command["properties"].get("directory").is_none());
}
