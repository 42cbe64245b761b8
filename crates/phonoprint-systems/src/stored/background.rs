//! What a stored system still shows of its background.

use std::sync::Arc;

use ngram_counts::{Counts, Vocabulary};
use phonoprint_extract::View;

use super::{Fitted, System, Vectoriser};

impl System {
    /// The counts in one view of the background's sides, if it keeps those as a cohort, and else one
    /// entry for all of them together, if it has a vocabulary.
    pub fn background_counts(&self, view: &View) -> Vec<Arc<Counts>> {
        let pooled = |vocabulary: &Vocabulary| vec![Arc::new(vocabulary.background().clone())];
        let of_vectors = |vectoriser: &Vectoriser| {
            let sources = vectoriser.parts.iter().map(|part| &part.source);
            let mut own = sources.filter(|source| source.view == *view);
            own.find_map(|source| match &source.fitted {
                Fitted::Ngrams(vocabulary) => Some(pooled(vocabulary)),
                _ => None,
            })
        };
        let of_first = |systems: &[Self]| {
            systems
                .iter()
                .map(|system| system.background_counts(view))
                .find(|counts| !counts.is_empty())
        };
        let found = match self {
            Self::Cosine(record) => of_vectors(&record.vectoriser),
            Self::CohortCosine(record) => of_vectors(&record.cosine.vectoriser),
            Self::LinearSvm(record) => of_vectors(&record.vectoriser),
            Self::KernelSvm(record) => of_vectors(&record.vectoriser),
            Self::Plda(record) => of_vectors(&record.vectoriser),
            Self::Llr(record) => (record.view == *view).then(|| pooled(&record.vocabulary)),
            Self::Pronunciation(_) | Self::Tree(_) | Self::Gmm(_) => None,
            Self::CohortNorm(record) => {
                let sides = record.members.iter().flat_map(|member| &member.cohort);
                let counts = |side: &super::Side| {
                    side.load(Default::default())
                        .features(view)
                        .ok()?
                        .as_counts()
                };
                Some(sides.filter_map(counts).collect())
            }
            Self::Tuned(record) => of_first(&record.systems),
            Self::Fusion(record) => of_first(&record.parts),
            Self::Calibrated(record) => Some(record.inner.background_counts(view)),
        };
        found.unwrap_or_default()
    }
}
