//! What can be said of a case's samples where there is no population to weigh them against.

use std::fmt;

use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::{Extractor, Needs};
use phonoprint_report::printable;
use serde::Serialize;

use crate::{Amount, Finding, Material, Store};

const WHAT_TO_ADD: &str = "There is no ratio, since two samples alone cannot show how alike strangers would be. Add references: \
    one recording each of ten or more other speakers who are like the case in sex, language, style and channel.";

/// The samples of a case, without a ratio.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The length and the measures of the known speech.
    pub known: Finding,
    /// Those of the questioned speech.
    pub questioned: Finding,
    /// Always `None`, so that its JSON can be read as a verdict's is.
    pub llr: Option<f64>,
    /// What to add for a ratio, as whole sentences.
    pub notes: Vec<String>,
}

impl Description {
    pub(crate) fn new(
        store: &Store,
        known: &[Material],
        questioned: &Material,
        extractor: &Extractor,
    ) -> Result<Self> {
        Ok(Self {
            known: measure(store, known, extractor)?,
            questioned: measure(store, std::slice::from_ref(questioned), extractor)?,
            llr: None,
            notes: vec![WHAT_TO_ADD.into()],
        })
    }
}

fn measure(
    Store {
        model, population, ..
    }: &Store,
    sides: &[Material],
    extractor: &Extractor,
) -> Result<Finding> {
    let (views, mut measured) = (&population.conditions.views, Vec::new());
    let needs = Needs::of_each(views);
    for material in sides {
        let inputs = material.inputs(&model.streams, "the speaker", None)?;
        let side = extractor
            .extract(std::slice::from_ref(&inputs), &needs)?
            .sides
            .remove(0);
        let nothing = || {
            Error::new(
                ErrorKind::Missing,
                format!("{} holds nothing to measure; check it", inputs.identity.id),
            )
        };
        measured.push(side.ok_or_else(nothing)?);
    }
    population.finding(
        &measured,
        Amount::of_sides(&measured, views, &needs)?,
        measured.len(),
    )
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (role, finding) in [("known", &self.known), ("questioned", &self.questioned)] {
            let length = finding
                .length
                .as_ref()
                .map_or("length not measured".into(), Amount::to_string);
            writeln!(f, "{role:18}{length}")?;
            for measure in &finding.measures {
                writeln!(
                    f,
                    "  {:48}{:6.0} {}",
                    measure.name, measure.value, measure.unit
                )?;
            }
        }
        self.notes
            .iter()
            .try_for_each(|note| writeln!(f, "note: {}", printable(note)))
    }
}
