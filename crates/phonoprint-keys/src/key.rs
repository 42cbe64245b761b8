//! The config keys that a type stands for, as its schema tells them.
//!
//! A struct stands for a key for each field. An enum with `#[serde(tag = "…")]` stands for that
//! key, and the chosen variant brings further keys. Any other enum stands for a key for each
//! variant, of which a table has one. A tuple stands for the keys of all its members.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value as Json, json};
use toml::Value;

use crate::shape::Shape;

/// The schema of a field that holds a TOML table.
pub type AnyTable = serde_json::Map<String, Json>;

/// One config key.
#[derive(Debug, Clone)]
pub struct Key {
    /// Its name.
    pub name: String,
    /// The doc comment, on one line.
    pub help: String,
    pub(crate) shape: Shape,
    /// Its value where none is given.
    pub default: Option<Value>,
    /// Whether it must be given, unless it has a default.
    pub is_required: bool,
    /// The values that `"auto"` tries. Empty if the key cannot be tuned.
    pub grid: Vec<f64>,
    /// The further keys that each of its values brings.
    pub variants: Vec<KeyGroup>,
    /// Its JSON Schema.
    pub schema: Json,
}

/// Some keys under a name: a heading of the reference, or the value that brings them.
#[derive(Debug, Clone)]
pub struct KeyGroup {
    /// The heading or the value.
    pub name: String,
    /// The keys.
    pub keys: Vec<Key>,
}

impl KeyGroup {
    /// The keys that `T` stands for.
    pub fn of<T: JsonSchema>(name: impl Into<String>) -> Self {
        let (name, keys) = (name.into(), keys_of::<T>());
        Self { name, keys }
    }
}

/// The keys that `T` stands for.
pub fn keys_of<T: JsonSchema>() -> Vec<Key> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    keys_in(schema.as_value())
}

fn keys_in(schema: &Json) -> Vec<Key> {
    if let Some(members) = schema["items"].as_array() {
        return members.iter().flat_map(keys_in).collect();
    }
    let Some(variants) = schema["oneOf"].as_array() else {
        return fields(schema);
    };
    let is_tag = |key: &Key| key.schema["const"].is_string();
    match fields(&variants[0]).into_iter().find(is_tag) {
        Some(tag) => vec![tag_key(&tag.name, schema, variants)],
        None => variants.iter().flat_map(variant_key).collect(),
    }
}

/// Every key of some groups, with those that their values bring.
pub fn all_keys(groups: &[KeyGroup]) -> Vec<Key> {
    let mut all = Vec::new();
    for key in groups.iter().flat_map(|group| &group.keys) {
        all.push(key.clone());
        all.extend(all_keys(&key.variants));
    }
    all
}

impl Key {
    /// Whether its value is a list.
    pub fn takes_list(&self) -> bool {
        matches!(self.shape, Shape::List { .. })
    }

    /// Whether its value is any text.
    pub fn takes_text(&self) -> bool {
        matches!(self.shape, Shape::Text)
    }

    /// The values that it takes, in words.
    pub fn values(&self) -> String {
        self.shape.describe()
    }

    fn new(name: &str, schema: &Json, is_required: bool) -> Self {
        let help = schema["description"].as_str().unwrap_or_default();
        let grid = schema["auto"].as_array().into_iter().flatten();
        Self {
            name: name.into(),
            help: help.replace('\n', " "),
            shape: Shape::of(schema),
            default: Value::try_from(&schema["default"]).ok(),
            is_required,
            grid: grid
                .filter_map(|text| text.as_str()?.parse().ok())
                .collect(),
            variants: Vec::new(),
            schema: schema.clone(),
        }
    }
}

fn fields(schema: &Json) -> Vec<Key> {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties
        .map(|(name, field)| Key::new(name, field, required.contains(&json!(name))))
        .collect()
}

fn tag_key(tag: &str, schema: &Json, variants: &[Json]) -> Key {
    let mut groups = Vec::new();
    for variant in variants {
        let name = variant["properties"][tag]["const"].as_str();
        let mut keys = fields(variant);
        keys.retain(|key| key.name != tag);
        let name = name.unwrap_or_default().into();
        groups.push(KeyGroup { name, keys });
    }
    let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    let choice = json!({
        "description": schema["description"],
        "default": schema["default"],
        "enum": names,
    });
    Key {
        variants: groups,
        ..Key::new(tag, &choice, true)
    }
}

fn variant_key(variant: &Json) -> Option<Key> {
    let mut key = fields(variant).pop()?;
    key.schema["description"] = variant["description"].clone();
    Some(Key::new(&key.name, &key.schema, false))
}
