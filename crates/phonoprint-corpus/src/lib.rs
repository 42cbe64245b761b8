//! Reads and writes the files that make up a speech corpus: manifests, transcripts, vectors, lists and scores.
//!
//! Each `read_*` function takes a path or a [`DataFile`], which may also be standard input or
//! bytes in memory. It accepts gzip, a byte-order mark and any line end, and fails with an
//! [`Error`] that gives the file, the line, the cause and a remedy.
//!
//! ```
//! use phonoprint_corpus::{DataFile, PathPattern, TranscriptOptions};
//! use phonoprint_corpus::{parse_transcript, read_manifest};
//!
//! let table = DataFile::in_memory("sides.csv", *b"Side;Speaker\r\n0001;ann\r\n");
//! let manifest = read_manifest(table)?;
//! let pattern = PathPattern::new("ctm/{side}.ctm", &manifest)?;
//! assert_eq!(pattern.fill(&manifest.sides[0].utterances[0])?, "ctm/0001.ctm");
//!
//! let ctm = parse_transcript(b"0001 A 0.25 0.5 hello\n", &TranscriptOptions::default())?;
//! assert_eq!(ctm.utterances[0].tokens[0].end, Some(0.75));
//! # Ok::<(), phonoprint_corpus::Error>(())
//! ```

mod atomic;
mod attacker;
mod audio_coding;
mod data_file;
mod error;
mod input;
pub mod limits;
mod lists;
mod manifest;
mod number;
mod occurrence;
mod segments;
mod table;
mod token_list;
mod transcript;
mod vectors;

pub use atomic::{
    check_writable, create_private_folder, is_unfinished, sync_folder, write_atomically,
    write_atomically_unsynced, write_privately,
};
pub use attacker::Attacker;
pub use audio_coding::AudioCoding;
pub use data_file::DataFile;
pub use error::{Argument, Error, Result, Skipped, nearest_name};
pub use htk_lattice::Span;
pub use input::{decode_text, read_bytes, read_text};
pub use lists::{
    CaseFile, Enrolment, IdCell, LabelledScores, ListedCase, ListedSide, RatioScale, ScoreFile,
    ScoreWriter, Trial, TrialList, TrialWriter, read_cases, read_enrolments, read_labelled_scores,
    read_scores, read_side_list, read_speakers, read_trials, write_pairs, write_side_list,
};
pub use manifest::{
    AUDIO_ENDINGS, Identity, Manifest, ManifestSide, ManifestTable, ManifestUtterance, PathPattern,
    SideIndex, folded, read_kaldi_directory, read_manifest, write_manifest,
};
pub use occurrence::{Excerpt, Mention, Occurrence, Quotation};
pub use segments::{SegmentChoice, Turn, read_segments};
pub use table::escape_cell;
pub use token_list::parse_token_list;
pub use transcript::{
    Token, Transcript, TranscriptFormat, TranscriptOptions, Utterance, normalise_label,
    parse_symbols, parse_transcript, read_transcript, read_transcript_text, same_speaker,
    spoken_words, write_ctm,
};
pub use vectors::{NpyArray, NpyWriter, Row, Vectors, read_npy, read_vectors, write_svmlight_row};
