//! Decodes recordings into mono samples.
//!
//! A [`Clip`] names a file, a [`Channel`] and, if only part of the file is wanted, spans of
//! time. It is read at any sample rate and in bounded memory, as [`Pieces`] cut at pauses.
//! Formats are recognised by content. WAV, FLAC, Ogg Vorbis, Ogg Opus, MP3, AAC, AMR, ALAC, AIFF, CAF
//! and NIST SPHERE are decoded here; others, such as WMA and video, by ffmpeg if it is installed.
//!
//! Times are seconds from the start of the recording. Samples are `f32` with full scale at ±1.
//!
//! ```no_run
//! use phonoprint_audio::{Channel, Clip};
//! use phonoprint_corpus::DataFile;
//!
//! let clip = Clip { channel: Channel::Index(1), ..Clip::new(DataFile::at("call.sph")) };
//! for piece in clip.pieces(16_000, 30.0)? {
//!     let piece = piece?;
//!     println!("{:.2} s from {:.2} s", piece.duration(), piece.offset);
//! }
//! # Ok::<(), phonoprint_audio::Error>(())
//! ```

mod aac;
mod amr;
mod au;
mod blocks;
mod channel;
mod clip;
mod coding;
mod completeness;
mod container;
mod copies;
mod decoded;
mod error;
mod ffmpeg;
mod format;
mod level;
mod mp3;
mod mp4;
mod offset;
mod opus;
mod pcm;
mod pieces;
mod quiet;
mod raw;
mod recent;
mod recording;
mod resample;
mod selection;
mod source;
mod spare_decoder;
mod sphere;
mod spool;
mod track;
mod wav;

pub use channel::{Channel, ParseChannelError};
pub use clip::Clip;
pub use error::{Error, Problem};
pub use format::{SIGNATURE_BYTES, is_audio};
pub use pcm::{float_wav, pcm16, write_wav};
pub use pieces::{MIN_PIECE_LIMIT, Piece, Pieces};
pub use recording::Decoders;
pub use selection::SPAN_OVERSHOOT;
pub use source::{MAX_CHANNELS, SAMPLE_RATES};
