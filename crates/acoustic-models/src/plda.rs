//! Two-covariance PLDA: fitting, enrolment and scoring.

use serde::{Deserialize, Serialize};

use crate::covariance::{Basis, Moments, mean};
use crate::error::{Error, MAX_PLDA_DIMENSIONS, Result, check_size, check_values, require};

/// How far each covariance is moved towards a simpler one, from 0 (not at all) to 1 (fully).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PldaSettings {
    /// Moves W towards the multiple of the identity that has the same trace.
    pub within_shrinkage: f64,
    /// Moves B towards the multiple of the shrunk W that has the same trace of W⁻¹B.
    pub between_shrinkage: f64,
}

/// The model x = y + e, where a speaker is y ~ N(μ, B) and each of their rows adds e ~ N(0, W).
///
/// W is the pooled within-speaker covariance. B is the covariance of the speakers' means, less the
/// part that W explains, with negative variances raised to zero. The model is held in the basis
/// where W = I and B = diag(ψ).
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plda {
    mean: Vec<f64>,
    axes: Vec<Vec<f64>>,
    /// ψ.
    between: Vec<f64>,
}

/// A row in a [`Plda`]'s basis, ready to be enrolled or scored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PldaPoint {
    coordinates: Vec<f64>,
}

/// An enrolled speaker. The log-likelihood ratio of a point u is offset + Σ (linear + quadratic·u)·u.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PldaSpeaker {
    offset: f64,
    linear: Vec<f64>,
    quadratic: Vec<f64>,
}

impl Plda {
    /// Fits the model on background rows, each labelled with any integer for its speaker.
    ///
    /// # Errors
    /// A setting out of range, rows of different or too great length, an unusable value, a single
    /// speaker, or a within-speaker covariance that is singular after shrinking.
    pub fn fit(
        settings: &PldaSettings,
        rows: &[impl AsRef<[f64]>],
        speakers: &[usize],
    ) -> Result<Self> {
        let (within, between) = (settings.within_shrinkage, settings.between_shrinkage);
        for (name, value) in [("within_shrinkage", within), ("between_shrinkage", between)] {
            require((0.0..=1.0).contains(&value), name, value, "between 0 and 1")?;
        }
        let rows: Vec<&[f64]> = rows.iter().map(AsRef::as_ref).collect();
        let size = match rows.first().ok_or(Error::Empty("background rows"))?.len() {
            0 => return Err(Error::Empty("dimensions")),
            size @ 1..=MAX_PLDA_DIMENSIONS => size,
            found => return Err(Error::TooManyDimensions(found)),
        };
        check_size("speaker labels", speakers.len(), rows.len())?;
        for row in &rows {
            check_values("dimensions", row, size)?;
        }

        let moments = Moments::estimate(&rows, speakers)?;
        let Basis { axes, variances } = moments.diagonalise(within)?;
        let average = variances.iter().map(|psi| psi.max(0.0)).sum::<f64>() / size as f64;
        let shrink = |psi: f64| (1.0 - between) * psi.max(0.0) + between * average;
        Ok(Self {
            mean: moments.mean,
            axes,
            between: variances.into_iter().map(shrink).collect(),
        })
    }

    /// Puts a row in the model's basis.
    ///
    /// # Errors
    /// Another length than the background's rows, or an unusable value.
    pub fn project(&self, row: &[f64]) -> Result<PldaPoint> {
        check_values("dimensions", row, self.mean.len())?;
        let along = |axis: &Vec<f64>| -> f64 {
            axis.iter()
                .zip(row)
                .zip(&self.mean)
                .map(|((a, x), mean)| a * (x - mean))
                .sum()
        };
        Ok(PldaPoint {
            coordinates: self.axes.iter().map(along).collect(),
        })
    }

    /// The speaker who produced all of `points`.
    ///
    /// Along each axis, n points with mean ū predict the speaker's next one as N(g·n·ū, 1 + g),
    /// where g = ψ/(n·ψ + 1). A stranger's is N(0, 1 + ψ).
    ///
    /// # Errors
    /// No points, or points from a model of another size.
    pub fn enrol<'a>(
        &self,
        points: impl IntoIterator<Item = &'a PldaPoint>,
    ) -> Result<PldaSpeaker> {
        let rows: Vec<&[f64]> = points
            .into_iter()
            .map(|point| &point.coordinates[..])
            .collect();
        if rows.is_empty() {
            return Err(Error::Empty("enrolment rows"));
        }
        for row in &rows {
            check_size("dimensions", row.len(), self.between.len())?;
        }
        let n = rows.len() as f64;
        let mut speaker = PldaSpeaker {
            offset: 0.0,
            linear: Vec::new(),
            quadratic: Vec::new(),
        };
        for (average, psi) in mean(&rows).into_iter().zip(&self.between) {
            let gain = psi / (n * psi + 1.0);
            let (centre, same, other) = (gain * n * average, 1.0 + gain, 1.0 + psi);
            speaker.offset += 0.5 * ((other / same).ln() - centre * centre / same);
            speaker.linear.push(centre / same);
            speaker.quadratic.push(0.5 * (other.recip() - same.recip()));
        }
        Ok(speaker)
    }
}

impl PldaSpeaker {
    /// ln p(test | this speaker) − ln p(test | an unknown speaker). Higher means "same speaker".
    ///
    /// # Errors
    /// A point from a model of another size.
    pub fn llr(&self, test: &PldaPoint) -> Result<f64> {
        check_size("dimensions", test.coordinates.len(), self.linear.len())?;
        let terms = test
            .coordinates
            .iter()
            .zip(&self.linear)
            .zip(&self.quadratic);
        Ok(self.offset + terms.map(|((u, b), a)| (b + a * u) * u).sum::<f64>())
    }
}
