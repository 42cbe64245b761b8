//! What the references scored against the samples of a case.

use std::iter::zip;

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
    let llrs = |scores| references.panel.llrs_of_references(scores, case.strangers);
    let ratio = |(stored, (known, questioned)): (&StoredReference, (f64, f64))| ReferenceRatio {
        name: stored.side.name.clone(),
        known_llr: bounds.limit(known),
        questioned_llr: bounds.limit(questioned),
        sha256: stored.sha256.clone(),
    };
    let both = zip(llrs(&case.of_known), llrs(&case.of_questioned));
    ReferenceRatios(zip(&references.file.speakers, both).map(ratio).collect())
}
