//! Long arrays of numbers that serialise as their bytes, lowest first, and so need no parsing.

use std::borrow::Cow;

use pulp::bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde::de::Error;
use serde::{Deserializer, Serializer};

pub(crate) fn serialize<T: Pod, S: Serializer>(numbers: &[T], out: S) -> Result<S::Ok, S::Error> {
    let mut bytes = cast_slice(numbers).to_vec();
    swap_if_big_endian::<T>(&mut bytes);
    out.serialize_bytes(&bytes)
}

pub(crate) fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    let bytes: Cow<[u8]> = serde_bytes::deserialize(from)?;
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(D::Error::custom("an array ends inside a number"));
    }
    let mut numbers = vec![T::zeroed(); bytes.len() / size_of::<T>()];
    cast_slice_mut(&mut numbers).copy_from_slice(&bytes);
    swap_if_big_endian::<T>(cast_slice_mut(&mut numbers));
    Ok(numbers)
}

fn swap_if_big_endian<T>(bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}
