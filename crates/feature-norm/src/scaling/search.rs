//! Finding many values in one sorted column.
//!
//! A float's leading bits are close to its logarithm. They pick a bucket, and the search covers
//! a short window from the bucket's start. A crowded bucket costs a full binary search, no more.

/// Table entries compared at once.
const WINDOW: usize = 16;
/// Buckets repay their making when there is a value to find for every this many table entries.
const ENTRIES_PER_VALUE: usize = 16;

/// Replaces each value by `finish(value, the number of smaller entries in table)`.
/// The table is ascending.
pub(super) fn count_smaller(table: &[f32], values: &mut [f32], finish: impl Fn(f32, u32) -> f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V4::try_new() {
        let in_window = |window: &[f32; WINDOW], value| {
            let smaller = simd.cmp_lt_f32x16(pulp::cast(*window), simd.splat_f32x16(value));
            smaller.0.count_ones()
        };
        return simd.vectorize(
            #[inline(always)]
            || count_in_buckets(table, values, in_window, finish),
        );
    }
    // As a bit mask, this compiles to a few narrow vector comparisons.
    let in_window = |window: &[f32; WINDOW], value| {
        let smaller = (0..WINDOW).fold(0, |mask, i| mask | u32::from(window[i] < value) << i);
        smaller.trailing_ones()
    };
    count_in_buckets(table, values, in_window, finish);
}

#[inline(always)]
fn count_in_buckets(
    table: &[f32],
    values: &mut [f32],
    smaller_in_window: impl Fn(&[f32; WINDOW], f32) -> u32,
    finish: impl Fn(f32, u32) -> f32,
) {
    let search =
        |entries: &[f32], value: f32| entries.partition_point(|&entry| entry < value) as u32;
    if table.len() < WINDOW || values.len() * ENTRIES_PER_VALUE < table.len() {
        values
            .iter_mut()
            .for_each(|value| *value = finish(*value, search(table, *value)));
        return;
    }
    let buckets = Buckets::spanning(table);
    let starts = buckets.starts(table);
    // Four simple loops over a few values overlap their loads better than one long loop does.
    let mut counts = [0; 256];
    for values in values.chunks_mut(counts.len()) {
        for (count, &value) in counts.iter_mut().zip(values.iter()) {
            *count = buckets.of(value) as u32;
        }
        for count in &mut counts[..values.len()] {
            *count = starts[*count as usize];
        }
        for (count, &value) in counts.iter_mut().zip(values.iter()) {
            let rest = &table[*count as usize..];
            let (window, rest) = rest
                .split_first_chunk()
                .expect("a bucket starts a whole window");
            let smaller = smaller_in_window(window, value);
            *count += smaller;
            if smaller == WINDOW as u32 {
                *count += search(rest, value);
            }
        }
        for (value, &count) in values.iter_mut().zip(&counts) {
            *value = finish(*value, count);
        }
    }
}

/// A map from values to bucket numbers that never decreases.
struct Buckets {
    /// Added to make signed values positive, so that their bits order as they do.
    offset: f32,
    low: i32,
    high: i32,
    shift: u32,
}

impl Buckets {
    /// About a bucket for each entry. The outermost entries share the end buckets, so that an
    /// outlier does not crowd the others together.
    fn spanning(table: &[f32]) -> Self {
        let (least, most) = (table[WINDOW / 4], table[table.len() - 1 - WINDOW / 4]);
        let offset = 2.0 * (-least).max(0.0);
        let [low, high] = [least, most].map(|value| (value + offset).to_bits() as i32);
        let width = (high - low) as usize / table.len();
        Self {
            offset,
            low,
            high,
            shift: (width + 1).next_power_of_two().ilog2(),
        }
    }

    #[inline(always)]
    fn of(&self, value: f32) -> usize {
        let bits = (value + self.offset).to_bits() as i32;
        ((bits.max(self.low).min(self.high) - self.low) as u32 >> self.shift) as usize
    }

    /// Each bucket's first index in `table`, moved back where needed to leave a whole window.
    fn starts(&self, table: &[f32]) -> Vec<u32> {
        let mut starts = vec![0; self.of(f32::INFINITY) + 2];
        (1..)
            .zip(table)
            .for_each(|(end, &entry)| starts[self.of(entry) + 1] = end);
        let (mut latest, limit) = (0, (table.len() - WINDOW) as u32);
        for start in &mut starts {
            latest = latest.max(*start);
            *start = latest.min(limit);
        }
        starts
    }
}
