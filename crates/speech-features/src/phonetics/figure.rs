//! Quantiles with their uncertainty, where neighbouring values depend on each other.
//!
//! The interval is Woodruff's (1952). The share of values under the quantile has a standard error, which is taken
//! between clusters such as stretches of voicing. The interval runs between the quantiles at that share plus and minus 1.96 of those.

use serde::Serialize;

/// Fewer clusters than this give no interval.
const LEAST_CLUSTERS: usize = 5;

/// The median of some tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Figure {
    /// The median.
    pub median: f64,
    /// Its 95% interval over more speech of the same recording, if there is enough to tell.
    pub interval: Option<[f64; 2]>,
    /// How many values it is of.
    pub tokens: usize,
}

/// Another quantile.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Percentile {
    /// The quantile.
    pub value: f64,
    /// As for a [`Figure`].
    pub interval: Option<[f64; 2]>,
}

/// Values in clusters, which are taken to be independent of each other.
#[derive(Default)]
pub(super) struct Values(Vec<Vec<f64>>);

impl Values {
    /// Each value is a cluster of its own.
    pub fn of_tokens(values: impl IntoIterator<Item = f64>) -> Self {
        Self(values.into_iter().map(|value| vec![value]).collect())
    }

    pub fn add_cluster(&mut self, values: impl IntoIterator<Item = f64>) {
        self.0
            .extend(Some(Vec::from_iter(values)).filter(|own| !own.is_empty()));
    }

    pub fn all(&self) -> impl Iterator<Item = f64> {
        self.0.iter().flatten().copied()
    }

    /// There is none with fewer than `least` values, which is at least 1.
    pub fn figure(&self, least: usize) -> Option<Figure> {
        let tokens = self.all().count();
        let Percentile { value, interval } = (tokens >= least).then(|| self.percentile(0.5))?;
        Some(Figure {
            median: value,
            interval,
            tokens,
        })
    }

    /// The value that this `share` of them are under. There must be a value.
    pub fn percentile(&self, share: f64) -> Percentile {
        let mut sorted = Vec::from_iter(self.all());
        sorted.sort_by(f64::total_cmp);
        let at = |share: f64| {
            let place = share.clamp(0.0, 1.0) * (sorted.len() - 1) as f64;
            let (below, above) = (
                sorted[place.floor() as usize],
                sorted[place.ceil() as usize],
            );
            below + place.fract() * (above - below)
        };
        let (value, clusters) = (at(share), self.0.len() as f64);
        let excess = |cluster: &Vec<f64>| {
            let under = cluster.iter().filter(|&&own| own <= value).count();
            (under as f64 - share * cluster.len() as f64).powi(2)
        };
        let variance = self.0.iter().map(excess).sum::<f64>() * clusters / (clusters - 1.0);
        let reach = 1.96 * variance.sqrt() / sorted.len() as f64;
        Percentile {
            value,
            interval: (self.0.len() >= LEAST_CLUSTERS)
                .then(|| [at(share - reach), at(share + reach)]),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn intervals_hold_the_true_median_though_the_values_of_a_cluster_agree() {
        let rng = &mut StdRng::seed_from_u64(1);
        let holds = |_: &usize| {
            let mut values = Values::default();
            for _ in 0..40 {
                let centre: f64 = rng.random_range(-1.0..1.0);
                values.add_cluster((0..20).map(|_| centre + rng.random_range(-0.2..0.2)));
            }
            let [low, high] = values.figure(1).unwrap().interval.unwrap();
            low < 0.0 && high > 0.0
        };
        let held = (0..1000).filter(holds).count();
        assert!((920..975).contains(&held), "{held}");
        let few = Values::of_tokens([4.0, 1.0, 2.0, 9.0]);
        assert_eq!(
            few.figure(4).map(|own| (own.median, own.interval)),
            Some((3.0, None))
        );
        assert_eq!(few.figure(5), None);
    }
}
