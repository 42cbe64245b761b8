//! Which cepstra and differences make a frame's features, and how they fall into streams.

use std::ops::Range;

/// No difference looks further than this many frames.
const REACH: usize = 4;

/// Something computed from the course of one cepstrum c around frame t.
#[derive(Debug, Clone, Copy)]
enum Kind {
    Value,
    /// c(t+2) − c(t−2).
    Delta,
    /// c(t+4) − c(t−4).
    LongDelta,
    /// The delta at t+1 less that at t−1.
    DoubleDelta,
}

#[derive(Debug, Clone)]
struct Run {
    kind: Kind,
    cepstra: Range<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    runs: Vec<Run>,
    /// The rows of a matrix that is applied to the runs' values, if there is one.
    projection: Option<Vec<Vec<f32>>>,
    /// For each stream, the positions of its values after that.
    streams: Vec<Vec<usize>>,
}

impl Layout {
    /// The layout that Sphinx's `-feat` calls `name`.
    pub fn named(name: &str, cepstra: usize) -> Option<Self> {
        use Kind::{Delta, DoubleDelta, LongDelta, Value};
        let runs = |kinds: &[Kind], cepstra: Range<usize>| {
            let run = |&kind: &Kind| Run {
                kind,
                cepstra: cepstra.clone(),
            };
            Vec::from_iter(kinds.iter().map(run))
        };
        let whole = |kinds: &[Kind]| runs(kinds, 0..cepstra);
        let shape = |kinds: &[Kind]| runs(kinds, 1..cepstra);
        let energy = runs(&[Value, Delta, DoubleDelta], 0..1);
        let streams = match name {
            "1s_c" | "cep" => vec![whole(&[Value])],
            "1s_c_d" | "cep_dcep" => vec![whole(&[Value, Delta])],
            "1s_c_d_dd" => vec![whole(&[Value, Delta, DoubleDelta])],
            "1s_c_d_ld_dd" => vec![whole(&[Value, Delta, LongDelta, DoubleDelta])],
            "s3_1x39" | "1s_12c_12d_3p_12dd" => {
                vec![[shape(&[Value, Delta]), energy, shape(&[DoubleDelta])].concat()]
            }
            "s2_4x" => vec![
                shape(&[Value]),
                shape(&[Delta, LongDelta]),
                energy,
                shape(&[DoubleDelta]),
            ],
            _ => return None,
        };
        let mut positions = 0..;
        let take_positions = |runs: &Vec<Run>| {
            let length = runs.iter().map(|run| run.cepstra.len()).sum();
            positions.by_ref().take(length).collect()
        };
        Some(Self {
            streams: streams.iter().map(take_positions).collect(),
            runs: streams.concat(),
            projection: None,
        })
    }

    /// Replaces the one stream by its products with these rows, if they fit it.
    pub fn projected(mut self, rows: Vec<Vec<f32>>) -> Option<Self> {
        if self.streams.len() > 1 || rows.iter().any(|row| row.len() != self.dimension()) {
            return None;
        }
        self.streams = vec![(0..rows.len()).collect()];
        self.projection = Some(rows);
        Some(self)
    }

    /// Deals the values of the one stream into several, if it has them all.
    pub fn split(mut self, streams: Vec<Vec<usize>>) -> Option<Self> {
        let is_outside = |&position: &usize| position >= self.dimension();
        if self.streams.len() > 1 || streams.iter().flatten().any(is_outside) {
            return None;
        }
        self.streams = streams;
        Some(self)
    }

    pub fn stream_lengths(&self) -> Vec<usize> {
        self.streams.iter().map(Vec::len).collect()
    }

    pub fn dimension(&self) -> usize {
        self.streams.iter().map(Vec::len).sum()
    }

    /// The features of each frame of `count` cepstra. The first and last frames repeat outwards.
    pub(super) fn apply(&self, cepstra: &[f32], count: usize) -> Vec<f32> {
        let frames = cepstra.len() / count;
        let mut features = Vec::with_capacity(frames * self.dimension());
        let mut values = Vec::new();
        for frame in 0..frames {
            let near: [&[f32]; 2 * REACH + 1] = std::array::from_fn(|place| {
                let other = (frame + place).saturating_sub(REACH).min(frames - 1);
                &cepstra[other * count..][..count]
            });
            values.clear();
            for run in &self.runs {
                values.extend(run.cepstra.clone().map(|index| {
                    let at = |offset: isize| near[REACH.wrapping_add_signed(offset)][index];
                    match run.kind {
                        Kind::Value => at(0),
                        Kind::Delta => at(2) - at(-2),
                        Kind::LongDelta => at(4) - at(-4),
                        Kind::DoubleDelta => (at(3) - at(-1)) - (at(1) - at(-3)),
                    }
                }));
            }
            if let Some(rows) = &self.projection {
                let product = |row: &Vec<f32>| row.iter().zip(&values).map(|(a, b)| a * b).sum();
                values = rows.iter().map(product).collect();
            }
            features.extend(self.streams.iter().flatten().map(|&at| values[at]));
        }
        features
    }
}
