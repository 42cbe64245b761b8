//! Rating every enrolled speaker against some tests, without holding all the speakers in memory.

use std::iter::zip;
use std::path::PathBuf;

use eval_metrics::Costs;
use phonoprint_error::{Error, Result};
use phonoprint_extract::Extractor;
use rayon::prelude::*;

use super::examined::Examined;
use super::rating::{Known, Rater, Rating};
use crate::disk::speaker_files::{Depth, Each};
use crate::{Finding, Identification, Material, Store};

/// Speakers who are scored from their sides share the work on a cohort, so they are rated in batches of
/// this size. Any others are rated one by one.
const SPEAKERS_AT_ONCE: usize = 512;
/// Each speaker's file is read once for this many cases, or for fewer if they would have more ratings than that.
const CASES_AT_ONCE: usize = 32;
const RATINGS_AT_ONCE: usize = 100_000;

/// Each speaker's name, with their rating or why they have none.
type Outcomes = Vec<(String, Result<Rating>)>;

/// One case, with the speakers who have been rated against it so far.
struct Search<'a> {
    rater: Rater<'a>,
    questioned: Finding,
    outcomes: Outcomes,
}

/// What became of some speakers' files.
struct Rated {
    /// For each case that is still open, its outcomes or why it has no answer.
    by_case: Vec<Result<Outcomes>>,
    damaged: Vec<Error>,
}

/// How many cases [`search`] should be given at a time.
pub(crate) fn cases_at_once(store: &Store) -> usize {
    let speakers = store.speakers.paths().map_or(0, |paths| paths.len());
    (RATINGS_AT_ONCE / speakers.max(1)).clamp(1, CASES_AT_ONCE)
}

/// The answer to each of the `cases`.
pub(crate) fn search(
    store: &Store,
    cases: &[Material],
    costs: Costs,
    extractor: &Extractor,
) -> Vec<Result<Identification>> {
    let start = |material| {
        let test = Examined::questioned(store, material, extractor)?;
        Ok(Search {
            rater: Rater::new(store, &test)?,
            questioned: test.finding.clone(),
            outcomes: Vec::new(),
        })
    };
    let mut searches: Vec<Result<Search>> = cases.iter().map(start).collect();
    let damaged = rate_everyone(store, &mut searches);
    let finish = |search: Result<Search>| {
        let (
            Search {
                questioned,
                mut outcomes,
                ..
            },
            damaged,
        ) = (search?, damaged.as_ref().map_err(Error::clone)?);
        if outcomes.is_empty() {
            let nobody = Error::request("no one is enrolled; enrol speakers first");
            return Err(damaged.first().cloned().unwrap_or(nobody));
        }
        outcomes.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(Identification::new(
            store, outcomes, damaged, costs, questioned,
        ))
    };
    searches.into_iter().map(finish).collect()
}

/// Adds every speaker to each search that has not failed. Returns what is wrong with any damaged files.
fn rate_everyone(store: &Store, searches: &mut [Result<Search>]) -> Result<Vec<Error>> {
    let batch = if store.population.system.has_compact_models() {
        1
    } else {
        SPEAKERS_AT_ONCE
    };
    let mut damaged = Vec::new();
    for paths in store.speakers.paths()?.chunks(SPEAKERS_AT_ONCE) {
        let raters = Vec::from_iter(searches.iter().flatten().map(|search| &search.rater));
        if raters.is_empty() {
            break;
        }
        let rated: Vec<Rated> = paths
            .par_chunks(batch)
            .map(|paths| rate(store, paths, &raters))
            .collect::<Result<_>>()?;
        let mut open = Vec::from_iter(searches.iter_mut().filter(|search| search.is_ok()));
        for own in rated {
            damaged.extend(own.damaged);
            for (search, outcomes) in zip(&mut open, own.by_case) {
                match (&mut **search, outcomes) {
                    (Ok(search), Ok(outcomes)) => search.outcomes.extend(outcomes),
                    (Ok(_), Err(error)) => **search = Err(error),
                    (Err(_), _) => {}
                }
            }
        }
    }
    Ok(damaged)
}

fn rate(store: &Store, paths: &[PathBuf], raters: &[&Rater]) -> Result<Rated> {
    let Each { readable, damaged } = store.speakers.read_each(paths, Depth::ForRating);
    let names = Vec::from_iter(readable.iter().map(|speaker| speaker.summary.name.clone()));
    let checks = Vec::from_iter(raters.iter().map(|rater| rater.refuse_enrolled(&readable)));
    let known = Known::all(store, readable)?;
    let outcomes = |(rater, check): (&&Rater, Result<()>)| {
        check?;
        Ok(zip(names.iter().cloned(), rater.rate_admitted(&known)?).collect())
    };
    Ok(Rated {
        by_case: zip(raters, checks).map(outcomes).collect(),
        damaged,
    })
}
