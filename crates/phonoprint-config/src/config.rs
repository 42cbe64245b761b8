//! From the document to checked streams and systems.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phonoprint_extract::{Attachments, Needs, Stream, Streams};
use phonoprint_settings::{Key, Kind, Result, Section, Variant, nearest, variants};
use phonoprint_systems::{Catalogue, Plan};
use toml::{Table, Value};

use crate::document::Document;
use crate::{Design, Error, Protocol, protocol};

const CORPUS: Key = Key::new("corpus", Kind::Table, "Where the data is.");
const PROTOCOL: Key = Key::new("protocol", Kind::Table, "Which trials are run.");
const STREAMS: Key = Key::new(
    "streams",
    Kind::Table,
    "Add a [streams.NAME] table for each source of tokens or vectors.",
);
const SYSTEMS: Key = Key::new(
    "systems",
    Kind::Table,
    "Add a [systems.NAME] table with `stream = \"…\"` for each system.",
);

const ROOT: Key = Key::new(
    "root",
    Kind::Text,
    "Where data paths start. Default: the config's folder. A relative root starts at the config's folder when written \
     there, and at the working directory when given with `--set`.",
);
const MANIFEST: Key = Key::new(
    "manifest",
    Kind::Text,
    "The manifest, or a Kaldi data directory. Default `\"manifest.tsv\"`.",
);
const BAD_FILES: Key = Key::new(
    "bad_files",
    Kind::Choice(|| vec!["error", "skip"]),
    "What to do about a file that is damaged or holds no speech. Those skipped are listed in the results. Default `\"error\"`.",
);

pub(crate) const CORPUS_KEYS: &[Key] = &[ROOT, MANIFEST, BAD_FILES];

/// The `[corpus]` table.
#[derive(Debug, Clone)]
pub struct Corpus {
    /// Where data paths start; absolute.
    pub root: PathBuf,
    /// The manifest's path.
    pub manifest: PathBuf,
    /// Whether unusable files are left out and listed.
    pub skips_bad_files: bool,
}

/// A checked experiment.
pub struct Config {
    /// The file's name without its extension.
    pub name: String,
    /// Where the data is.
    pub corpus: Corpus,
    /// Which trials are run.
    pub protocol: Protocol,
    /// The streams, sweeps expanded.
    pub streams: Streams,
    /// The systems in the file's order, sweeps expanded.
    pub systems: Vec<Plan>,
    /// The same experiment as TOML, with every default filled in.
    pub filled: String,
}

impl Config {
    /// Reads the file at `path`, with each of `overrides` as `KEY=VALUE`.
    pub fn read(path: &Path, overrides: &[String]) -> std::result::Result<Self, Error> {
        let document = Document::read(path, overrides)?;
        Self::check(path, &document).map_err(|error| document.locate(&error))
    }

    /// The system called `name`; without a name, the only one.
    pub fn system(&self, name: Option<&str>) -> std::result::Result<&Plan, String> {
        let names = || self.systems.iter().map(|plan| plan.name.as_str());
        let list = names().collect::<Vec<_>>().join(", ");
        match (name, &self.systems[..]) {
            (None, [only]) => Ok(only),
            (None, _) => Err(format!(
                "the config has several systems; choose one with --system: {list}"
            )),
            (Some(name), systems) => {
                systems
                    .iter()
                    .find(|plan| plan.name == name)
                    .ok_or_else(|| {
                        format!(
                            "the config has no system {name:?}; did you mean {:?}? It has: {list}",
                            nearest(name, names()).unwrap_or_default()
                        )
                    })
            }
        }
    }

    /// What all the systems need from each side.
    pub fn needs(&self) -> Needs {
        Needs::of(|needs| {
            self.systems
                .iter()
                .for_each(|plan| plan.recipe.needs(needs))
        })
    }

    fn check(path: &Path, document: &Document) -> Result<Self> {
        let mut top = Section::new(
            Vec::new(),
            document.table.clone(),
            &[CORPUS, PROTOCOL, STREAMS, SYSTEMS],
        )?;
        let mut section = Section::new(
            vec![CORPUS.name.into()],
            top.or(&CORPUS, Table::new())?,
            CORPUS_KEYS,
        )?;
        let folder = path
            .parent()
            .filter(|_| !document.is_overridden(&[CORPUS.name, ROOT.name]))
            .unwrap_or(Path::new(""));
        let root = Path::new(".")
            .join(folder)
            .join(section.or::<String>(&ROOT, ".")?);
        let root = root.canonicalize().map_err(|cause| {
            section.error(
                ROOT.name,
                format!(
                    "is {}, which cannot be opened: {cause}; point it at the data with --set corpus.root=DIR",
                    root.display()
                ),
            )
        })?;
        let manifest = root.join(section.or::<String>(&MANIFEST, "manifest.tsv")?);
        let corpus = Corpus {
            manifest,
            skips_bad_files: section.or::<String>(&BAD_FILES, "error")? == "skip",
            root,
        };
        let mut filled_corpus = section.finish("the corpus")?;
        filled_corpus.insert(
            ROOT.name.into(),
            corpus.root.to_string_lossy().as_ref().into(),
        );

        let mut section = Section::new(
            vec![PROTOCOL.name.into()],
            top.or(&PROTOCOL, Table::new())?,
            protocol::KEYS,
        )?;
        let protocol = Protocol::read(&mut section, &corpus.root)?;
        let is_jackknife = matches!(protocol.design, Design::Jackknife { .. });
        let filled_protocol = section.finish(if is_jackknife {
            "a protocol without `trials`"
        } else {
            "a protocol with `trials`"
        })?;

        let mut catalogue = Catalogue::default();
        let mut swept_streams: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for (path, Variant { name, table }) in
            tables(&mut top, &STREAMS, &phonoprint_extract::keys(), |_| ())?
        {
            if name != path[1] {
                swept_streams
                    .entry(path[1].clone())
                    .or_default()
                    .push(name.as_str().into());
            }
            let stream = Stream::new(&name, path, table, &corpus.root, Attachments::new())?;
            catalogue.streams.insert(name, Arc::new(stream));
        }
        let follow_sweeps = |table: &mut Table| {
            for (_, value) in table
                .iter_mut()
                .filter(|(key, _)| ["stream", "aligned"].contains(&key.as_str()))
            {
                if let Some(names) = value.as_str().and_then(|name| swept_streams.get(name)) {
                    *value = names.clone().into();
                }
            }
        };
        let systems = plans(
            tables(
                &mut top,
                &SYSTEMS,
                &phonoprint_systems::keys(),
                follow_sweeps,
            )?,
            &mut catalogue,
        )?;

        let streams = catalogue.streams;
        let filled = Table::from_iter([
            (CORPUS.name.into(), filled_corpus.into()),
            (PROTOCOL.name.into(), filled_protocol.into()),
            (
                STREAMS.name.into(),
                Table::from_iter(
                    streams
                        .values()
                        .map(|stream| (stream.name.clone(), stream.filled.clone().into())),
                )
                .into(),
            ),
            (
                SYSTEMS.name.into(),
                Table::from_iter(
                    systems
                        .iter()
                        .map(|plan| (plan.name.clone(), plan.filled.clone().into())),
                )
                .into(),
            ),
        ]);
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Self {
            name,
            corpus,
            protocol,
            streams,
            systems,
            filled: filled.to_string(),
        })
    }
}

/// The named tables under `key`, with sweeps expanded, each with the path of the table as written.
fn tables(
    top: &mut Section,
    key: &Key,
    known: &[Key],
    prepare: impl Fn(&mut Table),
) -> Result<Vec<(Vec<String>, Variant)>> {
    let mut found: Vec<(Vec<String>, Variant)> = Vec::new();
    for (name, value) in top.required::<Table>(key)? {
        let path = vec![key.name.to_owned(), name];
        let refuse = |problem: String| phonoprint_settings::Error {
            path: path.clone(),
            problem,
        };
        let Value::Table(mut table) = value else {
            return Err(refuse(format!(
                "must be a table; put it under a heading such as [{}.NAME]",
                key.name
            )));
        };
        prepare(&mut table);
        for variant in variants(&path, &table, known)? {
            let name = &variant.name;
            if name.is_empty()
                || name.len() > 200
                || name.starts_with('.')
                || name.contains(|c: char| c.is_control() || "/\\".contains(c))
            {
                return Err(refuse(
                    "cannot be part of a file's name; use up to 200 characters, no slash and no leading dot"
                        .into(),
                ));
            }
            if found
                .iter()
                .any(|other| other.1.name.to_lowercase() == name.to_lowercase())
            {
                return Err(refuse(format!(
                    "gives the name {name:?} twice, counting letter case as the same; rename one"
                )));
            }
            found.push((path.clone(), variant));
        }
    }
    if found.is_empty() {
        Err(top.error(key.name, format!("is empty. {}", key.help)))
    } else {
        Ok(found)
    }
}

/// Reads each system after those that it fuses, and returns them in their first order.
fn plans(tables: Vec<(Vec<String>, Variant)>, catalogue: &mut Catalogue) -> Result<Vec<Plan>> {
    let mut waiting: Vec<_> = tables.into_iter().enumerate().collect();
    let mut plans = BTreeMap::new();
    while !waiting.is_empty() {
        let is_waiting = |name: &&str| {
            waiting
                .iter()
                .any(|(_, (_, variant))| variant.name == *name)
        };
        let ready = waiting
            .iter()
            .position(|(_, (_, variant))| !Plan::parts(&variant.table).iter().any(is_waiting));
        let (place, (path, Variant { name, table })) = waiting.remove(ready.unwrap_or(0));
        if ready.is_none() {
            return Err(phonoprint_settings::Error {
                path,
                problem: "is part of a loop of systems that fuse each other; break the loop".into(),
            });
        }
        let plan = Plan::new(&name, path, table, catalogue)?;
        catalogue.systems.insert(name, plan.recipe.clone());
        plans.insert(place, plan);
    }
    Ok(plans.into_values().collect())
}
