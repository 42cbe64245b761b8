//! The files of a corpus, as users have them: manifests, transcripts, vectors, lists and scores.
//!
//! Each `parse_*` function takes bytes. Its `read_*` twin takes a path, where `-` is standard
//! input. Either accepts gzip, a byte-order mark and any line end, and fails with an [`Error`]
//! that gives the file, the line, the cause and a remedy.
//!
//! ```
//! use phonoprint_corpus::{PathPattern, TranscriptOptions, parse_manifest, parse_transcript};
//!
//! let manifest = parse_manifest(b"Side;Speaker\r\n0001;ann\r\n")?;
//! let pattern = PathPattern::new("ctm/{side}.ctm", &manifest)?;
//! assert_eq!(pattern.fill(&manifest.sides[0].utterances[0])?, "ctm/0001.ctm");
//!
//! let ctm = parse_transcript(b"0001 A 0.25 0.5 hello\n", &TranscriptOptions::default())?;
//! assert_eq!(ctm.utterances[0].tokens[0].end, Some(0.75));
//! # Ok::<(), phonoprint_corpus::Error>(())
//! ```

mod atomic;
mod error;
mod input;
pub mod limits;
mod lists;
mod manifest;
mod segments;
mod table;
mod transcript;
mod vectors;

pub use atomic::write_atomically;
pub use error::{Error, Result, nearest_name};
pub use input::{decode_text, read_bytes, read_text};
pub use lists::{
    Enrolment, LabelledScores, ListedSide, ScoreWriter, Scores, Trial, TrialWriter, Trials,
    parse_enrolments, parse_labelled_scores, parse_scores, parse_side_list, parse_trials,
    read_enrolments, read_labelled_scores, read_scores, read_side_list, read_trials,
    write_enrolments, write_side_list,
};
pub use manifest::{
    Manifest, ManifestUtterance, PathPattern, Side, SideIndex, parse_kaldi_directory,
    parse_manifest, read_manifest, write_manifest,
};
pub use segments::{Segment, SegmentChoice, parse_segments, read_segments};
pub use table::escape_cell;
pub use transcript::{
    SymbolTable, Token, Transcript, TranscriptFormat, TranscriptOptions, Utterance,
    normalise_label, parse_symbol_table, parse_transcript, read_symbol_table, read_transcript,
    split_words, write_ctm,
};
pub use vectors::{
    NpyArray, NpyWriter, Row, Vectors, parse_npy, parse_vectors, read_npy, read_vectors,
    write_svmlight_row,
};
