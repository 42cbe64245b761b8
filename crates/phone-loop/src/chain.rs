//! The posterior over paths, as a Markov chain whose probabilities change at every frame.
//!
//! A path's weight is exp(scale × its log weight). A backward pass sums those weights, and the
//! ratios of neighbouring sums are the probabilities of each step. Every step is first measured
//! against the best one from the same state, so that no scale makes the sums overflow or vanish.

use crate::best_path::BestScores;
use crate::error::Result;
use crate::rows::{self, add_multiple, add_products, exp, row, row_mut, update, vectorised};
use crate::{Likelihoods, PathWeights, PhoneLoop};

pub(crate) struct Chain<'a> {
    pub phone_loop: &'a PhoneLoop,
    pub frames: usize,
    /// For each frame, the row of each move that may follow it.
    moves: Vec<f64>,
    /// For each time up to the end, the row of phones that may follow a boundary there.
    entries: Vec<f64>,
}

impl Likelihoods {
    /// The posterior of every state at every frame, one frame after another.
    pub fn state_posteriors(&self, weights: PathWeights) -> Result<Vec<f32>> {
        let chain = Chain::new(self, weights)?;
        let phone_loop = chain.phone_loop;
        let (states, width) = (phone_loop.states_per_phone(), phone_loop.width());
        let mut posteriors = vec![0.0; self.frames() * phone_loop.state_count()];
        let mut now = vec![0.0; (states + 1) * width];
        let mut next = now.clone();
        let mut at_boundary = 1.0;
        for (time, frame) in posteriors.chunks_mut(phone_loop.state_count()).enumerate() {
            add_multiple(row_mut(&mut now, 0, width), chain.entry(time), at_boundary);
            for (phone, own) in frame.chunks_mut(states).enumerate() {
                for (state, posterior) in own.iter_mut().enumerate() {
                    *posterior = now[state * width + phone] as f32;
                }
            }
            next.fill(0.0);
            chain.step(time, &now, &mut next);
            at_boundary = rows::sum(row(&next, states, width));
            std::mem::swap(&mut now, &mut next);
        }
        Ok(posteriors)
    }
}

impl<'a> Chain<'a> {
    pub fn new(likelihoods: &'a Likelihoods, weights: PathWeights) -> Result<Self> {
        weights.validate()?;
        let best = BestScores::new(likelihoods, weights.phone_bonus)?;
        let (phone_loop, frames) = (best.phone_loop, best.frames);
        let mut chain = Self {
            phone_loop,
            frames,
            moves: vec![0.0; frames * phone_loop.moves.len() * phone_loop.width()],
            entries: vec![0.0; (frames + 1) * phone_loop.width()],
        };
        vectorised(
            #[inline(always)]
            || chain.fill(&best, weights.scale),
        );
        Ok(chain)
    }

    /// The probability of each phone after a boundary. At the end, all are 0.
    #[inline(always)]
    pub fn entry(&self, time: usize) -> &[f64] {
        row(&self.entries, time, self.phone_loop.width())
    }

    /// The rows of the moves after a frame, in the order of the loop's own.
    #[inline(always)]
    pub fn moves(&self, frame: usize) -> impl Iterator<Item = &[f64]> {
        let width = self.phone_loop.width();
        row(&self.moves, frame, self.phone_loop.moves.len() * width).chunks_exact(width)
    }

    /// Adds to `next` where the mass that emits a frame goes: a row for each state, then the exits.
    #[inline(always)]
    pub fn step(&self, frame: usize, now: &[f64], next: &mut [f64]) {
        let width = self.phone_loop.width();
        for (step, probabilities) in self.phone_loop.moves.iter().zip(self.moves(frame)) {
            let source = row(now, step.from, width);
            add_products(row_mut(next, step.to, width), source, probabilities);
        }
    }

    #[inline(always)]
    fn fill(&mut self, best: &BestScores, scale: f64) {
        let (steps, entry) = (&self.phone_loop.moves, &best.entry);
        let (states, width) = (self.phone_loop.states_per_phone(), self.phone_loop.width());
        // The summed weight of all ways on, over that of the best, in the rows of `BestScores`.
        let mut later = vec![0.0; (states + 1) * width];
        let mut sums = later.clone();
        row_mut(&mut later, states, width).fill(1.0);
        let mut highest = vec![0.0; states * width];
        for time in (0..self.frames).rev() {
            let moves = row_mut(&mut self.moves, time, steps.len() * width);
            highest.fill(f64::NEG_INFINITY);
            sums.fill(0.0);
            for (step, own) in steps.iter().zip(moves.chunks_exact_mut(width)) {
                let rest = best.row(time + 1, step.to);
                update(own, &step.log_weights, rest, |_, a, b| a + b);
                let highest = row_mut(&mut highest, step.from, width);
                update(highest, own, own, |a, b, _| rows::higher(a, b));
            }
            for (step, own) in steps.iter().zip(moves.chunks_exact_mut(width)) {
                let highest = row(&highest, step.from, width);
                update(
                    own,
                    highest,
                    row(&later, step.to, width),
                    #[inline(always)]
                    |score, highest, later| exp(scale * (score - highest)) * later,
                );
                add_multiple(row_mut(&mut sums, step.from, width), own, 1.0);
            }
            for (step, own) in steps.iter().zip(moves.chunks_exact_mut(width)) {
                let sums = row(&sums, step.from, width);
                update(own, sums, sums, |weight, sum, _| share(weight, sum));
            }

            let entries = row_mut(&mut self.entries, time, width);
            let boundary = best.boundary(time);
            update(entries, entry, best.row(time, 0), |_, a, b| {
                a + b - boundary
            });
            update(
                entries,
                &sums,
                &sums,
                #[inline(always)]
                |score, sum, _| exp(scale * score) * sum,
            );
            let total = rows::sum(entries);
            row_mut(&mut sums, states, width).fill(total);
            // Only the ratios of one time's sums matter, so they are kept near 1.
            let factor = if total > 0.0 { total.recip() } else { 1.0 };
            update(entries, entry, entry, |weight, _, _| weight * factor);
            update(&mut later, &sums, &sums, |_, sum, _| sum * factor);
        }
    }
}

/// A part over its whole, and 0 where both are 0.
#[inline(always)]
pub(crate) fn share(part: f64, whole: f64) -> f64 {
    part / rows::higher(whole, f64::MIN_POSITIVE)
}
