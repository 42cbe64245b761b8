//! Configs, and what is run on them.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1};
use phonoprint::{ConditionSpec, Corpus, Score, Training};
use pyo3::prelude::*;

use crate::errors::{exception, json, request};
use crate::work::Work;

/// A checked config.
#[pyclass(frozen)]
pub struct Config(Arc<phonoprint::Config>);

/// The scores and metrics of a run or an audit.
#[pyclass(frozen)]
pub struct Outcome(Arc<phonoprint::Outcome>);

/// The keywords of `train`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct TrainingKeys {
    system: Option<String>,
    exclude_fold: Option<String>,
    enrolled_from: Option<PathBuf>,
    like: Vec<PathBuf>,
}

#[pymethods]
impl Config {
    #[staticmethod]
    fn read(py: Python, path: PathBuf, overrides: Vec<String>) -> PyResult<Self> {
        let overrides = Vec::from_iter(overrides.iter().map(String::as_str));
        Self::checked(py, phonoprint::Config::read_with(path, &overrides))
    }

    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Self> {
        let value = serde_json::from_str::<serde_json::Value>(text).map_err(request);
        Self::checked(
            py,
            value.and_then(|value| phonoprint::Config::from_value(&value, "")),
        )
    }

    /// A folder `out` that cannot take the results is refused before the work.
    fn run(
        &self,
        py: Python,
        is_audit: bool,
        out: Option<PathBuf>,
        work: &Work,
    ) -> PyResult<Outcome> {
        let config = self.0.clone();
        work.run(py, move |workspace| {
            if let Some(out) = &out {
                phonoprint::check_output(&config, out, is_audit)?;
            }
            let run = if is_audit {
                phonoprint::privacy
            } else {
                phonoprint::run
            };
            let outcome = run(&config, workspace)?;
            if let Some(out) = out {
                outcome.write(out)?;
            }
            Ok(Outcome(Arc::new(outcome)))
        })
    }

    fn check(&self, py: Python, work: &Work) -> PyResult<String> {
        let config = self.0.clone();
        work.run(py, move |workspace| {
            Ok(json(&phonoprint::check(&config, workspace)?))
        })
    }

    fn train(&self, py: Python, out: PathBuf, keys: TrainingKeys, work: &Work) -> PyResult<String> {
        let mut config = phonoprint::Config::clone(&self.0);
        config
            .conditions
            .extend(keys.like.iter().map(|path| ConditionSpec::like(path)));
        work.run(py, move |workspace| {
            let training = Training {
                system: keys.system.as_deref(),
                exclude_fold: keys.exclude_fold.as_deref(),
                enrolled_from: keys.enrolled_from.as_deref(),
            };
            Ok(json(&phonoprint::train(&config, training, out, workspace)?))
        })
    }
}

impl Config {
    fn checked(py: Python, config: phonoprint::Result<phonoprint::Config>) -> PyResult<Self> {
        Ok(Self(Arc::new(
            config.map_err(|error| exception(py, error))?,
        )))
    }
}

/// Every score as columns. A name is given by its place in `names`, and -1 stands for none.
#[derive(IntoPyObject)]
struct ScoreColumns<'py> {
    names: Vec<String>,
    system: Bound<'py, PyArray1<i32>>,
    attacker: Bound<'py, PyArray1<i32>>,
    enrol_sides: Bound<'py, PyArray1<i32>>,
    model: Bound<'py, PyArray1<i32>>,
    side: Bound<'py, PyArray1<i32>>,
    label: Bound<'py, PyArray1<i32>>,
    score: Bound<'py, PyArray1<f64>>,
}

/// The same, while the GIL is released.
#[derive(Default)]
struct ScoreTable {
    names: indexmap::IndexSet<String>,
    system: Vec<i32>,
    attacker: Vec<i32>,
    enrol_sides: Vec<i32>,
    model: Vec<i32>,
    side: Vec<i32>,
    label: Vec<i32>,
    score: Vec<f64>,
}

impl ScoreTable {
    fn push(&mut self, score: &Score) {
        let mut place = |name: &str| {
            let known = self.names.get_index_of(name);
            known.unwrap_or_else(|| self.names.insert_full(name.into()).0) as i32
        };
        self.system.push(place(score.system));
        self.attacker
            .push(score.attacker.map_or(-1, |attacker| place(attacker.name())));
        self.enrol_sides.push(score.enrol_sides as i32);
        self.model.push(place(&score.model));
        self.side.push(place(score.side));
        let label = |is_target| if is_target { "target" } else { "nontarget" };
        self.label
            .push(score.is_target.map(label).map_or(-1, place));
        self.score.push(score.score);
    }
}

#[pymethods]
impl Outcome {
    fn table(&self) -> String {
        self.0.table()
    }

    /// The content of each file of the report, by its name.
    fn files(&self, py: Python) -> std::collections::BTreeMap<String, String> {
        let files = py.detach(|| self.0.files());
        files
            .into_iter()
            .map(|file| (file.name, file.content))
            .collect()
    }

    fn scores<'py>(&self, py: Python<'py>) -> PyResult<ScoreColumns<'py>> {
        let outcome = self.0.clone();
        let table = Work::default().compute(py, move || {
            let mut table = ScoreTable::default();
            for score in outcome.scores() {
                table.push(&score?);
            }
            Ok(table)
        })?;
        Ok(ScoreColumns {
            names: table.names.into_iter().collect(),
            system: table.system.into_pyarray(py),
            attacker: table.attacker.into_pyarray(py),
            enrol_sides: table.enrol_sides.into_pyarray(py),
            model: table.model.into_pyarray(py),
            side: table.side.into_pyarray(py),
            label: table.label.into_pyarray(py),
            score: table.score.into_pyarray(py),
        })
    }

    fn write(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        let outcome = self.0.clone();
        Work::default().run(py, move |_| outcome.write(folder))
    }
}

/// Writes a manifest and a config into `out`, and returns the config's path.
#[pyfunction]
pub fn init(
    py: Python,
    data: Vec<PathBuf>,
    anonymised: Vec<PathBuf>,
    is_session_per_file: bool,
    out: PathBuf,
) -> PyResult<PathBuf> {
    let corpus = Corpus {
        data,
        anonymised,
        is_session_per_file,
    };
    Work::default().run(py, move |_| {
        let made = phonoprint::init(&corpus, &out)?;
        made.notes.iter().for_each(|note| tracing::warn!("{note}"));
        Ok(made.config)
    })
}
