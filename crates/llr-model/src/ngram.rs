//! The n-gram likelihood ratio: Σ p(test) · ln(((1 − α) · p(speaker) + α · f) / f).

use serde::{Deserialize, Serialize};

use crate::error::{Error, positive};
use crate::frequencies::FrequencyRow;
use crate::smoothing::Smoothing;

/// The relative frequency f of each n-gram in the pooled background.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct NgramBackground {
    frequencies: Vec<f64>,
}

#[derive(Deserialize)]
struct Unchecked {
    frequencies: Vec<f64>,
}

impl TryFrom<Unchecked> for NgramBackground {
    type Error = Error;

    fn try_from(stored: Unchecked) -> Result<Self, Error> {
        Self::new(stored.frequencies)
    }
}

impl NgramBackground {
    /// Takes one frequency per column; each must be above 0.
    pub fn new(frequencies: Vec<f64>) -> Result<Self, Error> {
        if frequencies.is_empty() {
            return Err(Error::EmptyBackground);
        }
        for &frequency in &frequencies {
            positive("a background frequency", frequency)?;
        }
        Ok(Self { frequencies })
    }

    /// Smooths a speaker's frequencies towards the background.
    pub fn adapt(
        &self,
        speaker: impl FrequencyRow,
        alpha: Smoothing,
    ) -> Result<NgramSpeaker, Error> {
        let Smoothing(alpha) = alpha;
        let mut log_ratios = vec![alpha.ln(); self.frequencies.len()];
        for (column, p) in speaker.entries(self.frequencies.len())? {
            log_ratios[column] = ((1.0 - alpha) * p / self.frequencies[column] + alpha).ln();
        }
        Ok(NgramSpeaker { log_ratios })
    }
}

/// A speaker's log ratio to the background for every n-gram.
#[derive(Debug, Clone)]
pub struct NgramSpeaker {
    log_ratios: Vec<f64>,
}

impl NgramSpeaker {
    /// The log-likelihood ratio per n-gram of the test.
    pub fn score(&self, test: impl FrequencyRow) -> Result<f64, Error> {
        Ok(self.contributions(test)?.map(|(_, term)| term).sum())
    }

    /// The terms of [`score`](Self::score), each with its column.
    pub fn contributions(
        &self,
        test: impl FrequencyRow,
    ) -> Result<impl Iterator<Item = (usize, f64)>, Error> {
        Ok(test
            .entries(self.log_ratios.len())?
            .map(|(column, p)| (column, p * self.log_ratios[column])))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Frequencies;

    fn sparse(dense: &[f32]) -> (Vec<u32>, Vec<f32>) {
        (0..)
            .zip(dense.iter().copied())
            .filter(|&(_, p)| p > 0.0)
            .unzip()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn equals_the_dense_formula(
            rows in prop::collection::vec((1e-6..1.0_f64, -1.0..1.0_f32, -1.0..1.0_f32), 1..30),
            alpha in 0.01..1.0_f64,
        ) {
            let speaker: Vec<f32> = rows.iter().map(|row| row.1.max(0.0)).collect();
            let test: Vec<f32> = rows.iter().map(|row| row.2.max(0.0)).collect();
            let expected: f64 = rows.iter().enumerate().map(|(i, &(f, ..))| {
                f64::from(test[i]) * (((1.0 - alpha) * f64::from(speaker[i]) + alpha * f) / f).ln()
            }).sum();

            let background = NgramBackground::new(rows.iter().map(|row| row.0).collect())?;
            let (speaker, test) = (sparse(&speaker), sparse(&test));
            let model = background.adapt(Frequencies::new(&speaker.0, &speaker.1)?, Smoothing::new(alpha)?)?;
            prop_assert!((model.score(Frequencies::new(&test.0, &test.1)?)? - expected).abs() < 1e-10);
        }
    }

    #[test]
    fn refuses_what_would_give_no_number() {
        assert!(Smoothing::new(0.0).is_err());
        assert!(NgramBackground::new(vec![0.5, 0.0]).is_err());
        assert!(Frequencies::new(&[0], &[f32::NAN]).is_err());
        let background = NgramBackground::new(vec![1.0]).unwrap();
        let outside = background.adapt(Frequencies::new(&[1], &[1.0]).unwrap(), Smoothing(0.5));
        assert_eq!(
            outside.unwrap_err(),
            Error::OutOfRange { index: 1, size: 1 }
        );
    }
}
