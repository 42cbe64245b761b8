//! Choosing the decoder for a file: a built-in one where that is exact, and otherwise ffmpeg.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use phonoprint_corpus::{AudioCoding, DataFile};
use symphonia::core::io::MediaSource;

use crate::container::{Container, codec_name};
use crate::decoded::Decoded;
use crate::format::{Format, is_ogg_opus, ogg_audio_tracks};
use crate::level::Peaks;
use crate::raw::RawSamples;
use crate::recent::Recent;
use crate::source::{Shape, Source};
use crate::track::Track;
use crate::{Problem, SIGNATURE_BYTES, amr, au, completeness, ffmpeg, opus, sphere, wav};

static UNPACKED: Recent<RawSamples> = Recent::new();
static UNPACKED_BY_FFMPEG: Recent<RawSamples> = Recent::new();
/// Short recordings in the formats that can be read from any place. Several steps read each, one soon after another.
static SHORT: Recent<Decoded> = Recent::with_more(1);
static PEAKS: Recent<Peaks> = Recent::new();

/// What may decode a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoders {
    /// Only this library: no other program is run.
    BuiltIn,
    /// This library and, for what it cannot read, the `ffmpeg` on `PATH`.
    WithFfmpeg,
}

/// A file of a known format.
pub(crate) struct Recording {
    pub file: DataFile,
    format: Format,
    is_opus: bool,
    decoders: Decoders,
}

pub(crate) struct Opened {
    pub source: Box<dyn Source>,
    /// Empty for formats that are never scaled.
    pub peaks: Peaks,
}

impl Recording {
    pub(crate) fn new(file: &DataFile, decoders: Decoders) -> Result<Self, Problem> {
        let mut head = Vec::with_capacity(SIGNATURE_BYTES);
        bytes_of(file)?
            .take(SIGNATURE_BYTES as u64)
            .read_to_end(&mut head)?;
        match Format::recognise(&head) {
            None if head.is_empty() => Err(Problem::Empty),
            None => Err(Problem::NotAudio),
            Some(Format::Ogg) if ogg_audio_tracks(&head) > 1 => Err(Problem::SeveralTracks),
            Some(format) => Ok(Self {
                file: file.clone(),
                format,
                is_opus: format == Format::Ogg && is_ogg_opus(&head),
                decoders,
            }),
        }
    }

    /// Opens it to be read, whole or in part.
    pub(crate) fn open(&self, is_whole: bool) -> Result<Opened, Problem> {
        let is_seekable = matches!(
            self.format,
            Format::Wav | Format::Flac | Format::Ogg | Format::Mp3
        );
        let short = match is_seekable && !self.is_opus {
            // A fault is met again, and reported, if the reading gets that far.
            true if is_whole => SHORT
                .get_or(&self.file, || Decoded::if_short(self.container()?))
                .ok(),
            true => SHORT.get(&self.file),
            false => None,
        };
        if let Some(short) = short {
            return Ok(Opened {
                peaks: short.peaks.clone(),
                source: Box::new(short),
            });
        }
        self.open_built_in()
            .or_else(|problem| Ok(self.hand_over(problem)?.into()))
    }

    /// How it is stored, and what decodes it.
    pub(crate) fn coding(&self) -> Result<AudioCoding, Problem> {
        let (source, decoder) = match (self.open_built_in(), self.format) {
            (Err(problem), _) => (Opened::from(self.hand_over(problem)?).source, "ffmpeg"),
            (Ok(opened), _) if self.is_opus => (opened.source, "rusty-opus"),
            (Ok(opened), Format::Amr) => (opened.source, "codec-core"),
            (Ok(opened), Format::Sphere | Format::Au) => (opened.source, "phonoprint"),
            (Ok(opened), _) => (opened.source, "Symphonia"),
        };
        let Shape { rate, channels } = source.shape();
        let codec = match self.format {
            Format::Amr if rate > 8000 => Some("amr-wb"),
            Format::Amr => Some("amr-nb"),
            _ => codec_name(self.mended_bytes()?, self.format),
        };
        Ok(AudioCoding {
            container: self.format.name().into(),
            codec: codec.map(String::from),
            decoder: decoder.into(),
            rate,
            channels,
        })
    }

    /// Has ffmpeg decode a file on which the built-in decoder failed with `problem`. A file known to
    /// be truncated is not offered, since ffmpeg would play what is left.
    pub(crate) fn hand_over(&self, problem: Problem) -> Result<RawSamples, Problem> {
        let is_doubtful = matches!(problem, Problem::Unsupported(_) | Problem::Damaged(_));
        if !is_doubtful
            || problem.is_cut_short()
            || matches!(self.format, Format::Sphere | Format::Amr)
        {
            return Err(problem);
        }
        completeness::check(self.mended_bytes()?, self.format)?;
        if self.decoders == Decoders::BuiltIn {
            return Err(problem);
        }
        let decode = || ffmpeg::decode(&self.file, self.format)?.ok_or(problem);
        UNPACKED_BY_FFMPEG.get_or(&self.file, decode)
    }

    fn open_built_in(&self) -> Result<Opened, Problem> {
        let mut file = bytes_of(&self.file)?;
        let unsupported = |what: &str| Err(Problem::unsupported(what));
        match self.format {
            Format::Sphere => Ok(sphere::open(file)?.into()),
            Format::Ogg if self.is_opus => self.unpack_with(|| {
                completeness::check(bytes_of(&self.file)?, self.format)?;
                opus::decode(file)
            }),
            Format::Wav | Format::Flac | Format::Ogg | Format::Mp3 => self.open_seekable(),
            Format::Adts | Format::Aiff | Format::Caf | Format::Matroska | Format::Mp4 => {
                self.unpack(self.format)
            }
            Format::Au => Ok(au::decode(file)?.into()),
            Format::Amr => self.unpack_with(|| {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                amr::decode(&bytes)
            }),
            Format::Asf => unsupported("Windows Media"),
            Format::Video | Format::Transport { .. } => unsupported("video"),
            Format::Other(name) => unsupported(&format!("{name} audio")),
        }
    }

    fn open_seekable(&self) -> Result<Opened, Problem> {
        let container = self.container()?;
        // Bare AAC may start with the same tag as MP3.
        if container.is_aac() {
            return self.unpack(Format::Adts);
        }
        let peaks = match container.holds_floats() {
            true => PEAKS.get_or(&self.file, || self.measure_peaks())?,
            false => Peaks::default(),
        };
        let source = Box::new(container);
        Ok(Opened { source, peaks })
    }

    fn container(&self) -> Result<Container, Problem> {
        Container::open(self.mended_bytes()?, self.format)
    }

    fn mended_bytes(&self) -> Result<Box<dyn MediaSource>, Problem> {
        let file = bytes_of(&self.file)?;
        match self.format {
            Format::Wav => wav::mend(file),
            _ => Ok(file),
        }
    }

    fn unpack(&self, format: Format) -> Result<Opened, Problem> {
        self.unpack_with(|| Track::open(bytes_of(&self.file)?, format)?.unpack())
    }

    fn unpack_with(
        &self,
        decode: impl FnOnce() -> Result<RawSamples, Problem>,
    ) -> Result<Opened, Problem> {
        Ok(UNPACKED.get_or(&self.file, decode)?.into())
    }

    fn measure_peaks(&self) -> Result<Peaks, Problem> {
        let mut container = self.container()?;
        let (mut peaks, mut block) = (Peaks::default(), Vec::new());
        loop {
            match container.read(&mut block) {
                Ok(Some(_)) => peaks.watch(&block, container.shape().channels),
                // Truncation is reported to whoever reads that far.
                Ok(None) | Err(Problem::Truncated { .. }) => return Ok(peaks),
                Err(problem) => return Err(problem),
            }
        }
    }
}

impl From<RawSamples> for Opened {
    fn from(raw: RawSamples) -> Self {
        Self {
            peaks: raw.peaks.clone(),
            source: Box::new(raw),
        }
    }
}

fn bytes_of(file: &DataFile) -> io::Result<Box<dyn MediaSource>> {
    match file.bytes_in_memory() {
        Some(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
        None if file.is_standard_input() => Err(io::Error::other(
            "a recording cannot come from standard input; save it to a file",
        )),
        None => {
            // A pipe fails here, before it is opened a second time.
            let mut opened = File::open(file.path())?;
            opened.rewind()?;
            Ok(Box::new(opened))
        }
    }
}
