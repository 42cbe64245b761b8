//! Moving a log-likelihood ratio to the population of a few reference speakers.
//!
//! The background's different speakers get log ratios with a mean μ and a deviation σ, which depend on the
//! amount of speech. A *score* here is a log ratio less that μ, over that σ. With z the case's score, and a and b
//! the mean scores of its two samples against the references,
//!
//! llr = 0.85 · μ · t² · min(1, s / 0.7)² + σ · t · (z − (a + b) / 2) · min(1, 1.1 / s), with t = min(1, √(3 / |μ|)).
//!
//! The spread s is the root mean square of z − (a + b) / 2 over the pairs of references, each pair being
//! judged by the others. So strangers like the references get about what the background's strangers got.

use std::iter::zip;

use crate::CohortStatistics;

/// The factor on μ in the formula above. It is below 1 because a few references describe different-speaker scores less
/// surely than a background does, and say nothing of same-speaker scores.
const SHARE_OF_MEAN: f64 = 0.85;
/// The greatest |μ|, as a natural-log ratio, that is carried over to another population. A larger |μ| means that the
/// background's speakers are easier to tell apart. Assuming as much of other speakers would gain little, since a few
/// references limit the ratio anyway, and it would wrongly exclude true speakers wherever the system is weaker.
const STRONGEST: f64 = 3.0;
/// The greatest spread s that is taken as it is, where the background's is 1. Scores that spread more are scaled down.
const WIDEST: f64 = 1.1;
/// Below this spread s, the scores are taken to tell speakers apart less well. The mean of well-calibrated Gaussian log
/// ratios is minus half their variance, so μ then shrinks as the square of the spread.
const BUNCHED: f64 = 0.7;
/// A sample is unlike the references if its mean score against them is below their mean against each other by this many
/// standard deviations of their own means, and also by at least [`FOREIGN_SCORE`].
const FOREIGN_DEVIATIONS: f64 = 3.0;
/// The least such gap, in standard deviations of the background's different-speaker log ratios.
const FOREIGN_SCORE: f64 = 1.0;

/// Two references are one speaker if their score is this many deviations above the lower quartile of all the pairs. The
/// deviation is taken from the low scores, which are strangers' even if every speaker is there several times.
const SAME_SPEAKER: f64 = 6.0;
/// The least standard deviation that is assumed in that test.
const LEAST_DEVIATION: f64 = 0.8;

/// What some references score against each other.
#[derive(Debug, Clone)]
pub struct Panel {
    /// Symmetric, with zeros on the diagonal.
    scores: Vec<Vec<f64>>,
    /// Each one's sum of scores against the others.
    totals: Vec<f64>,
    spread: f64,
}

/// What one comparison scores, and what its samples score against each reference.
#[derive(Debug, Clone)]
pub struct PanelCase {
    /// The known against the questioned sample.
    pub score: f64,
    /// The known sample against each reference.
    pub of_known: Vec<f64>,
    /// The questioned sample likewise.
    pub of_questioned: Vec<f64>,
    /// μ and σ for as much speech as the comparison has.
    pub strangers: CohortStatistics,
}

impl Panel {
    /// `scores` has a row and a column for each of four references or more. Its diagonal is not read.
    pub fn new(scores: &[Vec<f64>]) -> Self {
        let size = scores.len();
        let both_ways = |a: usize, b: usize| match a == b {
            true => 0.0,
            false => scores[a][b].midpoint(scores[b][a]),
        };
        let row = |a| Vec::from_iter((0..size).map(|b| both_ways(a, b)));
        let scores = Vec::from_iter((0..size).map(row));
        let totals = Vec::from_iter(scores.iter().map(|row| row.iter().sum::<f64>()));
        let mut squares = 0.0;
        for (a, row) in scores.iter().enumerate() {
            for (b, score) in row[..a].iter().enumerate() {
                let usual = (totals[a].midpoint(totals[b]) - score) / (size - 2) as f64;
                squares += (score - usual).powi(2);
            }
        }
        let spread = (squares / pairs(size)).sqrt();
        Self {
            scores,
            totals,
            spread,
        }
    }

    /// The number of pairs of references.
    pub fn pairs(&self) -> f64 {
        pairs(self.scores.len())
    }

    /// For each reference, the first of the earlier ones who seems to be the same speaker, if any does.
    pub fn repeats(&self) -> Vec<Option<usize>> {
        let rows = self.scores.iter().enumerate();
        let mut all = Vec::from_iter(rows.clone().flat_map(|(at, row)| row[..at].iter().copied()));
        all.sort_by(f64::total_cmp);
        let quantile = |share: f64| all[(share * all.len() as f64) as usize];
        // A Gaussian has these quantiles about one deviation apart.
        let deviation = (quantile(0.4) - quantile(0.1)).max(LEAST_DEVIATION);
        let least = quantile(0.25) + SAME_SPEAKER * deviation;
        rows.map(|(at, row)| row[..at].iter().position(|&score| score >= least))
            .collect()
    }

    /// The log ratio of a case.
    pub fn llr(&self, case: &PanelCase) -> f64 {
        let usual = mean(&case.of_known).midpoint(mean(&case.of_questioned));
        self.llr_of_excess(case.score - usual, case.strangers)
    }

    /// The log ratio that each reference would get against a sample, which has these `scores` against them.
    pub fn llrs_of_references(&self, scores: &[f64], strangers: CohortStatistics) -> Vec<f64> {
        let (total, others) = (scores.iter().sum::<f64>(), (scores.len() - 1) as f64);
        let llr = |(score, own): (&f64, &f64)| {
            self.llr_of_excess(score - (total - score).midpoint(*own) / others, strangers)
        };
        zip(scores, &self.totals).map(llr).collect()
    }

    /// How much a case's log ratio would vary with other references of the same population. This is the
    /// jackknife's standard error.
    pub fn deviation(&self, case: &PanelCase) -> f64 {
        let without = |left_out: usize| {
            let rows = except(&self.scores, left_out).into_iter();
            let panel = Self::new(&Vec::from_iter(rows.map(|row| except(&row, left_out))));
            panel.llr(&PanelCase {
                of_known: except(&case.of_known, left_out),
                of_questioned: except(&case.of_questioned, left_out),
                ..*case
            })
        };
        let llrs = Vec::from_iter((0..self.scores.len()).map(without));
        let centre = mean(&llrs);
        let squares = Vec::from_iter(llrs.iter().map(|llr| (llr - centre).powi(2)));
        (mean(&squares) * (llrs.len() - 1) as f64).sqrt()
    }

    /// Whether the references are far more like each other than like either sample of a case.
    pub fn is_foreign(&self, case: &PanelCase) -> bool {
        let others = (self.totals.len() - 1) as f64;
        let own = CohortStatistics::of(&Vec::from_iter(self.totals.iter().map(|sum| sum / others)));
        let nearer = mean(&case.of_known).max(mean(&case.of_questioned));
        own.mean - nearer > FOREIGN_SCORE.max(FOREIGN_DEVIATIONS * own.deviation)
    }

    fn llr_of_excess(&self, excess: f64, strangers: CohortStatistics) -> f64 {
        let tempered = (STRONGEST / strangers.mean.abs()).sqrt().min(1.0);
        let centre =
            SHARE_OF_MEAN * strangers.mean * (tempered * (self.spread / BUNCHED).min(1.0)).powi(2);
        centre + tempered * strangers.deviation * excess * (WIDEST / self.spread).min(1.0)
    }
}

fn pairs(references: usize) -> f64 {
    (references * (references - 1) / 2) as f64
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn except<T: Clone>(all: &[T], left_out: usize) -> Vec<T> {
    [&all[..left_out], &all[left_out + 1..]].concat()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    const STRANGERS: CohortStatistics = CohortStatistics {
        mean: -2.0,
        deviation: 2.0,
    };

    /// So many references and a case of two strangers, whose scores are all N(`shift`, `spread`²).
    fn draw(rng: &mut StdRng, size: usize, shift: f64, spread: f64) -> (Panel, PanelCase) {
        let mut row = || Vec::from_iter((0..size).map(|_| shift + spread * gaussian(rng)));
        let lower = Vec::from_iter((0..size).map(|_| row()));
        let mirrored = |a: usize| (0..size).map(|b| lower[a.max(b)][a.min(b)]).collect();
        let case = PanelCase {
            score: row()[0],
            of_known: row(),
            of_questioned: row(),
            strangers: STRANGERS,
        };
        (Panel::new(&Vec::from_iter((0..size).map(mirrored))), case)
    }

    #[test]
    fn a_case_is_as_worked_by_hand() {
        // The first two score 9 and the others 5. Judged by the rest, the first pair is 4 too high, the four mixed
        // pairs are 1 too low, and the last is as usual. So s² is 20 / 6.
        let mut scores = vec![vec![5.0; 4]; 4];
        (scores[0][1], scores[1][0]) = (10.0, 8.0);
        let (panel, narrowed) = (Panel::new(&scores), 1.1 / (20.0_f64 / 6.0).sqrt());
        let case = PanelCase {
            score: 8.0,
            of_known: vec![4.0; 4],
            of_questioned: vec![5.0, 5.0, 5.0, 9.0],
            strangers: STRANGERS,
        };
        assert!((panel.llr(&case) - (-1.7 + 2.0 * 3.0 * narrowed)).abs() < 1e-12);
        let strong = PanelCase {
            strangers: CohortStatistics {
                mean: -12.0,
                deviation: 4.0,
            },
            ..case.clone()
        };
        assert!((panel.llr(&strong) - (-2.55 + 2.0 * 3.0 * narrowed)).abs() < 1e-12);
        let last = panel.llrs_of_references(&case.of_questioned, STRANGERS)[3];
        assert!((last - (-1.7 + 2.0 * 4.0 * narrowed)).abs() < 1e-12);
    }

    #[test]
    fn strangers_seldom_reach_ten_whatever_their_population_scores() {
        let rng = &mut StdRng::seed_from_u64(1);
        for (shift, spread) in [(0.0, 1.0), (4.0, 1.0), (4.0, 2.5), (2.0, 0.3)] {
            let (mut high, mut foreign) = (0, 0);
            for _ in 0..2000 {
                let (panel, case) = draw(rng, 12, shift, spread);
                high += usize::from(panel.llr(&case) >= 10_f64.ln());
                foreign += usize::from(panel.is_foreign(&case));
            }
            assert!(
                high < 100 && foreign < 20,
                "{shift} {spread}: {high} {foreign}"
            );
        }
    }

    #[test]
    fn the_deviation_is_that_between_panels() {
        let rng = &mut StdRng::seed_from_u64(2);
        for size in [10, 40] {
            let (mut llrs, mut stated) = (Vec::new(), Vec::new());
            for _ in 0..200 {
                let (panel, mut case) = draw(rng, size, 3.0, 1.5);
                case.score = 7.0;
                llrs.push(panel.llr(&case));
                stated.push(panel.deviation(&case));
            }
            let ratio = mean(&stated) / CohortStatistics::of(&llrs).deviation;
            assert!((0.85..1.4).contains(&ratio), "{size}: {ratio}");
        }
    }

    #[test]
    fn a_speaker_who_is_there_several_times_is_found() {
        let (mut panel, _) = draw(&mut StdRng::seed_from_u64(4), 12, 3.0, 0.8);
        assert_eq!(panel.repeats(), [None; 12]);
        for (a, row) in panel.scores.iter_mut().enumerate() {
            row.iter_mut()
                .skip(a % 3)
                .step_by(3)
                .for_each(|score| *score += 8.0);
        }
        assert!(
            panel
                .repeats()
                .into_iter()
                .eq((0..12).map(|at| (at >= 3).then_some(at % 3)))
        );
    }

    #[test]
    fn samples_that_are_both_far_from_the_references_are_foreign() {
        let (panel, mut case) = draw(&mut StdRng::seed_from_u64(3), 12, 4.0, 1.0);
        case.of_known.fill(0.0);
        assert!(!panel.is_foreign(&case));
        case.of_questioned.fill(0.0);
        assert!(panel.is_foreign(&case));
    }
}
