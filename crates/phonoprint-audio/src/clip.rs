//! The part of a recording that belongs to one speaker.

use crate::recording::Recording;
use phonoprint_corpus::{AudioCoding, DataFile, Span};

use crate::offset::Centred;
use crate::selection::Selection;
use crate::{Channel, Decoders, Error, MIN_PIECE_LIMIT, Pieces, Problem, SAMPLE_RATES, quiet};

/// One channel of a recording, whole or in spans.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The recording, on disk or in memory.
    pub file: DataFile,
    /// The channel to read.
    pub channel: Channel,
    /// The times to read; `None` is the whole recording. Spans are read in order of time, and
    /// those that overlap are joined, so that no sample is read twice. Times are rounded to the
    /// file's nearest sample, and an infinite end is the end of the recording.
    pub spans: Option<Vec<Span>>,
}

impl Clip {
    /// The whole of a recording that is mono, or whose channels are copies of one sound.
    pub fn new(file: impl Into<DataFile>) -> Self {
        Self {
            file: file.into(),
            channel: Channel::Unspecified,
            spans: None,
        }
    }

    /// Reads the clip at `rate` samples a second, in pieces of at most `max_seconds` cut at pauses.
    ///
    /// A recording or span within the limit stays whole. The limit may be infinite. Silence and
    /// truncation show only at the end, so read until the pieces stop. A constant offset is taken
    /// off if it is clearly larger than ordinary recordings have, and a clip that is very quiet
    /// throughout is raised to an ordinary level, unless it comes from a pipe.
    pub fn pieces(&self, rate: u32, max_seconds: f64) -> Result<Pieces, Error> {
        let fault = if !(MIN_PIECE_LIMIT..).contains(&max_seconds) {
            format!("the limit on a piece must be at least {MIN_PIECE_LIMIT} s")
        } else if !SAMPLE_RATES.contains(&rate) {
            format!("cannot be resampled to {rate} Hz; the range is {SAMPLE_RATES:?}")
        } else {
            let select = || self.select(Decoders::WithFfmpeg);
            // A fault that this reading meets is met again, and reported, when the pieces reach it.
            let gain = || match self.file.is_repeatable() {
                true => select().and_then(quiet::gain).ok().flatten(),
                false => None,
            };
            let selection = Centred::new(select()?, gain);
            return Ok(Pieces::new(selection, rate, max_seconds));
        };
        Err(Problem::BadRequest(fault).at(self.file.path()))
    }

    /// A BLAKE3 digest, in hexadecimal, of the selected samples, their rate and their times.
    ///
    /// It does not depend on the file's name, format, tags or other channels. The whole clip is
    /// decoded, so any fault in it is reported.
    pub fn digest(&self) -> Result<String, Error> {
        self.digest_with(Decoders::WithFfmpeg)
    }

    /// As [`digest`](Self::digest), with a choice of whether ffmpeg may be run.
    pub fn digest_with(&self, decoders: Decoders) -> Result<String, Error> {
        let mut selection = self.select(decoders)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(&selection.rate().to_le_bytes());
        let mut bytes = Vec::new();
        while let Some(block) = selection.next_block()? {
            bytes.clear();
            if block.starts_span {
                // No sample is NaN, so this marks a boundary without ambiguity.
                bytes.extend(f32::NAN.to_le_bytes());
                bytes.extend(block.offset.to_le_bytes());
            }
            bytes.extend(block.samples.iter().flat_map(|sample| sample.to_le_bytes()));
            hasher.update(&bytes);
        }
        Ok(hasher.finalize().to_hex().to_string())
    }

    /// How its file is stored, and what decodes it.
    pub fn coding(&self) -> Result<AudioCoding, Error> {
        let coding = Recording::new(&self.file, Decoders::WithFfmpeg).and_then(|own| own.coding());
        coding.map_err(|problem| problem.at(self.file.path()))
    }

    fn select(&self, decoders: Decoders) -> Result<Selection, Error> {
        Selection::open(&self.file, self.channel, self.spans.as_deref(), decoders)
            .map_err(|problem| problem.at(self.file.path()))
    }
}
