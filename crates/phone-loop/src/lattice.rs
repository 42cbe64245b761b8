//! A pruned lattice of the phones near the best path.

use htk_lattice::{Lattice, LatticeBuilder, LinkScores};

use crate::Likelihoods;
use crate::best_path::BestScores;
use crate::error::{Result, require};

/// What its lattices give as their [`acoustic_models`](Lattice::acoustic_models).
pub const LATTICE_MODELS: &str = "phone-loop";

/// Only this many of the best links leave a node, so that steady noise cannot swell a lattice.
const MOST_LINKS: usize = 24;
/// Sums of the same scores in another order may differ by this much.
const ROUNDING: f64 = 1e-6;

/// A phone from one boundary to another.
struct Candidate {
    phone: usize,
    end: usize,
    /// The log weight of its best state sequence, without the frames' peaks.
    score: f64,
    /// How far the best path through it falls below the best of all.
    loss: f64,
}

impl Likelihoods {
    /// The phones on paths whose unscaled log weight is within `beam` of the best.
    ///
    /// A link's acoustic score is that of its best state sequence, transitions included, and its
    /// language score the weight of entering the phone. Pauses are [`NULL_WORD`](crate::NULL_WORD).
    pub fn lattice(&self, beam: f64) -> Result<Lattice> {
        require(
            beam >= 0.0 && beam.is_finite(),
            "the beam must be 0 or more",
        )?;
        let best = BestScores::new(self, 0.0)?;
        let phone_loop = best.phone_loop;
        let mut builder = LatticeBuilder::new();
        builder.set_acoustic_models(LATTICE_MODELS);
        for time in 0..=self.frames() {
            builder.add_node_at((time as f64 * phone_loop.frame_seconds() * 1e6).round() / 1e6);
        }
        let emissions = below_peaks(self);
        let mut losses = vec![f64::INFINITY; self.frames() + 1];
        losses[0] = 0.0;
        for start in 0..self.frames() {
            let allowed = beam + ROUNDING - losses[start];
            if allowed < 0.0 {
                continue;
            }
            let mut candidates = Vec::new();
            for phone in 0..phone_loop.phones().len() {
                follow(&best, &emissions, phone, start, allowed, &mut candidates);
            }
            candidates.sort_by(|a, b| a.loss.total_cmp(&b.loss));
            for link in candidates.into_iter().take(MOST_LINKS) {
                losses[link.end] = losses[link.end].min(losses[start] + link.loss);
                let peaks = self.peaks()[start..link.end].iter();
                let scores = LinkScores {
                    acoustic: rounded(link.score + peaks.map(|&peak| f64::from(peak)).sum::<f64>()),
                    language: rounded(phone_loop.entry[link.phone]),
                    pronunciation: 0.0,
                };
                builder.add_link(start, link.end, phone_loop.word(link.phone), scores)?;
            }
        }
        Ok(builder.build(0, self.frames())?)
    }
}

/// The log-likelihoods less each frame's peak: for each frame, a row for each state.
fn below_peaks(likelihoods: &Likelihoods) -> Vec<f64> {
    let phone_loop = likelihoods.phone_loop();
    let size = phone_loop.states_per_phone() * phone_loop.width();
    let mut values = vec![0.0; likelihoods.frames() * size];
    for (frame, rows) in values.chunks_mut(size).enumerate() {
        likelihoods.fill_rows(frame, rows);
    }
    values
}

/// Adds each end of `phone` from `start` that loses no more than is `allowed`.
fn follow(
    best: &BestScores,
    emissions: &[f64],
    phone: usize,
    start: usize,
    allowed: f64,
    candidates: &mut Vec<Candidate>,
) {
    let phone_loop = best.phone_loop;
    let (states, width) = (phone_loop.states_per_phone(), phone_loop.width());
    let loss = |score: f64, time: usize, state: usize| {
        best.boundary(start) - (phone_loop.entry[phone] + score + best.row(time, state)[phone])
    };
    let mut scores = vec![f64::NEG_INFINITY; states + 1];
    let mut next = scores.clone();
    scores[0] = 0.0;
    for time in start..best.frames {
        if (0..states).all(|state| loss(scores[state], time, state) > allowed) {
            return;
        }
        next.fill(f64::NEG_INFINITY);
        for step in &phone_loop.moves {
            let emission = emissions[(time * states + step.from) * width + phone];
            let score = scores[step.from] + emission + step.log_weights[phone];
            next[step.to] = next[step.to].max(score);
        }
        std::mem::swap(&mut scores, &mut next);
        let (score, end) = (scores[states], time + 1);
        let loss = loss(score, end, states);
        if loss <= allowed {
            candidates.push(Candidate {
                phone,
                end,
                score,
                loss,
            });
        }
    }
}

/// To four decimals, which keeps a written lattice short.
fn rounded(score: f64) -> f64 {
    (score * 1e4).round() / 1e4
}
