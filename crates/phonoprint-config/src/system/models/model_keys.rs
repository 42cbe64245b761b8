//! What every model's specification offers.

use crate::stream::Streams;
use crate::table::{Result, Section};

pub(super) trait ModelKeys: Sized {
    /// The structs of the keys that it takes, beside those of any system and of features.
    type Keys;

    /// The keys that select the model where `model` is not set.
    const IMPLIED_BY: &[&str] = &[];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self>;
}
