//! The statistics behind Z-, T- and S-norm.

/// A standard deviation below this is rounding error in scores that do not vary.
const MIN_DEVIATION: f64 = 1e-12;

/// The mean and standard deviation of the scores that impostors get.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct CohortStatistics {
    /// The mean.
    pub mean: f64,
    /// The population standard deviation, or 1 where the scores do not vary.
    pub deviation: f64,
}

impl CohortStatistics {
    /// Of all the scores, of which there must be at least one.
    pub fn of(scores: &[f64]) -> Self {
        let n = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / n;
        let deviation = (scores.iter().map(|s| (s - mean).powi(2)).sum::<f64>() / n).sqrt();
        Self {
            mean,
            deviation: if deviation > MIN_DEVIATION {
                deviation
            } else {
                1.0
            },
        }
    }

    /// Of the `count` highest scores, as adaptive normalisation takes them.
    pub fn of_highest(scores: &[f64], count: usize) -> Self {
        let mut scores = scores.to_vec();
        if (1..scores.len()).contains(&count) {
            scores.select_nth_unstable_by(count, |a, b| b.total_cmp(a));
            scores.truncate(count);
        }
        Self::of(&scores)
    }

    /// (score − mean) / deviation.
    pub fn normalise(&self, score: f64) -> f64 {
        (score - self.mean) / self.deviation
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standardises_against_the_highest_scores() {
        let scores = [7.0, -50.0, 3.0, 0.0];
        assert_eq!(CohortStatistics::of_highest(&scores, 2).normalise(9.0), 2.0);
        assert_eq!(CohortStatistics::of_highest(&scores, 9).mean, -10.0);
        assert_eq!(CohortStatistics::of(&[1.0, 1.0]).normalise(3.0), 2.0);
    }
}
