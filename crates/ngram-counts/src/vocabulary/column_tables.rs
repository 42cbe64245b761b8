//! Finding columns through a table of every possible n-gram, where the tokens are as few as phones.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::Counts;

/// A table may have this many cells for each n-gram of the vocabulary.
const CELLS_FOR_AN_NGRAM: usize = 32;
const NO_COLUMN: u32 = u32::MAX;

/// One vocabulary's tables of orders 1 to 3, each made when it is first needed.
#[derive(Debug, Clone, Default)]
pub(super) struct ColumnTables([OnceLock<Option<Vec<u32>>>; 3]);

/// The tables follow from the vocabulary's n-grams, so they tell no two vocabularies apart.
impl PartialEq for ColumnTables {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ColumnTables {
    /// The counts of those of the side's n-grams of one order that the `background` has. It adds their
    /// `columns`, which start at `first_column`. There is no answer if the tokens are too many.
    pub fn find<'a, const ORDER: usize>(
        &self,
        background: &Counts,
        first_column: usize,
        side: &'a Counts,
        background_ids: &[Option<u32>],
        columns: &mut Vec<u32>,
    ) -> Option<Cow<'a, [f64]>> {
        if (side.width(), background.width()) != (1, 1) {
            return None;
        }
        // One more id stands for every token that the background lacks.
        let unknown = background.tokens().len();
        let cell = |ids: [usize; ORDER]| {
            ids.into_iter()
                .fold(0, |cell, id| cell * (unknown + 1) + id)
        };
        let table = self.0[ORDER - 1].get_or_init(|| {
            let (keys, _) = background.grams(ORDER).keys.as_chunks::<ORDER>();
            let cells = (unknown + 1).pow(ORDER as u32);
            (cells <= CELLS_FOR_AN_NGRAM * keys.len()).then(|| {
                let mut table = vec![NO_COLUMN; cells];
                for (key, column) in keys.iter().zip(first_column as u32..) {
                    table[cell(key.map(usize::from))] = column;
                }
                table
            })
        });
        let table = table.as_deref()?;
        let mut ids = [unknown; 256];
        for (id, known) in ids.iter_mut().zip(background_ids) {
            *id = known.map_or(unknown, |known| known as usize);
        }
        let own = side.grams(ORDER);
        let (keys, start) = (own.keys.as_chunks::<ORDER>().0, columns.len());
        columns.extend(
            keys.iter()
                .map(|key| table[cell(key.map(|id| ids[usize::from(id)]))]),
        );
        if !columns[start..].contains(&NO_COLUMN) {
            return Some(own.counts[..].into());
        }
        let (mut counts, mut kept) = (vec![0.0; keys.len()], 0);
        let added = &mut columns[start..];
        for (index, &count) in own.counts.iter().enumerate() {
            // Written always and kept sometimes: a branch here would be unpredictable.
            let column = added[index];
            (added[kept], counts[kept]) = (column, count);
            kept += usize::from(column != NO_COLUMN);
        }
        columns.truncate(start + kept);
        counts.truncate(kept);
        Some(counts.into())
    }
}
