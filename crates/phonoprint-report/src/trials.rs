//! The input for one result, and what can be wrong with it.

use phonoprint_corpus::Attacker;

use crate::{TopOne, TunedValues};

/// The scored trials of one system at one enrolment size. Slices hold one entry per trial.
#[derive(Debug, Clone, Copy)]
pub struct ScoredTrials<'a> {
    /// The system's name: any text.
    pub system: &'a str,
    /// Whether the name is from a config, where `name@key=value` is a variant of a sweep.
    pub is_of_config: bool,
    /// A short description of the system's model, such as "cosine" or "svm".
    pub model: Option<&'a str>,
    /// The recipe that filled in what the config left out, such as "default" or "classic".
    pub recipe: Option<&'a str>,
    /// How many sides each model was enrolled on, if that is known and the same for all.
    pub enrol_sides: Option<usize>,
    /// Higher means "same speaker".
    pub scores: &'a [f64],
    /// Whether each trial is a target.
    pub is_target: &'a [bool],
    /// The ids of each trial's model speaker and test speaker, which intervals and comparisons
    /// need. A speaker must keep one id throughout a report.
    pub speakers: Option<&'a [(u32, u32)]>,
    /// Each trial's group, for results by group.
    pub groups: Option<Groups<'a>>,
    /// Whether the scores are calibrated natural-log likelihood ratios.
    pub calibrated: bool,
    /// Further non-target scores, which count in everything but the intervals and comparisons. There
    /// is a list for each of the groups' names, or one if there are none.
    pub unsampled: &'a [Vec<f64>],
    /// The system's tuned values and fusion weights, if they are known.
    pub tuned: Option<&'a TunedValues>,
    /// In a privacy audit, whose scores they are.
    pub attacker: Option<Attacker>,
    /// The rates of identification, if they were measured.
    pub identification: &'a [TopOne],
}

/// A division of the trials, such as by sex or age.
#[derive(Debug, Clone, Copy)]
pub struct Groups<'a> {
    /// The groups' names, in the order to show them.
    pub names: &'a [String],
    /// Each trial's index into `names`.
    pub of_trial: &'a [u32],
}

/// Why a result cannot join a report.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The scores have no metrics: a class is empty or a score is NaN.
    #[error(transparent)]
    Metrics(#[from] eval_metrics::Error),
    /// A per-trial slice is not as long as the scores.
    #[error("there are {scores} scores but {found} {what}")]
    Length {
        /// The number of scores.
        scores: usize,
        /// The length of the other slice.
        found: usize,
        /// What that slice holds.
        what: &'static str,
    },
    /// A trial's group index is past the end of the names.
    #[error("group number {0} has no name")]
    UnnamedGroup(u32),
    /// The report already has this system at this enrolment size.
    #[error("the result {0:?} is given twice; give each system its own name")]
    Repeated(String),
}

impl<'a> ScoredTrials<'a> {
    /// Uncalibrated scores with nothing known about speakers, groups or enrolment.
    pub fn new(system: &'a str, scores: &'a [f64], is_target: &'a [bool]) -> Self {
        Self {
            system,
            is_of_config: false,
            model: None,
            recipe: None,
            enrol_sides: None,
            scores,
            is_target,
            speakers: None,
            groups: None,
            calibrated: false,
            unsampled: &[],
            tuned: None,
            attacker: None,
            identification: &[],
        }
    }

    pub(crate) fn check_lengths(&self) -> Result<(), Error> {
        let scores = self.scores.len();
        let check = |what, length: Option<usize>| match length {
            Some(found) if found != scores => Err(Error::Length {
                scores,
                found,
                what,
            }),
            _ => Ok(()),
        };
        check("labels", Some(self.is_target.len()))?;
        check("speaker pairs", self.speakers.map(<[_]>::len))?;
        check("group numbers", self.groups.map(|all| all.of_trial.len()))
    }

    /// The name and trial indices of each group that has trials; nothing if only one has.
    pub(crate) fn by_group(&self) -> Result<Vec<(&'a str, Vec<usize>)>, Error> {
        let Some(Groups { names, of_trial }) = self.groups else {
            return Ok(Vec::new());
        };
        let mut members = vec![Vec::new(); names.len()];
        for (trial, &group) in of_trial.iter().enumerate() {
            let own = members.get_mut(group as usize);
            own.ok_or(Error::UnnamedGroup(group))?.push(trial);
        }
        let mut groups: Vec<_> = names.iter().map(String::as_str).zip(members).collect();
        groups.retain(|(_, trials)| !trials.is_empty());
        Ok(if groups.len() > 1 { groups } else { Vec::new() })
    }
}
