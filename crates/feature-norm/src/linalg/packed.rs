//! Long arrays of numbers that serialise as their bytes, lowest first, and so need no parsing.

use std::borrow::Cow;

use serde::de::Error;
use serde::{Deserializer, Serializer};

pub(super) trait Number: Copy {
    fn bytes(self) -> impl IntoIterator<Item = u8>;

    /// There are none if the bytes end inside a number.
    fn all_of(bytes: &[u8]) -> Option<Vec<Self>>;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn bytes(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }

            fn all_of(bytes: &[u8]) -> Option<Vec<Self>> {
                let (numbers, rest) = bytes.as_chunks();
                let numbers = numbers.iter().map(|&number| Self::from_le_bytes(number));
                rest.is_empty().then(|| numbers.collect())
            }
        }
    )*};
}

numbers!(u32, u64, f32);

pub(super) fn serialize<T: Number, S: Serializer>(
    numbers: &[T],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(&Vec::from_iter(
        numbers.iter().flat_map(|number| number.bytes()),
    ))
}

pub(super) fn deserialize<'de, T: Number, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let bytes: Cow<[u8]> = serde_bytes::deserialize(from)?;
    T::all_of(&bytes).ok_or_else(|| D::Error::custom("an array ends inside a number"))
}
