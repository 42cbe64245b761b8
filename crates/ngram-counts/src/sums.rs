//! Summing probabilities by small integer key.

/// A token or context with its probability or count.
pub(crate) type Weighted = (u32, f64);

/// A dense array of sums that remembers which are in use, so that emptying it costs no scan.
#[derive(Default)]
pub(crate) struct Sums {
    values: Vec<f64>,
    keys: Vec<u32>,
}

impl Sums {
    /// Adds `scale` times each of `items`.
    #[inline]
    pub fn add(&mut self, items: &[Weighted], scale: f64) {
        for &(key, value) in items {
            if key as usize >= self.values.len() {
                self.values.resize((key as usize + 1).next_power_of_two(), 0.0);
            }
            let sum = &mut self.values[key as usize];
            if *sum == 0.0 {
                self.keys.push(key);
            }
            *sum += scale * value;
        }
    }

    /// Appends the sums that are not zero to `out`, in order of first use, and starts afresh.
    #[inline]
    pub fn drain_into(&mut self, out: &mut Vec<Weighted>) {
        for key in self.keys.drain(..) {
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
