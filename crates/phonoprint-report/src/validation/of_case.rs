//! The held-out trials that are most like one case.

use std::fmt;

use maud::{Markup, html};
use serde::Serialize;

use super::performance::{Performance, range};
use crate::plot::ratios;
use crate::ratio::{NO_SUPPORT, in_numbers};
use crate::text::{counted, percent, printable};

/// From this Cllr up, a report warns that its ratio should not be relied on. A Cllr of 1 is that of never answering.
const NEARLY_USELESS: f64 = 0.9;
/// Figures from fewer speakers than this are called rough.
const FEW_SPEAKERS: usize = 30;
/// The name of the condition in which the background was supplied.
pub(crate) const ORIGINAL: &str = "original";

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
                "In tests like this case the system’s ratios were little or no better than giving no answer (their \
                 cost in section 6 is {cllr:.2}). Do not rely on this ratio."
            ));
        }
        if !self.has_same_conditions {
            warnings.push("Too few of the method’s tests used speech that was recorded or typed as in this case, so \
                its error rates include tests in other conditions.".into());
        }
        if !self.has_like_lengths {
            warnings.push("Too few of the method’s tests had about as much speech as this case, so its error rates \
                include much longer or shorter samples.".into());
        }
        if speakers < FEW_SPEAKERS {
            warnings.push(format!(
                "The tests of the method that are like this case involve only {speakers} speakers, so its error rates \
                 are rough."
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
                "The method was tested on the background, where it is known who spoke. Its speakers were divided into \
                 several sets. Each set was tested with a system that was trained and calibrated on the other sets, \
                 so that it had not met those speakers. Only the limits on a ratio were taken from all the sets \
                 together. The figures below are for the test comparisons that are most like this case, leaving out \
                 any for which the program refused to give a ratio. If the background has groups, such as men and \
                 women, all the groups are included, and each comparison is within one group."
            }
            .beside {
                dl {
                    dt { "Conditions of the tests" }
                    dd { (printable(&Vec::from_iter(self.conditions.iter().map(conditions_in_words)).join("; "))) @if !self.has_same_conditions { "; and other conditions too" } }
                    dt { "Known samples in each test" }
                    dd { (range(self.known_sides)) @if let Some(length) = length(self.known_length) { ", \
                        of " (length) " each" } }
                    @if let Some(length) = length(self.questioned_length) { dt { "Questioned speech in each \
                        test" } dd { (length) } }
                    dt { "Comparisons" }
                    dd { (figures.targets) " same-speaker and " (figures.nontargets) " different-speaker, among " (counted(figures.speakers, "speaker")) }
                    dt { "Cost of the ratios (Cllr)" }
                    dd { (figures.cllr_text()) ". This standard measure penalises ratios that point the wrong way or \
                        are too weak: 0 is perfect, and 1 is no better than never \
                        answering." @if figures.cllr_interval.is_some() { " The range in brackets is its 95% \
                        interval." } }
                    dt { "Least possible cost" }
                    dd { (format!("{:.2}", figures.min_cllr)) ", if the same scores had been turned into ratios in \
                        the best possible way" }
                    dt { "Equal error rate" }
                    dd { (percent(figures.eer)) "%. This is how often a yes-or-no answer would be wrong, if the \
                        dividing line were set so that one person is taken for two as often as two people are taken \
                        for one." }
                    @if llr.abs() >= NO_SUPPORT.ln() {
                        dt { "A ratio of " (in_numbers(llr)) " " (reach) }
                        dd { "Two different people got such a ratio in " (self.as_strong(false)) ". Two samples of \
                            one person got it in " (self.as_strong(true)) "." }
                    }
                }
                .figures { (plot.svg()) }
            }
            p.small {
                "The plot shows, for each value of the ratio, what share of the same-speaker and of the \
                 different-speaker comparisons went beyond it. Where an error never occurred, its true rate may still \
                 be up to 3 divided by the number of pairs of speakers that were tested (a 95% limit). All the tests \
                 use the background’s own speech. A named condition is that speech after an alteration, such as a \
                 simulated room or telephone line, or a set that was supplied for training. The conditions were \
                 chosen because they measure most like this case’s samples, which does not show how those were really \
                 made. If a background speaker’s samples share a microphone, a room or a style of speaking, and this \
                 case’s samples do not, the figures make the method look better than it is."
            }
        }
    }
}

/// The conditions of a test's two samples, for a lay reader.
fn conditions_in_words([one, other]: &[String; 2]) -> String {
    let words = |name: &str| match name {
        ORIGINAL => "unaltered".to_owned(),
        _ => format!("in the condition called “{name}”"),
    };
    if one == other {
        format!("both samples {}", words(one))
    } else {
        format!("one sample {}, and the other {}", words(one), words(other))
    }
}
