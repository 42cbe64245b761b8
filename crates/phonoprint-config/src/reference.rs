//! Every key, as a JSON Schema and as a page of Markdown.

use phonoprint_extract::{ConditionSpec, StreamSpec};
use phonoprint_keys::{Key, KeyGroup, all_keys};
use serde_json::{Map, Value as Json, json};

use crate::system::SystemSpec;
use crate::{CorpusSpec, protocol, report};

/// The keys that a table under `heading` may have.
pub(crate) fn key_groups(heading: &str) -> Vec<KeyGroup> {
    match heading {
        "corpus" => vec![KeyGroup::of::<CorpusSpec>("")],
        "protocol" => vec![KeyGroup::of::<protocol::Keys>("")],
        "streams" => StreamSpec::key_groups(),
        "systems" => SystemSpec::key_groups(),
        "conditions" => vec![ConditionSpec::keys()],
        "report" => vec![KeyGroup::of::<report::Keys>("")],
        _ => Vec::new(),
    }
}

/// A JSON Schema of the config, for editors.
pub fn schema() -> Json {
    let named_tables = |heading| {
        let table = table_schema(heading, true);
        json!({"type": "object", "minProperties": 1, "additionalProperties": table})
    };
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "phonoprint experiment",
        "type": "object",
        "properties": {
            "corpus": table_schema("corpus", false),
            "protocol": table_schema("protocol", false),
            "streams": named_tables("streams"),
            "systems": named_tables("systems"),
            "conditions": {"type": "object", "additionalProperties": table_schema("conditions", false)},
            "report": table_schema("report", false),
        },
        "required": ["streams", "systems"],
        "additionalProperties": false,
    })
}

fn table_schema(heading: &str, can_sweep: bool) -> Json {
    let keys = all_keys(&key_groups(heading));
    let mut properties = Map::new();
    for key in &keys {
        // One name, such as `model`, may belong to several structs.
        let same_name = keys.iter().filter(|other| other.name == key.name);
        let mut forms: Vec<Json> = same_name.flat_map(forms).collect();
        forms.dedup();
        if can_sweep {
            forms.push(json!({"type": "array", "minItems": 1, "items": {"anyOf": forms}}));
        }
        let property = json!({"description": key.help, "anyOf": forms});
        properties.entry(&key.name).or_insert(property);
    }
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// The schemas of the ways to write one value of a key.
fn forms(key: &Key) -> Vec<Json> {
    let mut own = key.schema.as_object().cloned().unwrap_or_default();
    let is_ours = |name: &str| ["auto", "infinite", "format", "description"].contains(&name);
    own.retain(|name, value| !value.is_null() && !is_ours(name));
    let mut forms = vec![own.into()];
    if key.takes_list() {
        forms.push(key.schema["items"].clone());
    }
    if !key.grid.is_empty() {
        forms.push(json!({"const": "auto"}));
    }
    forms
}

/// A Markdown table of the keys of each part of a config.
pub fn reference() -> String {
    let mut page = String::new();
    for (heading, suffix) in [
        ("corpus", ""),
        ("protocol", ""),
        ("streams", ".NAME"),
        ("systems", ".NAME"),
        ("conditions", ".NAME"),
        ("report", ""),
    ] {
        page += &format!("\n## `[{heading}{suffix}]`\n");
        for group in key_groups(heading) {
            if group.keys.is_empty() {
                continue;
            }
            if !group.name.is_empty() {
                page += &format!("\n### {}\n", group.name);
            }
            page += "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
            for key in &group.keys {
                page += &row(key, "");
                page += &variant_rows(key);
            }
        }
    }
    page
}

/// Rows for the keys that the values of `tag` bring. A key that several bring alike has one row.
fn variant_rows(tag: &Key) -> String {
    let mut rows: Vec<String> = Vec::new();
    for key in tag.variants.iter().flat_map(|variant| &variant.keys) {
        let is_alike = |other: &Key| other.name == key.name && other.schema == key.schema;
        let values: Vec<String> = (tag.variants.iter())
            .filter(|variant| variant.keys.iter().any(is_alike))
            .map(|variant| format!("`{:?}`", variant.name))
            .collect();
        let row = row(
            key,
            &format!(
                "It applies only if `{}` is {}. ",
                tag.name,
                values.join(" or ")
            ),
        );
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows.concat()
}

fn row(key: &Key, condition: &str) -> String {
    let default = key.default.as_ref().map(|value| format!("`{value}`"));
    let mut meaning = format!("{condition}{}", key.help);
    if !key.grid.is_empty() {
        meaning += &format!(" `\"auto\"` tries {:?}.", key.grid);
    }
    let cells = [key.values(), default.unwrap_or_default(), meaning];
    format!("| `{}` | {} |\n", key.name, cells.join(" | "))
}
