//! The held-out trials that are most like one case.

use std::fmt;

use maud::{Markup, html};
use serde::Serialize;

use super::performance::{Performance, in_conditions, range};
use crate::plot::ratios;
use crate::ratio::{NO_SUPPORT, in_numbers};
use crate::text::{counted, percent, printable};

/// From this cost up, ratios are of little use.
const NEARLY_USELESS: f64 = 0.9;
/// Figures from fewer speakers than this are called rough.
const FEW_SPEAKERS: usize = 30;

/// How a store did on held-out trials like a case.
#[derive(Debug, Clone, Serialize)]
pub struct CaseValidation {
    /// The figures of the trials that got a ratio.
    #[serde(flatten)]
    pub performance: Performance,
    /// The case's pairs of conditions: that of each known side with that of the questioned one, in either order.
    pub conditions: Vec<[String; 2]>,
    /// Whether all the trials are in those. If too few were, others have been added.
    pub has_same_conditions: bool,
    /// Whether the trials' sides and lengths are all within a factor of 2 of the case's.
    pub has_like_lengths: bool,
    /// The fewest and the most known sides in a trial.
    pub known_sides: [usize; 2],
    /// About the least and the most speech in one known side, in `unit`.
    pub known_length: Option<[usize; 2]>,
    /// The same for the questioned speech.
    pub questioned_length: Option<[usize; 2]>,
    /// Such as `seconds` or `words`.
    pub unit: Option<String>,
    /// The same-speaker trials whose ratio is at least as far from 1 as the case's, in its direction.
    pub targets_as_strong: usize,
    /// The different-speaker trials of which that holds.
    pub nontargets_as_strong: usize,
}

/// How many test comparisons of one kind gave a ratio as strong as a case's.
pub(crate) struct AsStrong {
    count: usize,
    of: usize,
    /// How many independent comparisons they are worth at most.
    independent: usize,
}

/// A count of 0 has its upper limit, by the rule of three: 95% sure, the rate is under 3 in the number of trials.
impl fmt::Display for AsStrong {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            count,
            of,
            independent,
        } = *self;
        match (count, independent / 3) {
            (0, ..=1) => write!(
                f,
                "none of {of} comparisons, which are too few to show that it is rare"
            ),
            (0, one_in) => write!(
                f,
                "none of {of} comparisons, though the true rate could be up to 1 in {one_in}"
            ),
            _ if 2 * count > of => write!(f, "{count} of {of} comparisons"),
            _ => write!(
                f,
                "{count} of {of} comparisons, or about 1 in {}",
                (of as f64 / count as f64).round()
            ),
        }
    }
}

impl CaseValidation {
    pub(crate) fn is_nearly_useless(&self) -> bool {
        self.performance.cllr >= NEARLY_USELESS
    }

    /// Of the same-speaker trials, or else of the others. Trials that share their speakers count as one.
    pub(crate) fn as_strong(&self, of_targets: bool) -> AsStrong {
        let Performance {
            targets,
            nontargets,
            speaker_pairs: [same, different],
            ..
        } = self.performance;
        let (count, of, independent) = match of_targets {
            true => (self.targets_as_strong, targets, same),
            false => (self.nontargets_as_strong, nontargets, different),
        };
        AsStrong {
            count,
            of,
            independent,
        }
    }

    /// What a reader of the ratio must know of its validation, as whole sentences.
    pub fn warnings(&self) -> Vec<String> {
        let Performance { cllr, speakers, .. } = self.performance;
        let mut warnings = Vec::new();
        if self.is_nearly_useless() {
            warnings.push(format!(
                "In tests like this case the system’s ratios were little or no better than no answer \
                 (Cllr {cllr:.2}). Do not rely on this ratio."
            ));
        }
        if !self.has_same_conditions {
            warnings.push("Too few of the tests were recorded or typed as this case was, so they include other conditions.".into());
        }
        if !self.has_like_lengths {
            warnings.push("Too few of the tests have this case’s amount of speech, so they include much longer or shorter ones.".into());
        }
        if speakers < FEW_SPEAKERS {
            warnings.push(format!(
                "The tests rest on only {speakers} speakers, so their figures are rough."
            ));
        }
        warnings
    }

    /// `llr` is the case's ratio.
    pub(crate) fn html(&self, llr: f64, interval: Option<[f64; 2]>) -> Markup {
        let figures = &self.performance;
        let length = |length: Option<[usize; 2]>| {
            Some(format!("about {} {}", range(length?), self.unit.as_ref()?))
        };
        let reach = if llr >= 0.0 { "or more" } else { "or less" };
        let plot = ratios::tippett_of_case(&figures.scores, llr, interval);
        html! {
            p {
                "The background’s speakers were split into parts. Each part was scored by a system that was \
                 fitted without it, and its scores became ratios by a calibration that was learned from the \
                 other parts. Only the limits on a ratio come from all the parts. Below are the comparisons most \
                 like this case, of those that were not refused. They are from all of the background’s groups, \
                 and each compares speakers of one group."
            }
            .beside {
                dl {
                    dt { "Conditions" }
                    dd { (printable(&Vec::from_iter(self.conditions.iter().map(in_conditions)).join("; "))) @if !self.has_same_conditions { ", and others" } }
                    dt { "Known samples" }
                    dd { (range(self.known_sides)) @if let Some(length) = length(self.known_length) { ", of " (length) " each" } }
                    @if let Some(length) = length(self.questioned_length) { dt { "Questioned" } dd { (length) } }
                    dt { "Comparisons" }
                    dd { (figures.targets) " same-speaker and " (figures.nontargets) " different-speaker, among " (counted(figures.speakers, "speaker")) }
                    dt { "Cost of the ratios (Cllr)" }
                    dd { (figures.cllr_text()) ". 0 is perfect, and 1 is no better than never answering." }
                    dt { "Least possible cost" }
                    dd { (format!("{:.2}", figures.min_cllr)) ", with a perfect calibration" }
                    dt { "Equal error rate" }
                    dd { (percent(figures.eer)) "%, where a threshold on the ratio makes both errors equally often" }
                    @if llr.abs() >= NO_SUPPORT.ln() {
                        dt { "A ratio of " (in_numbers(llr)) " " (reach) }
                        dd { "Different speakers got it in " (self.as_strong(false)) ". The same speaker got it in " (self.as_strong(true)) "." }
                    }
                }
                .figures { (plot.svg()) }
            }
            p.small {
                "The plot shows what share of each kind of comparison got a ratio beyond each value. The comparisons share speakers, so the upper \
                 limit beside a count of none is 3 over the number of pairs of speakers. They are of the background’s own \
                 recordings; any condition but “original” is those same recordings altered, or a set that was \
                 supplied for training. If a speaker’s sessions there share a microphone, a room or a style \
                 that this case’s samples do not, the figures flatter the system."
            }
        }
    }
}
