//! What every model's specification offers.

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section};

pub(super) trait ModelKeys: Sized {
    /// The structs of the keys that it takes, beside those of any system and of features.
    type Keys;

    /// The keys that select the model where `model` is not set.
    const IMPLIED_BY: &[&str] = &[];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self>;
}
