//! Whether references are like the samples of a case.
//!
//! Samples that differ from each other, such as an interview and a call, cannot both be like the references. What
//! misleads is something that the two share and the references lack.

use std::iter::zip;

use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::Side;
use phonoprint_systems::Described;
use score_fusion::PanelCase;

use super::layer::References;
use crate::population::content::Tokens;
use crate::population::layer::Population;

/// A sample's distance from the references is that from the one of this rank, so that one or two alike are not enough.
const RANK: usize = 3;
/// Both samples may be this many times as far from the references as those usually are from each other.
const FURTHEST: f64 = 2.0;

/// Why there is no ratio, if the references are clearly unlike the `known` sides and the `questioned` one, which
/// have so much `oddness` together.
pub(crate) fn check_likeness(
    references: &References,
    population: &Population,
    case: &PanelCase,
    oddness: &[f64],
    known: &[Side],
    questioned: &Side,
) -> Result<Option<Error>> {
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
    } else if has_other_condition(references, population, known, questioned)? {
        "the samples were recorded or typed in a way that the references were not"
    } else {
        return Ok(None);
    };
    let reason = format!(
        "the references are unlike the case: {difference}; choose speakers of its sex, language, style and channel"
    );
    Ok(Some(Error::new(ErrorKind::Refused, reason)))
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
                .map(|own| own.prepared.oddness[at]),
        );
        if !content.allows_beside(together, &theirs) {
            return Some(content.tokens);
        }
    }
    None
}

/// Whether the samples are far from the references in their measures, and nearer to each other.
fn has_other_condition(
    references: &References,
    population: &Population,
    known: &[Side],
    questioned: &Side,
) -> Result<bool> {
    let theirs = Vec::from_iter(references.members.iter().flat_map(|own| &own.described));
    let Some(questioned) = population
        .conditions
        .describe(questioned)?
        .filter(|_| theirs.len() > RANK)
    else {
        return Ok(false);
    };
    let of_rank =
        |sample: &Described, rank: usize| nth(theirs.iter().map(|own| own.distance(sample)), rank);
    // Each reference is nearest to itself.
    let usual = nth(
        theirs.iter().map(|own| of_rank(own, RANK)),
        theirs.len() / 2,
    );
    let (mut nearest, mut apart) = (of_rank(&questioned, RANK - 1), f64::INFINITY);
    for side in known {
        if let Some(side) = population.conditions.describe(side)? {
            nearest = nearest.min(of_rank(&side, RANK - 1));
            apart = apart.min(side.distance(&questioned));
        }
    }
    Ok(nearest > apart.max(FURTHEST * usual))
}

/// The value that has so many below it.
fn nth(values: impl Iterator<Item = f64>, below: usize) -> f64 {
    *Vec::from_iter(values)
        .select_nth_unstable_by(below, f64::total_cmp)
        .1
}
