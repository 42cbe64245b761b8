//! The values that one row has in some neighbouring columns, with a bit for each column.

/// The columns that one mask covers.
pub(super) const RUN: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// Its first column over [`RUN`].
    pub place: usize,
    pub mask: u64,
    pub values: &'a [f32],
}

impl Run<'_> {
    /// Visits each value with its column's offset in the run.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize, f32)) {
        let mut left = self.mask;
        for &value in self.values {
            visit(left.trailing_zeros() as usize % RUN, value);
            left &= left.wrapping_sub(1);
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let (mut shared, mut sum) = (self.mask & other.mask, 0.0);
        while shared != 0 {
            let before = (shared - 1) & !shared;
            let own = self.values[(self.mask & before).count_ones() as usize];
            sum = own.mul_add(
                other.values[(other.mask & before).count_ones() as usize],
                sum,
            );
            shared &= shared - 1;
        }
        sum
    }
}
