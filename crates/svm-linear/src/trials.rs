//! Lists of targets and of trials, and the scores that come of them.

use crate::Convergence;
use crate::error::{Error, check_index};
use crate::limits::MAX_ENROLMENT_ROWS;

/// What [`Background::score_pairs`](crate::Background::score_pairs) returns.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    /// One score for each pair, in the order given.
    pub scores: Vec<f64>,
    /// How each target's training ended; `None` for a target in no pair, which is not trained.
    pub convergence: Vec<Option<Convergence>>,
}

impl Scores {
    /// The targets that ran out of iterations.
    pub fn unconverged(&self) -> impl Iterator<Item = usize> {
        (0..self.convergence.len()).filter(|&t| self.convergence[t].is_some_and(|c| !c.converged))
    }
}

/// Each target's positives, once they are known to be among the `enrolment_rows`.
pub(crate) fn check_targets(
    targets: &[impl AsRef<[usize]>],
    enrolment_rows: usize,
) -> Result<Vec<&[usize]>, Error> {
    let targets: Vec<&[usize]> = targets.iter().map(AsRef::as_ref).collect();
    for (target, rows) in targets.iter().enumerate() {
        if !(1..=MAX_ENROLMENT_ROWS).contains(&rows.len()) {
            return Err(Error::Enrolment {
                target,
                rows: rows.len(),
            });
        }
        for &row in *rows {
            check_index("enrolment row", row, enrolment_rows)?;
        }
    }
    Ok(targets)
}

/// For each target, the places in `pairs` of its trials. A pair is (target, test row).
pub(crate) fn places_by_target(
    pairs: &[(usize, usize)],
    targets: usize,
    test_rows: usize,
) -> Result<Vec<Vec<usize>>, Error> {
    let mut places = vec![Vec::new(); targets];
    for (place, &(target, test)) in pairs.iter().enumerate() {
        check_index("target", target, targets)?;
        check_index("test row", test, test_rows)?;
        places[target].push(place);
    }
    Ok(places)
}
