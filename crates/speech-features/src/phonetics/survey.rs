//! The first pass over a sample, which finds its speech, its pitch and its band.

use crate::spectrum::{BIN_HZ, BINS, for_each_spectrum};
use crate::{Error, FRAME_SECONDS, PLAIN_MEASURES, SignalMeter, SpeechFinder, track_pitch};

/// If fewer frames than this are found to be speech, all of them are measured. A sustained vowel is too steady to be found.
const LEAST_SPEECH: usize = 50;
/// The band ends where the emphasised spectrum last comes within this share of its top, in steps of so many bins.
const CARRIED: f64 = 1e-4;
const STEP: usize = 4;
/// It ends by 4 kHz if the spectrum just above that is under this share of what it is just below 3,400 Hz.
const CUT_OFF: f64 = 0.006;
/// A line has removed the lowest frequencies if the emphasised spectrum's top in the first of these bands, which are
/// in hertz, is under this share of its top in the second. That is 12 dB down.
const LOW_BANDS: [[f32; 2]; 2] = [[60.0, 230.0], [310.0, 470.0]];
const LOWS_REMOVED: f64 = 0.063;

/// Takes the pieces of one sample in order. A [`PhoneticsBuilder`](super::PhoneticsBuilder) then takes them again.
pub struct Survey {
    /// For each piece, each frame's pitch.
    tracks: Vec<Vec<Option<f32>>>,
    power: [f64; BINS],
    finder: SpeechFinder,
    meter: SignalMeter,
}

/// What a survey has found.
pub(super) struct Surveyed {
    /// No frame that is not speech has a pitch.
    pub tracks: Vec<Vec<Option<f32>>>,
    pub net_speech_seconds: f64,
    pub bandwidth: f64,
    /// Whether it carries the frequencies under 300 Hz.
    pub has_lows: bool,
    pub above_noise: Option<f64>,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            tracks: Vec::new(),
            power: [0.0; BINS],
            finder: SpeechFinder::default(),
            meter: SignalMeter::default(),
        }
    }
}

impl Survey {
    /// Adds the next piece.
    ///
    /// # Errors
    /// If the piece is too long or a sample is not a usable number.
    pub fn add(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.tracks.push(track_pitch(samples)?);
        self.finder.add(samples)?;
        self.meter.add(samples)?;
        for_each_spectrum(samples, |power| {
            self.power
                .iter_mut()
                .zip(power)
                .for_each(|(sum, &own)| *sum += f64::from(own));
        })
    }

    pub(super) fn finish(self) -> Surveyed {
        let (speech, mut tracks) = (self.finder.finish(), self.tracks);
        if speech.len() >= LEAST_SPEECH {
            let mut kept = Vec::from_iter(tracks.iter().map(|track| vec![None; track.len()]));
            speech
                .iter()
                .for_each(|at| kept[at.piece][at.frame] = tracks[at.piece][at.frame]);
            tracks = kept;
        }
        Surveyed {
            tracks,
            net_speech_seconds: speech.len() as f64 * FRAME_SECONDS,
            bandwidth: bandwidth(&self.power),
            has_lows: has_lows(&self.power),
            above_noise: self
                .meter
                .finish()
                .map(|measures| measures[PLAIN_MEASURES[3].index].into()),
        }
    }
}

fn has_lows(power: &[f64; BINS]) -> bool {
    let [lowest, next] = LOW_BANDS.map(|band| {
        let [first, last] = band.map(|hertz| (hertz / BIN_HZ).round() as usize);
        power[first..=last].iter().copied().fold(0.0, f64::max)
    });
    lowest >= LOWS_REMOVED * next
}

fn bandwidth(power: &[f64; BINS]) -> f64 {
    let width = STEP as f64 * f64::from(BIN_HZ);
    let steps = Vec::from_iter(
        power
            .chunks_exact(STEP)
            .map(|bins| bins.iter().sum::<f64>()),
    );
    let between = |low: f64, high: f64| &steps[(low / width) as usize..(high / width) as usize];
    let top = |steps: &[f64]| steps.iter().copied().fold(0.0, f64::max);
    let is_cut = top(between(4000.0, 4750.0)) < CUT_OFF * top(between(2000.0, 3375.0));
    let carried = if is_cut { between(0.0, 4000.0) } else { &steps };
    let last = carried
        .iter()
        .rposition(|&step| step >= CARRIED * top(&steps));
    last.map_or(0.0, |last| (last + 1) as f64 * width)
}
