//! Counts as bytes.

use super::{Counts, Grams, Unchecked, check, id_width};
use crate::error::Error;
use crate::limits::MAX_ORDER;

/// The last byte is the version of the layout.
const MAGIC: &[u8] = b"ngrams\x00\x01";

impl Counts {
    /// A compact, portable form that is little more than a copy of the memory.
    ///
    /// After an 8-byte signature come the number of tokens, each token's length and text, the
    /// number of orders, and each order's size, keys and counts. Numbers take 8 bytes, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.heap_bytes() + 32);
        let size = |size: usize| (size as u64).to_le_bytes();
        bytes.extend(MAGIC);
        bytes.extend(size(self.tokens.len()));
        for token in &self.tokens {
            bytes.extend(size(token.len()));
            bytes.extend(token.as_bytes());
        }
        bytes.extend(size(self.orders.len()));
        for grams in &self.orders {
            bytes.extend(size(grams.counts.len()));
            bytes.extend(&grams.keys);
            bytes.extend(grams.counts.iter().flat_map(|count| count.to_le_bytes()));
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, checking every invariant. There is no
    /// checksum, so damage that leaves valid counts goes unnoticed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut rest = Rest(
            bytes
                .strip_prefix(MAGIC)
                .ok_or(Error::Damaged("wrong signature"))?,
        );
        let mut tokens = Vec::new();
        for _ in 0..rest.size()? {
            let length = rest.size()?;
            tokens.push(
                str::from_utf8(rest.take(length, 1)?)
                    .map_err(|_| Error::Damaged("a token is not UTF-8"))?
                    .to_owned(),
            );
        }
        let mut orders = Vec::new();
        for order in 1..=rest.size()?.min(MAX_ORDER + 1) {
            let size = rest.size()?;
            let keys = rest.take(size, order * id_width(tokens.len()))?.to_vec();
            let counts = rest
                .take(size, 8)?
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| f64::from_le_bytes(bytes))
                .collect();
            orders.push(Grams { keys, counts });
        }
        check(rest.0.is_empty(), "bytes after the end")?;
        Unchecked { tokens, orders }.try_into()
    }
}

struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn take(&mut self, items: usize, size: usize) -> Result<&'a [u8], Error> {
        self.0
            .split_off(..items.saturating_mul(size))
            .ok_or(Error::Damaged("truncated"))
    }

    fn size(&mut self) -> Result<usize, Error> {
        let bytes = self.take(1, 8)?.as_chunks().0[0];
        Ok(usize::try_from(u64::from_le_bytes(bytes)).unwrap_or(usize::MAX))
    }
}
