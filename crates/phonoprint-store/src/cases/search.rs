//! Rating every enrolled speaker against one test, without holding them all in memory.

use std::path::PathBuf;

use eval_metrics::Costs;
use phonoprint_error::{Error, Result};
use phonoprint_extract::Extractor;
use rayon::prelude::*;

use super::examined::Examined;
use super::rating::Rater;
use crate::disk::speaker_files::{Depth, Each};
use crate::{Identification, Material, Store};

/// Speakers who are scored from their sides share the work on a cohort, so they are rated in batches of
/// this size. Any others are rated one by one.
const SPEAKERS_AT_ONCE: usize = 512;

pub(crate) fn search(
    store: &Store,
    material: &Material,
    costs: Costs,
    extractor: &Extractor,
) -> Result<Identification> {
    let test = Examined::questioned(store, material, extractor)?;
    let rater = Rater::new(store, &test)?;
    let rate = |paths: &[PathBuf]| {
        let Each { readable, damaged } = store.speakers.read_each(paths, Depth::ForRating);
        let names = Vec::from_iter(readable.iter().map(|speaker| speaker.summary.name.clone()));
        let readable = Vec::from_iter(names.into_iter().zip(rater.rate_all(readable)?));
        Ok(Each { readable, damaged })
    };
    let batch = if store.population.system.has_compact_models() {
        1
    } else {
        SPEAKERS_AT_ONCE
    };
    let (mut outcomes, mut damaged) = (Vec::new(), Vec::new());
    for paths in store.speakers.paths()?.chunks(SPEAKERS_AT_ONCE) {
        for done in paths
            .par_chunks(batch)
            .map(rate)
            .collect::<Result<Vec<_>>>()?
        {
            outcomes.extend(done.readable);
            damaged.extend(done.damaged);
        }
    }
    if outcomes.is_empty() {
        let nobody = Error::request("no one is enrolled; enrol speakers first");
        return Err(damaged.into_iter().next().unwrap_or(nobody));
    }
    outcomes.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(Identification::new(
        store,
        outcomes,
        &damaged,
        costs,
        test.finding.clone(),
    ))
}
