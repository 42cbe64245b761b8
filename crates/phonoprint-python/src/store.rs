//! A store's casework.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use phonoprint::{Costs, ExaminersText, Material, Reference, ReportOptions, Verdict};
use pyo3::prelude::*;

use crate::errors::{json, raise};
use crate::material::{Part, material};
use crate::metrics::CostKeys;
use crate::work::Work;

/// An open store.
#[pyclass(frozen)]
pub struct Store {
    store: Arc<phonoprint::Store>,
    /// The ready-made model has none.
    folder: Option<PathBuf>,
}

/// How a store is opened.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Opening {
    folder: Option<PathBuf>,
    allowed_commands: Vec<String>,
    same_conditions: bool,
}

impl Opening {
    fn open(&self) -> phonoprint::Result<phonoprint::Store> {
        let mut store = match &self.folder {
            Some(folder) => phonoprint::Store::open(folder)?,
            None => phonoprint::Store::ready_made()?,
        };
        for token in &self.allowed_commands {
            store.allow_command(token);
        }
        if self.same_conditions {
            store.state_same_conditions();
        }
        Ok(store)
    }
}

/// References: those at some `paths`, and those that are `named`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReferenceKeys<'py> {
    paths: Vec<PathBuf>,
    named: Vec<(String, Vec<Part<'py>>)>,
}

impl ReferenceKeys<'_> {
    /// What lists them for a store, without Python.
    fn finder(
        self,
    ) -> PyResult<impl FnOnce(&phonoprint::Store) -> phonoprint::Result<Vec<Reference>> + use<>>
    {
        let named = named(self.named)?.into_iter();
        let (paths, named) = (
            self.paths,
            Vec::from_iter(named.map(|(name, material)| Reference { name, material })),
        );
        Ok(move |store: &phonoprint::Store| Ok([store.find_references(&paths)?, named].concat()))
    }
}

/// Makes a store with these references in `out`.
#[pyfunction]
pub fn adapt(
    py: Python,
    opening: Opening,
    references: ReferenceKeys,
    out: PathBuf,
    work: &Work,
) -> PyResult<()> {
    let find = references.finder()?;
    work.run(py, move |workspace| {
        let store = opening.open()?;
        let references = find(&store)?;
        store.adapt(&references, out, workspace).map(drop)
    })
}

/// An answer as the command would give it: as JSON, for a terminal, and as a page if it has one.
#[derive(IntoPyObject)]
struct Answer {
    json: String,
    text: String,
    html: Option<String>,
}

impl Answer {
    fn of(record: &(impl serde::Serialize + Display)) -> Self {
        Self {
            json: json(record),
            text: record.to_string(),
            html: None,
        }
    }
}

/// A comparison's sides.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct CaseKeys<'py> {
    known: Vec<Vec<Part<'py>>>,
    questioned: Vec<Part<'py>>,
    group: Option<String>,
    costs: CostKeys,
    /// Whether the text has a decision.
    decides: bool,
}

/// What the examiner adds to a report, or leaves out of it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ReportKeys {
    title: Option<String>,
    population: Option<String>,
    instructions: Option<String>,
    sources: Option<String>,
    findings: Option<String>,
    exhibits: BTreeMap<String, String>,
    clips: bool,
}

struct Case {
    known: Vec<Material>,
    questioned: Material,
    group: Option<String>,
    costs: Costs,
    decides: bool,
}

impl Case {
    fn text(&self, verdict: &Verdict) -> String {
        match self.decides {
            true => verdict.to_string(),
            false => verdict.without_decision().to_string(),
        }
    }
}

/// Samples with their names.
fn named(samples: Vec<(String, Vec<Part>)>) -> PyResult<Vec<(String, Material)>> {
    samples
        .into_iter()
        .map(|(name, parts)| Ok((name, material(parts)?)))
        .collect()
}

/// A description, with its table and its TextGrids by name.
#[derive(IntoPyObject)]
pub struct Described {
    answer: Answer,
    csv: String,
    textgrids: BTreeMap<String, String>,
}

/// Measures recordings.
#[pyfunction]
pub fn describe(
    py: Python,
    samples: Vec<(String, Vec<Part>)>,
    clips: bool,
    work: &Work,
) -> PyResult<Described> {
    let samples = named(samples)?;
    work.run(py, move |workspace| {
        let description = phonoprint::describe(&samples, clips, workspace)?;
        Ok(Described {
            answer: Answer {
                html: Some(description.html()),
                ..Answer::of(&description)
            },
            csv: description.csv(),
            textgrids: description
                .textgrids()
                .into_iter()
                .map(|file| (file.name, file.content))
                .collect(),
        })
    })
}

impl CaseKeys<'_> {
    fn case(self, py: Python) -> PyResult<Case> {
        Ok(Case {
            known: self
                .known
                .into_iter()
                .map(material)
                .collect::<PyResult<_>>()?,
            questioned: material(self.questioned)?,
            group: self.group,
            costs: self.costs.checked(py)?,
            decides: self.decides,
        })
    }
}

#[pymethods]
impl Store {
    #[new]
    fn new(py: Python, opening: Opening) -> PyResult<Self> {
        let store = Arc::new(raise(py, py.detach(|| opening.open()))?);
        let folder = opening.folder;
        Ok(Self { store, folder })
    }

    #[staticmethod]
    fn with_references(
        py: Python,
        opening: Opening,
        references: ReferenceKeys,
        work: &Work,
    ) -> PyResult<Self> {
        let find = references.finder()?;
        work.run(py, move |workspace| {
            let store = opening.open()?;
            let references = find(&store)?;
            Ok(Self {
                store: Arc::new(store.with_references(&references, workspace)?),
                folder: opening.folder,
            })
        })
    }

    fn conditions(&self) -> Vec<String> {
        self.store.conditions().into()
    }

    fn speakers(&self, py: Python) -> PyResult<String> {
        let store = self.store.clone();
        Work::default().compute(py, move || {
            let listing = store.list()?;
            for error in &listing.damaged {
                tracing::warn!("{error}");
            }
            Ok(json(&listing.speakers))
        })
    }

    fn remove(&self, py: Python, speaker: String, work: &Work) -> PyResult<()> {
        let folder = self.folder.clone().unwrap_or_default();
        work.run(py, move |workspace| {
            phonoprint::remove(folder, &speaker, workspace)
        })
    }

    fn enrol(
        &self,
        py: Python,
        speaker: String,
        side: Vec<Part>,
        group: Option<String>,
        work: &Work,
    ) -> PyResult<String> {
        let (store, side) = (self.store.clone(), material(side)?);
        work.run(py, move |workspace| {
            let enrolled = store.enrol(&speaker, group.as_deref(), &side, workspace)?;
            Ok(json(&enrolled))
        })
    }

    fn verify(
        &self,
        py: Python,
        speaker: String,
        side: Vec<Part>,
        costs: CostKeys,
        work: &Work,
    ) -> PyResult<Answer> {
        let (store, side, costs) = (self.store.clone(), material(side)?, costs.checked(py)?);
        work.run(py, move |workspace| {
            Ok(Answer::of(
                &store.verify(&speaker, &side, costs, workspace)?,
            ))
        })
    }

    fn identify(
        &self,
        py: Python,
        side: Vec<Part>,
        costs: CostKeys,
        work: &Work,
    ) -> PyResult<Answer> {
        let (store, side, costs) = (self.store.clone(), material(side)?, costs.checked(py)?);
        work.run(py, move |workspace| {
            Ok(Answer::of(&store.identify(&side, costs, workspace)?))
        })
    }

    fn compare(&self, py: Python, case: CaseKeys, work: &Work) -> PyResult<Answer> {
        let (store, case) = (self.store.clone(), case.case(py)?);
        work.run(py, move |workspace| {
            let (known, group) = (&case.known, case.group.as_deref());
            let verdict = store.compare(known, group, &case.questioned, case.costs, workspace)?;
            Ok(Answer {
                text: case.text(&verdict),
                ..Answer::of(&verdict)
            })
        })
    }

    fn report(
        &self,
        py: Python,
        case: CaseKeys,
        keys: ReportKeys,
        work: &Work,
    ) -> PyResult<Answer> {
        let (store, case) = (self.store.clone(), case.case(py)?);
        let options = ReportOptions {
            title: keys.title,
            population: keys.population,
            examiner: ExaminersText {
                instructions: keys.instructions,
                sources: keys.sources,
                findings: keys.findings,
            },
            exhibits: keys.exhibits,
            command: None,
            omits_clips: !keys.clips,
            costs: case.costs,
        };
        work.run(py, move |workspace| {
            let group = case.group.as_deref();
            let report = store.report(&case.known, group, &case.questioned, &options, workspace)?;
            Ok(Answer {
                json: json(&report),
                text: case.text(&report.verdict),
                html: Some(report.html()),
            })
        })
    }

    fn link(&self, py: Python, samples: Vec<(String, Vec<Part>)>, work: &Work) -> PyResult<Answer> {
        let (store, samples) = (self.store.clone(), named(samples)?);
        work.run(py, move |workspace| {
            let linking = store.link(&samples, workspace)?;
            Ok(Answer {
                html: Some(linking.html()),
                ..Answer::of(&linking)
            })
        })
    }

    fn explain(
        &self,
        py: Python,
        speaker: String,
        side: Vec<Part>,
        top: usize,
        work: &Work,
    ) -> PyResult<Answer> {
        let (store, side) = (self.store.clone(), material(side)?);
        work.run(py, move |workspace| {
            let explanation = store.explain(&speaker, &side, top, workspace)?;
            Ok(Answer {
                json: json(&explanation),
                text: explanation.table(),
                html: Some(explanation.html()),
            })
        })
    }

    fn validate(&self, py: Python, work: &Work) -> PyResult<Answer> {
        let store = self.store.clone();
        work.compute(py, move || {
            let validation = store.validate()?;
            let html = Some(validation.html());
            Ok(Answer {
                html,
                ..Answer::of(&validation)
            })
        })
    }
}
