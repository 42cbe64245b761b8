//! The speech in a side, without its silence, its steady noise and its music.

mod loudness;
mod music;
mod window;

use self::music::Steadiness;
use crate::Error;
use crate::activity::band_energy;
use crate::filter_bank::FilterBank;
use crate::lanes::{ln, vectorised};
use crate::spectrum::{BINS, FRAME_SECONDS, SAMPLE_RATE, Window, for_each_spectrum_in};

/// The number of mel filters, which reach from 20 Hz to 8 kHz.
pub const FILTERS: usize = 80;
const LOW_HZ: f32 = 20.0;
/// Keeps the weak bands of a quiet recording above the floor of the logarithm. It goes again with the means.
const POWER_SCALE: f32 = 1e6;
/// What lies 40 dB below the loudest filter is mostly a codec's or a resampler's work, so a floor hides it.
/// A filter's level is the one that this share of the frames stay under.
const FLOOR: f32 = 1e-4;
const LOUD_SHARE: f64 = 0.9;

/// The frames of a side that are speech.
#[derive(Debug, Clone, Default)]
pub struct Speech {
    /// The log energies of each frame's [`FILTERS`] filters, less their means over the frames. This is
    /// Kaldi's filter bank without dither.
    pub energies: Vec<f32>,
    /// Where each frame is.
    pub places: Vec<FramePlace>,
}

/// Where a frame is in the audio that was added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FramePlace {
    /// The number of its piece, from 0.
    pub piece: usize,
    /// Its number in that piece, from which [`frame_time`](crate::frame_time) gives its time.
    pub frame: usize,
}

/// Takes the pieces of one side in order, and then finds the frames that are speech.
///
/// Every threshold is relative, so the level of a recording and a DC offset change nothing.
#[derive(Debug, Clone, Default)]
pub struct SpeechFinder {
    window: Window,
    pieces: usize,
    places: Vec<FramePlace>,
    /// Each frame's energy from 300 to 3400 Hz, in dB.
    levels: Vec<f32>,
    steadiness: Steadiness,
}

/// A [`SpeechFinder`] that keeps the frames' filter energies too, and so gives [`Speech`].
#[derive(Debug, Clone)]
pub struct SpeechBuilder {
    filters: FilterBank,
    energies: Vec<f32>,
    finder: SpeechFinder,
}

impl Speech {
    /// How long it lasts.
    pub fn seconds(&self) -> f64 {
        self.places.len() as f64 * FRAME_SECONDS
    }

    /// Adds a `floor` to each energy, takes its logarithm, and takes off each filter's mean.
    fn into_logs(mut self, floor: f32) -> Self {
        let (rows, _) = self.energies.as_chunks_mut::<FILTERS>();
        vectorised(
            #[inline(always)]
            || {
                let mut sums = [0.0; FILTERS];
                for row in &mut *rows {
                    for (energy, sum) in row.iter_mut().zip(&mut sums) {
                        *energy = ln(*energy + floor);
                        *sum += f64::from(*energy);
                    }
                }
                let means = sums.map(|sum| (sum / rows.len() as f64) as f32);
                for row in rows {
                    row.iter_mut()
                        .zip(&means)
                        .for_each(|(energy, mean)| *energy -= mean);
                }
            },
        );
        self
    }
}

impl Default for SpeechBuilder {
    fn default() -> Self {
        Self {
            filters: FilterBank::new(FILTERS, LOW_HZ, SAMPLE_RATE as f32 / 2.0),
            energies: Vec::new(),
            finder: SpeechFinder::default(),
        }
    }
}

impl SpeechFinder {
    /// Adds the next piece.
    ///
    /// # Errors
    /// If the piece is too long or a sample is not a usable number.
    pub fn add(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.add_with(samples, |_| ())
    }

    /// Where the frames of speech are. There may be none.
    pub fn finish(self) -> Vec<FramePlace> {
        let found = self.is_speech().into_iter().zip(self.places);
        found
            .filter_map(|(is_speech, place)| is_speech.then_some(place))
            .collect()
    }

    fn add_with(
        &mut self,
        samples: &[f32],
        mut on_spectrum: impl FnMut(&[f32; BINS]),
    ) -> Result<(), Error> {
        let mut place = FramePlace {
            piece: self.pieces,
            frame: 0,
        };
        for_each_spectrum_in(self.window, samples, |power| {
            on_spectrum(power);
            self.places.push(place);
            self.levels
                .push(10.0 * band_energy(power).max(f32::MIN_POSITIVE).log10());
            self.steadiness.add(power);
            place.frame += 1;
        })?;
        self.pieces += 1;
        Ok(())
    }

    fn is_speech(&self) -> Vec<bool> {
        loudness::find_speech(&self.levels, &self.steadiness.find_music(&self.levels))
    }
}

impl SpeechBuilder {
    /// A builder whose frames have this `window`. The default is Hamming's.
    pub fn with_window(window: Window) -> Self {
        let mut builder = Self::default();
        builder.finder.window = window;
        builder
    }

    /// Adds the next piece.
    ///
    /// # Errors
    /// If the piece is too long or a sample is not a usable number.
    pub fn add(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.finder.add_with(samples, |power| {
            let scaled = power.map(|power| power * POWER_SCALE);
            self.energies.extend(self.filters.energies(&scaled));
        })
    }

    /// The frames that are speech, each with a floor added to its energies. There may be none.
    pub fn finish(self) -> Speech {
        let is_speech = self.finder.is_speech();
        let speech = self.keep(|frame| is_speech[frame]);
        let floor = FLOOR * loudest_level(speech.energies.as_chunks().0);
        speech.into_logs(floor)
    }

    /// The frames that are speech, with their energies just as Kaldi gives them.
    pub fn finish_without_floor(self) -> Speech {
        let is_speech = self.finder.is_speech();
        self.keep(|frame| is_speech[frame]).into_logs(0.0)
    }

    /// Every frame, for audio that is known to be nothing but speech.
    pub fn finish_whole(self) -> Speech {
        self.keep(|_| true).into_logs(0.0)
    }

    /// Some of the frames, whose energies are not yet logarithms.
    fn keep(self, is_kept: impl Fn(usize) -> bool) -> Speech {
        let (mut energies, mut places) = (self.energies, self.finder.places);
        let (rows, _) = energies.as_chunks_mut::<FILTERS>();
        let mut kept = 0;
        for frame in (0..places.len()).filter(|&frame| is_kept(frame)) {
            (rows[kept], places[kept]) = (rows[frame], places[frame]);
            kept += 1;
        }
        energies.truncate(kept * FILTERS);
        places.truncate(kept);
        Speech { energies, places }
    }
}

/// The highest of the filters' levels.
fn loudest_level(rows: &[[f32; FILTERS]]) -> f32 {
    let (place, mut loudest) = ((LOUD_SHARE * rows.len() as f64) as usize, 0.0);
    // Only the filter that is most often above the loudest level so far need be ranked.
    loop {
        let mut above = [0_u32; FILTERS];
        for row in rows {
            above
                .iter_mut()
                .zip(row)
                .for_each(|(count, &energy)| *count += u32::from(energy > loudest));
        }
        let filter = (0..FILTERS)
            .max_by_key(|&filter| above[filter])
            .unwrap_or_default();
        if (above[filter] as usize) < (rows.len() - place).max(1) {
            return loudest;
        }
        let mut energies = Vec::from_iter(rows.iter().map(|row| row[filter]));
        loudest = *energies.select_nth_unstable_by(place, f32::total_cmp).1;
    }
}
