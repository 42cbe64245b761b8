//! Extraction: from one side's files to its evidence.
//!
//! Every side takes the same road, whether a manifest lists it or a user hands it to a store:
//!
//! 1. A [`StreamSpec`] says how files are read, and [`SideInputs`] has an [`Input`] for each utterance.
//! 2. Each input is read into segments: lattices, token strings, posteriors, vectors or samples.
//! 3. An encoder makes [`Features`] of the segments, for each [`View`] that the systems' [`Needs`] name.
//! 4. A [`Side`] holds the identity and the features. Systems see nothing else.
//! 5. A [`Source`] is one kind of evidence as it is fitted on a background. It turns a side into a row of
//!    values, and a score over those values into [`Term`]s.
//!
//! An [`Extractor`] takes many sides through the first four steps in parallel. What it makes depends on
//! the one side alone, so the [`Cache`] keeps it under the files' content and the settings.

mod cache;
mod conditions;
mod exhibits;
mod extraction;
mod input;
mod kinds;
mod reading;
mod spec;
mod tokens;

pub use cache::digest::Digest;
pub use cache::entries::{Cache, CacheKind, CacheUsage};
pub use cache::limit::CacheLimit;
pub use cache::memo::Memo;
pub use conditions::altered::ToAlter;
pub use conditions::condition::Condition;
pub use conditions::measures::{ABOVE_NOISE, BANDWIDTH, Measure, PlainValue, measuring_views};
pub use conditions::spec::{ConditionSource, ConditionSpec, ORIGINAL_CONDITION};
pub use exhibits::excerpts::cut_excerpts;
pub use exhibits::exhibit::{Exhibit, NetSpeech};
pub use exhibits::phonetics::{measure_phonetics, recordings_of};
pub use extraction::extractor::{Extracted, Extractor};
pub use extraction::side::Side;
pub use extraction::side_job::REVISION;
pub use extraction::source::{Source, Term};
pub use extraction::view::{Need, Needs, View};
pub use extraction::workspace::{Cancellation, Progress, Task, Workspace};
pub use input::folders::{FILE_KINDS, kind_and_stem, relative_paths};
pub use input::hashes::ContentHashes;
pub use input::inputs::{Input, Selection, SideInputs};
pub use input::locate::locate;
pub use input::pairing::check_pairing;
pub use input::repeats::{Repeat, Repeats};
pub use kinds::cepstra::read_cepstral;
pub use kinds::durations::{TimedLabel, TokenStrings, Utterance};
pub use kinds::item::{Aspect, Item, Label, Rates, Reading, Readings};
pub use kinds::ngrams::{NgramSpec, pooled_frequencies};
pub use kinds::registry::{FeatureSpec, Features, Fitted, Form};
pub use kinds::voice::find_voice_model;
pub use kinds::voice::turns::{TurnOptions, turns};
pub use phonoprint_error::{Error, ErrorKind, Result, list_some};
pub use reading::segment::SparseVector;
pub use reading::tokenize::Tokenized;
pub use spec::audio::AudioSpec;
pub use spec::portable::{CarriedFile, PortableStream};
pub use spec::setup::Attachments;
pub use spec::source::SourceSpec;
pub use spec::stream::{OnFault, StreamSpec, Streams};
pub use spec::tokens::{Counting, TokenSpec};
pub use spec::transcripts::TranscriptSpec;
pub use tokens::count_files::{CountOptions, count_files};
pub use tokens::english::FILLERS;
pub use tokens::unit::{are_words, show_words};
