//! Each system in each attacker's hands.

use itertools::izip;
use phonoprint_corpus::Attacker;
use phonoprint_extract::Result;
use phonoprint_report::{Audit, TopOne};
use phonoprint_systems::{AnySystem, Context, Plan};

use super::caveats::refuse_inverted;
use super::lineups::{Attempt, Candidates, largest_crowd, rates};
use super::versions::{Cut, Versions};
use crate::fitting::Fitting;
use crate::protocol::Batches;
use crate::scoring::{Scoring, each_block};

/// A system as it is fitted for each round that has trials.
#[derive(Clone)]
pub(super) struct Fitted(Vec<Option<AnySystem>>);

/// What is kept of one result, to say who is exposed by it.
pub(super) struct Attack<'a> {
    pub plan: &'a Plan,
    pub attacker: Attacker,
    pub enrol_sides: Option<usize>,
    pub fitted: Fitted,
    pub attempts: Vec<Attempt>,
}

/// What all the attacks of an audit share.
pub(super) struct Attacks<'a> {
    pub versions: &'a Versions<'a>,
    pub context: Context,
    pub scoring: Scoring<'a>,
    pub audit: Audit,
    pub done: Vec<Attack<'a>>,
}

impl Fitted {
    /// Adds any caveat to the `notes`.
    fn new(
        plan: &Plan,
        batches: &Batches,
        context: &Context,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let fitting = Fitting::new(plan, batches, context)?;
        notes.extend(fitting.caveat().filter(|caveat| !notes.contains(caveat)));
        let rounds = batches.rounds.iter().enumerate();
        let systems = rounds.map(|(round, batch)| {
            batch
                .has_trials()
                .then(|| fitting.system(round))
                .transpose()
        });
        systems.collect::<Result<_>>().map(Self)
    }

    /// The system of a round that has trials.
    pub fn of(&self, round: usize) -> AnySystem {
        self.0[round]
            .clone()
            .expect("a round with trials is fitted")
    }
}

impl<'a> Attacks<'a> {
    /// Fits a system on each version of the background, and adds all its results. Any caveat goes to the
    /// `notes`.
    pub fn add_system(&mut self, plan: &'a Plan, notes: &mut Vec<String>) -> Result<()> {
        let plain = self.versions.batches(None)?;
        let unaware = Fitted::new(plan, &plain, &self.context, notes)?;
        self.add_original(plan, &plain, &unaware)?;
        for attacker in [Attacker::Ignorant, Attacker::LazyInformed] {
            let batches = self.versions.batches(Some(attacker))?;
            self.add(plan, attacker, &batches, &unaware)?;
        }

        let informed = self.versions.batches(Some(Attacker::SemiInformed))?;
        let aware = Fitted::new(plan, &informed, &self.context, notes)?;
        self.add(plan, Attacker::SemiInformed, &informed, &aware)
    }

    /// Adds the results on the original speech. Its scores are a plain run's, and are not kept.
    fn add_original(&mut self, plan: &Plan, batches: &Batches, fitted: &Fitted) -> Result<()> {
        let mut tallies = self.scoring.tallies(batches)?;
        let system_of = &|round| Ok(fitted.of(round));
        each_block(batches, system_of, self.scoring.workspace, |block| {
            tallies.iter_mut().for_each(|tally| tally.add(block));
            Ok(())
        })?;
        for tally in tallies {
            tally.measure(plan, None, &[], &mut self.audit.original)?;
        }
        refuse_inverted(&self.audit.original)
    }

    /// Adds the attacker's results on their `batches`, with a system that was `fitted` on their background.
    fn add(
        &mut self,
        plan: &'a Plan,
        attacker: Attacker,
        batches: &Batches,
        fitted: &Fitted,
    ) -> Result<()> {
        let mut tallies = self.scoring.tallies(batches)?;
        let mut candidates = Vec::from_iter(self.scoring.pools.iter().map(Candidates::new));
        let system_of = &|round| Ok(fitted.of(round));
        self.scoring
            .keep(plan, Some(attacker), batches, system_of, |block| {
                tallies.iter_mut().for_each(|tally| tally.add(block));
                candidates.iter_mut().for_each(|own| own.add(block));
            })?;
        let attempts = Vec::from_iter(candidates.into_iter().map(Candidates::into_attempts));

        // Every enrolment size gets the same crowd, so that they can be compared.
        let mut identification = vec![Vec::new(); tallies.len()];
        if let Some(crowd) = attempts.iter().filter_map(|own| largest_crowd(own)).min() {
            identification = attempts.iter().map(|own| rates(own, crowd, 1.0)).collect();
            for &cut in Cut::ALL.iter().filter(|_| can_be_cut(plan)) {
                let shorter = self.rates_when_cut(plan, attacker, batches, fitted, cut, crowd)?;
                for (all, rates) in identification.iter_mut().zip(shorter) {
                    all.extend(rates);
                }
            }
        }
        for (tally, attempts, rates) in izip!(tallies, attempts, identification) {
            self.done.push(Attack {
                plan,
                attacker,
                enrol_sides: tally.pool.enrol_sides,
                fitted: fitted.clone(),
                attempts,
            });
            tally.measure(plan, Some(attacker), &rates, &mut self.audit.attacks)?;
        }
        Ok(())
    }

    /// The rates of each pool, from those tests of the `whole` batches that have such a part.
    fn rates_when_cut(
        &self,
        plan: &Plan,
        attacker: Attacker,
        whole: &Batches,
        fitted: &Fitted,
        cut: Cut,
        crowd: usize,
    ) -> Result<Vec<Vec<TopOne>>> {
        let needs = plan.recipe.needs();
        let batches = self.versions.cut_batches(attacker, cut, &needs)?;
        let mut candidates = Vec::from_iter(self.scoring.pools.iter().map(Candidates::new));
        let system_of = &|round| Ok(fitted.of(round));
        each_block(&batches, system_of, self.scoring.workspace, |block| {
            candidates.iter_mut().for_each(|own| own.add(block));
            Ok(())
        })?;
        let was_cut = |attempt: &Attempt| {
            let side = &whole.rounds[attempt.test.round].evaluated[attempt.test.side];
            cut.of(side.as_test(), &needs).is_some()
        };
        let of_pool = |candidates: Candidates| {
            let mut attempts = candidates.into_attempts();
            attempts.retain(was_cut);
            rates(&attempts, crowd, cut.share())
        };
        Ok(candidates.into_iter().map(of_pool).collect())
    }
}

/// What was made elsewhere is of whole sides.
fn can_be_cut(plan: &Plan) -> bool {
    plan.outside_scores.is_empty()
        && plan
            .recipe
            .needs()
            .views()
            .all(|view| view.measures_speech())
}
