//! Changing the sample rate without moving anything in time.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

/// The least length of the filter, in samples at the lower of the two rates.
const FILTER_LENGTH: usize = 256;

/// Output sample `n` lies at time `n / to`, exactly as input sample `n` lies at `n / from`.
pub(crate) struct Resampler {
    filter: Fft<f32>,
    waiting: Vec<f32>,
    chunk: Vec<f32>,
    /// Output samples of the filter's delay that are still to be dropped.
    delay: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    /// Both rates must be within [`crate::SAMPLE_RATES`].
    pub(crate) fn new(from: u32, to: u32) -> Self {
        let (from, to) = (from as usize, to as usize);
        // The delay is half a chunk. An even number of common periods makes it a whole number of
        // samples at both rates.
        let common = gcd(from, to);
        let least_periods = FILTER_LENGTH.div_ceil(from.min(to) / common);
        let size_in = least_periods.next_multiple_of(2) * (from / common);
        let window = rubato::WindowFunction::BlackmanHarris2;
        let filter = Fft::new_custom(from, to, size_in, 1, 1, window, FixedSync::Both)
            .expect("rates and chunk size are positive");
        let chunk = vec![0.0; filter.output_frames_next()];
        Self {
            delay: filter.output_delay(),
            filter,
            waiting: Vec::new(),
            chunk,
            taken: 0,
            given: 0,
        }
    }

    /// Takes more input and returns the output that it completes, which may be none.
    pub(crate) fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        self.taken += samples.len() as u64;
        self.waiting.extend_from_slice(samples);
        let (size_in, size_out) = (self.filter.input_frames_next(), self.chunk.len());
        let mut output = Vec::new();
        for input in self.waiting.chunks_exact(size_in) {
            let input = InterleavedSlice::new(input, 1, size_in).expect("one whole chunk");
            let mut chunk =
                InterleavedSlice::new_mut(&mut self.chunk, 1, size_out).expect("one whole chunk");
            self.filter
                .process_into_buffer(&input, &mut chunk, None)
                .expect("the filter's own sizes");
            output.extend_from_slice(&self.chunk[std::mem::take(&mut self.delay)..]);
        }
        self.waiting.drain(..self.waiting.len() / size_in * size_in);
        self.given += output.len() as u64;
        output
    }

    /// Returns the rest of the output, and makes ready for an unrelated signal.
    pub(crate) fn finish(&mut self) -> Vec<f32> {
        let size_in = self.filter.input_frames_next();
        let owed = (self.taken * self.chunk.len() as u64).div_ceil(size_in as u64) - self.given;
        let mut output = self.push(&vec![0.0; 2 * size_in]);
        output.truncate(owed as usize);
        self.filter.reset();
        self.waiting.clear();
        (self.delay, self.taken, self.given) = (self.filter.output_delay(), 0, 0);
        output
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
