//! Fitting one system for each round: on the background, or for outside scores that lack the
//! background's trials by cross-validation.

use phonoprint_extract::{Cancellation, Error, ErrorKind, Result, Side};
use phonoprint_systems::{AnySystem, Context, EvaluatedRound, Plan, Trials};

use crate::protocol::Batches;
use crate::provenance::contradictions;

/// A cross-validated fusion learns from about this many non-target trials at most.
const MOST_NONTARGETS: u64 = 200_000;

pub(crate) struct Fitting<'a> {
    plan: &'a Plan,
    batches: &'a Batches,
    context: &'a Context,
    /// A system for each round, if they had to be fitted together.
    cross_validated: Option<Vec<AnySystem>>,
}

impl<'a> Fitting<'a> {
    pub fn new(plan: &'a Plan, batches: &'a Batches, context: &'a Context) -> Result<Self> {
        let mut cross_validated = None;
        if let Some(fusion) = &plan.cross_validation
            && check_inner_scores(plan, batches, context).is_err()
        {
            let rounds = batches.rounds.iter().map(|batch| EvaluatedRound {
                background: &batch.background,
                blocks: Box::new(batch.blocks().map(|block| block.trials)),
            });
            let nontargets = batches.count(None).nontargets;
            let step = nontargets.div_ceil(MOST_NONTARGETS).max(1);
            cross_validated = Some(fusion.fit(rounds.collect(), step as usize, context)?);
        }
        Ok(Self {
            plan,
            batches,
            context,
            cross_validated,
        })
    }

    /// The system of the round at this position. It may be fitted anew on each call.
    pub fn system(&self, round: usize) -> Result<AnySystem> {
        if let Some(systems) = &self.cross_validated {
            return Ok(systems[round].clone());
        }
        let _span = tracing::debug_span!("fit").entered();
        let background = &self.batches.rounds[round].background;
        self.plan.recipe.fit(background, self.context)
    }

    pub fn caveat(&self) -> Option<String> {
        self.cross_validated.as_ref().map(|_| {
            format!(
                "The outside scores lack the background's trials, so the weights of {:?} are \
                 cross-validated: each trial's come from the evaluated trials of other speakers.",
                self.plan.spec.name
            )
        })
    }
}

/// Checks that a plan's outside scores have every trial of these batches, and all that fitting needs.
pub(crate) fn check_outside_scores(
    plan: &Plan,
    batches: &Batches,
    enrol_sides: &[usize],
) -> Result<()> {
    if plan.outside_scores.is_empty() {
        return Ok(());
    }
    for batch in &batches.rounds {
        for block in batch.blocks() {
            look_up(plan, &batch.background, &block.trials)?;
        }
    }
    let context = Context::new(enrol_sides, &Cancellation::default());
    match check_inner_scores(plan, batches, &context) {
        Err(error) if plan.cross_validation.is_none() => Err(error),
        Err(_) if contradictions(batches).is_some() => {
            let problem = "cross-validation needs each side's speaker, and the manifest's contradict the \
                           lists; correct them, or give the fusion `weights`";
            Err(Error::new(ErrorKind::Config, problem).within("system", &plan.spec.name))
        }
        _ => Ok(()),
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
