//! The best division of some speech in two, and how alike its halves are.
//!
//! Each block of speech is embedded together with its two neighbours. Those embeddings are divided along
//! their leading direction, and then by 2-means. Each half is pooled and embedded again. Last, each block
//! alone goes to the half that it is nearer to, at a small cost for each change of voice.

use speech_features::FRAME_SECONDS;

use crate::moments::Moments;
use crate::network::Network;
use crate::vectors::{difference, dot, unit, weighted_sum};

const POWER_ROUNDS: usize = 20;
const MEANS_ROUNDS: usize = 8;
/// What a change of voice costs, in seconds of speech times their lean towards one half.
const COST_OF_CHANGE: f32 = 0.05;
/// An embedding of this many seconds is about half noise. It lowers a cosine by √(t / (t + this)) for a
/// half of t seconds, and the likeness undoes that.
const NOISY_SECONDS: f64 = 3.0;

pub(crate) struct Division {
    /// For each block, whether it is in the second half. Neither half is empty.
    pub is_second: Vec<bool>,
    /// The cosine between the halves, as it would be if they were long.
    pub likeness: f64,
    pub halves: [Half; 2],
}

/// One of the two parts that some speech is divided into.
#[derive(Debug, Clone, PartialEq)]
pub struct Half {
    /// Its embedding.
    pub embedding: Vec<f32>,
    /// The speech in it.
    pub seconds: f64,
}

impl Network {
    /// The `blocks` are in order of time. There is no division if they all go to one half.
    pub(crate) fn divide(&self, blocks: &[&Moments]) -> Option<Division> {
        let with_neighbours = |at: usize| {
            Moments::pooled(
                blocks[at.saturating_sub(1)..(at + 2).min(blocks.len())]
                    .iter()
                    .copied(),
            )
        };
        let windows = self.embeddings((0..blocks.len()).map(with_neighbours));
        let rough = two_means(&windows);
        let rough_halves = self.embeddings(halves(blocks, &rough)?.into_iter());
        let towards_second = unit(&difference(&rough_halves[1], &rough_halves[0]));
        let alone = self.embeddings(blocks.iter().copied().cloned());
        let lean = |(block, own): (&&Moments, Vec<f32>)| {
            seconds(block) as f32 * dot(&own, &towards_second)
        };
        let mut is_second = smoothest(blocks.iter().zip(alone).map(lean));
        if !is_second.contains(&!is_second[0]) {
            is_second = rough;
        }
        let halves = halves(blocks, &is_second)?;
        let embedded = self.embeddings(halves.iter().cloned());
        let halves = [0, 1].map(|at| Half {
            embedding: embedded[at].clone(),
            seconds: seconds(&halves[at]),
        });
        let lowered: f64 = halves
            .iter()
            .map(|half| (1.0 + NOISY_SECONDS / half.seconds).sqrt())
            .product();
        Some(Division {
            is_second,
            likeness: f64::from(dot(&embedded[0], &embedded[1])) * lowered,
            halves,
        })
    }
}

fn seconds(speech: &Moments) -> f64 {
    speech.frames as f64 * FRAME_SECONDS
}

fn halves(blocks: &[&Moments], is_second: &[bool]) -> Option<[Moments; 2]> {
    let half = |wanted: bool| {
        let own = blocks
            .iter()
            .zip(is_second)
            .filter(|(_, own)| **own == wanted);
        is_second
            .contains(&wanted)
            .then(|| Moments::pooled(own.map(|(block, _)| *block)))
    };
    Some([half(false)?, half(true)?])
}

fn two_means(points: &[Vec<f32>]) -> Vec<bool> {
    let mean = weighted_sum(points, |_| 1.0 / points.len() as f32);
    let centred = Vec::from_iter(points.iter().map(|point| difference(point, &mean)));
    let furthest = centred
        .iter()
        .max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
    let mut direction = furthest.expect("there is a point").clone();
    for _ in 0..POWER_ROUNDS {
        direction = unit(&weighted_sum(&centred, |at| dot(&centred[at], &direction)));
    }
    let mut is_second = Vec::from_iter(centred.iter().map(|point| dot(point, &direction) > 0.0));
    for _ in 0..MEANS_ROUNDS {
        let centre = |wanted| {
            unit(&weighted_sum(points, |at| {
                f32::from(is_second[at] == wanted)
            }))
        };
        let direction = difference(&centre(true), &centre(false));
        is_second = points
            .iter()
            .map(|point| dot(point, &direction) > 0.0)
            .collect();
    }
    is_second
}

/// The labels with the greatest sum of the `leans` of those that are true, less the costs of their
/// changes. This is Viterbi's search, for which two states need only the lead of one over the other.
fn smoothest(leans: impl Iterator<Item = f32>) -> Vec<bool> {
    let mut leads = Vec::new();
    for lean in leans {
        let before: f32 = leads.last().copied().unwrap_or_default();
        leads.push(lean + before.clamp(-COST_OF_CHANGE, COST_OF_CHANGE));
    }
    let mut labels = vec![false; leads.len()];
    let mut pull_of_next = 0.0;
    for (label, lead) in labels.iter_mut().zip(leads).rev() {
        *label = lead + pull_of_next > 0.0;
        pull_of_next = if *label {
            COST_OF_CHANGE
        } else {
            -COST_OF_CHANGE
        };
    }
    labels
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_labels_are_worth_more_than_the_smoothest(leans in prop::collection::vec(-0.1..0.1_f32, 1..9)) {
            let worth = |labels: &[bool]| {
                let changes = labels.windows(2).filter(|pair| pair[0] != pair[1]).count();
                let gained: f32 = leans.iter().zip(labels).map(|(lean, &label)| lean * f32::from(label)).sum();
                gained - COST_OF_CHANGE * changes as f32
            };
            let found = worth(&smoothest(leans.iter().copied()));
            for bits in 0..1 << leans.len() {
                let labels = Vec::from_iter((0..leans.len()).map(|at| bits >> at & 1 == 1));
                prop_assert!(worth(&labels) <= found + 1e-6);
            }
        }
    }
}
