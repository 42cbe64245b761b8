//! Summing probabilities by small integer key.

/// A token or context with its probability or count.
pub(crate) type Weighted = (u32, f64);

/// A dense array of sums that remembers which are in use, so that emptying it costs no scan.
#[derive(Default)]
pub(crate) struct Sums {
    values: Vec<f64>,
    /// The first `used` are the keys in use.
    keys: Vec<u32>,
    used: usize,
}

impl Sums {
    /// Adds `scale` times each of `items`.
    #[inline(always)]
    pub fn add(&mut self, items: &[Weighted], scale: f64) {
        for &(key, value) in items {
            self.add_one(key, scale * value);
        }
    }

    #[inline(always)]
    pub fn add_one(&mut self, key: u32, value: f64) {
        loop {
            if let (Some(sum), Some(slot)) = (
                self.values.get_mut(key as usize),
                self.keys.get_mut(self.used),
            ) {
                // Written always and kept sometimes: a branch here would be unpredictable.
                *slot = key;
                self.used += usize::from(sum.to_bits() == 0);
                *sum += value;
                return;
            }
            self.grow(key);
        }
    }

    #[cold]
    fn grow(&mut self, key: u32) {
        self.values.resize(
            self.values
                .len()
                .max((key as usize + 1).next_power_of_two()),
            0.0,
        );
        self.keys.resize(self.keys.len().max(2 * self.used + 64), 0);
    }

    /// Appends the sums that are not zero to `out`, in order of first use, and starts afresh.
    #[inline(always)]
    pub fn drain_into(&mut self, out: &mut Vec<Weighted>) {
        for &key in &self.keys[..std::mem::take(&mut self.used)] {
            let sum = std::mem::take(&mut self.values[key as usize]);
            if sum > 0.0 {
                out.push((key, sum));
            }
        }
    }

    /// The same, replacing what `out` held.
    #[inline]
    pub fn drain_over(&mut self, out: &mut Vec<Weighted>) {
        out.clear();
        self.drain_into(out);
    }
}
