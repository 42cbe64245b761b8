//! The systems of a privacy audit that names none: one for each kind of evidence, and their fusion.

use phonoprint_extract::StreamSpec;
use phonoprint_tokenizers::Settings;
use toml::{Table, Value, toml};

/// What a stream of recordings passes on to those that are made of the same files.
const SHARED_KEYS: [&str; 7] = [
    "audio",
    "anonymised",
    "channel",
    "missing",
    "model",
    "max_seconds",
    "remove_noise",
];

/// A recipe with so large a ridge trusts an embedding nearly as it is. An anonymiser spoils that, so an attacker
/// tunes the ridge.
const LARGE_RIDGE: f64 = 0.01;

/// The tables to add to a config.
#[derive(Default)]
pub(crate) struct AuditTables {
    pub streams: Table,
    pub systems: Table,
    /// The name of the system that fuses the others.
    pub fusion: Option<String>,
}

/// For `streams` in the order written. There are no tables unless one has anonymised files.
pub(crate) fn audit_tables(streams: &[StreamSpec]) -> AuditTables {
    let mut tables = AuditTables::default();
    if streams.iter().all(|stream| stream.anonymised.is_none()) {
        return tables;
    }
    let mut taken = Vec::from_iter(streams.iter().map(|stream| stream.name.to_lowercase()));
    let mut free_name = |kind: &str, stream: &str| {
        let mut name = kind.to_owned();
        while taken.contains(&name.to_lowercase()) {
            name = format!("{stream}-{name}");
        }
        taken.push(name.to_lowercase());
        name
    };
    for stream in streams {
        let own = stream.name.as_str();
        let mut system = toml! { stream = own };
        let ridge = stream
            .recipe()
            .and_then(|keys| keys.get("ridge")?.as_float());
        if ridge.is_some_and(|ridge| ridge >= LARGE_RIDGE) {
            system.extend(toml! { ridge = "auto" });
        }
        tables.systems.insert(own.into(), system.into());
        if stream.has_timed_phones() {
            let system = toml! {
                stream = own
                recipe = "durations"
            };
            let name = free_name("durations", own);
            tables.systems.insert(name, system.into());
        }
        for features in ["traits", "prosody"] {
            let mut keys = stream.filled.clone();
            keys.retain(|key, _| SHARED_KEYS.contains(&key));
            keys.insert("features".into(), features.into());
            let is_written = |other: &StreamSpec| {
                other.pattern == stream.pattern
                    && other.filled.get("features") == keys.get("features")
            };
            let is_looped = matches!(stream.recogniser(), Some(Settings::PhoneLoop(_)));
            let mut added = tables.streams.values();
            let is_added = added.any(|other| other.as_table() == Some(&keys));
            if is_looped && stream.has_tokens() && !is_added && !streams.iter().any(is_written) {
                let name = free_name(features, own);
                let system = toml! { stream = (name.as_str()) };
                tables.systems.insert(name.clone(), system.into());
                tables.streams.insert(name, keys.into());
            }
        }
    }
    if tables.systems.len() > 1 {
        let parts = Value::from(Vec::from_iter(tables.systems.keys().cloned()));
        let fusion = toml! { fuse = parts };
        let name = tables.fusion.insert(free_name("fusion", "all"));
        tables.systems.insert(name.clone(), fusion.into());
    }
    tables
}
