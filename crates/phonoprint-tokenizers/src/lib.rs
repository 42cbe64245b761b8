//! Speech recognisers behind one trait: recordings in, tokens out.
//!
//! [`Settings`] build a [`Tokenizer`]. It decodes a batch of [`Request`]s into [`DecodedPiece`]s,
//! each a stretch of a recording with what was recognised in it. Its fingerprint and
//! the clip's digest together identify the result, which serialises for a cache.
//!
//! | Settings | Recogniser | Gives |
//! |---|---|---|
//! | [`PhoneLoopSettings`] | The built-in phone loop | The likelihoods of its states, and the 1-best |
//! | [`SphinxSettings`] | The installed PocketSphinx | Phone or word lattices and 1-best; aligned phones |
//! | [`NeuralSettings`] | wav2vec 2.0, with the `neural` feature | CTC posteriors |
//! | [`CommandSettings`] | Any program | SLF or CTM |
//!
//! ```no_run
//! use phonoprint_audio::Clip;
//! use phonoprint_tokenizers::{Request, Settings};
//!
//! let clip = Clip::new(std::path::Path::new("hello.wav"));
//! let tokenizer = Settings::default().build()?;
//! for pieces in tokenizer.decode(&[Request::new(clip)]) {
//!     for piece in pieces? {
//!         for token in piece.tokens.iter().flatten() {
//!             println!("{:?} {}", token.start.map(|start| piece.offset + start), token.label);
//!         }
//!     }
//! }
//! # Ok::<(), phonoprint_tokenizers::Error>(())
//! ```

mod audio_command;
mod command;
mod error;
mod fingerprint;
mod fuzzing;
mod installed;
mod neural;
mod output;
mod phone_loop;
mod program;
mod settings;
mod sphinx;
mod tokenizer;

pub use self::phone_loop::PhoneLoopSettings;
pub use audio_command::AudioCommand;
pub use command::{CommandFormat, CommandSettings};
pub use error::Error;
pub use fuzzing::parse_recogniser_file;
pub use installed::also_find_models_in;
#[cfg(feature = "neural")]
pub use neural::Wav2Vec2;
pub use neural::{NeuralSettings, is_hub_name, onnx_from_hub};
pub use output::{DecodedPiece, Posteriors, SILENCE};
pub use settings::Settings;
pub use sphinx::{SphinxSettings, SphinxTask};
pub use tokenizer::{Decoded, Decoding, Request, Tokenizer, one_by_one};
