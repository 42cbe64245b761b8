//! From one system's table to its recipe.

use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_extract::{Content, Needs, Stream, Streams};
use phonoprint_settings::{Axis, Key, Kind, Result, Section, nearest};
use toml::Table;

use crate::models::{self, MODELS, STREAM};
use crate::wrappers::calibrated::Calibrating;
use crate::wrappers::cohort;
use crate::wrappers::tuned::Tuning;
use crate::{Recipe, presets, vectors};

pub(crate) const MODEL: Key = Key::new(
    "model",
    Kind::Choice(|| MODELS.iter().map(|kind| kind.name).collect()),
    "How trials are scored. A system that sets no key of a model or of its features gets the [default recipe](recipes.md) \
     for its stream. Otherwise the default is the model that those keys belong to, or `\"svm\"`.",
);
const CALIBRATE: Key = Key::new(
    "calibrate",
    Kind::Flag,
    "Replace scores by log-likelihood ratios, calibrated inside the background as a store's are. Default false.",
);

/// The keys of a system, under headings.
pub fn key_groups() -> Vec<(String, Vec<Key>)> {
    let mut groups = vec![
        (
            "Any system".into(),
            [&[STREAM, MODEL, CALIBRATE][..], cohort::KEYS].concat(),
        ),
        ("Features".into(), vectors::keys()),
        (
            "Likelihood ratios".into(),
            vec![models::ALPHA, models::RELEVANCE],
        ),
    ];
    let own = MODELS.iter().filter(|kind| !kind.keys.is_empty());
    groups.extend(own.map(|kind| (format!("`model = \"{}\"`", kind.name), kind.keys.to_vec())));
    groups
}

/// Every key of a system.
pub fn keys() -> Vec<Key> {
    key_groups().into_iter().flat_map(|group| group.1).collect()
}

/// The streams and systems that a system's table may name.
#[derive(Clone, Default)]
pub struct Catalogue {
    /// By name.
    pub streams: Streams,
    /// By name.
    pub systems: BTreeMap<String, Arc<dyn Recipe>>,
}

impl Catalogue {
    /// The stream that `key` names.
    pub(crate) fn stream(&self, section: &mut Section, key: &Key) -> Result<&Arc<Stream>> {
        let name: String = section.required(key)?;
        find(&self.streams, &name, "stream").map_err(|problem| section.error(key.name, problem))
    }

    /// The stream that `key` names, which must hold tokens.
    pub(crate) fn token_stream(&self, section: &mut Section, key: &Key) -> Result<&Arc<Stream>> {
        self.stream_of(section, key, "phones or words", Content::has_tokens)
    }

    /// The stream that `key` names, which must hold `wanted`, as `holds` tells.
    pub(crate) fn stream_of(
        &self,
        section: &mut Section,
        key: &Key,
        wanted: &str,
        holds: fn(Content) -> bool,
    ) -> Result<&Arc<Stream>> {
        let stream = self.stream(section, key)?;
        if holds(stream.content()) {
            return Ok(stream);
        }
        Err(section.error(
            key.name,
            format!(
                "names {:?}, but this model needs a stream of {wanted}",
                stream.name
            ),
        ))
    }

    pub(crate) fn system(&self, name: &str) -> std::result::Result<Arc<dyn Recipe>, String> {
        find(&self.systems, name, "system").cloned()
    }
}

fn find<'a, T>(
    known: &'a BTreeMap<String, T>,
    name: &str,
    what: &str,
) -> std::result::Result<&'a T, String> {
    known.get(name).ok_or_else(|| match nearest(name, known.keys().map(String::as_str)) {
        Some(nearest) if nearest.starts_with(&format!("{name}@")) => format!(
            "names the {what} {name:?}, which is swept; name one of its variants, such as {nearest:?}"
        ),
        Some(nearest) => {
            format!("names the {what} {name:?}, which the config lacks; did you mean {nearest:?}?")
        }
        None => format!("names the {what} {name:?}; add a [{what}s.{name}] table"),
    })
}

/// One system of a config, checked.
#[derive(Clone)]
pub struct Plan {
    /// Its name.
    pub name: String,
    /// Its table with every default filled in.
    pub filled: Table,
    /// The system as the table describes it.
    pub recipe: Arc<dyn Recipe>,
    /// The same without the calibration that `calibrate` asks for.
    pub uncalibrated: Arc<dyn Recipe>,
    /// Whether the table asks for calibration.
    pub calibrates: bool,
}

impl Plan {
    /// Reads the table of the system `name`, which errors place at `path`.
    pub fn new(name: &str, path: Vec<String>, table: Table, catalogue: &Catalogue) -> Result<Self> {
        let Reading {
            recipe,
            axes,
            calibrates,
            filled,
        } = read(&path, &table, catalogue, BTreeMap::new())?;
        let uncalibrated: Arc<dyn Recipe> = if axes.is_empty() {
            recipe
        } else {
            let catalogue = catalogue.clone();
            let build = Box::new(move |chosen| Ok(read(&path, &table, &catalogue, chosen)?.recipe));
            Arc::new(Tuning {
                axes,
                start: recipe,
                build,
            })
        };
        let recipe = if calibrates {
            Arc::new(Calibrating(uncalibrated.clone()))
        } else {
            uncalibrated.clone()
        };
        Ok(Self {
            name: name.into(),
            filled,
            recipe,
            uncalibrated,
            calibrates,
        })
    }

    /// The names of the other systems that a table uses.
    pub fn parts(table: &Table) -> Vec<&str> {
        match table.get(crate::wrappers::fusion::FUSE.name) {
            Some(toml::Value::Array(names)) => {
                names.iter().filter_map(toml::Value::as_str).collect()
            }
            other => other.and_then(toml::Value::as_str).into_iter().collect(),
        }
    }

    /// What the system needs from each side.
    pub fn needs(&self) -> Needs {
        Needs::of(|needs| self.recipe.needs(needs))
    }
}

struct Reading {
    recipe: Arc<dyn Recipe>,
    axes: Vec<Axis>,
    calibrates: bool,
    filled: Table,
}

/// The recipe with the `chosen` values for keys on `"auto"`.
fn read(
    path: &[String],
    table: &Table,
    catalogue: &Catalogue,
    chosen: BTreeMap<String, f64>,
) -> Result<Reading> {
    let open = || Section::new(path.to_vec(), table.clone(), &keys());
    let mut section = open()?.choosing(chosen);
    let implied = MODELS
        .iter()
        .find(|kind| kind.implied_by.iter().any(|key| section.has(key)));
    if !section.has(&MODEL) && implied.is_none() && !vectors::describes_features(&section) {
        let stream = catalogue.stream(&mut open()?, &STREAM)?;
        section.underlay(presets::for_stream(stream));
    }
    let name: String = section.or(&MODEL, implied.map_or("svm", |kind| kind.name))?;
    let kind = MODELS
        .iter()
        .find(|kind| kind.name == name)
        .expect("the choice was checked");
    let model = (kind.read)(&mut section, catalogue)?;
    let recipe = cohort::wrap(&mut section, model)?;
    let calibrates = section.or(&CALIBRATE, false)?;
    let axes = section.axes().to_vec();
    Ok(Reading {
        recipe,
        axes,
        calibrates,
        filled: section.finish(&format!("this system (model = {name:?})"))?,
    })
}
