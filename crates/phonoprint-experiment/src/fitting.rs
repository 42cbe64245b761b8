//! Fitting one system for each round: on the background, or for outside scores that lack the
//! background's trials by cross-validation.

use std::collections::BTreeMap;

use phonoprint_extract::{Cancellation, Error, Result, Side};
use phonoprint_systems::{AnySystem, Context, EvaluatedRound, Plan, Trials};

use crate::Experiment;
use crate::protocol::Batches;
use crate::provenance::contradictions;

/// A cross-validated fusion learns from about this many non-target trials at most.
const MOST_NONTARGETS: u64 = 200_000;

/// One system, as it is fitted for each round.
#[derive(Clone)]
pub(crate) struct Fitting<'a> {
    pub plan: &'a Plan,
    pub context: &'a Context,
    /// The systems that are fitted already, by the position of their round.
    kept: BTreeMap<usize, AnySystem>,
}

impl<'a> Fitting<'a> {
    /// A fusion that must be cross-validated is fitted at once for all rounds, and says so in the `notes`.
    pub fn new(
        plan: &'a Plan,
        batches: &Batches,
        context: &'a Context,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut systems = Vec::new();
        if let Some(fusion) = &plan.cross_validation
            && check_inner_scores(plan, batches, context).is_err()
        {
            let rounds = batches.rounds.iter().map(|batch| EvaluatedRound {
                background: &batch.background,
                blocks: Box::new(batch.blocks().map(|block| block.trials)),
            });
            let nontargets = batches.count(None).nontargets;
            let step = nontargets.div_ceil(MOST_NONTARGETS).max(1);
            systems = fusion.fit(rounds.collect(), step as usize, context)?;
            let caveat = format!(
                "The outside scores lack the background's trials, so the weights of {:?} are \
                 cross-validated: each trial's come from the evaluated trials of other speakers.",
                plan.spec.name
            );
            if !notes.contains(&caveat) {
                notes.push(caveat);
            }
        }
        Ok(Self {
            plan,
            context,
            kept: systems.into_iter().enumerate().collect(),
        })
    }

    /// Fits and keeps the system of each round that has trials, so that it can score other batches too.
    pub fn kept_for(mut self, batches: &Batches) -> Result<Self> {
        for (round, _) in batches.with_trials() {
            self.kept.insert(round, self.system(batches, round)?);
        }
        Ok(self)
    }

    /// Takes a `system` that was fitted elsewhere for the round at this position.
    pub fn keep(&mut self, round: usize, system: AnySystem) {
        self.kept.insert(round, system);
    }

    /// The system of the round at this position. Unless it is kept, it is fitted anew.
    pub fn system(&self, batches: &Batches, round: usize) -> Result<AnySystem> {
        if let Some(system) = self.kept.get(&round) {
            return Ok(system.clone());
        }
        let _span = tracing::debug_span!("fit").entered();
        let background = &batches.rounds[round].background;
        self.plan.recipe.fit(background, self.context)
    }
}

impl Experiment<'_> {
    /// Checks that the outside scores have every trial of these batches, and all that fitting needs.
    pub(crate) fn check_outside_scores(&self, batches: &Batches) -> Result<()> {
        let has_any = |plan: &&Plan| !plan.outside_scores.is_empty();
        for plan in self.plans.iter().filter(has_any) {
            for batch in &batches.rounds {
                for block in batch.blocks() {
                    look_up(plan, &batch.background, &block.trials)?;
                }
            }
            let context = Context::new(self.enrol_sides(), &Cancellation::default());
            let inner = check_inner_scores(plan, batches, &context);
            if plan.cross_validation.is_none() {
                inner?;
            } else if inner.is_err() && contradictions(batches).is_some() {
                let problem = "cross-validation needs each side's speaker, and the manifest's contradict \
                               the lists; correct them, or give the fusion `weights`";
                return Err(Error::config(problem).within("system", &plan.spec.name));
            }
        }
        Ok(())
    }
}

/// The trials that a system makes inside a background while it is fitted.
pub(crate) fn inner_trials(
    plan: &Plan,
    background: &[Side],
    context: &Context,
) -> Result<Vec<Trials>> {
    let made = plan.recipe.inner_trials(background, context);
    made.map_err(|error| error.within("system", &plan.spec.name))
}

fn check_inner_scores(plan: &Plan, batches: &Batches, context: &Context) -> Result<()> {
    for batch in &batches.rounds {
        for trials in inner_trials(plan, &batch.background, context)? {
            look_up(plan, &batch.background, &trials)?;
        }
    }
    Ok(())
}

fn look_up(plan: &Plan, background: &[Side], trials: &Trials) -> Result<()> {
    for scores in &plan.outside_scores {
        scores.with_background(background).score(trials)?;
    }
    Ok(())
}
