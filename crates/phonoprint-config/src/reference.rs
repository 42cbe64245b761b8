//! Every key, as a JSON Schema and as a page of Markdown.

use phonoprint_settings::Key;
use serde_json::{Map, Value, json};

use crate::config::CORPUS_KEYS;
use crate::protocol;

/// The keys of the table at `path`.
pub(crate) fn keys_at(path: &[String]) -> Vec<Key> {
    match path.first().map(String::as_str) {
        Some("corpus") => CORPUS_KEYS.into(),
        Some("protocol") => protocol::KEYS.into(),
        Some("streams") => phonoprint_extract::keys(),
        Some("systems") => phonoprint_systems::keys(),
        _ => Vec::new(),
    }
}

/// A JSON Schema of the config, for editors.
pub fn schema() -> Value {
    let table = |name: &str, sweepable: bool| {
        let properties: Map<_, _> = keys_at(&[name.into()])
            .iter()
            .map(|key| (key.name.into(), key.schema(sweepable)))
            .collect();
        json!({"type": "object", "properties": properties, "additionalProperties": false})
    };
    let named = |name: &str| json!({"type": "object", "minProperties": 1, "additionalProperties": table(name, true)});
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "phonoprint experiment",
        "type": "object",
        "properties": {
            "corpus": table("corpus", false),
            "protocol": table("protocol", false),
            "streams": named("streams"),
            "systems": named("systems"),
        },
        "required": ["streams", "systems"],
        "additionalProperties": false,
    })
}

/// A Markdown table of the keys of each part of a config.
pub fn reference() -> String {
    let table = |heading: String, keys: &[Key]| {
        let row = |key: &Key| {
            let auto = if key.grid.is_empty() {
                String::new()
            } else {
                format!(" `\"auto\"` tries {:?}.", key.grid)
            };
            format!(
                "| `{}` | {} | {}{auto} |\n",
                key.name,
                key.kind.describe(),
                key.help
            )
        };
        format!(
            "\n{heading}\n\n| Key | Value | Meaning |\n|---|---|---|\n{}",
            keys.iter().map(row).collect::<String>()
        )
    };
    let mut page = table("## `[corpus]`".into(), CORPUS_KEYS)
        + &table("## `[protocol]`".into(), protocol::KEYS);
    page += "\n## `[streams.NAME]`\n";
    page.extend(
        phonoprint_extract::key_groups()
            .iter()
            .map(|(title, keys)| table(format!("### {title}"), keys)),
    );
    page += "\n## `[systems.NAME]`\n";
    page.extend(
        phonoprint_systems::key_groups()
            .iter()
            .map(|(title, keys)| table(format!("### {title}"), keys)),
    );
    page
}
