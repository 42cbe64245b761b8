//! Reduces one result's trials to the figures and curves that a report shows.

use eval_metrics::{Bootstrap, Costs, Replicates, Scores, Trial};
use rayon::prelude::*;

use crate::curves::Curves;
use crate::names::Variant;
use crate::{Comparison, Error, GroupMetrics, ResultMetrics, ScoredTrials};

/// All that is kept of a result: some tens of kilobytes, however many trials it had.
#[derive(Debug, Clone)]
pub(crate) struct Evaluation {
    /// The system's full name, which `metrics` lacks in a report that is ready to be shown.
    pub(crate) full_name: String,
    pub(crate) metrics: ResultMetrics,
    pub(crate) curves: Curves,
    /// `None` without speaker ids; an error with too few speakers.
    pub(crate) bootstrap: Option<Result<Replicates, eval_metrics::Error>>,
}

impl Evaluation {
    pub(crate) fn new(trials: &ScoredTrials, costs: Costs) -> Result<Self, Error> {
        trials.check_lengths()?;
        let groups = trials.by_group()?;
        let all = || 0..trials.scores.len();
        let measure_all = || {
            let scores = sort(trials, all(), trials.unsampled)?;
            Ok::<_, Error>((result_metrics(trials, &scores, costs), Curves::new(&scores)))
        };
        let measure_groups = || {
            let measure = |(name, members): &(&str, Vec<_>)| group(trials, name, members, costs);
            groups.par_iter().map(measure).collect()
        };
        let (bootstrap, (measured, groups)) = rayon::join(
            || resample(trials, all(), costs),
            || rayon::join(measure_all, measure_groups),
        );
        let (mut metrics, curves) = measured?;
        if let Some(Ok(replicates)) = &bootstrap {
            metrics.intervals = Some(replicates.intervals());
        }
        metrics.groups = groups;
        Ok(Self {
            full_name: trials.system.into(),
            metrics,
            curves,
            bootstrap,
        })
    }

    pub(crate) fn variant(&self) -> Variant<'_> {
        Variant::of(&self.full_name, !self.metrics.swept.is_empty())
    }

    /// `None` unless both have a bootstrap of the same trials, enrolment size and attacker.
    pub(crate) fn against(&self, baseline: &Self) -> Option<Comparison> {
        let (ours, theirs) = (&self.metrics, &baseline.metrics);
        if ours.enrol_sides != theirs.enrol_sides || ours.attacker != theirs.attacker {
            return None;
        }
        Some(Comparison {
            intervals: self.replicates()?.difference(baseline.replicates()?).ok()?,
            system: ours.system.clone(),
            baseline: theirs.system.clone(),
            attacker: ours.attacker,
            enrol_sides: ours.enrol_sides,
            eer_difference: ours.eer - theirs.eer,
            min_dcf_difference: ours.min_dcf - theirs.min_dcf,
        })
    }

    fn replicates(&self) -> Option<&Replicates> {
        self.bootstrap.as_ref()?.as_ref().ok()
    }
}

fn result_metrics(trials: &ScoredTrials, scores: &Scores, costs: Costs) -> ResultMetrics {
    ResultMetrics {
        system: trials.system.to_owned(),
        attacker: trials.attacker,
        swept: Variant::of(trials.system, trials.is_of_config).values(),
        tuned: trials.tuned.cloned().unwrap_or_default(),
        model: trials.model.map(str::to_owned),
        recipe: trials.recipe.map(str::to_owned),
        enrol_sides: trials.enrol_sides,
        eer: scores.eer(),
        min_dcf: scores.min_dcf(costs),
        targets: scores.targets().len(),
        nontargets: scores.nontargets().len(),
        hull_eer: scores.hull_eer(),
        cllr: scores.cllr(),
        min_cllr: scores.min_cllr(),
        actual_dcf: scores.actual_dcf(costs),
        linkability: scores.linkability(),
        zebra: scores.zebra(),
        calibrated: trials.calibrated,
        looks_inverted: scores.looks_inverted(),
        costs,
        intervals: None,
        groups: Vec::new(),
        identification: trials.identification.into(),
    }
}

fn group(trials: &ScoredTrials, name: &str, members: &[usize], costs: Costs) -> GroupMetrics {
    let targets = members.iter().filter(|&&at| trials.is_target[at]).count();
    let mut names = trials.groups.iter().flat_map(|groups| groups.names);
    let place = names.position(|own| own == name).unwrap_or_default();
    let unsampled = trials.unsampled.get(place..=place).unwrap_or_default();
    let scores = sort(trials, members.iter().copied(), unsampled).ok();
    let replicates = resample(trials, members.iter().copied(), costs).and_then(Result::ok);
    GroupMetrics {
        group: name.to_owned(),
        eer: scores.as_ref().map(Scores::eer),
        min_dcf: scores.as_ref().map(|scores| scores.min_dcf(costs)),
        targets,
        nontargets: members.len() - targets + unsampled.iter().map(Vec::len).sum::<usize>(),
        cllr: scores.as_ref().map(Scores::cllr),
        min_cllr: scores.as_ref().map(Scores::min_cllr),
        intervals: replicates.as_ref().map(Replicates::intervals),
    }
}

fn sort(
    trials: &ScoredTrials,
    members: impl ExactSizeIterator<Item = usize>,
    unsampled: &[Vec<f64>],
) -> Result<Scores, eval_metrics::Error> {
    let mut targets = Vec::new();
    let mut nontargets =
        Vec::with_capacity(members.len() + unsampled.iter().map(Vec::len).sum::<usize>());
    for trial in members {
        let class = if trials.is_target[trial] {
            &mut targets
        } else {
            &mut nontargets
        };
        class.push(trials.scores[trial]);
    }
    unsampled
        .iter()
        .for_each(|scores| nontargets.extend(scores));
    Scores::new(targets, nontargets)
}

fn resample(
    trials: &ScoredTrials,
    members: impl Iterator<Item = usize>,
    costs: Costs,
) -> Option<Result<Replicates, eval_metrics::Error>> {
    let speakers = trials.speakers?;
    let members = members.map(|trial| Trial {
        score: trials.scores[trial],
        is_target: trials.is_target[trial],
        model_speaker: speakers[trial].0,
        test_speaker: speakers[trial].1,
    });
    Some(Bootstrap::default().run(members, costs))
}
