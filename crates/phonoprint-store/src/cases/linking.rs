//! Comparing every pair of many samples. Each is read once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::Workspace;
use phonoprint_report::{Linking, Pair, Unrated};
use rayon::prelude::*;

use super::examined::Examined;
use super::grounds;
use super::grouping::{self, Link};
use super::rating::{Known, Rater, Rating};
use crate::speakers::speaker::Speaker;
use crate::{Material, Store};

/// The most samples that can be linked at once. The number of pairs in the answer grows as the square of this.
const MOST_SAMPLES: usize = 2000;

/// A sample that has passed the store's checks.
struct Admitted {
    /// Its place among those that were given.
    position: usize,
    examined: Examined,
    known: Known,
}

/// What became of one pair.
#[derive(Clone, Default)]
struct Outcome {
    score: Option<f64>,
    link: Option<Link>,
    withheld: Option<String>,
    shares_material: bool,
}

pub(crate) fn link(
    store: &Store,
    samples: &[(String, Material)],
    workspace: &Workspace,
) -> Result<Linking> {
    let names = Vec::from_iter(samples.iter().map(|(name, _)| name));
    if !(2..=MOST_SAMPLES).contains(&names.len()) {
        return Err(Error::request(format!(
            "linking takes from 2 to {MOST_SAMPLES} samples, and there are {}",
            names.len()
        )));
    }
    let mut seen = BTreeSet::new();
    if let Some(name) = names.iter().find(|name| !seen.insert(**name)) {
        return Err(Error::request(format!(
            "{name} is given twice; name each file once"
        )));
    }
    if let Some(reason) = grounds::lacking(store) {
        let refusal = Error::refusal(format!("there are no ratios, since {reason}"));
        return Err(Error {
            argument: reason.argument,
            ..refusal
        });
    }
    let (mut admitted, mut refused) = (Vec::new(), Vec::new());
    for (name, outcome) in names.iter().zip(admit(store, samples, workspace)?) {
        match outcome {
            Ok(sample) => admitted.push(sample),
            Err(error)
                if matches!(error.kind, ErrorKind::Refused | ErrorKind::BadFile)
                    || error.kind == ErrorKind::Missing && error.path.is_none() =>
            {
                // Segments choose from one recording, so they cannot be given among many.
                let cure = match error.argument {
                    Some(Argument::Turns) => {
                        ". For linking, save that speaker's part as a file of its own instead"
                    }
                    _ => "",
                };
                refused.push(Unrated {
                    file: String::clone(name),
                    error: error.message + cure,
                });
            }
            Err(error) => return Err(error),
        }
    }
    let outcomes = rate_pairs(store, admitted, names.len(), workspace)?;
    let all = || outcomes.iter().flatten();
    if all().all(|own| own.link.is_none() && !own.shares_material) {
        let first = all()
            .find_map(|own| own.withheld.as_deref())
            .or(refused.first().map(Unrated::reason));
        return Err(Error::refusal(format!(
            "no pair has a ratio; the first reason is: {}",
            first.unwrap_or_default()
        )));
    }

    let threshold = grouping::threshold(&Vec::from_iter(all().filter_map(|own| own.link)));
    let least = threshold.unwrap_or(f64::from(f32::MAX));
    // Copies of one recording go together, and say nothing of any other file.
    let value = |own: &Outcome| {
        own.link
            .map(|link| link.unbounded)
            .or(own.shares_material.then_some(least))
    };
    let between = Vec::from_iter(
        outcomes
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(value))),
    );
    let mut groups = grouping::groups(&between, least);
    groups.sort_by_key(|group| Reverse(group.len()));

    let (mut pairs, mut notes, mut withheld) = (
        Vec::new(),
        grounds::caveats(store),
        BTreeMap::<_, usize>::new(),
    );
    for (earlier, later) in (0..names.len())
        .flat_map(|earlier| (earlier + 1..names.len()).map(move |later| (earlier, later)))
    {
        let (own, files) = (
            &outcomes[later][earlier],
            [earlier, later].map(|at| names[at].clone()),
        );
        if own.shares_material {
            notes.push(format!(
                "{} and {} hold the same material, so they have no ratio.",
                files[0], files[1]
            ));
        }
        own.withheld
            .iter()
            .for_each(|reason| *withheld.entry(reason).or_default() += 1);
        pairs.push(Pair {
            files,
            score: own.score,
            llr: own.link.map(|link| link.llr),
        });
    }
    notes.extend(withheld.iter().map(|(reason, count)| {
        format!("There is no ratio for {count} of the pairs, since {reason}.")
    }));
    let llrs = all()
        .filter_map(|own| own.link)
        .filter(|link| link.unbounded >= least)
        .map(|link| link.llr);
    Ok(Linking {
        pairs,
        groups: Vec::from_iter(
            groups
                .iter()
                .map(|group| group.iter().map(|&at| names[at].clone()).collect()),
        ),
        threshold: llrs.reduce(f64::min),
        refused,
        notes,
    })
}

fn admit(
    store: &Store,
    samples: &[(String, Material)],
    workspace: &Workspace,
) -> Result<Vec<Result<Admitted>>> {
    let (task, within) = (
        workspace.start("reading", samples.len())?,
        workspace.for_one_of_many(),
    );
    let admit = |(position, (name, material)): (usize, &(String, Material))| {
        let examined = Examined::new(store, material, name, None, &store.extractor(&within));
        task.advance(1)?;
        let (examined, mut speaker) = (examined?, Speaker::new(name, None));
        speaker.add(&examined.sample)?;
        let known = Known::all(store, vec![speaker])?.remove(0)?;
        Ok(Admitted {
            position,
            examined,
            known,
        })
    };
    Ok(samples.par_iter().enumerate().map(admit).collect())
}

/// A row for each of `count` samples, with its outcome against each earlier one. The one with more speech is taken
/// as the known one, so that the order in which they are given changes nothing.
fn rate_pairs(
    store: &Store,
    mut admitted: Vec<Admitted>,
    count: usize,
    workspace: &Workspace,
) -> Result<Vec<Vec<Outcome>>> {
    let speech = |own: &Admitted| {
        store
            .population
            .calibrator
            .speech(&own.examined.sample.whole)
    };
    admitted.sort_by(|a, b| {
        speech(b)
            .total_cmp(&speech(a))
            .then(a.examined.sample.whole.id.cmp(&b.examined.sample.whole.id))
    });
    let task = workspace.start("comparing", admitted.len())?;
    let against_longer = |(at, test): (usize, &Admitted)| {
        let ratings = Rater::new(store, &test.examined)?
            .rate_known(&Vec::from_iter(admitted[..at].iter().map(|own| &own.known)))?;
        let outcome = |(known, rating): (&Admitted, Rating)| {
            let [one, other] = [known, test].map(|own| own.examined.sample.whole.hashes());
            match one.is_among(other) || other.is_among(one) {
                true => Outcome {
                    shares_material: true,
                    ..Outcome::default()
                },
                false => Outcome {
                    score: Some(rating.score),
                    link: rating.withheld.is_none().then_some(Link {
                        llr: rating.ratio.llr,
                        unbounded: rating.ratio.unbounded,
                    }),
                    withheld: rating.withheld.map(|reason| reason.message),
                    shares_material: false,
                },
            }
        };
        task.advance(1)?;
        Ok(Vec::from_iter(admitted.iter().zip(ratings).map(outcome)))
    };
    let rows = admitted
        .par_iter()
        .enumerate()
        .map(against_longer)
        .collect::<Result<Vec<_>>>()?;
    let mut outcomes = Vec::from_iter((0..count).map(|later| vec![Outcome::default(); later]));
    for (test, row) in admitted.iter().zip(rows) {
        for (known, outcome) in admitted.iter().zip(row) {
            outcomes[known.position.max(test.position)][known.position.min(test.position)] =
                outcome;
        }
    }
    Ok(outcomes)
}
