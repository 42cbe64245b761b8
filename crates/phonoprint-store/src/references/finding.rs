//! What the references scored against the samples of a case.

use phonoprint_report::{ReferenceRatio, ReferenceRatios};
use score_fusion::PanelCase;

use super::layer::References;
use crate::disk::format::StoredReference;
use crate::population::layer::Population;

/// The ratio that each reference gets in the place of the other sample.
pub(crate) fn ratios(
    references: &References,
    population: &Population,
    case: &PanelCase,
) -> ReferenceRatios {
    let bounds = references.bounds(population);
    let ratio = |(stored, [known, questioned]): (&StoredReference, [f64; 2])| ReferenceRatio {
        name: stored.side.name.clone(),
        known_llr: bounds.limit(known),
        questioned_llr: bounds.limit(questioned),
        sha256: stored.sha256.clone(),
    };
    ReferenceRatios(references.each_with_llrs(case).map(ratio).collect())
}
