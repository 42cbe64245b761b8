//! N-grams as byte strings: big-endian token ids of the least width, so bytes sort as tokens do.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::sums::Weighted;

/// The n-grams of one order, sorted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grams {
    /// Keys of equal length, end to end.
    pub keys: Vec<u8>,
    pub counts: Vec<f64>,
}

impl Grams {
    #[inline]
    pub fn push(&mut self, key: &[u8], count: f64) {
        self.keys.extend_from_slice(key);
        self.counts.push(count);
    }

    /// Appends `prefix` followed by each token of `row`.
    pub fn push_row(&mut self, prefix: &[u8], width: usize, row: &[Weighted]) {
        self.counts.extend(row.iter().map(|&(_, count)| count));
        let (start, length) = (self.keys.len(), prefix.len() + width);
        self.keys.resize(start + row.len() * length, 0);
        let keys = &mut self.keys[start..];
        // A column at a time: keys are too short for a copy of each to pay.
        for (at, &byte) in prefix.iter().enumerate() {
            keys.chunks_exact_mut(length).for_each(|key| key[at] = byte);
        }
        for at in 0..width {
            let bytes = row
                .iter()
                .map(|&(token, _)| (token >> (8 * (width - 1 - at))) as u8);
            keys.chunks_exact_mut(length)
                .zip(bytes)
                .for_each(|(key, byte)| key[prefix.len() + at] = byte);
        }
    }

    /// Each distinct prefix, with the ids and counts of the last tokens that follow it.
    #[inline]
    pub fn rows(
        &self,
        order: usize,
        width: usize,
    ) -> impl Iterator<Item = (&[u8], impl Iterator<Item = Weighted>)> {
        let (length, split) = (order * width, (order - 1) * width);
        let (mut keys, mut counts) = (&self.keys[..], &self.counts[..]);
        std::iter::from_fn(move || {
            let prefix = &keys.get(..length)?[..split];
            let size = keys
                .chunks_exact(length)
                .take_while(|key| compare(prefix, key).is_eq())
                .count();
            let last_ids = keys
                .split_off(..size * length)?
                .chunks_exact(length)
                .map(move |key| id(&key[split..]));
            Some((
                prefix,
                last_ids.zip(counts.split_off(..size)?.iter().copied()),
            ))
        })
    }

    /// A binary search for `key` from index `low` on, quick when it lies near.
    #[inline]
    pub fn search(&self, key: &[u8], mut low: usize) -> Result<usize, usize> {
        let (mut high, mut stride) = (self.counts.len(), 0);
        while low < high {
            let probe = low + stride.min((high - low) / 2);
            match compare(&self.keys[probe * key.len()..][..key.len()], key) {
                Ordering::Equal => return Ok(probe),
                Ordering::Less => (low, stride) = (probe + 1, stride.saturating_mul(2) | 1),
                Ordering::Greater => high = probe,
            }
        }
        Err(low)
    }
}

/// Compares keys as far as the shorter goes, without a call to `memcmp`.
#[inline]
pub(crate) fn compare(a: &[u8], b: &[u8]) -> Ordering {
    a.iter()
        .zip(b)
        .find(|(a, b)| a != b)
        .map_or(Ordering::Equal, |(a, b)| a.cmp(b))
}

/// The bytes needed for the ids of this many tokens.
#[inline]
pub(crate) fn id_width(tokens: usize) -> usize {
    1 + [1 << 8, 1 << 16, 1 << 24]
        .into_iter()
        .filter(|&most| tokens > most)
        .count()
}

#[inline]
pub(crate) fn push_id(key: &mut Vec<u8>, id: u32, width: usize) {
    key.extend((0..width).rev().map(|byte| (id >> (8 * byte)) as u8));
}

/// The token ids in one key or many.
#[inline]
pub(crate) fn ids(keys: &[u8], width: usize) -> impl ExactSizeIterator<Item = u32> {
    keys.chunks_exact(width).map(id)
}

#[inline]
fn id(bytes: &[u8]) -> u32 {
    match bytes {
        [byte] => u32::from(*byte),
        _ => bytes.iter().fold(0, |id, &byte| id << 8 | u32::from(byte)),
    }
}

/// The same keys under another token table.
pub(super) fn renumber(keys: &[u8], old_width: usize, new_ids: &[u32], width: usize) -> Vec<u8> {
    if (old_width, width) == (1, 1) {
        return keys
            .iter()
            .map(|&id| new_ids[usize::from(id)] as u8)
            .collect();
    }
    let mut renumbered = Vec::with_capacity(keys.len() / old_width * width);
    for id in ids(keys, old_width) {
        push_id(&mut renumbered, new_ids[id as usize], width);
    }
    renumbered
}
