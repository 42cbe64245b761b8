//! Adding counts together.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use super::keys::{compare, renumber};
use super::{Counts, Grams, id_width};

impl Add for &Counts {
    type Output = Counts;

    /// Takes time in proportion to both sizes. Each order is summed over the operands that have it.
    fn add(self, other: &Counts) -> Counts {
        let mut tokens: Vec<&String> = self.tokens.iter().chain(&other.tokens).collect();
        tokens.sort();
        tokens.dedup();
        let (left_ids, right_ids) = (new_ids(self, &tokens), new_ids(other, &tokens));
        let orders = (1..=self.order().max(other.order())).map(|order| {
            let left = Operand::new(self, order, &left_ids, tokens.len());
            let right = Operand::new(other, order, &right_ids, tokens.len());
            merge(&left, &right, order * id_width(tokens.len()))
        });
        Counts::from_sorted(tokens.iter().copied().cloned().collect(), orders.collect())
    }
}

impl AddAssign<&Counts> for Counts {
    fn add_assign(&mut self, other: &Counts) {
        *self = &*self + other;
    }
}

impl<C: Borrow<Counts>> Sum<C> for Counts {
    /// Adds in a balanced tree, so that many small counts take n log n time.
    fn sum<I: Iterator<Item = C>>(items: I) -> Counts {
        let mut stack: Vec<Counts> = Vec::new();
        for (index, item) in items.enumerate() {
            let mut sum = Cow::Borrowed(item.borrow());
            for earlier in stack
                .split_off(stack.len() - index.trailing_ones() as usize)
                .iter()
                .rev()
            {
                sum = Cow::Owned(earlier + &*sum);
            }
            stack.push(sum.into_owned());
        }
        stack
            .into_iter()
            .rev()
            .reduce(|later, earlier| &earlier + &later)
            .unwrap_or_default()
    }
}

/// The place of each of the counts' tokens in a sorted table that holds them all.
fn new_ids(counts: &Counts, tokens: &[&String]) -> Vec<u32> {
    let mut own = counts.tokens.iter().peekable();
    (0..)
        .zip(tokens)
        .filter(|&(_, &token)| own.next_if_eq(&token).is_some())
        .map(|(id, _)| id)
        .collect()
}

/// The sorted n-grams of one order, with keys in the tokens of the sum.
struct Operand<'a> {
    keys: Cow<'a, [u8]>,
    counts: &'a [f64],
}

impl<'a> Operand<'a> {
    fn new(whole: &'a Counts, order: usize, new_ids: &[u32], tokens: usize) -> Self {
        let Grams { keys, counts } = whole.grams(order);
        let keys = if new_ids.len() == tokens {
            keys.into()
        } else {
            renumber(keys, whole.width(), new_ids, id_width(tokens)).into()
        };
        Self { keys, counts }
    }
}

fn merge(left: &Operand, right: &Operand, length: usize) -> Grams {
    let mut sum = Grams {
        keys: Vec::with_capacity(left.keys.len().max(right.keys.len())),
        counts: Vec::with_capacity(left.counts.len().max(right.counts.len())),
    };
    let (mut i, mut j) = (0, 0);
    while i < left.counts.len() && j < right.counts.len() {
        let a = &left.keys[i * length..][..length];
        let b = &right.keys[j * length..][..length];
        let ordering = compare(a, b);
        match ordering {
            Ordering::Less => sum.push(a, left.counts[i]),
            Ordering::Equal => sum.push(a, left.counts[i] + right.counts[j]),
            Ordering::Greater => sum.push(b, right.counts[j]),
        }
        i += usize::from(ordering.is_le());
        j += usize::from(ordering.is_ge());
    }
    for (Operand { keys, counts }, done) in [(left, i), (right, j)] {
        sum.keys.extend_from_slice(&keys[done * length..]);
        sum.counts.extend_from_slice(&counts[done..]);
    }
    sum
}
