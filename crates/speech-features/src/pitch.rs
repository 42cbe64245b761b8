//! Pitch by autocorrelation, after Boersma (1993), with Praat's default settings.

use std::f32::consts::TAU;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::spectrum::{HOP, WINDOW, count_frames};
use crate::{Error, SAMPLE_RATE};

const FLOOR_HZ: f32 = 75.0;
const CEILING_HZ: f32 = 600.0;
const SILENCE_THRESHOLD: f32 = 0.03;
const VOICING_THRESHOLD: f32 = 0.45;
const OCTAVE_COST: f32 = 0.01;
const OCTAVE_JUMP_COST: f32 = 0.35;
const VOICING_CHANGE_COST: f32 = 0.14;
const MAX_VOICED_CANDIDATES: usize = 14;

const MIN_LAG: usize = (SAMPLE_RATE as f32 / CEILING_HZ) as usize;
const MAX_LAG: usize = (SAMPLE_RATE as f32 / FLOOR_HZ) as usize + 1;
/// Three periods of the lowest pitch.
const SPAN: usize = 3 * SAMPLE_RATE / FLOOR_HZ as usize;
/// Long enough that no lag of interest wraps round.
const FFT_SIZE: usize = 1024;

/// Each frame's fundamental frequency in Hz, from 75 to 600, or `None` where it is unvoiced.
///
/// A frame's candidates are the peaks of its autocorrelation divided by the window's, and "unvoiced".
/// The track is the path through them with the greatest strength, less costs for jumps and voicing changes.
///
/// # Errors
/// If the piece is too long or a sample is not a usable number.
pub fn track_pitch(samples: &[f32]) -> Result<Vec<Option<f32>>, Error> {
    let frames = count_frames(samples)?;
    let mean = samples.iter().copied().map(f64::from).sum::<f64>() / samples.len().max(1) as f64;
    let loudest = peak(samples, mean as f32).max(f32::MIN_POSITIVE);
    let mut analyser = Analyser::new();
    let candidates: Vec<Vec<Candidate>> = (0..frames)
        .map(|t| {
            let start = (t * HOP + WINDOW / 2).checked_sub(SPAN / 2);
            match start.and_then(|start| samples.get(start..start + SPAN)) {
                Some(span) => analyser.candidates(span, loudest),
                None => vec![Candidate {
                    octaves: None,
                    strength: 0.0,
                }],
            }
        })
        .collect();
    Ok(best_path(&candidates))
}

#[derive(Clone, Copy)]
struct Candidate {
    /// Height above the ceiling, so never positive; `None` for unvoiced.
    octaves: Option<f32>,
    strength: f32,
}

struct Analyser {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    window: Vec<f32>,
    window_correlation: Vec<f32>,
    signal: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Analyser {
    fn new() -> Self {
        let mut planner = RealFftPlanner::new();
        let forward = planner.plan_fft_forward(FFT_SIZE);
        let inverse = planner.plan_fft_inverse(FFT_SIZE);
        let scratch = forward.get_scratch_len().max(inverse.get_scratch_len());
        let hann = |i: usize| 0.5 - 0.5 * (TAU * (i + 1) as f32 / (SPAN + 1) as f32).cos();
        let mut analyser = Self {
            window: (0..SPAN).map(hann).collect(),
            window_correlation: Vec::new(),
            signal: forward.make_input_vec(),
            bins: forward.make_output_vec(),
            scratch: vec![Complex32::ZERO; scratch],
            forward,
            inverse,
        };
        analyser.signal[..SPAN].copy_from_slice(&analyser.window);
        analyser.autocorrelate();
        let correlation = &analyser.signal;
        analyser.window_correlation = correlation.iter().map(|r| r / correlation[0]).collect();
        analyser
    }

    /// Replaces the first [`SPAN`] values of `signal` with a multiple of their autocorrelation.
    fn autocorrelate(&mut self) {
        self.signal[SPAN..].fill(0.0);
        self.forward
            .process_with_scratch(&mut self.signal, &mut self.bins, &mut self.scratch)
            .expect("the buffers have the transform's size");
        for bin in &mut self.bins {
            *bin = bin.norm_sqr().into();
        }
        self.inverse
            .process_with_scratch(&mut self.bins, &mut self.signal, &mut self.scratch)
            .expect("a power spectrum is real");
    }

    fn candidates(&mut self, span: &[f32], loudest: f32) -> Vec<Candidate> {
        let centre = |reach: usize| SPAN / 2 - reach..SPAN / 2 + reach;
        let mean = span[centre(MAX_LAG)].iter().sum::<f32>() / (2 * MAX_LAG) as f32;
        for ((shaped, x), w) in self.signal.iter_mut().zip(span).zip(&self.window) {
            *shaped = (x - mean) * w;
        }
        let loudness = peak(&self.signal[centre(MAX_LAG / 2)], 0.0) / loudest;
        let quietness = 2.0 - loudness * (1.0 + VOICING_THRESHOLD) / SILENCE_THRESHOLD;
        let mut candidates = Vec::new();
        self.autocorrelate();
        if self.signal[0].is_normal() {
            let correlation: [f32; MAX_LAG + 2] = std::array::from_fn(|lag| {
                self.signal[lag] / (self.signal[0] * self.window_correlation[lag])
            });
            candidates
                .extend((MIN_LAG..=MAX_LAG).filter_map(|lag| voiced_candidate(&correlation, lag)));
            candidates.sort_by(|a, b| b.strength.total_cmp(&a.strength));
            candidates.truncate(MAX_VOICED_CANDIDATES);
        }
        candidates.push(Candidate {
            octaves: None,
            strength: VOICING_THRESHOLD + quietness.max(0.0),
        });
        candidates
    }
}

fn peak(samples: &[f32], mean: f32) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, x| peak.max((x - mean).abs()))
}

/// The candidate at `lag`, if the correlation peaks there. A parabola places the peak between samples.
fn voiced_candidate(correlation: &[f32], lag: usize) -> Option<Candidate> {
    let (before, here, after) = (correlation[lag - 1], correlation[lag], correlation[lag + 1]);
    if here <= 0.5 * VOICING_THRESHOLD || here <= before || here < after {
        return None;
    }
    let slope = 0.5 * (after - before);
    let shift = slope / ((here - before) + (here - after));
    let height = here + 0.5 * slope * shift;
    let hz = SAMPLE_RATE as f32 / (lag as f32 + shift);
    let octaves = (hz / CEILING_HZ).log2();
    // Dividing by the window can push a height past 1; that is a flaw, not a stronger period.
    let strength = height.min(1.0 / height) + OCTAVE_COST * octaves;
    (FLOOR_HZ..=CEILING_HZ).contains(&hz).then_some(Candidate {
        octaves: Some(octaves),
        strength,
    })
}

/// The best way on to the end of the piece.
#[derive(Clone, Copy, Default)]
struct Route {
    total: f64,
    /// The candidate that it takes next.
    next: usize,
}

/// Viterbi search. Every frame has at least one candidate.
fn best_path(frames: &[Vec<Candidate>]) -> Vec<Option<f32>> {
    // A route for each frame and candidate.
    let mut routes: Vec<Vec<Route>> = vec![Vec::new(); frames.len() + 1];
    for t in (0..frames.len()).rev() {
        let following = frames.get(t + 1).map_or(&[][..], Vec::as_slice);
        let route_from = |here: &Candidate| {
            let ways = following.iter().zip(&routes[t + 1]);
            let mut route = best(ways.map(|(next, way)| way.total - transition_cost(here, next)));
            route.total += f64::from(here.strength);
            route
        };
        routes[t] = frames[t].iter().map(route_from).collect();
    }
    let mut choice = best(routes[0].iter().map(|route| route.total)).next;
    let mut track = Vec::with_capacity(frames.len());
    for (candidates, routes) in frames.iter().zip(&routes) {
        let octaves = candidates[choice].octaves;
        track.push(octaves.map(|octaves| CEILING_HZ * octaves.exp2()));
        choice = routes[choice].next;
    }
    track
}

/// The route with the greatest total; zeros if there is none.
fn best(totals: impl Iterator<Item = f64>) -> Route {
    let routes = totals.zip(0..).map(|(total, next)| Route { total, next });
    routes
        .max_by(|a, b| a.total.total_cmp(&b.total))
        .unwrap_or_default()
}

fn transition_cost(from: &Candidate, to: &Candidate) -> f64 {
    f64::from(match (from.octaves, to.octaves) {
        (None, None) => 0.0,
        (Some(a), Some(b)) => OCTAVE_JUMP_COST * (a - b).abs(),
        _ => VOICING_CHANGE_COST,
    })
}
