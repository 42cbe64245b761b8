//! A population's held-out trials, by condition and length.

use std::collections::BTreeMap;

use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_report::{Performance, RatedTrial, Validation, ValidationRow};
use phonoprint_systems::stored::{HeldOutTrial, Portion};

use super::layer::Population;
use crate::model::layer::Model;

/// A part of a side gets no row with fewer same-speaker trials than this.
const LEAST_IN_A_ROW: usize = 10;

impl Population {
    /// The error rates of `model` on held-out speakers, for each condition and length that is covered.
    pub fn validate(&self, model: &Model) -> Result<Validation> {
        let refuse = |problem| Error::at(ErrorKind::Store, &model.folder, problem);
        let file = self.validation_file()?;
        let file = file.ok_or_else(|| refuse("it has kept no test trials; train it again"))?;
        let mut kinds: BTreeMap<_, Vec<HeldOutTrial>> = BTreeMap::new();
        for trial in file.trials()? {
            let [one, other] = in_order(trial.conditions);
            // Other conditions have too few trials of several sides to show each size and length.
            let sides = match trial.sides {
                _ if one != other && one > 0 => continue,
                2.. if other > 0 && trial.portion != Portion::Whole => continue,
                2.. if other > 0 => 2,
                sides => sides,
            };
            kinds
                .entry((other, other - one, sides, trial.portion))
                .or_default()
                .push(trial);
        }
        let mut results = Vec::from_iter(kinds.values().filter_map(|trials| self.row(trials)));
        results.retain(|row| row.length == "whole" || row.performance.targets >= LEAST_IN_A_ROW);
        if results.is_empty() {
            return Err(refuse(
                "its background is too small to hold any speakers out; train on more",
            ));
        }
        let bounds = self.calibrator.bounds();
        Ok(Validation {
            system: model.file.name.clone(),
            speakers: self.background.speakers,
            sides: self.background.sides,
            side_length: file
                .plain_values()?
                .side_length
                .map(|length| length.to_string()),
            llr_bounds: [bounds.lower, bounds.upper],
            results,
            notes: self.caveats(),
        })
    }

    pub fn names_of(&self, pair: [usize; 2]) -> [String; 2] {
        pair.map(|condition| self.conditions.names[condition].clone())
    }

    fn row(&self, trials: &[HeldOutTrial]) -> Option<ValidationRow> {
        let rated = |trial: &HeldOutTrial| RatedTrial {
            speakers: trial.speakers,
            llr: trial.ratio.map(|ratio| ratio.llr.into()),
        };
        Some(ValidationRow {
            conditions: self.names_of(in_order(trials[0].conditions)),
            known_sides: extent(trials.iter().map(|trial| trial.sides)),
            length: match trials[0].portion {
                Portion::Whole => "whole",
                Portion::Half => "half",
                Portion::Quarter => "quarter",
            },
            performance: Performance::of(&Vec::from_iter(trials.iter().map(rated)))?,
        })
    }
}

pub(crate) fn in_order([one, other]: [usize; 2]) -> [usize; 2] {
    [one.min(other), one.max(other)]
}

/// The least and the greatest.
pub(crate) fn extent(values: impl Iterator<Item = usize> + Clone) -> [usize; 2] {
    [values.clone().min(), values.max()].map(Option::unwrap_or_default)
}
