//! A `[streams.NAME]` table: one source of tokens or vectors.

mod audio;
mod content;
mod lattices;
mod portable;
mod posteriors;
mod setup;
mod source;
mod spec;
mod tokens;
mod transcripts;

pub use audio::AudioSpec;
pub use content::Content;
pub use portable::{CarriedFile, PortableStream};
pub use setup::Attachments;
pub use source::SourceSpec;
pub use spec::{StreamSpec, Streams};
pub(crate) use tokens::{BonusKey, CountingKeys, ScaleKey};
pub use tokens::{Counting, TokenSpec};
pub use transcripts::TranscriptSpec;
