//! A whole config, from a file, a text or a value.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use phonoprint_corpus::{Argument, nearest_name, read_text};
use phonoprint_extract::{Attachments, ConditionSource, ConditionSpec, StreamSpec, Streams};
use phonoprint_keys::{
    AnyTable, KeyError, NamedTable, Result, Section, all_keys, expand_sweeps, keys_of,
    read_variants,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::audit::audit_tables;
use crate::document::Document;
use crate::reference::key_groups;
use crate::system::{SystemSpec, read_systems};
use crate::{CorpusSpec, Error, ProtocolSpec, ReportSpec, TrialSource};

/// A name becomes part of file names, which most file systems limit to 255 bytes.
const MAX_NAME_BYTES: usize = 200;

/// A checked experiment.
#[derive(Debug, Clone)]
pub struct Config {
    /// The file's name without its extension, or `experiment` if there is no file.
    pub name: String,
    /// Where the data is. The paths are absolute.
    pub corpus: CorpusSpec,
    /// Which trials are run.
    pub protocol: ProtocolSpec,
    /// The streams, with sweeps expanded.
    pub streams: Streams,
    /// The systems in the order written, with sweeps expanded.
    pub systems: Vec<Arc<SystemSpec>>,
    /// The conditions that a store is to cover beside the built-in ones.
    pub conditions: Vec<ConditionSpec>,
    /// What a run's plots and table show.
    pub report: ReportSpec,
    /// The same experiment as TOML, with every default filled in.
    pub filled: String,
    /// The fusion that was added for an audit that names no systems.
    audit_fusion: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Tables {
    #[schemars(with = "AnyTable", extend("default" = {}))]
    corpus: Table,
    #[schemars(with = "AnyTable", extend("default" = {}))]
    protocol: Table,
    /// Add a `[streams.NAME]` table for each source of tokens or vectors.
    #[schemars(with = "AnyTable")]
    streams: Table,
    /// Add a `[systems.NAME]` table with `stream = "…"` for each system. Where a stream has
    /// `anonymised` files, the default is a system for each kind of evidence.
    #[schemars(with = "AnyTable", extend("default" = {}))]
    systems: Table,
    #[schemars(with = "AnyTable", extend("default" = {}))]
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    conditions: Table,
    #[schemars(with = "AnyTable", extend("default" = {}))]
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    report: Table,
}

impl Config {
    /// Reads the TOML file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_with(path, &[])
    }

    /// Reads the TOML file at `path`, and applies `overrides` such as `corpus.root=/data`.
    pub fn read_with(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = read_text(path)?;
        let mut document = Document::parse(text, Some(path))?;
        for text in overrides {
            document.apply(text)?;
        }
        let folder = match path.parent() {
            Some(folder) if !document.is_overridden(&["corpus", "root"]) => folder,
            _ => Path::new(""),
        };
        Self::of(&document, folder)
    }

    /// Reads TOML text as if it were a file in `folder`.
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(&Document::parse(text.into(), None)?, folder.as_ref())
    }

    /// Reads any value that has a config's tables and keys, such as one from `serde_json::json!`,
    /// as if it were a file in `folder`.
    pub fn from_value(value: &impl Serialize, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let table = Table::try_from(value).map_err(|error| {
            Error::config(format!(
                "the value is not a config: {error}; give a table, and leave out keys that are null"
            ))
        })?;
        let document = Document {
            table,
            ..Document::default()
        };
        Self::of(&document, folder.as_ref())
    }

    /// The system called `name`, or without a name the only one or the only preferred one.
    pub fn system(&self, name: Option<&str>) -> Result<&Arc<SystemSpec>, Error> {
        let names: Vec<&str> = self.systems.iter().map(|system| &*system.name).collect();
        let list = names.join(", ");
        let preferred = Vec::from_iter(self.systems.iter().filter(|system| system.is_preferred));
        let message = match name {
            None if names.len() == 1 => return Ok(&self.systems[0]),
            None if preferred.len() == 1 => return Ok(preferred[0]),
            None => format!("the config has several systems; choose one of {list}"),
            Some(name) => {
                if let Some(system) = self.systems.iter().find(|system| system.name == name) {
                    return Ok(system);
                }
                let nearest = nearest_name(name, names).unwrap_or_default();
                format!(
                    "the config has no system {name:?}; did you mean {nearest:?}? It has {list}"
                )
            }
        };
        Err(Error::config(message).cured_by(Argument::System))
    }

    /// The same config with a condition's `files` in place of its streams' own, if it has any. They
    /// must be for one of the streams that are `used`.
    pub fn in_condition(
        &self,
        condition: &ConditionSpec,
        used: &[&str],
    ) -> Result<Option<Self>, Error> {
        let ConditionSource::Files { pattern, streams } = &condition.source else {
            return Ok(None);
        };
        if !streams.iter().any(|name| used.contains(&name.as_str())) {
            return Err(Error::config(format!(
                "condition {:?} has files for the streams {streams:?}, and the system reads {used:?}; remove it",
                condition.name
            )));
        }
        let mut other = self.clone();
        for stream in other.streams.values_mut() {
            stream.test_pattern = None;
            if streams.contains(&stream.name) {
                stream.pattern.clone_from(pattern);
            }
        }
        Ok(Some(other))
    }

    /// The same config with the `anonymised` files of the streams that are `used` in place of their
    /// own. Each of those must have some, and no `test` files.
    pub fn anonymised(&self, used: &[String]) -> Result<Self, Error> {
        let mut other = self.clone();
        let streams = other.streams.iter_mut();
        for (name, stream) in streams.filter(|(name, _)| used.contains(name)) {
            if stream.test_pattern.is_some() {
                return Err(Error::config(format!(
                    "stream {name:?} has `test` files, which an audit cannot use; give them as `anonymised`"
                )));
            }
            let Some(pattern) = stream.anonymised.clone() else {
                return Err(Error::config(format!(
                    "stream {name:?} has no `anonymised` files; add their path pattern, or the stream's \
                     own if the anonymiser leaves this material as it is"
                )));
            };
            stream.pattern = pattern;
        }
        Ok(other)
    }

    /// The same config, with some `systems` left out of the fusion that an audit adds by itself. A
    /// fusion that the user wrote stays as it is.
    pub fn without_fusing(&self, systems: &[String]) -> Result<Self, Error> {
        let Some(fusion) = self.audit_fusion.as_deref().filter(|_| !systems.is_empty()) else {
            return Ok(self.clone());
        };
        let mut tables: Tables = toml::from_str(&self.filled).map_err(Error::config)?;
        tables.systems.remove(fusion);
        let parts = tables.systems.keys().filter(|name| !systems.contains(name));
        let parts = Vec::from_iter(parts.cloned());
        if parts.len() > 1 {
            let system = toml::toml! { fuse = parts };
            tables.systems.insert(fusion.into(), system.into());
        }
        Ok(Self {
            name: self.name.clone(),
            ..Self::from_value(&tables, &self.corpus.root)?
        })
    }

    fn of(document: &Document, folder: &Path) -> Result<Self, Error> {
        Self::check(document, folder).map_err(|error| document.locate(&error))
    }

    fn check(document: &Document, folder: &Path) -> Result<Self> {
        let top = document.table.clone();
        let tables: Tables = Section::new(Vec::new(), top, &keys_of::<Tables>())?.read()?;

        let mut section = open(&["corpus"], tables.corpus)?;
        let corpus = CorpusSpec::read(&mut section, folder)?;
        let mut filled_corpus = section.finish("the corpus")?;
        filled_corpus["root"] = corpus.root.to_string_lossy().as_ref().into();

        let mut section = open(&["protocol"], tables.protocol)?;
        let protocol = ProtocolSpec::read(&mut section, &corpus.root)?;
        let filled_protocol = section.finish(match protocol.trials {
            TrialSource::Jackknife { .. } => "a protocol without `trials`",
            TrialSource::Lists(_) => "a protocol with `trials`",
        })?;

        let stream_tables = named_tables("streams", tables.streams)?;
        let mut system_tables = tables.systems;
        follow_swept_streams(&mut system_tables, &stream_tables);
        let read = |table| StreamSpec::read(table, &corpus.root, Attachments::new());
        let mut streams: Vec<StreamSpec> = read_variants(&stream_tables, read)?;
        let mut audit_fusion = None;
        if system_tables.is_empty() {
            let audit = audit_tables(&streams);
            (system_tables, audit_fusion) = (audit.systems, audit.fusion);
            if !audit.streams.is_empty() {
                for table in named_tables("streams", audit.streams)? {
                    streams.push(read(table)?);
                }
            }
        }
        let streams = Streams::from_iter(streams.into_iter().map(|own| (own.name.clone(), own)));
        let systems = read_systems(named_tables("systems", system_tables)?, &streams)?;

        let mut filled = Tables {
            corpus: filled_corpus,
            protocol: filled_protocol,
            streams: Table::new(),
            systems: Table::new(),
            conditions: tables.conditions.clone(),
            report: tables.report.clone(),
        };
        let report = ReportSpec::read(&mut open(&["report"], tables.report)?, &systems)?;
        let conditions = read_conditions(tables.conditions, &streams, &corpus.root)?;
        for (name, stream) in &streams {
            let keys = stream.filled.clone().into();
            filled.streams.insert(name.clone(), keys);
        }
        for system in &systems {
            let keys = system.filled.clone().into();
            filled.systems.insert(system.name.clone(), keys);
        }
        let stem = document.path.as_deref().and_then(Path::file_stem);
        Ok(Self {
            name: stem.map_or("experiment".into(), |stem| stem.to_string_lossy().into()),
            corpus,
            protocol,
            streams,
            systems,
            conditions,
            report,
            filled: toml::to_string(&filled).expect("tables are TOML"),
            audit_fusion,
        })
    }
}

/// Starts on the table at `path`, whose first name is its heading.
fn open(path: &[&str], table: Table) -> Result<Section> {
    let known = all_keys(&key_groups(path[0]));
    Section::new(
        path.iter().map(|&name| name.into()).collect(),
        table,
        &known,
    )
}

/// The tables under `heading`, with sweeps expanded.
fn named_tables(heading: &str, tables: Table) -> Result<Vec<NamedTable>> {
    if tables.is_empty() {
        let problem = format!("is missing or empty; add a [{heading}.NAME] table");
        return Err(KeyError::new(&[], heading, problem));
    }
    let known = all_keys(&key_groups(heading));
    let mut found: Vec<NamedTable> = Vec::new();
    for (name, value) in tables {
        let refuse = |problem: &str| Err(KeyError::new(&[heading.into()], &name, problem));
        let table = as_table(heading, &name, value)?;
        let written = NamedTable {
            name: name.clone(),
            path: vec![heading.into(), name.clone()],
            table,
        };
        for variant in expand_sweeps(&written, &known)? {
            if !suits_a_file_name(&variant.name) {
                return refuse(&format!(
                    "cannot be part of a file's name; use up to {MAX_NAME_BYTES} characters, no \
                     slash and no leading dot"
                ));
            }
            let lower = variant.name.to_lowercase();
            if found.iter().any(|other| other.name.to_lowercase() == lower) {
                return refuse(&format!(
                    "gives the name {:?} twice, counting letter case as the same; rename one",
                    variant.name
                ));
            }
            found.push(variant);
        }
    }
    Ok(found)
}

fn read_conditions(tables: Table, streams: &Streams, root: &Path) -> Result<Vec<ConditionSpec>> {
    let (heading, mut conditions) = ("conditions", Vec::new());
    for (name, value) in tables {
        let table = as_table(heading, &name, value)?;
        let mut section = open(&[heading, &name], table)?;
        conditions.push(ConditionSpec::read(&name, &mut section, streams, root)?);
    }
    Ok(conditions)
}

fn as_table(heading: &str, name: &str, value: Value) -> Result<Table> {
    let Value::Table(table) = value else {
        let problem = format!("must be a table; put it under a heading such as [{heading}.NAME]");
        return Err(KeyError::new(&[heading.into()], name, problem));
    };
    Ok(table)
}

fn suits_a_file_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && !name.starts_with('.')
        && !name.contains(|c: char| c.is_control() || c == '/' || c == '\\')
}

/// Makes a system that names a swept stream sweep over that stream's variants.
fn follow_swept_streams(systems: &mut Table, streams: &[NamedTable]) {
    let mut variants: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for stream in streams {
        let written = &stream.path[1];
        if stream.name != *written {
            variants.entry(written).or_default().push(&stream.name);
        }
    }
    for (_, system) in systems.iter_mut() {
        for key in ["stream", "aligned"] {
            if let Some(value) = system.get_mut(key)
                && let Some(names) = value.as_str().and_then(|name| variants.get(name))
            {
                *value = names.clone().into();
            }
        }
    }
}
