//! What every model's specification offers.

use crate::error::Result;
use crate::stream::Streams;
use crate::system::vectors::VectorSpec;
use crate::table::Section;

pub(super) trait ModelKeys: Sized {
    /// The structs of the keys that it takes, beside those of any system and of features.
    type Keys;

    /// The keys that select the model where `model` is not set.
    const IMPLIED_BY: &[&str] = &[];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self>;

    fn vectors(&self) -> Option<&VectorSpec> {
        None
    }
}
