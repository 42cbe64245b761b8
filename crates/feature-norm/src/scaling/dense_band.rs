//! A band for a matrix with few zeros. Every row has a place in every column, so a group of rows is
//! moved as one tile.

use std::ops::Deref;

use super::band::{BAND, Band, GROUP, stride, touch};
use crate::simd::vectorised;

pub(super) struct DenseBand {
    rows: usize,
    values: Vec<f32>,
    taken: Vec<usize>,
    /// For the rows that lack some columns, each entry's column within the band.
    offsets: Vec<u8>,
}

impl Band for DenseBand {
    fn new(rows: usize) -> Self {
        Self {
            rows,
            values: vec![0.0; BAND * stride(rows)],
            taken: Vec::new(),
            offsets: Vec::new(),
        }
    }

    fn gather(&mut self, first: usize, rows: &[(&[u32], impl Deref<Target = [f32]>)]) {
        self.taken.clear();
        self.offsets.clear();
        let end = first + BAND;
        let is_full = |columns: &[u32]| columns.get(BAND - 1) == Some(&(end as u32 - 1));
        for (number, group) in rows.chunks(GROUP).enumerate() {
            for (columns, values) in group {
                touch(values);
                touch(columns.get(BAND - 1..BAND).unwrap_or_default());
            }
            for (columns, _) in group.iter().filter(|(columns, _)| !is_full(columns)) {
                touch(columns);
            }
            let mut tile = [[0.0; BAND]; GROUP];
            for ((columns, values), line) in group.iter().zip(&mut tile) {
                let mut taken = BAND;
                if is_full(columns) {
                    line.copy_from_slice(&values[..BAND]);
                } else {
                    taken = columns[..BAND.min(columns.len())]
                        .partition_point(|&column| (column as usize) < end);
                    let start = self.offsets.len();
                    let offset = |&column: &u32| (column as usize - first) as u8;
                    self.offsets.extend(columns[..taken].iter().map(offset));
                    for (&offset, &value) in self.offsets[start..].iter().zip(values.iter()) {
                        line[usize::from(offset) % BAND] = value;
                    }
                }
                self.taken.push(taken);
            }
            let columns = self.values.chunks_exact_mut(stride(self.rows));
            vectorised(
                #[inline(always)]
                || {
                    for (offset, column) in (0..BAND).zip(columns) {
                        column.as_chunks_mut::<GROUP>().0[number] =
                            std::array::from_fn(|row| tile[row][offset]);
                    }
                },
            );
        }
    }

    fn taken(&self) -> &[usize] {
        &self.taken
    }

    fn column(&mut self, offset: usize) -> &mut [f32] {
        &mut self.values[offset * stride(self.rows)..][..self.rows]
    }

    fn scatter(&self, rows: &mut [(&[u32], &mut [f32])]) {
        let mut tile = [[0.0; GROUP]; BAND];
        let mut offsets = &self.offsets[..];
        for (number, (group, taken)) in rows
            .chunks_mut(GROUP)
            .zip(self.taken.chunks(GROUP))
            .enumerate()
        {
            group.iter().for_each(|(_, values)| touch(values));
            for (line, column) in tile
                .iter_mut()
                .zip(self.values.chunks_exact(stride(self.rows)))
            {
                *line = column.as_chunks().0[number];
            }
            for ((row, (columns, values)), &taken) in (0..GROUP).zip(group).zip(taken) {
                let (own, rest) = std::mem::take(values).split_at_mut(taken);
                if taken == BAND {
                    own.iter_mut()
                        .zip(&tile)
                        .for_each(|(value, line)| *value = line[row]);
                } else {
                    let own_offsets;
                    (own_offsets, offsets) = offsets.split_at(taken);
                    for (value, &offset) in own.iter_mut().zip(own_offsets) {
                        *value = tile[usize::from(offset) % BAND][row];
                    }
                }
                (*columns, *values) = (&columns[taken..], rest);
            }
        }
    }
}
