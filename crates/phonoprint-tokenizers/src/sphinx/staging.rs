//! Clips cut into pieces and written where the decoder can read them.

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_audio::{Problem, pcm16};
use phonoprint_process::scratch_folder;
use tempfile::TempDir;

use super::decoder::Job;
use crate::error::Failure;
use crate::{Decoded, DecodedPiece, Error, Request};

/// A clip on its way through the decoder. After a failure it has no pieces.
pub(super) struct Staged<'a> {
    pub(super) request: &'a Request,
    pub(super) pieces: Vec<StagedPiece>,
    error: Option<Error>,
    /// Holds the pieces' files, and removes them when dropped.
    folder: Option<TempDir>,
}

pub(super) struct StagedPiece {
    audio: PathBuf,
    /// False for digital silence, whose cepstra have no mean to normalise by.
    pub(super) has_sound: bool,
    pub(super) decoded: DecodedPiece,
}

impl<'a> Staged<'a> {
    pub(super) fn new(request: &'a Request, rate: u32, max_seconds: f64) -> Self {
        let mut staged = Self {
            request,
            pieces: Vec::new(),
            error: None,
            folder: None,
        };
        if let Err(error) = staged.write(rate, max_seconds) {
            staged.fail(error);
        }
        staged
    }

    fn write(&mut self, rate: u32, max_seconds: f64) -> Result<(), Error> {
        let clip = &self.request.clip;
        let no_room = |error| Error::recogniser(clip.file.path(), Failure::from(error));
        let folder = self.folder.insert(scratch_folder().map_err(no_room)?);
        for (index, piece) in clip.pieces(rate, max_seconds)?.enumerate() {
            let piece = piece?;
            let audio = folder.path().join(format!("{index}.raw"));
            let bytes = pcm16(&piece.samples);
            fs::write(&audio, &bytes).map_err(no_room)?;
            let has_sound = has_sound(&bytes);
            let decoded = DecodedPiece {
                tokens: Some(Vec::new()),
                ..DecodedPiece::of(&piece)
            };
            self.pieces.push(StagedPiece {
                audio,
                has_sound,
                decoded,
            });
        }
        if !self.pieces.iter().any(|piece| piece.has_sound) {
            let (path, problem) = (clip.file.path().to_owned(), Problem::Silent);
            return Err(phonoprint_audio::Error { path, problem }.into());
        }
        Ok(())
    }

    pub(super) fn path(&self) -> &'a Path {
        self.request.clip.file.path()
    }

    /// Whether only silent pieces follow the one at `index`.
    pub(super) fn is_last_sound(&self, index: usize) -> bool {
        !self.pieces[index + 1..].iter().any(|piece| piece.has_sound)
    }

    /// Gives up on the clip. Its first error is the one reported.
    pub(super) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
        self.pieces.clear();
    }

    pub(super) fn finish(self) -> Decoded {
        match self.error {
            Some(error) => Err(error),
            None => Ok(self.pieces.into_iter().map(|piece| piece.decoded).collect()),
        }
    }
}

impl StagedPiece {
    pub(super) fn job(&self, grammar: Option<String>) -> Job<'_> {
        Job {
            audio: &self.audio,
            seconds: self.decoded.duration,
            grammar,
        }
    }
}

/// Whether 16-bit samples ever move by more than the two steps that dither can explain.
fn has_sound(bytes: &[u8]) -> bool {
    let level = |sample: [u8; 2]| i16::from_le_bytes(sample);
    let mut pairs = bytes.as_chunks().0.windows(2);
    pairs.any(|pair| level(pair[0]).abs_diff(level(pair[1])) > 2)
}
