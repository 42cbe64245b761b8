//! Picking the right one out of a crowd.

use crate::Score;

/// How the right candidate's score stands among its rivals'.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Lineup {
    rivals: usize,
    beaten: usize,
    tied: usize,
}

impl Lineup {
    /// From the right candidate's score, and one score for each other candidate.
    pub fn new(score: impl Score, rivals: impl IntoIterator<Item: Score>) -> Self {
        let score = score.to_f64();
        let mut lineup = Self::default();
        for rival in rivals.into_iter().map(Score::to_f64) {
            lineup.rivals += 1;
            lineup.beaten += usize::from(rival < score);
            lineup.tied += usize::from(rival == score);
        }
        lineup
    }

    /// The number of candidates, the right one included.
    pub fn size(self) -> usize {
        self.rivals + 1
    }

    /// The chance that the right candidate comes first in a `crowd` of itself and rivals that are drawn
    /// at random. Ties are broken at random. There is none for a crowd that is empty or too large.
    pub fn top1(self, crowd: usize) -> Option<f64> {
        if crowd == 0 || crowd > self.size() {
            return None;
        }
        // With b of the rivals behind it, the chance is C(b, crowd − 1) / C(rivals, crowd − 1).
        let all_behind = |behind: usize| -> f64 {
            let draw = |drawn| behind.saturating_sub(drawn) as f64 / (self.rivals - drawn) as f64;
            (0..crowd - 1).map(draw).product()
        };
        let sum: f64 = (self.beaten..=self.beaten + self.tied)
            .map(all_behind)
            .sum();
        Some(sum / (self.tied + 1) as f64)
    }
}
