//! Calibrating a run's system as its store would be, and measuring those ratios in each condition.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;
use phonoprint_extract::{
    ConditionSpec, ErrorKind, Needs, Result, Side, SideInputs, Workspace, locate,
};
use phonoprint_report::{Performance, RatedTrial, ValidationRow};
use phonoprint_systems::{
    Altered, AnySystem, ConditionPlan, FittedInConditions, OtherFiles, Plan, Purpose, System,
    Trials, circles, fit_in_conditions,
};
use rayon::prelude::*;

use crate::Experiment;
use crate::batch::Batch;
use crate::fitting::Fitting;
use crate::protocol::Batches;
use crate::provenance::contradictions;

/// One round gives no more models to a pair of conditions once it has given this many trials.
const ENOUGH_TRIALS: usize = 200_000;

/// The condition of the known sides and that of the test. Each is a position among a system's conditions, of
/// which the corpus's own is the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    questioned: usize,
    known: usize,
}

/// A round's evaluated sides in one condition.
struct Versions<'a> {
    /// The condition's position among the system's.
    condition: usize,
    /// By their names.
    sides: HashMap<&'a str, Version<'a>>,
    is_chain: bool,
}

struct Version<'a> {
    side: &'a Side,
    /// Whether a store would answer for it.
    is_covered: bool,
}

impl Experiment<'_> {
    /// Where a store's background is in each of the config's conditions that has `files`.
    pub fn background_in_other_files(
        &self,
        excluded_fold: Option<&str>,
        needs: &Needs,
    ) -> Result<Vec<OtherFiles>> {
        self.other_files(&self.background_positions(excluded_fold)?, needs)
    }

    /// What the systems of a run, and their calibrations, need from each side.
    pub(crate) fn needs_of_run(&self) -> Needs {
        let conditions = self
            .plans
            .iter()
            .filter_map(|plan| self.conditions_of(plan).ok()?);
        conditions
            .map(|own| own.needs)
            .chain([self.needs()])
            .collect()
    }

    /// The other conditions that a system is calibrated for, if there are any. It fails where `train` would.
    pub(crate) fn conditions_of(&self, plan: &Plan) -> Result<Option<ConditionPlan>> {
        let (config, spec, needs) = (self.config, &plan.spec, plan.uncalibrated.needs());
        let is_aligned = |name: &&str| config.streams[*name].transcript.is_some();
        if !spec.calibrate
            || spec.outside_scores.is_some()
            || needs.streams().iter().any(is_aligned)
        {
            return Ok(None);
        }
        let conditions =
            ConditionPlan::new(config, &spec.name, spec.simulate == Some(true), &needs)?;
        let files = self.other_files(&[], &needs)?;
        Ok((!conditions.changes.is_empty() || !files.is_empty()).then_some(conditions))
    }

    /// Gives the `fitting` each round's system. Returns how good its ratios are with the fewest known sides:
    /// as the corpus is, and with the test or all sides in each other condition.
    pub(crate) fn fit_in_conditions(
        &self,
        fitting: &mut Fitting,
        conditions: &ConditionPlan,
        batches: &Batches,
        workspace: &Workspace,
        notes: &mut Vec<String>,
    ) -> Result<Vec<ValidationRow>> {
        let knows_speakers = self.protocol.is_labelled() && contradictions(batches).is_none();
        let size = self.enrol_sides()[0];
        let (mut rated, mut names) = (BTreeMap::<Pair, Vec<RatedTrial>>::new(), Vec::new());
        for (round, batch) in batches.with_trials() {
            let (recipe, background) = (&*fitting.plan.uncalibrated, &batch.background);
            let files = self.other_files(&self.positions_of(background), &conditions.needs)?;
            let altered = self.alter(background, &files, conditions, workspace)?;
            let fitted = fit_in_conditions(
                recipe,
                background,
                &altered,
                &conditions.views,
                Purpose::Run,
                fitting.context,
                &Workspace::default(),
            )?;
            names.clone_from(&fitted.conditions.names);
            if knows_speakers {
                let files = self.files_at_hand(
                    &self.positions_of(&batch.evaluated),
                    &conditions.needs,
                    notes,
                )?;
                let altered = self.alter(&batch.evaluated, &files, conditions, workspace)?;
                let versions = Versions::all(&batch.evaluated, &altered, &fitted)?;
                let circles = circles(&batch.evaluated);
                for questioned in &versions {
                    for known in [&versions[0], questioned]
                        .into_iter()
                        .dedup_by(|a, b| a.condition == b.condition)
                    {
                        workspace.cancellation().check()?;
                        let pair = Pair {
                            questioned: questioned.condition,
                            known: known.condition,
                        };
                        rated.entry(pair).or_default().extend(rate(
                            &fitted,
                            batch,
                            size,
                            [known, questioned],
                            &circles,
                        )?);
                    }
                }
            }
            fitting.keep(round, AnySystem::Unstored(Arc::new(fitted)));
        }
        let row = |(pair, trials): (&Pair, &Vec<RatedTrial>)| {
            Some(ValidationRow {
                conditions: [pair.known, pair.questioned].map(|at| names[at].clone()),
                known_sides: [size; 2],
                length: "whole",
                performance: Performance::of(trials)?,
            })
        };
        Ok(rated.par_iter().filter_map(row).collect())
    }

    /// Puts into the cache what a run makes of the sides at these `positions` in other conditions.
    pub(crate) fn fill_cache_in_conditions(
        &self,
        positions: &[usize],
        workspace: &Workspace,
    ) -> Result<()> {
        let names = HashSet::<_>::from_iter(
            positions
                .iter()
                .map(|&at| &self.manifest.sides[at].identity.id),
        );
        let extractor = self.extractor(workspace);
        for conditions in self
            .plans
            .iter()
            .filter_map(|plan| self.conditions_of(plan).ok()?)
        {
            for files in self.files_at_hand(positions, &conditions.needs, &mut Vec::new())? {
                extractor.fill_cache(&files.sides, &conditions.needs)?;
            }
            let batches = self.bare_batches()?;
            let sets = batches
                .rounds
                .iter()
                .flat_map(|batch| [&batch.background, &batch.evaluated]);
            for sides in sets {
                let inputs = self.locate(&self.positions_of(sides), &conditions.needs)?;
                let wanted = |side: &SideInputs| names.contains(&side.identity.id);
                conditions.fill_cache(sides, &Vec::from_iter(&inputs), wanted, &extractor)?;
            }
        }
        Ok(())
    }

    fn alter(
        &self,
        sides: &[Side],
        files: &[OtherFiles],
        conditions: &ConditionPlan,
        workspace: &Workspace,
    ) -> Result<Vec<Altered>> {
        let inputs = self.locate(&self.positions_of(sides), &conditions.needs)?;
        conditions.alter(
            sides,
            &Vec::from_iter(&inputs),
            files,
            &self.extractor(workspace),
        )
    }

    /// Only the background must have a condition's files. One that these sides lack is left out, with a note.
    fn files_at_hand(
        &self,
        positions: &[usize],
        needs: &Needs,
        notes: &mut Vec<String>,
    ) -> Result<Vec<OtherFiles>> {
        let mut all = Vec::new();
        for condition in &self.config.conditions {
            match self.files_in(condition, positions, needs) {
                Err(error) if error.kind == ErrorKind::Missing => {
                    let name = &condition.name;
                    let note = format!(
                        "Condition {name:?} is not measured in a round whose evaluated sides lack some of its files."
                    );
                    notes.extend((!notes.contains(&note)).then_some(note));
                }
                files => all.extend(files?),
            }
        }
        Ok(all)
    }

    /// Where each of the `sides` is in the manifest.
    fn positions_of(&self, sides: &[Side]) -> Vec<usize> {
        let names = self.manifest.sides.iter().map(|side| &side.identity.id);
        let by_name = HashMap::<_, _>::from_iter(zip(names, 0..));
        sides.iter().map(|side| by_name[&side.id]).collect()
    }

    fn other_files(&self, positions: &[usize], needs: &Needs) -> Result<Vec<OtherFiles>> {
        let files = |condition| self.files_in(condition, positions, needs).transpose();
        self.config.conditions.iter().filter_map(files).collect()
    }

    /// There are none unless the `condition` has `files`.
    fn files_in(
        &self,
        condition: &ConditionSpec,
        positions: &[usize],
        needs: &Needs,
    ) -> Result<Option<OtherFiles>> {
        let Some(other) = self.config.in_condition(condition, &needs.streams())? else {
            return Ok(None);
        };
        Ok(Some(OtherFiles {
            condition: condition.name.clone(),
            sides: locate(&self.manifest, positions, &other.streams, needs)?,
        }))
    }
}

impl<'a> Versions<'a> {
    fn all(
        original: &'a [Side],
        altered: &'a [Altered],
        fitted: &FittedInConditions,
    ) -> Result<Vec<Self>> {
        let versions = |condition, sides: &'a [Side], is_chain| {
            let judged = |side: &'a Side| {
                let is_covered = fitted.conditions.covers(side)?;
                Ok((&*side.id, Version { side, is_covered }))
            };
            let sides = sides.par_iter().map(judged).collect::<Result<_>>()?;
            Ok(Self {
                condition,
                sides,
                is_chain,
            })
        };
        let others = altered.iter().filter_map(|own| {
            let condition = fitted
                .conditions
                .names
                .iter()
                .position(|name| *name == own.name)?;
            Some(versions(condition, &own.sides, own.is_chain))
        });
        [versions(0, original, false)]
            .into_iter()
            .chain(others)
            .collect()
    }
}

/// The ratios of a round's trials of one `size`, with the known sides and the tests in these versions.
///
/// Sides that went through the very same chain are not compared, since that is commoner for one speaker's
/// sides than for two speakers', and would flatter the system.
fn rate(
    fitted: &FittedInConditions,
    batch: &Batch,
    size: usize,
    [known, questioned]: [&Versions; 2],
    circles: &HashMap<&str, u64>,
) -> Result<Vec<RatedTrial>> {
    let name = |side: usize| &*batch.evaluated[side].id;
    let speaker = |side: usize| batch.trials.sides[side].speaker;
    let circle = |side: usize| circles.get(name(side)).filter(|_| known.is_chain);
    let (mut trials, mut rated) = (Trials::default(), Vec::new());
    for model in batch.trials.models(Some(size)).map(|own| own.model) {
        let enrolment = model
            .enrolment
            .iter()
            .map(|&side| known.sides.get(name(side)));
        let Some(enrolment) = enrolment.collect::<Option<Vec<_>>>() else {
            continue;
        };
        let mut tests = Vec::new();
        for &test in &model.tests {
            let shares_chain = circle(test).is_some()
                && model
                    .enrolment
                    .iter()
                    .any(|&side| circle(side) == circle(test));
            if let Some(&Version { side, is_covered }) =
                questioned.sides.get(name(test)).filter(|_| !shares_chain)
            {
                tests.push(side);
                let is_answered = is_covered && enrolment.iter().all(|own| own.is_covered);
                rated.push(RatedTrial {
                    speakers: [model.enrolment[0], test].map(speaker),
                    llr: is_answered.then_some(0.0),
                });
            }
        }
        trials.add(&model.name, enrolment.iter().map(|own| own.side), tests);
        if rated.len() >= ENOUGH_TRIALS {
            break;
        }
    }
    for (trial, llr) in zip(&mut rated, fitted.score(&trials)?.concat()) {
        trial.llr = trial.llr.and(Some(llr));
    }
    Ok(rated)
}
