//! The `[protocol]` table: which trials are run, and how they are judged.

use std::path::{Path, PathBuf};

use eval_metrics::Costs;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

/// Which trials are run, and how they are judged.
#[derive(Debug, Clone)]
pub struct ProtocolSpec {
    /// Where the trials come from.
    pub trials: TrialSource,
    /// The prior and costs of the detection cost.
    pub costs: Costs,
}

/// Where the trials come from.
#[derive(Debug, Clone)]
pub enum TrialSource {
    /// Each fold in turn against the others.
    Jackknife {
        /// The enrolment sizes, ascending.
        enrol_sides: Vec<usize>,
        /// How many folds to make if the manifest has none.
        folds: usize,
        /// About how many non-target trials a result may have, if there is a limit.
        max_nontargets: Option<u64>,
    },
    /// Lists, as NIST and Kaldi give them.
    Lists(TrialLists),
}

/// The files of an explicit protocol.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct TrialLists {
    /// A file that lists the trials to score, with or without their labels. It replaces the jackknife.
    #[serde(default, skip_serializing)]
    pub trials: PathBuf,
    /// With `trials`: a file that says which trials are targets (same speaker), if the trial list does not. Without
    /// labels, a run writes scores but no error rates.
    pub key: Option<PathBuf>,
    /// With `trials`: a file that lists the sides on which each model is enrolled. Without it, each model is enrolled
    /// on the one side that has its name.
    pub enrolment: Option<PathBuf>,
    /// With `trials`: a list of the background's sides. Without it, the background is every side of
    /// every speaker who is in no trial.
    pub background: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct JackknifeKeys {
    /// How many sides each speaker's model is enrolled on in [the jackknife](#protocols). Each number gives a result of
    /// its own.
    #[schemars(length(min = 1), inner(range(min = 1, max = 4096)))]
    #[schemars(extend("default" = [1]))]
    enrol_sides: Vec<usize>,
    /// How many folds the speakers are divided into, if the manifest has no `fold` column.
    #[schemars(range(min = 2, max = 100_000), extend("default" = 2))]
    folds: usize,
    /// If a result of the jackknife would have more different-speaker trials than this, about this many are
    /// [sampled](methods.md#sampled-trials). With 0, all of them are scored.
    #[schemars(extend("default" = 10_000_000))]
    max_nontargets: u64,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct CostKeys {
    /// The prior probability of a target (same-speaker) trial, used in the detection cost.
    #[schemars(range(max = 0.999_999), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = Costs::default().p_target()))]
    p_target: f64,
    /// The cost of a miss, which is rejecting a same-speaker trial.
    #[schemars(extend("exclusiveMinimum" = 0, "default" = Costs::default().c_miss()))]
    c_miss: f64,
    /// The cost of a false alarm, which is accepting a different-speaker trial.
    #[schemars(extend("exclusiveMinimum" = 0, "default" = Costs::default().c_fa()))]
    c_fa: f64,
}

pub(crate) type Keys = (JackknifeKeys, TrialLists, CostKeys);

impl ProtocolSpec {
    pub(crate) fn read(section: &mut Section, root: &Path) -> Result<Self> {
        let trials = if section.has("trials") || section.has("key") {
            let mut lists: TrialLists = section.read()?;
            if !section.has("trials") {
                lists.trials = lists.key.clone().unwrap_or_default();
            }
            let optional = [&mut lists.key, &mut lists.enrolment, &mut lists.background];
            for path in optional.into_iter().flatten().chain([&mut lists.trials]) {
                *path = root.join(&*path);
            }
            TrialSource::Lists(lists)
        } else {
            let mut keys: JackknifeKeys = section.read()?;
            keys.enrol_sides.sort_unstable();
            keys.enrol_sides.dedup();
            TrialSource::Jackknife {
                enrol_sides: keys.enrol_sides,
                folds: keys.folds,
                max_nontargets: (keys.max_nontargets > 0).then_some(keys.max_nontargets),
            }
        };
        let keys: CostKeys = section.read()?;
        let costs = Costs::new(keys.p_target, keys.c_miss, keys.c_fa)
            .map_err(|error| section.error("p_target", format!("cannot be used: {error}")))?;
        Ok(Self { trials, costs })
    }
}
