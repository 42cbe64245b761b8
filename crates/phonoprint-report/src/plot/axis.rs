//! Axes and their ticks.

use eval_metrics::probit;
use itertools::Itertools;

/// A range of coordinates. Values on a non-linear scale are transformed before they are drawn.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) ticks: Vec<Tick>,
}

#[derive(Clone)]
pub(super) struct Tick {
    pub(super) value: f64,
    pub(super) text: String,
}

impl Tick {
    pub(super) fn new(value: f64, text: String) -> Self {
        Self { value, text }
    }
}

impl Axis {
    /// Ticks at round numbers. `low` must be below `high`.
    pub(super) fn linear(title: &str, low: f64, high: f64) -> Self {
        let rough = (high - low) / 7.0;
        let power = 10f64.powf(rough.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * power);
        let step = steps.find(|step| *step >= rough).unwrap_or(10.0 * power);
        let (last_digit, largest) = ((step.log10() + 1e-9).floor(), low.abs().max(high.abs()));
        let show = |value: f64| {
            if value == 0.0 {
                "0".to_owned()
            } else if (1e-3..1e5).contains(&largest) {
                format!("{value:.*}", -last_digit as usize)
            } else {
                let decimals = (largest.log10().floor() - last_digit) as usize;
                format!("{value:.decimals$e}")
            }
        };
        let ticks = ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(|count| count as f64 * step)
            .map(|value| Tick::new(value, show(value)));
        Self {
            title: title.into(),
            low,
            high,
            ticks: ticks.collect(),
        }
    }

    /// A tick at the `place` of each of some ascending `values`, and a `margin` at each end, as a
    /// share of their span. There is none without two values.
    pub(super) fn of_values(
        title: &str,
        values: &[f64],
        place: impl Fn(f64) -> f64,
        text: fn(f64) -> String,
        margin: f64,
    ) -> Option<Self> {
        let &[least, .., greatest] = values else {
            return None;
        };
        let margin = margin * (place(greatest) - place(least));
        Some(Self {
            title: title.into(),
            low: place(least) - margin,
            high: place(greatest) + margin,
            ticks: Vec::from_iter(values.iter().map(|&at| Tick::new(place(at), text(at)))),
        })
    }

    /// From one percentage to another, in normal deviates.
    pub(super) fn deviate(title: &str, low: f64, high: f64) -> Self {
        const TICKS: [f64; 15] = [
            0.001, 0.01, 0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 40.0, 60.0, 80.0, 95.0, 99.0, 99.9,
        ];
        let place = |percent: f64| probit(percent / 100.0);
        let ticks = TICKS.into_iter().filter(|tick| (low..=high).contains(tick));
        let ticks = ticks.map(|tick| Tick::new(place(tick), tick.to_string()));
        Self {
            title: title.into(),
            low: place(low),
            high: place(high),
            ticks: ticks.collect(),
        }
        .thinned()
    }

    /// Drops ticks whose labels would touch.
    pub(super) fn thinned(mut self) -> Self {
        let least_gap = (self.high - self.low) / 16.0;
        self.ticks
            .dedup_by(|next, kept| next.value - kept.value < least_gap);
        self
    }

    /// The same along the bottom of a chart, for labels of any length.
    pub(super) fn thinned_for_text(mut self) -> Self {
        /// About this many digits fit along the axis.
        const DIGITS: f64 = 44.0;
        let digit = (self.high - self.low) / DIGITS;
        self.ticks.dedup_by(|next, kept| {
            next.value - kept.value
                < digit * (1.0 + (next.text.len() + kept.text.len()) as f64 / 2.0)
        });
        self
    }

    /// 0 at the low end, 1 at the high end.
    pub(super) fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

/// The different values, ascending.
pub(super) fn ascending(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.sorted_by(f64::total_cmp).dedup().collect()
}
