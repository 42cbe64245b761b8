//! Turning a few neighbouring columns of a CSR matrix into contiguous slices, and back.

use std::hint::black_box;
use std::ops::Deref;

/// Columns in a band. An offset within it fits a byte.
pub(super) const BAND: usize = 128;
/// Rows whose memory is requested together.
pub(super) const GROUP: usize = 16;
/// Four-byte values in a cache line.
const LINE: usize = 16;

/// [`BAND`] neighbouring columns, column by column.
///
/// A row is given as the (columns, values) that are left of it, from the band's first column on.
pub(super) trait Band {
    fn new(rows: usize) -> Self;

    /// Copies in the columns from `first` on.
    fn gather(&mut self, first: usize, rows: &[(&[u32], impl Deref<Target = [f32]>)]);

    /// How many entries each row has in the band.
    fn taken(&self) -> &[usize];

    /// A column's stored values, perhaps with zeros for the rows that have none.
    fn column(&mut self, offset: usize) -> &mut [f32];

    /// Copies the values back to the rows they came from, and moves the rows past the band.
    fn scatter(&self, rows: &mut [(&[u32], &mut [f32])]);
}

/// A band of the stored values alone.
pub(super) struct SparseBand {
    stride: usize,
    values: Vec<f32>,
    /// Where each column's values end.
    ends: [usize; BAND],
    /// Each entry's column within the band, row after row, so that indices are read only once.
    offsets: Vec<u8>,
    taken: Vec<usize>,
}

impl Band for SparseBand {
    fn new(rows: usize) -> Self {
        let stride = stride(rows);
        Self {
            stride,
            values: vec![0.0; BAND * stride],
            ends: [0; BAND],
            offsets: Vec::new(),
            taken: Vec::new(),
        }
    }

    fn gather(&mut self, first: usize, rows: &[(&[u32], impl Deref<Target = [f32]>)]) {
        let (mut ends, band) = (self.starts(), &mut self.values[..]);
        self.offsets.clear();
        self.taken.clear();
        let inside = |&column: &u32| (column as usize) < first + BAND;
        for group in rows.chunks(GROUP) {
            for (columns, values) in group {
                if columns.first().is_some_and(inside) {
                    touch(columns);
                    touch(values);
                }
            }
            for (columns, values) in group {
                let taken = match columns.first() {
                    Some(column) if inside(column) => {
                        columns[..BAND.min(columns.len())].partition_point(inside)
                    }
                    _ => 0,
                };
                let start = self.offsets.len();
                self.offsets.extend(
                    columns[..taken]
                        .iter()
                        .map(|&column| (column as usize - first) as u8),
                );
                for (&offset, &value) in self.offsets[start..].iter().zip(values.iter()) {
                    let end = &mut ends[usize::from(offset) % BAND];
                    band[*end] = value;
                    *end += 1;
                }
                self.taken.push(taken);
            }
        }
        self.ends = ends;
    }

    fn taken(&self) -> &[usize] {
        &self.taken
    }

    fn column(&mut self, offset: usize) -> &mut [f32] {
        &mut self.values[offset * self.stride..self.ends[offset]]
    }

    fn scatter(&self, rows: &mut [(&[u32], &mut [f32])]) {
        let (mut places, band) = (self.starts(), &self.values[..]);
        let mut offsets = &self.offsets[..];
        for (group, taken) in rows.chunks_mut(GROUP).zip(self.taken.chunks(GROUP)) {
            for ((_, values), &taken) in group.iter().zip(taken) {
                touch(&values[..taken]);
            }
            for ((columns, values), &taken) in group.iter_mut().zip(taken) {
                let (own, rest) = std::mem::take(values).split_at_mut(taken);
                for (&offset, value) in offsets.iter().zip(own) {
                    let place = &mut places[usize::from(offset) % BAND];
                    *value = band[*place];
                    *place += 1;
                }
                (*columns, *values, offsets) = (&columns[taken..], rest, &offsets[taken..]);
            }
        }
    }
}

impl SparseBand {
    fn starts(&self) -> [usize; BAND] {
        std::array::from_fn(|offset| offset * self.stride)
    }
}

/// How far apart a band's columns lie. An odd number of cache lines keeps them in different cache sets.
pub(super) fn stride(rows: usize) -> usize {
    (rows.div_ceil(LINE) | 1) * LINE
}

/// Reads a value from each cache line that the band may need. Rows lie far apart, and in a loop
/// this short their cache misses overlap.
pub(super) fn touch<T: Copy>(row: &[T]) {
    for &value in row.iter().take(BAND).step_by(LINE) {
        black_box(value);
    }
}
