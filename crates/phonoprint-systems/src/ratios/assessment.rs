//! The conditions that a case's samples are in, and the doubt that they raise.

use phonoprint_error::Result;
use phonoprint_extract::{Side, View};
use score_fusion::{Coverage, Doubt, Likeness, Measures, Reading};

use crate::stored::Conditions;

/// How a known speaker's samples and a questioned one sit among the conditions.
#[derive(Debug, Clone, Copy, Default)]
pub struct Assessment {
    pub(super) likeness: Likeness,
    pub(super) doubt: Doubt,
}

impl Assessment {
    /// The conditions that the known and the questioned sample are calibrated for.
    pub(super) fn conditions(&self) -> [usize; 2] {
        self.likeness.conditions
    }
}

impl Conditions {
    /// Which condition a side is in. There is no reading if it has no measures.
    pub fn read(&self, side: &Side) -> Result<Option<Reading>> {
        read(self.coverage.as_ref(), side, &self.views)
    }

    /// There is no assessment if the samples are too odd for a ratio, alone or together. Samples
    /// without a reading are taken to be like the background.
    pub fn assess(&self, known: &[&Reading], questioned: Option<&Reading>) -> Option<Assessment> {
        assess(self.coverage.as_ref(), known, questioned)
    }
}

/// The values of all the views together, unless there are none or one view lacks its own.
pub(super) fn measures(side: &Side, views: &[View]) -> Result<Option<Measures>> {
    let mut all: Option<Measures> = None;
    for view in views {
        let own = side.get::<Measures>(view)?;
        if own.values.is_empty() {
            return Ok(None);
        }
        match &mut all {
            Some(all) => all.values.extend(&own.values),
            None => all = Some(Measures::clone(&own)),
        }
    }
    Ok(all)
}

pub(super) fn read(
    coverage: Option<&Coverage>,
    side: &Side,
    views: &[View],
) -> Result<Option<Reading>> {
    let both = coverage.zip(measures(side, views)?);
    let fitting = both.filter(|(coverage, measures)| measures.values.len() == coverage.measures());
    Ok(fitting.map(|(coverage, measures)| coverage.read(&measures)))
}

/// A model's score is much like the mean of its sides' scores, so what they share with the test is
/// averaged too. The conditions are those of the side that is most like the test.
pub(super) fn assess(
    coverage: Option<&Coverage>,
    known: &[&Reading],
    questioned: Option<&Reading>,
) -> Option<Assessment> {
    let (Some(coverage), Some(questioned), [_, ..]) = (coverage, questioned, known) else {
        return Some(Assessment::default());
    };
    let pairs: Vec<Likeness> = known
        .iter()
        .map(|side| coverage.compare(side, questioned))
        .collect();
    let is_like = |pair: &Likeness| pair.conditions[0] == pair.conditions[1];
    let closest = pairs.iter().max_by(|a, b| {
        is_like(a)
            .cmp(&is_like(b))
            .then(a.shared.total_cmp(&b.shared))
    })?;
    let mean = |value: &dyn Fn(&Likeness) -> f64| {
        pairs.iter().map(value).sum::<f64>() / pairs.len() as f64
    };
    let likeness = Likeness {
        shared: mean(&|pair| pair.shared),
        misfits: [0, 1].map(|which| mean(&|pair| pair.misfits[which])),
        ..*closest
    };
    let doubt = Doubt::of(&likeness, coverage.measures())?;
    Some(Assessment { likeness, doubt })
}
