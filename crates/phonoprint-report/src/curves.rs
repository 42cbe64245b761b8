//! What the plots need of a result's scores, taken while the scores are still at hand.

use eval_metrics::{Rates, Scores, TippettPoint};

/// Normal deviates between kept points: about two pixels of a DET plot.
const STEP: f64 = 0.02;

#[derive(Debug, Clone)]
pub(crate) struct Curves {
    pub(crate) det: Vec<Rates>,
    pub(crate) tippett: Vec<TippettPoint>,
    /// The scores worth showing: finite, not empty, and clear of stray extremes.
    pub(crate) range: (f64, f64),
    /// The probability density in equal bins across `range`: of targets, then of non-targets.
    pub(crate) densities: [Vec<f64>; 2],
}

impl Curves {
    pub(crate) fn new(scores: &Scores) -> Self {
        let classes = [scores.targets(), scores.nontargets()];
        let range = range(classes);
        let det = scores.det_points(STEP);
        Self {
            det: det.iter().map(|point| point.rates).collect(),
            tippett: scores.tippett_points(STEP),
            range,
            densities: classes.map(|class| density(class, range)),
        }
    }
}

/// Spans all but the outer 0.2% at each end of each class, with a margin.
fn range(classes: [&[f64]; 2]) -> (f64, f64) {
    // Scores beyond this stand for infinity, and would overflow an axis.
    const HUGE: f64 = 1e30;
    let mut ends: Vec<f64> = Vec::new();
    for class in classes {
        let usable = &class[class.partition_point(|&score| score <= -HUGE)..];
        let usable = &usable[..usable.partition_point(|&score| score < HUGE)];
        let strays = usable.len() / 500;
        ends.extend(usable.get(strays));
        ends.extend(usable.iter().nth_back(strays));
    }
    let low = ends.iter().copied().reduce(f64::min).unwrap_or(0.0);
    let high = ends.iter().copied().reduce(f64::max).unwrap_or(0.0);
    let is_flat = high - low <= (1e-9 * high.abs()).max(1.0 / HUGE);
    let margin = if is_flat {
        high.abs().max(1.0)
    } else {
        0.04 * (high - low)
    };
    (low - margin, high + margin)
}

fn density(class: &[f64], (low, high): (f64, f64)) -> Vec<f64> {
    let count = class.len() as f64;
    let bins = (3.0 * count.cbrt()).clamp(12.0, 80.0) as usize;
    let width = (high - low) / bins as f64;
    let below = |edge: usize| class.partition_point(|&score| score < low + edge as f64 * width);
    (0..bins)
        .map(|bin| (below(bin + 1) - below(bin)) as f64 / (count * width))
        .collect()
}
