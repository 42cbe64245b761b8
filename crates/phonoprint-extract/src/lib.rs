//! Extraction: from a side's files to its counts, tokens, vectors or acoustic features.
//!
//! A [`Stream`] is one source of material, as a config describes it. Systems state their [`Needs`] as
//! [`View`]s of streams. An [`Extractor`] reads each side's files once, makes every view, and returns a
//! [`Side`]. What it makes depends on that side alone, so it is cached by content and settings.

mod archive;
mod counting;
mod error;
mod extract;
mod features;
mod forms;
mod input;
mod locate;
mod marks;
mod material;
mod record;
mod segment;
mod select;
mod shelf;
mod side;
mod sources;
mod stream;
mod tokenize;
mod view;
mod workspace;

pub use counting::{CountOptions, Counting, Occurrence, count_files};
pub use error::{Error, Result, list_some};
pub use extract::{Extracted, Extractor, Skipped};
pub use features::{Features, SparseVector, TimedToken, Utterance};
pub use input::{Input, Selection, Span};
pub use locate::{SideInputs, StreamInputs, locate};
pub use marks::Marks;
pub use material::Material;
pub use side::{Identity, Side};
pub use sources::{Content, OutsideScores};
pub use stream::{Attachments, Stream, Streams, key_groups, keys};
pub use tokenize::Tokenized;
pub use view::{Form, Needs, View};
pub use workspace::{Progress, Quiet, Workspace};
