//! Sides as sparse rows.

use std::borrow::Borrow;
use std::iter::zip;

use super::Vocabulary;
use crate::Counts;
use crate::counts::{ids, push_id};
use crate::simd::vectorised;

/// One side in a vocabulary's columns, sorted by column and without zeros.
pub type Row = sprs::CsVecI<f32, u32>;
/// Sides by columns, in compressed sparse rows.
pub type Matrix = sprs::CsMatI<f32, u32, usize>;

impl Vocabulary {
    /// The side's counts. Orders above the side's own stay empty.
    pub fn counts(&self, side: &Counts) -> Row {
        self.row(side, false)
    }

    /// The side's relative frequencies p: each count over the side's total for the columns of the
    /// same order. An order in which the side has none of the n-grams stays empty.
    pub fn frequencies(&self, side: &Counts) -> Row {
        self.row(side, true)
    }

    /// Stacks rows of this vocabulary.
    ///
    /// # Panics
    ///
    /// If a row has a column that the vocabulary lacks.
    pub fn matrix(&self, rows: impl IntoIterator<Item = impl Borrow<Row>>) -> Matrix {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in rows {
            columns.extend_from_slice(row.borrow().indices());
            values.extend_from_slice(row.borrow().data());
            starts.push(columns.len());
        }
        columns.shrink_to_fit();
        values.shrink_to_fit();
        Matrix::new((starts.len() - 1, self.len()), starts, columns, values)
    }

    fn row(&self, side: &Counts, relative: bool) -> Row {
        let background_ids = self.background_ids(side);
        let most = side.len().min(self.len());
        let (mut columns, mut values) = (Vec::with_capacity(most), Vec::with_capacity(most));
        for order in (1..=self.order()).filter(|&order| !self.columns_of_order(order).is_empty()) {
            let (known, first) = (&self.background, self.columns_of_order(order).start);
            let (start, ids) = (columns.len(), &background_ids);
            let in_table = match order {
                1 => self.tables.find::<1>(known, first, side, ids, &mut columns),
                2 => self.tables.find::<2>(known, first, side, ids, &mut columns),
                3 => self.tables.find::<3>(known, first, side, ids, &mut columns),
                _ => None,
            };
            let counts =
                in_table.unwrap_or_else(|| self.find(side, order, ids, &mut columns).into());
            let total = if relative { counts.iter().sum() } else { 1.0 };
            values.resize(columns.len(), 0.0);
            vectorised(
                #[inline(always)]
                || {
                    zip(&mut values[start..], &*counts)
                        .for_each(|(value, count)| *value = (count / total) as f32)
                },
            );
        }
        // A fold has no early exit, so it vectorises.
        if values
            .iter()
            .fold(false, |any, &value| any | (value == 0.0))
        {
            let mut kept = values.iter().map(|&value| value > 0.0);
            columns.retain(|_| kept.next() == Some(true));
            values.retain(|&value| value > 0.0);
        }
        columns.shrink_to_fit();
        values.shrink_to_fit();
        Row::new(self.len(), columns, values)
    }

    /// The background's id for each of the side's tokens. Both lists are sorted, and with phones nearly
    /// the same, so the next few ids are tried before a search.
    fn background_ids(&self, side: &Counts) -> Vec<Option<u32>> {
        const NEARBY: usize = 3;
        let known = self.background.tokens();
        let mut next = 0;
        let id_of = |token: &String| {
            // Tokens are too short to repay a call that compares memory.
            let is_it = |other: &String| {
                other.len() == token.len() && zip(other.bytes(), token.bytes()).all(|(a, b)| a == b)
            };
            let nearby = known[next..].iter().take(NEARBY).position(is_it);
            let found = nearby.map_or_else(|| known[next..].binary_search(token), Ok);
            let first = next;
            next += found.map_or_else(|before| before, |at| at + 1);
            found.ok().map(|at| (first + at) as u32)
        };
        side.tokens().iter().map(id_of).collect()
    }

    /// The counts of those of the side's n-grams of one order that have columns, which it adds to `columns`.
    /// Both lists are sorted by tokens, so one pass forwards through each finds them all.
    fn find(
        &self,
        side: &Counts,
        order: usize,
        background_ids: &[Option<u32>],
        columns: &mut Vec<u32>,
    ) -> Vec<f64> {
        let (known, width) = (self.background.grams(order), self.background.width());
        let first_column = self.columns_of_order(order).start;
        let (mut found, mut key, mut from) = (Vec::new(), Vec::new(), 0);
        'prefixes: for (prefix, row) in side.grams(order).rows(order, side.width()) {
            if from == known.counts.len() {
                break;
            }
            key.clear();
            for id in ids(prefix, side.width()) {
                let Some(id) = background_ids[id as usize] else {
                    continue 'prefixes;
                };
                push_id(&mut key, id, width);
            }
            for (id, count) in
                row.filter_map(|(id, count)| Some((background_ids[id as usize]?, count)))
            {
                key.truncate((order - 1) * width);
                push_id(&mut key, id, width);
                match known.search(&key, from) {
                    Ok(index) => {
                        columns.push((first_column + index) as u32);
                        found.push(count);
                        from = index + 1;
                    }
                    Err(index) => from = index,
                }
            }
        }
        found
    }
}
