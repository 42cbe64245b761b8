//! A store's casework.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use phonoprint::{Costs, Material, ReportOptions};
use pyo3::prelude::*;

use crate::errors::{json, raise};
use crate::material::{Part, material};
use crate::metrics::CostKeys;
use crate::work::Work;

/// An open store.
#[pyclass(frozen)]
pub struct Store {
    store: Arc<phonoprint::Store>,
    folder: PathBuf,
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
}

struct Case {
    known: Vec<Material>,
    questioned: Material,
    group: Option<String>,
    costs: Costs,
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
        })
    }
}

#[pymethods]
impl Store {
    #[new]
    fn new(py: Python, folder: PathBuf, allowed_commands: Vec<String>) -> PyResult<Self> {
        let store = py.detach(|| phonoprint::Store::open(&folder));
        let mut store = raise(py, store)?;
        allowed_commands
            .iter()
            .for_each(|token| store.allow_command(token));
        let store = Arc::new(store);
        Ok(Self { store, folder })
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
        let folder = self.folder.clone();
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
            Ok(Answer::of(&verdict))
        })
    }

    fn report(
        &self,
        py: Python,
        case: CaseKeys,
        title: Option<String>,
        population: Option<String>,
        omits_clips: bool,
        work: &Work,
    ) -> PyResult<Answer> {
        let (store, case) = (self.store.clone(), case.case(py)?);
        let options = ReportOptions {
            title,
            population,
            command: None,
            omits_clips,
            costs: case.costs,
        };
        work.run(py, move |workspace| {
            let group = case.group.as_deref();
            let report = store.report(&case.known, group, &case.questioned, &options, workspace)?;
            Ok(Answer {
                json: json(&report),
                text: report.verdict.to_string(),
                html: Some(report.html()),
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
