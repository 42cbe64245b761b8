//! Each system in each attacker's hands.

use std::collections::BTreeSet;

use itertools::izip;
use phonoprint_corpus::Attacker;
use phonoprint_extract::{Needs, Result, Side};
use phonoprint_report::Audit;
use phonoprint_systems::{Context, Plan};

use super::caveats::refuse_inverted;
use super::lineups::{Attempt, Candidates, Test, largest_crowd, rates};
use super::versions::Versions;
use crate::batch::ScoredBlock;
use crate::fitting::Fitting;
use crate::protocol::Batches;
use crate::scoring::{Scoring, each_block};

/// Gives a part of a test side, if that has all that a system needs.
type Cut = for<'s> fn(&'s Side, &Needs) -> Option<&'s Side>;

/// The shorter tests that are tried, each with its share of the whole.
const CUTS: [(Cut, f64); 2] = [(Side::half, 0.5), (Side::quarter, 0.25)];

/// What is kept of one result, to say who is exposed by it.
pub(super) struct Attack<'a> {
    pub fitting: Fitting<'a>,
    pub attacker: Attacker,
    pub enrol_sides: Option<usize>,
    pub attempts: Vec<Attempt>,
}

/// What all the attacks of an audit share.
pub(super) struct Attacks<'a> {
    pub versions: &'a Versions<'a>,
    pub context: &'a Context,
    pub scoring: Scoring<'a>,
    pub audit: Audit,
    pub done: Vec<Attack<'a>>,
}

impl<'a> Attacks<'a> {
    /// Fits a system on each version of the background, and adds all its results. Any caveat goes to the
    /// `notes`.
    pub fn add_system(&mut self, plan: &'a Plan, notes: &mut Vec<String>) -> Result<()> {
        let plain = self.versions.batches(None)?;
        let unaware = Fitting::new(plan, &plain, self.context, notes)?.kept_for(&plain)?;
        self.add_original(&unaware, &plain)?;
        for attacker in [Attacker::Ignorant, Attacker::LazyInformed] {
            self.add(&unaware, attacker, &self.versions.batches(Some(attacker))?)?;
        }

        let informed = self.versions.batches(Some(Attacker::SemiInformed))?;
        let aware = Fitting::new(plan, &informed, self.context, notes)?.kept_for(&informed)?;
        self.add(&aware, Attacker::SemiInformed, &informed)
    }

    /// Adds the results on the original speech. Its scores are a plain run's, and are not kept.
    fn add_original(&mut self, fitting: &Fitting, batches: &Batches) -> Result<()> {
        let mut tallies = self.scoring.tallies(batches)?;
        each_block(fitting, batches, self.scoring.workspace, |block| {
            tallies.iter_mut().for_each(|tally| tally.add(block));
            Ok(())
        })?;
        for tally in tallies {
            tally.measure(fitting.plan, None, &[], &mut self.audit.original)?;
        }
        refuse_inverted(&self.audit.original)
    }

    /// Adds the attacker's results on their `batches`, with a system that was fitted on their background.
    fn add(&mut self, fitting: &Fitting<'a>, attacker: Attacker, batches: &Batches) -> Result<()> {
        let plan = fitting.plan;
        let mut candidates = Vec::from_iter(self.scoring.pools.iter().map(Candidates::new));
        let observe = |block: &ScoredBlock| candidates.iter_mut().for_each(|own| own.add(block));
        let tallies = self
            .scoring
            .keep(fitting, Some(attacker), batches, observe)?;
        let attempts = Vec::from_iter(candidates.into_iter().map(Candidates::into_attempts));

        // Every enrolment size gets the same crowd, so that they can be compared.
        let mut identification = vec![Vec::new(); tallies.len()];
        if let Some(crowd) = attempts.iter().filter_map(|own| largest_crowd(own)).min() {
            identification = attempts.iter().map(|own| rates(own, crowd, 1.0)).collect();
            for (cut, share) in CUTS.into_iter().filter(|_| can_be_cut(plan)) {
                let shorter = self.attempts_when_cut(fitting, attacker, cut)?;
                for (all, attempts) in identification.iter_mut().zip(shorter) {
                    all.extend(rates(&attempts, crowd, share));
                }
            }
        }
        for (tally, attempts, rates) in izip!(tallies, attempts, identification) {
            self.done.push(Attack {
                fitting: fitting.clone(),
                attacker,
                enrol_sides: tally.pool.enrol_sides,
                attempts,
            });
            tally.measure(plan, Some(attacker), &rates, &mut self.audit.attacks)?;
        }
        Ok(())
    }

    /// The attempts of each pool, on those of the attacker's tests that can be cut short.
    fn attempts_when_cut(
        &self,
        fitting: &Fitting,
        attacker: Attacker,
        cut: Cut,
    ) -> Result<Vec<Vec<Attempt>>> {
        let needs = fitting.plan.recipe.needs();
        let mut batches = self.versions.batches(Some(attacker))?;
        let mut shortened = BTreeSet::new();
        for (round, batch) in batches.rounds.iter_mut().enumerate() {
            for (side, whole) in batch.evaluated.iter_mut().enumerate() {
                if let Some(part) = cut(whole.as_test(), &needs) {
                    *whole = whole.tested_as(&part.marked_anonymised());
                    shortened.insert(Test { round, side });
                }
            }
        }
        let mut candidates = Vec::from_iter(self.scoring.pools.iter().map(Candidates::new));
        each_block(fitting, &batches, self.scoring.workspace, |block| {
            candidates.iter_mut().for_each(|own| own.add(block));
            Ok(())
        })?;
        let mut attempts = Vec::from_iter(candidates.into_iter().map(Candidates::into_attempts));
        for of_pool in &mut attempts {
            of_pool.retain(|attempt| shortened.contains(&attempt.test));
        }
        Ok(attempts)
    }
}

/// What was made elsewhere is of whole sides.
fn can_be_cut(plan: &Plan) -> bool {
    let needs = plan.recipe.needs();
    plan.outside_scores.is_empty() && needs.views().all(|view| view.measures_speech())
}
