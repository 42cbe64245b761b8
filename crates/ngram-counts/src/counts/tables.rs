//! Counts from tables that have a cell for every possible n-gram.

use super::{Counts, Grams, id_width, push_id};
use crate::error::{Error, check_order, require};

impl Counts {
    /// Counts from one table for each order, from 1 up. With K distinct `tokens`, the table of order
    /// n has Kⁿ cells, and the last token varies fastest. Cells of 0 are left out.
    ///
    /// # Errors
    /// A repeated token, a table of the wrong size, or a count that is negative or not finite.
    pub fn from_tables(tokens: &[String], tables: &[Vec<f64>]) -> Result<Self, Error> {
        check_order(tables.len())?;
        let mut places = Vec::from_iter(0..tokens.len());
        places.sort_by_key(|&place| &tokens[place]);
        let sorted = Vec::from_iter(places.iter().map(|&place| tokens[place].clone()));
        require(
            !sorted.is_empty() && sorted.is_sorted_by(|a, b| a < b),
            "the tokens must be distinct, and at least one",
        )?;
        let mut orders = Vec::new();
        for (order, table) in (1..).zip(tables) {
            require(
                tokens.len().checked_pow(order) == Some(table.len())
                    && table.iter().all(|count| (0.0..f64::MAX).contains(count)),
                "a table needs a finite count of 0 or more for every n-gram of its order",
            )?;
            let mut grams = Grams::default();
            push_sorted(&mut grams, &mut Vec::new(), order, table, &places);
            orders.push(grams);
        }
        Ok(Self::from_sorted(sorted, orders))
    }
}

/// Appends the n-grams that go on from `key` with `left` more tokens, whose cells are `table`.
fn push_sorted(grams: &mut Grams, key: &mut Vec<u8>, left: u32, table: &[f64], places: &[usize]) {
    let width = id_width(places.len());
    if left == 1 {
        let mut row = Vec::with_capacity(places.len());
        let counts = (0..).zip(places.iter().map(|&place| table[place]));
        row.extend(counts.filter(|&(_, count)| count > 0.0));
        return grams.push_row(key, width, &row);
    }
    let size = table.len() / places.len();
    for (id, &place) in (0..).zip(places) {
        push_id(key, id, width);
        push_sorted(grams, key, left - 1, &table[place * size..][..size], places);
        key.truncate(key.len() - width);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_give_what_their_pairs_do() {
        let tokens = ["b", "unused", "a"].map(String::from);
        let bigrams = vec![0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.25, 0.0, 0.0];
        let found = Counts::from_tables(&tokens, &[vec![1.0, 0.0, 2.0], bigrams]);
        let pairs = [("b", 1.0), ("a", 2.0), ("b a", 0.5), ("a b", 0.25)];
        let expected = Counts::from_pairs(pairs.map(|(ngram, count)| (ngram.split(' '), count)));
        assert_eq!(found.unwrap(), expected.unwrap());
        assert!(Counts::from_tables(&tokens, &[vec![1.0, -1.0, 0.0]]).is_err());
        assert!(Counts::from_tables(&tokens, &[vec![1.0]]).is_err());
    }
}
