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
        self.add_each(items.iter().map(|&(key, value)| (key, scale * value)));
    }

    /// Adds each value under its key.
    #[inline(always)]
    pub fn add_each(&mut self, items: impl Iterator<Item = Weighted>) {
        // Local copies stay in registers, where fields would be stored and loaded for each item.
        let (mut values, mut keys, mut used) =
            (&mut self.values[..], &mut self.keys[..], self.used);
        for (key, value) in items {
            if key as usize >= values.len() || used >= keys.len() {
                self.used = used;
                self.grow(key);
                (values, keys) = (&mut self.values[..], &mut self.keys[..]);
            }
            let sum = &mut values[key as usize];
            // Written always and kept sometimes: a branch here would be unpredictable.
            keys[used] = key;
            used += usize::from(sum.to_bits() == 0);
            *sum += value;
        }
        self.used = used;
    }

    #[inline(always)]
    pub fn add_one(&mut self, key: u32, value: f64) {
        self.add_each([(key, value)].into_iter());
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
        let (values, keys) = (
            &mut self.values[..],
            &self.keys[..std::mem::take(&mut self.used)],
        );
        let (first, mut has_zeros) = (out.len(), false);
        out.extend(keys.iter().map(|&key| {
            let sum = std::mem::take(&mut values[key as usize]);
            has_zeros |= sum <= 0.0;
            (key, sum)
        }));
        if has_zeros {
            out.extract_if(first.., |&mut (_, sum)| sum <= 0.0)
                .for_each(drop);
        }
    }

    /// The same, replacing what `out` held.
    #[inline]
    pub fn drain_over(&mut self, out: &mut Vec<Weighted>) {
        out.clear();
        self.drain_into(out);
    }
}
