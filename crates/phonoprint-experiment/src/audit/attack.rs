//! Each system in each attacker's hands.

use std::sync::Arc;

use phonoprint_corpus::Attacker;
use phonoprint_extract::{Form, Result, Workspace};
use phonoprint_report::{Report, TopOne};
use phonoprint_systems::{Context, Plan, System};

use super::caveats::refuse_inverted;
use super::lineups::{Attempt, Candidates, largest_crowd, rates};
use super::versions::{Cut, Versions};
use crate::Experiment;
use crate::fitting::Fitting;
use crate::pool::{Pool, Tally};
use crate::protocol::Batches;
use crate::scoring::{ScoredBlock, Scoring, each_block};

/// A system as it is fitted for each round that has trials.
#[derive(Clone)]
pub(super) struct Fitted(Vec<Option<Arc<dyn System>>>);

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
    versions: &'a Versions<'a>,
    pools: &'a [Pool],
    workspace: &'a Workspace,
    context: Context,
    pub scoring: Scoring<'a>,
    pub report: Report,
    /// The results on the original speech.
    pub original: Report,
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
    pub fn of(&self, round: usize) -> Arc<dyn System> {
        self.0[round]
            .clone()
            .expect("a round with trials is fitted")
    }
}

impl<'a> Attacks<'a> {
    pub fn new(
        experiment: &'a Experiment,
        versions: &'a Versions,
        pools: &'a [Pool],
        workspace: &'a Workspace,
    ) -> Result<Self> {
        Ok(Self {
            versions,
            pools,
            workspace,
            context: Context::new(experiment.enrol_sides(), workspace.cancellation()),
            scoring: Scoring::new(experiment, pools, workspace)?,
            report: experiment.new_report(),
            original: experiment.new_report(),
            done: Vec::new(),
        })
    }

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
        let mut tallies = Tally::for_each(self.pools, None, batches)?;
        let system_of = &|round| Ok(fitted.of(round));
        each_block(batches, system_of, self.workspace, &mut |scored| {
            let trials = &batches.rounds[scored.round].trials;
            for tally in &mut tallies {
                tally.add(trials, &scored.block.models, scored.scores);
            }
            Ok(())
        })?;
        for tally in tallies {
            tally.measure(plan, &mut self.original)?;
        }
        refuse_inverted(&self.original)
    }

    /// Adds the attacker's results on their `batches`, with a system that was `fitted` on their background.
    fn add(
        &mut self,
        plan: &'a Plan,
        attacker: Attacker,
        batches: &Batches,
        fitted: &Fitted,
    ) -> Result<()> {
        let mut candidates = Candidates::for_each(self.pools);
        let observe = &mut |scored: &ScoredBlock| {
            candidates
                .iter_mut()
                .for_each(|own| own.add(batches, scored))
        };
        let system_of = &|round| Ok(fitted.of(round));
        let mut tallies = self
            .scoring
            .score(plan, Some(attacker), batches, system_of, observe)?;
        let attempts = Vec::from_iter(candidates.into_iter().map(Candidates::into_attempts));

        // Every enrolment size gets the same crowd, so that they can be compared.
        if let Some(crowd) = attempts.iter().filter_map(|own| largest_crowd(own)).min() {
            for (tally, attempts) in tallies.iter_mut().zip(&attempts) {
                tally.identification = rates(attempts, crowd, 1.0);
            }
            for cut in [Cut::Half, Cut::Quarter]
                .into_iter()
                .filter(|_| can_be_cut(plan))
            {
                let shorter = self.rates_when_cut(plan, attacker, batches, fitted, cut, crowd)?;
                for (tally, rates) in tallies.iter_mut().zip(shorter) {
                    tally.identification.extend(rates);
                }
            }
        }
        for (tally, attempts) in tallies.into_iter().zip(attempts) {
            self.done.push(Attack {
                plan,
                attacker,
                enrol_sides: tally.pool.enrol_sides,
                fitted: fitted.clone(),
                attempts,
            });
            tally.measure(plan, &mut self.report)?;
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
        let mut candidates = Candidates::for_each(self.pools);
        each_block(
            &batches,
            &|round| Ok(fitted.of(round)),
            self.workspace,
            &mut |scored| {
                candidates
                    .iter_mut()
                    .for_each(|own| own.add(&batches, scored));
                Ok(())
            },
        )?;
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
            .all(|view| view.form != Form::Vector)
}
