//! Code-excited linear prediction, which AMR, G.729 and Speex use at 8 kHz.
//!
//! Every 5 ms the coder picks a repeat of its earlier excitation and a few pulses, so that their
//! sound is closest to the speech under a perceptual weighting. It is none of those standards: it
//! has their structure, and no bit stream.

use crate::draws::Draws;
use crate::level::root_mean_square;
use crate::prediction::{Memory, Predictor};
use crate::sums::dot;

const RATE: usize = 8000;
const SUBFRAME: usize = 40;
const SUBFRAMES_PER_FRAME: usize = 4;
/// Repeats are sought for voices from this many hertz to this many.
const LOWEST_PITCH: usize = 55;
const HIGHEST_PITCH: usize = 400;
const GREATEST_REPEAT_GAIN: f32 = 1.1;
/// The pairs of factors that widen the predictor's peaks into the zeros and poles of a filter.
const WEIGHTING: [f32; 2] = [0.92, 0.6];
const POSTFILTER: [f32; 2] = [0.55, 0.72];

/// One coder of the family.
pub(crate) struct Celp {
    /// The pulses in each subframe.
    pulses: usize,
    /// The step to which the arcsines of the reflection coefficients are rounded.
    step: f32,
    has_postfilter: bool,
}

/// The filter from excitation to weighted sound, with its past.
#[derive(Clone, Default)]
struct Hearing {
    synthesis: Memory,
    weighting: Memory,
}

impl Celp {
    pub fn draw(draws: &mut Draws) -> Self {
        Self {
            pulses: (draws.setting(0.0..2.2).exp() * 1.4) as usize,
            step: draws.setting(0.03..0.15),
            has_postfilter: draws.is_heads(),
        }
    }

    /// The samples as they are heard after coding.
    pub fn apply(&self, samples: &[f32]) -> Vec<f32> {
        let mut excitation = vec![0.0; RATE / LOWEST_PITCH];
        let mut error = Hearing::default();
        let [mut analysis, mut synthesis, mut postfilter] = <[Memory; 3]>::default();
        let mut heard = Vec::with_capacity(samples.len());
        for (speech, predictor) in samples.chunks(SUBFRAME).zip(self.predictors(samples)) {
            let mut residual = analysis.filter(speech, &predictor, &Predictor::NONE);
            let target = error.clone().hear(&residual, &predictor);
            let chosen = self.choose(target, &excitation, &predictor);
            add_scaled(&mut residual, -1.0, &chosen);
            error.hear(&residual, &predictor);
            let mut sound = synthesis.filter(&chosen, &Predictor::NONE, &predictor);
            if self.has_postfilter {
                let [zeros, poles] = POSTFILTER.map(|factor| predictor.widened(factor));
                let sharpened = postfilter.filter(&sound, &zeros, &poles);
                let gain =
                    root_mean_square(&sound) / root_mean_square(&sharpened).max(f32::MIN_POSITIVE);
                sound = sharpened.iter().map(|sample| sample * gain).collect();
            }
            heard.extend(sound);
            excitation.extend(chosen);
        }
        heard
    }

    /// One for each subframe, between those of the frames around it.
    fn predictors(&self, samples: &[f32]) -> Vec<Predictor> {
        let frame = SUBFRAME * SUBFRAMES_PER_FRAME;
        let reflections_at = |time: usize| {
            let around =
                time.saturating_sub(frame * 3 / 4)..samples.len().min(time + frame * 3 / 4);
            let exact = Predictor::reflections(samples.get(around).unwrap_or_default());
            let rounded = |value: f32| {
                ((value.asin() / self.step).round() * self.step)
                    .sin()
                    .clamp(-0.995, 0.995)
            };
            Vec::from_iter(exact.into_iter().map(rounded))
        };
        let edges: Vec<Vec<f32>> = (0..=samples.len().div_ceil(frame))
            .map(|index| reflections_at(index * frame))
            .collect();
        let mut predictors = Vec::new();
        for pair in edges.windows(2) {
            for subframe in 0..SUBFRAMES_PER_FRAME {
                let share = (subframe as f32 + 0.5) / SUBFRAMES_PER_FRAME as f32;
                let between = pair[0]
                    .iter()
                    .zip(&pair[1])
                    .map(|(old, new)| old + share * (new - old));
                predictors.push(Predictor::from_reflections(between));
            }
        }
        predictors
    }

    /// The excitation whose weighted sound is closest to `target`.
    fn choose(&self, mut target: Vec<f32>, past: &[f32], predictor: &Predictor) -> Vec<f32> {
        let sound_of = |excitation: &[f32]| Hearing::default().hear(excitation, predictor);
        let gain_for = |sound: &[f32], target: &[f32]| {
            dot(sound, target) / dot(sound, sound).max(f32::MIN_POSITIVE)
        };
        let mut impulse = vec![0.0; target.len()];
        impulse[0] = 1.0;
        let response = sound_of(&impulse);

        let repeat = self.best_repeat(past, &correlations(&target, &response));
        let sound = sound_of(&repeat);
        let gain = gain_for(&sound, &target).clamp(0.0, GREATEST_REPEAT_GAIN);
        add_scaled(&mut target, -gain, &sound);

        let pulses = self.best_pulses(
            correlations(&target, &response),
            &correlations(&response, &response),
        );
        let mut chosen = vec![0.0; target.len()];
        add_scaled(&mut chosen, gain, &repeat);
        add_scaled(&mut chosen, gain_for(&sound_of(&pulses), &target), &pulses);
        chosen
    }

    /// `worth` is how well a pulse at each place would match the target.
    fn best_repeat(&self, past: &[f32], worth: &[f32]) -> Vec<f32> {
        let period = |lag: usize| &past[past.len() - lag..];
        let fit = |lag: usize| {
            let start = &period(lag)[..lag.min(worth.len())];
            dot(start, worth) / dot(start, start).sqrt().max(f32::MIN_POSITIVE)
        };
        let fits = (RATE / HIGHEST_PITCH..=RATE / LOWEST_PITCH).map(|lag| (lag, fit(lag)));
        let lag = fits
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(1, |(lag, _)| lag);
        period(lag)
            .iter()
            .copied()
            .cycle()
            .take(worth.len())
            .collect()
    }

    /// Pulses of size 1, picked one by one. `overlap` is that of two pulses' sounds, by their distance.
    fn best_pulses(&self, mut worth: Vec<f32>, overlap: &[f32]) -> Vec<f32> {
        let mut pulses = vec![0.0; worth.len()];
        for _ in 0..self.pulses {
            let best = (0..worth.len()).max_by(|&a, &b| worth[a].abs().total_cmp(&worth[b].abs()));
            let place = best.unwrap_or_default();
            let size = worth[place] / overlap[0];
            pulses[place] += size.signum();
            for (other, worth) in worth.iter_mut().enumerate() {
                *worth -= size * overlap[other.abs_diff(place)];
            }
        }
        pulses
    }
}

impl Hearing {
    fn hear(&mut self, excitation: &[f32], predictor: &Predictor) -> Vec<f32> {
        let sound = self
            .synthesis
            .filter(excitation, &Predictor::NONE, predictor);
        let [zeros, poles] = WEIGHTING.map(|factor| predictor.widened(factor));
        self.weighting.filter(&sound, &zeros, &poles)
    }
}

/// For each delay, the product of `signal` with `response` delayed by it.
fn correlations(signal: &[f32], response: &[f32]) -> Vec<f32> {
    (0..signal.len())
        .map(|delay| dot(&signal[delay..], response))
        .collect()
}

fn add_scaled(sum: &mut [f32], factor: f32, added: &[f32]) {
    for (sum, added) in sum.iter_mut().zip(added) {
        *sum += factor * added;
    }
}
