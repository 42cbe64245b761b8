//! What the calibrator is told of how a trial's samples were recorded or typed.

use std::iter::zip;

use phonoprint_error::Result;
use phonoprint_extract::{Condition, Side, View};
use score_fusion::{Describer, Description, Measures, Reading};

use crate::stored::Conditions;

/// A sample's misfit is how far its measures are from the nearest known condition, where 1 is the usual limit. As an
/// input to the calibration, it is capped at this value.
const MOST_MISFIT: f64 = 1.5;
/// The greatest misfit that gets a ratio, if the calibration has learned how misfit affects scores. Otherwise the limit
/// is 1.
const COVERED_MISFIT: f64 = 1.25;
/// Keeps the log of the distance between two descriptions finite.
const LEAST_DISTANCE: f64 = 0.02;

/// The measures of a trial's samples. By default there are none, and no disguise.
#[derive(Debug, Clone, Default)]
pub struct Circumstances {
    pub(super) measures: Vec<f64>,
    pub(super) disguise_odds: f64,
}

/// One sample's description, and how badly it fits any known condition.
pub struct Described {
    /// What its measures tell.
    pub description: Description,
    /// As in its [`Reading`].
    pub misfit: f64,
}

impl Circumstances {
    /// A model's score is much like the mean of its sides' scores, so their measures are averaged too.
    pub fn new(known: &[&Described], questioned: &Described) -> Self {
        let mut mean = Self {
            measures: Vec::new(),
            disguise_odds: questioned.description.disguise_odds,
        };
        for side in known {
            let own = measures_of_pair(side, questioned);
            mean.measures.resize(own.len(), 0.0);
            zip(&mut mean.measures, own).for_each(|(mean, own)| *mean += own / known.len() as f64);
            mean.disguise_odds += side.description.disguise_odds / known.len() as f64;
        }
        mean
    }

    /// The same for those of the samples that are described.
    pub fn of<'a>(
        known: impl Iterator<Item = &'a Described>,
        questioned: Option<&Described>,
    ) -> Self {
        questioned.map_or_else(Self::default, |own| Self::new(&Vec::from_iter(known), own))
    }

    /// The same for samples that are known not to be disguised.
    #[must_use]
    pub fn without_disguise(self) -> Self {
        Self {
            disguise_odds: 0.0,
            ..self
        }
    }
}

/// The sum and the difference of each value and of the misfits, how far apart the two are in all, and how far
/// they lie the same way.
fn measures_of_pair(one: &Described, other: &Described) -> Vec<f64> {
    let values = zip(&one.description.values, &other.description.values).map(|(&a, &b)| [a, b]);
    let squares: f64 = values.clone().map(|[a, b]| (a - b).powi(2)).sum();
    let distance = squares / values.len().max(1) as f64;
    let products: f64 = values.clone().map(|[a, b]| a * b).sum();
    let likeness = products / values.len().max(1) as f64;
    let misfits = [one, other].map(|sample| sample.misfit.min(MOST_MISFIT));
    let both = values
        .chain([misfits])
        .flat_map(|[a, b]| [a + b, (a - b).abs()]);
    both.chain([(distance + LEAST_DISTANCE).ln(), likeness])
        .collect()
}

impl Described {
    /// Of a sample with these `measures` and this `misfit`.
    pub fn new(describer: &Describer, measures: &Measures, misfit: f64) -> Self {
        Self {
            description: describer.describe(measures),
            misfit,
        }
    }
}

impl Conditions {
    /// How well a side fits the conditions. There is no reading if it has no measures.
    pub fn read(&self, side: &Side) -> Result<Option<Reading>> {
        let both = self.coverage.as_ref().zip(self.measures(side)?);
        Ok(both.map(|(coverage, measures)| coverage.read(&measures)))
    }

    /// The condition that a side is most like, which is 0 if it has no measures.
    ///
    /// A shift of pitch leaves little trace, so ordinary recordings from unfamiliar devices are often nearest to
    /// that condition. A disguise is therefore chosen only if the calibrator too holds one more likely than not.
    pub fn likeliest(&self, side: &Side) -> Result<usize> {
        let (Some(coverage), Some(measures)) = (&self.coverage, self.measures(side)?) else {
            return Ok(0);
        };
        let mut disguises = Condition::built_in(&self.views);
        let odds = self
            .describer
            .as_ref()
            .map(|own| own.describe(&measures).disguise_odds);
        disguises.retain(|own| own.is_disguise() && odds < Some(1.0));
        let position = |own: &Condition| self.names.iter().position(|name| name == own.name());
        let left_out = Vec::from_iter(disguises.iter().filter_map(position));
        Ok(coverage.read_without(&measures, &left_out).condition)
    }

    /// The circumstances of a comparison of whole sides.
    pub fn circumstances<'a>(
        &self,
        known: impl IntoIterator<Item = &'a Side>,
        questioned: &Side,
    ) -> Result<Circumstances> {
        let known = known.into_iter().map(|side| self.describe(side));
        let known = known.collect::<Result<Vec<_>>>()?;
        let questioned = self.describe(questioned)?;
        Ok(Circumstances::of(
            known.iter().flatten(),
            questioned.as_ref(),
        ))
    }

    /// Whether a store would take a side's condition to be covered.
    pub fn covers(&self, side: &Side) -> Result<bool> {
        let reading = self.read(side)?;
        Ok(reading.map_or(self.describer.is_none(), |own| {
            own.misfit <= self.most_misfit()
        }))
    }

    /// The greatest misfit of a side that is covered.
    pub fn most_misfit(&self) -> f64 {
        most_misfit(self.describer.as_ref())
    }

    /// There is no description if the side has no measures, or if there is only one condition.
    pub fn describe(&self, side: &Side) -> Result<Option<Described>> {
        let (Some(coverage), Some(describer)) = (&self.coverage, &self.describer) else {
            return Ok(None);
        };
        let described = |own: Measures| Described::new(describer, &own, coverage.read(&own).misfit);
        Ok(self.measures(side)?.map(described))
    }

    fn measures(&self, side: &Side) -> Result<Option<Measures>> {
        let count = self.coverage.as_ref().map(|coverage| coverage.measures());
        Ok(measures(side, &self.views)?.filter(|own| Some(own.values.len()) == count))
    }
}

pub(super) fn most_misfit(describer: Option<&Describer>) -> f64 {
    describer.map_or(1.0, |_| COVERED_MISFIT)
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
