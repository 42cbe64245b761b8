//! Settings that cannot work are refused before any audio is read.

use phonoprint_tokenizers::Settings;

#[test]
fn mistakes_are_named() {
    for (json, message) in [
        (
            r#"{"kind": "pocketsphinx", "modle": "x"}"#,
            "unknown field `modle`",
        ),
        (
            r#"{"kind": "pocketsphinx", "max_seconds": 0}"#,
            "from 2 to 300",
        ),
        (
            r#"{"kind": "pocketsphinx", "options": {"dither": 1}}"#,
            "not a search option",
        ),
        (
            r#"{"kind": "pocketsphinx", "options": {"beam": 0}}"#,
            "positive number",
        ),
        (
            r#"{"kind": "pocketsphinx", "dictionary": "x"}"#,
            "uses no dictionary",
        ),
        (
            r#"{"kind": "pocketsphinx", "program": "./absent"}"#,
            "apt-get install pocketsphinx",
        ),
        (
            r#"{"kind": "command", "command": [], "format": "ctm"}"#,
            "{audio}",
        ),
        (
            r#"{"kind": "command", "command": ["./absent", "{audio}"], "format": "ctm"}"#,
            "not found",
        ),
        (
            r#"{"kind": "neural", "model": "./absent"}"#,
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
