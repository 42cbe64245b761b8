//! The `[report]` table: what a run's plots and its table show.

use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_keys::{Result, Section, VariantName};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::system::{SystemSpec, unknown_name};

const SYSTEM: &str = "system";
const SIDES: &str = "sides";

/// What a run's plots and its table show.
#[derive(Debug, Clone)]
pub struct ReportSpec {
    /// The full names of the systems that get a curve, if not all do.
    pub curves: Option<Vec<String>>,
    /// The table's layout, if the config asks for one.
    pub table: Option<TableSpec>,
}

/// The layout of a table of results. A heading is `system`, `sides` or a swept key.
#[derive(Debug, Clone)]
pub struct TableSpec {
    /// The headings that tell rows apart. With the `columns`, they tell all results apart.
    pub rows: Vec<String>,
    /// The headings that tell columns apart.
    pub columns: Vec<String>,
    /// The baseline's value under some headings. It is empty if there is no baseline.
    pub baseline: BTreeMap<String, String>,
    /// What the cells hold.
    pub figure: TableFigure,
}

/// The figure in the table's cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the figures are named as in the manual")]
pub enum TableFigure {
    #[default]
    Eer,
    MinDcf,
    MinCllr,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Keys {
    /// The systems that get a DET curve and a line in the plot of error rate against the number of enrolment sides. By
    /// default all of them do. A swept system's own name stands for all its variants.
    curves: Option<Vec<String>>,
    /// The headings that make the rows of [a table of results](../guides/classic-methods.md#laying-out-a-table). Each
    /// is `"system"`, `"sides"` or a swept key. Any heading that is in neither list is added to the rows.
    rows: Option<Vec<String>>,
    /// The headings that make that table's columns. The default is `["sides"]`, unless the rows have it.
    columns: Option<Vec<String>>,
    /// What the table measures improvements against: a system's name, a swept value such as `"one-best"` or
    /// `"decoding=one-best"`, or several of those with commas between them.
    baseline: Option<String>,
    /// The figure in the table's cells. The default is the EER.
    figure: Option<TableFigure>,
}

/// Each heading that results can have, in the order of first use, with its values.
struct Headings<'a>(Vec<(&'a str, Vec<&'a str>)>);

impl ReportSpec {
    /// Reads the table, and spells out the variants of each swept system that it names.
    pub(crate) fn read(section: &mut Section, systems: &[Arc<SystemSpec>]) -> Result<Self> {
        let written: Keys = section.read()?;
        let names = || systems.iter().map(|system| &system.name);
        let mut curves = Vec::new();
        for wanted in written.curves.iter().flatten() {
            let is_meant = |name: &&String| {
                name.strip_prefix(wanted)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('@'))
            };
            if !names().any(|name| is_meant(&name)) {
                let problem = unknown_name("system", wanted, names());
                return Err(section.error("curves", problem));
            }
            curves.extend(names().filter(is_meant).cloned());
        }
        let has_table = ["rows", "columns", "baseline", "figure"]
            .iter()
            .any(|key| section.has(key));
        Ok(Self {
            curves: written.curves.as_ref().map(|_| curves),
            table: has_table
                .then(|| TableSpec::read(written, section, &Headings::of(systems)))
                .transpose()?,
        })
    }
}

impl TableSpec {
    fn read(keys: Keys, section: &Section, headings: &Headings) -> Result<Self> {
        let mut rows = keys.rows.unwrap_or_default();
        let sides = (!rows.iter().any(|own| own == SIDES)).then(|| SIDES.to_owned());
        let columns = keys.columns.unwrap_or_else(|| Vec::from_iter(sides));
        let known = Vec::from_iter(headings.0.iter().map(|(name, _)| *name).chain([SIDES]));
        let mut unused = known.clone();
        for (key, names) in [("rows", &rows), ("columns", &columns)] {
            for name in names {
                let problem = match unused.iter().position(|own| own == name) {
                    Some(place) => {
                        unused.remove(place);
                        continue;
                    }
                    None if known.contains(&name.as_str()) => {
                        format!("names {name:?}, which the table has already; name it once")
                    }
                    None => format!(
                        "names {name:?}, which no system sweeps; choose among {}",
                        known.join(", ")
                    ),
                };
                return Err(section.error(key, problem));
            }
        }
        rows.extend(unused.into_iter().map(String::from));
        let parts = keys.baseline.iter().flat_map(|text| text.split(','));
        let baseline = parts.map(|part| {
            headings
                .find(part.trim())
                .map_err(|problem| section.error("baseline", problem))
        });
        Ok(Self {
            rows,
            columns,
            baseline: baseline.collect::<Result<_>>()?,
            figure: keys.figure.unwrap_or_default(),
        })
    }
}

impl<'a> Headings<'a> {
    fn of(systems: &'a [Arc<SystemSpec>]) -> Self {
        let mut all: Vec<(&str, Vec<&str>)> = Vec::new();
        for system in systems {
            let VariantName { family, settings } = VariantName::of(&system.name);
            for (heading, value) in [(SYSTEM, family)].into_iter().chain(settings) {
                match all.iter_mut().find(|(known, _)| *known == heading) {
                    Some((_, values)) if values.contains(&value) => {}
                    Some((_, values)) => values.push(value),
                    None => all.push((heading, vec![value])),
                }
            }
        }
        Self(all)
    }

    /// The heading and the value that a `text` such as `one-best` or `decoding=one-best` stands for.
    fn find(&self, text: &str) -> Result<(String, String), String> {
        let all = || {
            self.0
                .iter()
                .flat_map(|(heading, values)| values.iter().map(move |value| (*heading, *value)))
        };
        let spelled = |(heading, value): (&str, &str)| format!("{heading}={value}");
        let listed =
            |found: Vec<(&str, &str)>| Vec::from_iter(found.into_iter().map(spelled)).join(", ");
        let found = Vec::from_iter(all().filter(|&own| own.1 == text || spelled(own) == text));
        match found[..] {
            [(heading, value)] => Ok((heading.into(), value.into())),
            [] => Err(format!(
                "names {text:?}, which is no system and no swept value; choose among {}",
                listed(all().collect())
            )),
            _ => Err(format!(
                "names {text:?}, which has several meanings; write one of {}",
                listed(found)
            )),
        }
    }
}
