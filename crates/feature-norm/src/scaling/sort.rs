//! Sorting one column's values.

/// Below this length a comparison sort beats clearing the radix sort's histograms.
const MIN_RADIX_LENGTH: usize = 512;
const DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// A least-significant-digit radix sort with its buffers.
#[derive(Default)]
pub(super) struct Sorter {
    keys: Vec<u32>,
    spare: Vec<u32>,
}

impl Sorter {
    pub fn sorted_without_zeros(&mut self, values: &[f32]) -> Vec<f32> {
        self.keys.clear();
        self.keys.extend(values.iter().map(|&value| to_key(value)));
        if self.keys.len() < MIN_RADIX_LENGTH {
            self.keys.sort_unstable();
        } else {
            self.radix_sort();
        }
        let negative = &self.keys[..self.keys.partition_point(|&key| key < to_key(-0.0))];
        let positive = &self.keys[self.keys.partition_point(|&key| key <= to_key(0.0))..];
        let mut sorted = Vec::with_capacity(negative.len() + positive.len());
        for keys in [negative, positive] {
            sorted.extend(keys.iter().map(|&key| from_key(key)));
        }
        sorted
    }

    fn radix_sort(&mut self) {
        let digit = |key: u32, pass: usize| (key >> (pass * DIGIT_BITS)) as usize % DIGITS;
        let mut places = [[0_u32; DIGITS]; 3];
        for &key in &self.keys {
            for (pass, counts) in places.iter_mut().enumerate() {
                counts[digit(key, pass)] += 1;
            }
        }
        self.spare.resize(self.keys.len(), 0);
        for (pass, places) in places.iter_mut().enumerate() {
            let mut total = 0;
            for place in places.iter_mut() {
                (*place, total) = (total, total + *place);
            }
            let target = &mut self.spare[..];
            for &key in &self.keys {
                let place = &mut places[digit(key, pass)];
                target[*place as usize] = key;
                *place += 1;
            }
            std::mem::swap(&mut self.keys, &mut self.spare);
        }
    }
}

const SIGN: u32 = 1 << 31;

/// An integer that orders as `value` does.
fn to_key(value: f32) -> u32 {
    let bits = value.to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

fn from_key(key: u32) -> f32 {
    f32::from_bits(if key & SIGN == 0 { !key } else { key & !SIGN })
}
