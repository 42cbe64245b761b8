//! The scores of one result, gathered over all rounds for its metrics.

use phonoprint_corpus::Attacker;
use phonoprint_extract::{Error, Result};
use phonoprint_report::{Groups, Report, ScoredTrials, TopOne, TunedValues};
use phonoprint_systems::{Plan, TrialCount, panel};

use crate::batch::ScoredBlock;
use crate::protocol::{Batches, Protocol};

/// Listed models of more sizes than this are only measured all together.
const MAX_SIZES_MEASURED: usize = 8;
/// Intervals are drawn from every target, and from a sample of the non-targets past this many.
const MAX_RESAMPLED: u64 = 4_000_000;

/// Which trials make one result.
#[derive(Clone, Copy)]
pub(crate) struct Pool {
    /// `None` for all the sizes of a trial list together.
    pub enrol_sides: Option<usize>,
    count: TrialCount,
}

/// One system's scores in a pool. The scores, labels, speakers and groups have an entry for each trial that the
/// intervals are drawn from.
pub(crate) struct Tally<'a> {
    pub pool: Pool,
    group_names: &'a [String],
    scores: Vec<f64>,
    labels: Vec<bool>,
    /// The numbers of the model's speaker and of the test's.
    speakers: Vec<(u32, u32)>,
    /// The number of the model's group, if there are groups.
    groups: Vec<u32>,
    /// For each group, the scores of the other trials.
    unsampled: Vec<Vec<f64>>,
    tuned: TunedValues,
}

impl Pool {
    /// A pool for each enrolment size, and one for all together if a trial list has several. Trials
    /// without labels make none.
    pub fn all(batches: &Batches, protocol: &Protocol) -> Vec<Self> {
        if !protocol.is_labelled() {
            return Vec::new();
        }
        let mut sizes = Vec::from_iter(protocol.enrol_sides.iter().copied().map(Some));
        if protocol.lists.is_some() && sizes.len() > 1 {
            if sizes.len() > MAX_SIZES_MEASURED {
                sizes.clear();
            }
            sizes.push(None);
        }
        let pool = |enrol_sides| Self {
            enrol_sides,
            count: batches.count(enrol_sides),
        };
        sizes.into_iter().map(pool).collect()
    }

    /// Whether it has trials of both classes.
    pub fn has_metrics(&self) -> bool {
        self.count.targets > 0 && self.count.nontargets > 0
    }

    /// Why there are no metrics, or why the intervals rest on a sample.
    pub fn caveat(&self) -> Option<String> {
        let TrialCount {
            targets,
            nontargets,
        } = self.count;
        let which = match self.enrol_sides {
            Some(size) => format!("The trials with {size} enrolment sides"),
            None => "The trials".into(),
        };
        match self.panels() {
            _ if !self.has_metrics() => Some(format!(
                "{which} hold {targets} targets and {nontargets} non-targets, so they have no \
                 metrics of their own."
            )),
            1 => None,
            panels => Some(format!(
                "{which} are so many that intervals and comparisons rest on about one in {panels} of \
                 the non-targets."
            )),
        }
    }

    fn panels(&self) -> u64 {
        self.count.nontargets.div_ceil(MAX_RESAMPLED).max(1)
    }
}

impl<'a> Tally<'a> {
    /// Fails at once if the machine lacks the memory that the metrics will take.
    pub fn new(pool: Pool, group_names: &'a [String]) -> Result<Self> {
        let TrialCount {
            targets,
            nontargets,
        } = pool.count;
        let sampled = (targets + nontargets / pool.panels()) as usize;
        let bytes = 56 * sampled + 16 * (nontargets - nontargets / pool.panels()) as usize;
        if Vec::<u8>::new().try_reserve_exact(bytes).is_err() {
            let message = format!(
                "the metrics of {} trials need about {} MB of memory, which this process cannot have; \
                 lower `protocol.max_nontargets`, or use fewer trials",
                targets + nontargets,
                bytes / 1_000_000
            );
            return Err(Error::setup(message));
        }
        Ok(Self {
            pool,
            group_names,
            scores: Vec::with_capacity(sampled),
            labels: Vec::with_capacity(sampled),
            speakers: Vec::with_capacity(sampled),
            groups: Vec::new(),
            unsampled: vec![Vec::new(); group_names.len().max(1)],
            tuned: TunedValues::new(),
        })
    }

    /// Takes those of a block's scores that are in its pool.
    pub fn add(&mut self, block: &ScoredBlock) {
        let values = self
            .pool
            .enrol_sides
            .map(|sides| block.system.tuned_values(sides));
        if let Some(values) = values.filter(|values| !values.is_empty()) {
            self.tuned
                .insert(block.fold.unwrap_or("all").into(), values);
        }
        // The names are changed so that these panels have nothing to do with the protocol's own.
        let names = block
            .sides
            .iter()
            .map(|side| format!("{} again", side.name));
        let panel_of = Vec::from_iter(names.map(|name| panel(&name, self.pool.panels())));
        block.each_trial(self.pool.enrol_sides, |trial| {
            let (own, test) = (&block.sides[trial.first], &block.sides[trial.test]);
            if trial.is_target || panel_of[trial.test] == panel_of[trial.first] {
                self.scores.push(trial.score);
                self.labels.push(trial.is_target);
                self.speakers.push((own.speaker, test.speaker));
                if !self.group_names.is_empty() {
                    self.groups.push(own.group);
                }
            } else {
                self.unsampled[own.group as usize].push(trial.score);
            }
        });
    }

    /// Adds the system's result to the report. An audit gives the `attacker` and the `identification`.
    pub fn measure(
        self,
        plan: &Plan,
        attacker: Option<Attacker>,
        identification: &[TopOne],
        report: &mut Report,
    ) -> Result<()> {
        let _span = tracing::debug_span!("measure").entered();
        // Intervals need to know who speaks, which a manifest that contradicts the key does not.
        let mut pairs = self.speakers.iter().zip(&self.labels);
        let knows_speakers = pairs.all(|((model, test), &label)| (model == test) == label);
        let trials = ScoredTrials {
            is_of_config: true,
            model: Some(plan.spec.model.name()),
            recipe: plan.spec.recipe.map(|recipe| recipe.as_str()),
            enrol_sides: self.pool.enrol_sides,
            speakers: knows_speakers.then_some(&self.speakers),
            groups: (!self.group_names.is_empty()).then_some(Groups {
                names: self.group_names,
                of_trial: &self.groups,
            }),
            calibrated: plan.gives_ratios(),
            unsampled: &self.unsampled,
            tuned: Some(&self.tuned),
            attacker,
            identification,
            ..ScoredTrials::new(&plan.spec.name, &self.scores, &self.labels)
        };
        let added = report.add(&trials).map(drop);
        added.map_err(Error::system)
    }
}
