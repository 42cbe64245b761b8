//! Turns the files of one *side* (one speaker's part of one recording) into the features that systems score.
//!
//! Every side goes through the same steps, whether a manifest lists it or a user gives it to a store:
//!
//! 1. A [`StreamSpec`] says how one source of data is read, and [`SideInputs`] holds an [`Input`] for each of the
//!    side's utterances.
//! 2. Each input is read into segments, which are lattices, strings of tokens, posteriors, vectors or audio samples.
//! 3. An encoder turns the segments into [`Features`]. A [`View`] is one stream encoded in one way, such as its n-gram
//!    counts, and [`Needs`] lists the views that the systems ask for.
//! 4. A [`Side`] holds those features, with the side's name and speaker. Systems see nothing else.
//! 5. A [`Source`] is one kind of evidence after it has been fitted on a background of other speakers. It turns a side
//!    into a row of numbers, and splits a score over those numbers into [`Term`]s that explain it.
//!
//! An [`Extractor`] takes many sides through the first four steps in parallel. A side's features depend on no other
//! side, so the [`Cache`] can keep them under a digest of its files and the settings.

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
pub use reading::tokenize::{Slf, Tokenized};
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
