//! Formants by Burg's linear prediction, as Praat's “To Formant (burg)” finds them.

use std::f64::consts::TAU;

use faer::Mat;
use realfft::RealFftPlanner;

use crate::SAMPLE_RATE;
use crate::spectrum::HOP;

/// The Gaussian window lasts this many seconds, which resolves as much as a Hamming window of half that.
const WINDOW_SECONDS: f64 = 0.05;
/// A pole this near to 0 or to the ceiling, in hertz, is the spectrum's slope and no formant.
const MARGIN: f64 = 50.0;

/// How formants are sought.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Analysis {
    /// In hertz, and a multiple of 50.
    pub ceiling: usize,
    /// Two for each formant.
    pub poles: usize,
    pub emphasis_from: f64,
    /// An F1 under this many hertz cannot be trusted.
    pub lowest_f1: f64,
}

impl Analysis {
    /// Praat's advice for men and for women.
    pub const LOW_VOICE: Self = Self {
        ceiling: 5000,
        poles: 10,
        emphasis_from: 50.0,
        lowest_f1: 0.0,
    };
    pub const HIGH_VOICE: Self = Self {
        ceiling: 5500,
        ..Self::LOW_VOICE
    };
    /// With a higher ceiling, the edge of the band would be taken for a formant.
    pub const NARROW_BAND: Self = Self {
        ceiling: 3400,
        poles: 7,
        ..Self::LOW_VOICE
    };
    /// The line has taken the lowest frequencies away already, and more emphasis there would raise F1. Even so,
    /// the band's lower edge makes an F1 of 390 Hz read as 420 Hz, and one of 270 Hz as 370 Hz.
    pub const TELEPHONE: Self = Self {
        emphasis_from: 500.0,
        lowest_f1: 450.0,
        ..Self::NARROW_BAND
    };
}

/// One piece, ready to be measured at any time.
pub(super) struct FormantMeter {
    analysis: Analysis,
    /// At twice the ceiling, and emphasised.
    samples: Vec<f64>,
    window: Vec<f64>,
}

impl FormantMeter {
    pub fn new(samples: &[f32], analysis: Analysis) -> Self {
        let rate = 2.0 * analysis.ceiling as f64;
        let mut samples = resampled(samples, 2 * analysis.ceiling);
        let emphasis = (-TAU * analysis.emphasis_from / rate).exp();
        for at in (1..samples.len()).rev() {
            samples[at] -= emphasis * samples[at - 1];
        }
        let (length, edge) = ((WINDOW_SECONDS * rate) as usize, (-12.0_f64).exp());
        let weight = |at: usize| {
            let from_middle = (at as f64 - (length - 1) as f64 / 2.0) / (length + 1) as f64;
            ((-48.0 * from_middle.powi(2)).exp() - edge) / (1.0 - edge)
        };
        Self {
            analysis,
            samples,
            window: (0..length).map(weight).collect(),
        }
    }

    /// The formants at a `time` in seconds, ascending. There are none where the window does not fit, or is silent.
    pub fn at(&self, time: f64) -> Vec<f64> {
        let (ceiling, length) = (self.analysis.ceiling as f64, self.window.len());
        let start = ((2.0 * ceiling * time).round() as usize).checked_sub(length / 2);
        let Some(frame) = start.and_then(|start| self.samples.get(start..start + length)) else {
            return Vec::new();
        };
        let frame = Vec::from_iter(
            frame
                .iter()
                .zip(&self.window)
                .map(|(sample, weight)| sample * weight),
        );
        let Some(predictor) = burg(frame, self.analysis.poles) else {
            return Vec::new();
        };
        let companion = Mat::from_fn(predictor.len(), predictor.len(), |row, column| match row {
            0 => predictor[column],
            _ => f64::from(row == column + 1),
        });
        let poles = companion.eigenvalues().unwrap_or_default().into_iter();
        let mut formants =
            Vec::from_iter(poles.map(|pole| 2.0 * ceiling * pole.im.atan2(pole.re) / TAU));
        formants.retain(|hertz| (MARGIN..ceiling - MARGIN).contains(hertz));
        formants.sort_by(f64::total_cmp);
        formants
    }
}

/// The weights that predict a sample from the `order` before it, the nearest first.
fn burg(frame: Vec<f64>, order: usize) -> Option<Vec<f64>> {
    let (mut forward, mut backward, mut predictor) = (frame.clone(), frame, Vec::<f64>::new());
    for _ in 0..order {
        forward.remove(0);
        backward.pop();
        let (mut products, mut squares) = (0.0, 0.0);
        for (ahead, behind) in forward.iter().zip(&backward) {
            products += ahead * behind;
            squares += ahead * ahead + behind * behind;
        }
        let reflection = Some(2.0 * products / squares).filter(|own| own.is_finite())?;
        for (ahead, behind) in forward.iter_mut().zip(&mut backward) {
            (*ahead, *behind) = (*ahead - reflection * *behind, *behind - reflection * *ahead);
        }
        let both_ways = predictor.iter().zip(predictor.iter().rev());
        predictor = both_ways
            .map(|(own, mirrored)| own - reflection * mirrored)
            .chain([reflection])
            .collect();
    }
    Some(predictor)
}

/// The samples at a lower `rate`, with everything up to half of it kept whole. A filter that rolled off before
/// that would pull the highest formant down.
fn resampled(samples: &[f32], rate: usize) -> Vec<f64> {
    // The zeros after the piece keep its end from ringing into its start.
    let length = (samples.len() / HOP + 16).next_power_of_two() * HOP;
    let mut planner = RealFftPlanner::<f64>::new();
    let (forward, inverse) = (
        planner.plan_fft_forward(length),
        planner.plan_fft_inverse(length * rate / SAMPLE_RATE),
    );
    let (mut padded, mut bins) = (
        Vec::from_iter(samples.iter().copied().map(f64::from)),
        forward.make_output_vec(),
    );
    padded.resize(length, 0.0);
    forward
        .process(&mut padded, &mut bins)
        .expect("the buffers have the transform's size");
    bins.truncate(inverse.len() / 2);
    bins.push(0.0.into());
    let mut lowered = inverse.make_output_vec();
    inverse
        .process(&mut bins, &mut lowered)
        .expect("the first and last bins are real");
    lowered.truncate(samples.len() * rate / SAMPLE_RATE);
    lowered
}
