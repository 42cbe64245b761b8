//! Reading numbers of either byte order from a file in memory.

/// The problem with a file, which does not know its path yet.
pub(super) type Parsed<T> = Result<T, String>;

pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
    pub is_big_endian: bool,
}

pub(super) fn damaged(cause: &str) -> String {
    format!("is damaged, or not of a Sphinx model ({cause}); install the model again")
}

pub(super) fn ensure(condition: bool, cause: &str) -> Parsed<()> {
    condition.then_some(()).ok_or_else(|| damaged(cause))
}

impl<'a> Reader<'a> {
    /// The next bytes, as many as the product of `sizes`.
    pub fn take(&mut self, sizes: &[usize]) -> Parsed<&'a [u8]> {
        let count = sizes.iter().fold(1, |all, &size| size.saturating_mul(all));
        (self.rest.split_off(..count)).ok_or_else(|| damaged("it ends too soon"))
    }

    /// An unsigned integer of this many bytes.
    pub fn integer(&mut self, bytes: usize) -> Parsed<usize> {
        let bytes = self.take(&[bytes])?.iter();
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Ok(if self.is_big_endian {
            bytes.fold(0, append)
        } else {
            bytes.rev().fold(0, append)
        })
    }

    /// An unsigned integer of four bytes.
    pub fn number(&mut self) -> Parsed<usize> {
        self.integer(4)
    }

    /// The same bytes from a later place on.
    pub fn after(&self, sizes: &[usize]) -> Parsed<Self> {
        let mut later = Self { ..*self };
        later.take(sizes)?;
        Ok(later)
    }
}
