//! Any program that reads a WAV file and writes another recording.

use std::path::Path;

use phonoprint_audio::Piece;

use crate::command::External;
use crate::{CommandFormat, CommandSettings, Error, Tokenizer};

/// A program that changes audio. It is named and run as a recogniser's `command` is.
pub struct AudioCommand(External);

impl AudioCommand {
    /// Finds the program. Relative paths start at `folder`.
    pub fn new(words: &[String], folder: &Path) -> Result<Self, Error> {
        let mut settings = CommandSettings::new(words.to_vec(), CommandFormat::Ctm);
        settings.anchor(folder);
        settings.find().map(Self)
    }

    /// A digest of its words, its program and the files that it names.
    pub fn fingerprint(&self) -> &str {
        self.0.fingerprint()
    }

    /// The bytes that it writes for one piece.
    pub fn apply(&self, piece: &Piece) -> Result<Vec<u8>, Error> {
        self.0
            .output(piece, "out.wav")
            .map_err(|failure| Error::Settings(failure.0))
    }
}
