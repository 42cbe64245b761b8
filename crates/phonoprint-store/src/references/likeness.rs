//! Whether references are like the samples of a case.
//!
//! Samples that differ from each other, such as an interview and a call, cannot both be like the references. What
//! misleads is something that the two share and the references lack.

use std::iter::zip;

use phonoprint_error::{Error, ErrorKind};
use phonoprint_extract::View;
use phonoprint_systems::Described;
use score_fusion::{CohortStatistics, PanelCase};

use super::layer::References;
use crate::cases::scoring::{Scorable, Scorer};
use crate::population::content::Tokens;
use crate::population::layer::Population;

/// Added to the references' variance in each number that describes a recording, so that very uniform references do not
/// make small differences look large. Over all conditions, each number has a variance of 1.
const LEAST_VARIANCE: f64 = 0.05;
/// The limit on how far both samples may differ from the references in the same direction. It applies to the mean
/// product of the two samples' departures, each in standard deviations of the references. Two recordings of one sitting
/// seldom reach it, and two telephone calls beside clean references exceed it.
const MOST_SHARED: f64 = 3.5;

/// Why there is no ratio, if the references are clearly unlike the `known` speech and the `questioned`, which
/// have so much `oddness` together.
pub(crate) fn check_likeness(
    references: &References,
    population: &Population,
    case: &PanelCase,
    oddness: &[f64],
    known: &Scorable,
    questioned: &Scorer,
) -> Option<Error> {
    let difference = if references.panel.is_foreign(case) {
        "they are much more like each other than like either sample"
    } else if let Some(tokens) = other_content(references, population, oddness) {
        match tokens {
            Tokens::Words => {
                "the samples' words and phrases are much further from the background's than theirs are"
            }
            Tokens::Phones => {
                "the samples' language or accent is much further from the background's than theirs is"
            }
        }
    } else if has_other_condition(references, population, known, questioned) {
        "the samples were recorded in a way that the references were not"
    } else {
        return None;
    };
    let reason = format!(
        "the references are unlike the case: {difference}; choose speakers of its sex, language, style and channel"
    );
    Some(Error::new(ErrorKind::Refused, reason))
}

fn other_content(
    references: &References,
    population: &Population,
    oddness: &[f64],
) -> Option<Tokens> {
    for (at, (content, &together)) in zip(&population.contents, oddness).enumerate() {
        let theirs = Vec::from_iter(
            references
                .members
                .iter()
                .map(|own| own.known.prepared.oddness[at]),
        );
        if !content.allows_beside(together, &theirs) {
            return Some(content.tokens);
        }
    }
    None
}

/// Whether the samples' signals depart from the references' in the same way.
fn has_other_condition(
    references: &References,
    population: &Population,
    known: &Scorable,
    questioned: &Scorer,
) -> bool {
    let has_signal = population
        .conditions
        .views
        .iter()
        .any(View::measures_signal);
    let Some(questioned) = questioned.described.as_ref().filter(|_| has_signal) else {
        return false;
    };
    let shared = |side: &Described| {
        let both = zip(&side.description.values, &questioned.description.values);
        let product = |((one, other), usual): ((&f64, &f64), &CohortStatistics)| {
            (one - usual.mean) * (other - usual.mean) / (usual.deviation.powi(2) + LEAST_VARIANCE)
        };
        zip(both, &references.conditions).map(product).sum::<f64>()
    };
    let products = known.described.len() * references.conditions.len();
    known.described.iter().map(shared).sum::<f64>() > MOST_SHARED * products as f64
}
