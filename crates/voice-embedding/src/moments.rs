//! Sums over frames, from which their mean and deviation follow.

use std::iter::zip;

/// The number of some frames, and the sums of their values and of their squares.
#[derive(Clone)]
pub(crate) struct Moments {
    pub frames: usize,
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Moments {
    pub fn new(width: usize) -> Self {
        Self {
            frames: 0,
            sums: vec![0.0; width],
            squares: vec![0.0; width],
        }
    }

    /// The moments of several groups of frames together. There is at least one group.
    pub fn pooled<'a>(mut groups: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = groups.next().expect("there is a group").clone();
        for group in groups {
            all.frames += group.frames;
            zip(&mut all.sums, &group.sums).for_each(|(sum, more)| *sum += more);
            zip(&mut all.squares, &group.squares).for_each(|(sum, more)| *sum += more);
        }
        all
    }

    pub fn add(&mut self, frame: &[f32]) {
        self.frames += 1;
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for ((sum, square), &value) in zip(zip(&mut self.sums, &mut self.squares), frame) {
                    *sum += f64::from(value);
                    *square += f64::from(value).powi(2);
                }
            },
        );
    }

    /// These frames' part of the means of a `whole` that holds them, and then of its deviations.
    ///
    /// For n frames in all, a frame x adds x / n to the mean μ, and (x − μ)² / ((n − 1)·σ) to the deviation σ.
    pub fn part_of(&self, whole: &Self) -> Vec<f32> {
        let frames = whole.frames as f64;
        let deviation = |at: usize| {
            let mean = whole.sums[at] / frames;
            let variance = |of: &Self| {
                let squares =
                    of.squares[at] - 2.0 * mean * of.sums[at] + of.frames as f64 * mean * mean;
                squares / (frames - 1.0).max(1.0)
            };
            match variance(whole) {
                all if all > 0.0 => variance(self) / all.sqrt(),
                _ => 0.0,
            }
        };
        let means = self.sums.iter().map(|sum| sum / frames);
        let deviations = (0..self.sums.len()).map(deviation);
        means.chain(deviations).map(|value| value as f32).collect()
    }
}
