//! Extraction: from one side's files to its counts, tokens, vectors or acoustic features.
//!
//! Every side takes the same road, whether a manifest lists it or a user hands it to a store:
//!
//! 1. [`SideInputs`] says whose it is, and has an [`Input`] for each utterance in each stream.
//! 2. Each input is read into segments: lattices, token strings, posteriors, vectors or samples.
//! 3. The segments become [`Features`], one for each [`View`] that the systems' [`Needs`] name.
//! 4. A [`Side`] holds the identity and the features. Systems see nothing else.
//!
//! An [`Extractor`] does this for many sides in parallel. What it makes depends on the one side
//! alone, so the [`Cache`] keeps it under the files' content and the settings.

mod altered;
mod archive;
mod audio;
mod cache;
mod cache_limit;
mod call;
mod compute;
mod condition;
mod count_files;
mod counting;
mod digest;
mod english;
mod excerpts;
mod exhibit;
mod extractor;
mod features;
mod formats;
mod hashes;
mod input;
mod locate;
mod loop_counts;
mod measures;
mod memo;
mod occurrences;
mod pairing;
mod parts;
mod prose;
mod recognised;
mod recogniser;
mod repeats;
mod segment;
mod select;
mod side;
mod side_job;
mod speaker;
mod spill;
mod stream;
mod tokenize;
mod traits;
mod view;
mod watched;
mod workspace;

pub use cache::{Cache, CacheKind, CacheUsage};
pub use cache_limit::CacheLimit;
pub use condition::Condition;
pub use count_files::{CountOptions, count_files};
pub use digest::Digest;
pub use english::FILLERS;
pub use exhibit::{Exhibit, NetSpeech};
pub use extractor::{Extracted, Extractor};
pub use features::{Features, SparseVector, Utterance};
pub use hashes::ContentHashes;
pub use input::{Input, Selection, SideInputs};
pub use locate::locate;
pub use measures::{Measure, PlainValue, measuring_views};
pub use memo::Memo;
pub use pairing::check_pairing;
pub use phonoprint_config::{Error, ErrorKind, Result, list_some};
pub use repeats::{Repeat, Repeats};
pub use side::Side;
pub use side_job::REVISION;
pub use tokenize::Tokenized;
pub use view::{Form, Need, Needs, View};
pub use workspace::{Cancellation, Progress, Task, Workspace};
